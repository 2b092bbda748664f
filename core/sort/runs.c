#include "core/sort/runs.h"

#include <fcntl.h>
#include <lz4.h>
#include <unistd.h>

#include "core/cell/merge.h"
#include "core/io/io.h"

#define SCRATCH_NAME "(temporary file of the sort)"
#define BLOCK_SIZE (64 * HF_KIB)
#define BLOCK_HEADER 8
/* What reading a run takes beside its blocks. */
#define READER_OVERHEAD (16 * HF_KIB)
#define MARK_DISTANCE (256 * HF_KIB)
/* Short records make a match each, which at the usual effort costs more than sorting them. */
#define ACCELERATION 16
/* LZ4 cannot shrink anything further than this. */
#define MAX_RATIO 256

hf_status hf_run_pack(hf_buffer *packed, hf_bytes records, hf_error *err)
{
    while (records.len > 0) {
        size_t size = HF_MAX(hf_records_fitting(records, BLOCK_SIZE), hf_record_size(records.ptr));
        int bound = LZ4_compressBound((int)size);
        uint8_t *block = hf_buffer_reserve(packed, BLOCK_HEADER + (size_t)bound);
        if (!block)
            return hf_fail_memory(err);
        int stored = LZ4_compress_fast((const char *)records.ptr, (char *)block + BLOCK_HEADER,
                                       (int)size, bound, ACCELERATION);
        hf_store_be32(block, (uint32_t)stored);
        hf_store_be32(block + 4, (uint32_t)size);
        packed->len += BLOCK_HEADER + (size_t)stored;
        records = hf_bytes_after(records, size);
    }
    return HF_OK;
}

hf_status hf_run_unpack_block(hf_buffer *records, hf_bytes *packed, hf_error *err)
{
    hf_wire wire = hf_wire_over(*packed);
    size_t stored = hf_wire_u32(&wire);
    size_t size = hf_wire_u32(&wire);
    hf_bytes body = hf_wire_bytes(&wire, stored);
    if (!wire.failed && size <= LZ4_MAX_INPUT_SIZE && size / MAX_RATIO <= stored) {
        records->len = 0;
        char *to = (char *)hf_buffer_extend(records, size);
        if (!to)
            return hf_fail_memory(err);
        *packed = hf_bytes_at(wire.at, wire.left);
        if (LZ4_decompress_safe((const char *)body.ptr, to, (int)stored, (int)size) == (int)size)
            return HF_OK;
    }
    return hf_fail(err, HF_EIO, "a block of sorted cells came back damaged");
}

static hf_status in_scratch_file(hf_status status, hf_error *err)
{
    if (status < 0)
        hf_error_advise(err, "point TMPDIR at a disk with room for the input, or raise --memory");
    return status;
}

hf_status hf_runs_begin(hf_runs *runs, hf_error *err)
{
    if (!runs->open && runs->context->master_key.len)
        HF_TRY(hf_random_key(&runs->key, err));
    if (!runs->open)
        HF_TRY(hf_scratch_file_open(&runs->descriptor, err));
    runs->open = true;
    return HF_ARRAY_PUSH(&runs->list, ((hf_sorted_run){runs->file_size, runs->file_size, 0}), err);
}

static hf_status write_stored(const hf_runs *runs, hf_bytes stored, hf_error *err)
{
    return in_scratch_file(hf_descriptor_write(runs->descriptor, stored, SCRATCH_NAME, err), err);
}

static hf_status write_encrypted(const hf_runs *runs, hf_bytes packed, hf_error *err)
{
    uint8_t piece[BLOCK_SIZE];
    for (size_t done = 0; done < packed.len; done += sizeof piece) {
        hf_bytes plain = hf_bytes_at(packed.ptr + done, HF_MIN(sizeof piece, packed.len - done));
        HF_TRY(hf_cipher_at(piece, &runs->key, runs->file_size + done, plain, err));
        HF_TRY(write_stored(runs, hf_bytes_at(piece, plain.len), err));
    }
    return HF_OK;
}

static hf_status extend_run(hf_runs *runs, hf_sorted_run *run, hf_bytes packed, hf_error *err)
{
    for (size_t at = 0; at < packed.len; at += BLOCK_HEADER + hf_load_be32(packed.ptr + at)) {
        size_t both = (size_t)hf_load_be32(packed.ptr + at) + hf_load_be32(packed.ptr + at + 4);
        run->largest_block = HF_MAX(run->largest_block, both);
    }
    size_t marks = runs->marks.count;
    if (packed.len > 0 &&
        runs->file_size >= (marks ? runs->marks.items[marks - 1] : 0) + MARK_DISTANCE)
        HF_TRY(HF_ARRAY_PUSH(&runs->marks, runs->file_size, err));
    HF_TRY((runs->key.length ? write_encrypted : write_stored)(runs, packed, err));
    runs->file_size += packed.len;
    run->end = runs->file_size;
    return HF_OK;
}

hf_status hf_runs_write(hf_runs *runs, hf_bytes packed, hf_error *err)
{
    return extend_run(runs, &runs->list.items[runs->list.count - 1], packed, err);
}

struct run_reader {
    const hf_runs *runs;
    hf_sorted_run unread;
    hf_buffer packed, records;
};

static hf_status read_more(hf_buffer *packed, const hf_runs *runs, hf_sorted_run *unread,
                           size_t size, hf_error *err)
{
    uint8_t *to = hf_buffer_extend(packed, size);
    if (!to)
        return hf_fail_memory(err);
    uint64_t offset = unread->start;
    unread->start += size;
    HF_TRY(hf_descriptor_read_at(runs->descriptor, offset, to, size, SCRATCH_NAME, err));
    return runs->key.length ? hf_cipher_at(to, &runs->key, offset, hf_bytes_at(to, size), err)
                            : HF_OK;
}

hf_status hf_runs_read_block(hf_buffer *records, hf_buffer *packed, const hf_runs *runs,
                             hf_sorted_run *unread, hf_error *err)
{
    HF_TRY(hf_context_check(runs->context, err));
    packed->len = 0;
    HF_TRY(read_more(packed, runs, unread, BLOCK_HEADER, err));
    HF_TRY(read_more(packed, runs, unread, hf_load_be32(packed->ptr), err));
    hf_bytes block = hf_buffer_bytes(packed);
    return hf_run_unpack_block(records, &block, err);
}

static hf_status read_block(struct run_reader *reader, hf_error *err)
{
    return hf_runs_read_block(&reader->records, &reader->packed, reader->runs, &reader->unread,
                              err);
}

static hf_status supply_block(hf_bytes *records, void *state, hf_error *err)
{
    struct run_reader *reader = state;
    if (reader->unread.start >= reader->unread.end)
        return HF_END;
    HF_TRY(read_block(reader, err));
    if (!reader->runs->hides_progress)
        hf_progress_add(reader->runs->context, reader->packed.len);
    *records = hf_buffer_bytes(&reader->records);
    return HF_OK;
}

static void free_reader(void *state)
{
    struct run_reader *reader = state;
    hf_buffer_release(&reader->packed);
    hf_buffer_release(&reader->records);
    free(reader);
}

/* Moves on to the last marked block of the run that starts before the row. */
static hf_status seek_row(struct run_reader *reader, hf_bytes row, hf_error *err)
{
    const hf_runs *runs = reader->runs;
    uint64_t found = reader->unread.start;
    for (size_t low = 0, high = runs->marks.count; low < high;) {
        size_t middle = (low + high) / 2;
        uint64_t mark = runs->marks.items[middle];
        bool before = mark <= found;
        if (!before && mark < reader->unread.end) {
            reader->unread.start = mark;
            HF_TRY(read_block(reader, err));
            before = hf_row_compare(runs->by.order, hf_record_row(reader->records.ptr), row) < 0;
            found = before ? mark : found;
        }
        if (before)
            low = middle + 1;
        else
            high = middle;
    }
    reader->unread.start = found;
    return HF_OK;
}

static hf_status open_reader(struct run_reader **out, const hf_runs *runs, size_t index,
                             hf_bytes row, hf_error *err)
{
    struct run_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return hf_fail_memory(err);
    reader->runs = runs;
    reader->unread = runs->list.items[index];
    hf_status status = row.len ? seek_row(reader, row, err) : HF_OK;
    if (status < 0)
        free_reader(reader);
    else
        *out = reader;
    return status;
}

/* Neighbouring runs that are merged together. */
struct group {
    const hf_runs *runs;
    size_t first, count;
    hf_row_range rows;
};

static hf_status open_run(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    const struct group *group = state;
    struct run_reader *reader;
    HF_TRY(open_reader(&reader, group->runs, group->first + index, group->rows.start, err));
    return hf_cursor_over_records(out, &group->runs->by, group->rows, supply_block, reader,
                                  free_reader, err);
}

static hf_status open_group(hf_cursor **out, struct group group, hf_error *err)
{
    if (group.count == 1)
        return open_run(out, 0, &group, err);
    struct group *state = malloc(sizeof *state);
    if (!state)
        return hf_fail_memory(err);
    *state = group;
    hf_merge_plan plan = {.count = group.count,
                          .open = open_run,
                          .state = state,
                          .free_state = free,
                          .order = group.runs->by.order,
                          .by_seqid = group.runs->by_seqid};
    return hf_cursor_merge(out, &plan, err);
}

/* Buffers grow by doubling, so they may take twice what they hold. */
static size_t reader_memory(const hf_sorted_run *run)
{
    return 2 * (run->largest_block + READER_OVERHEAD);
}

/* As many runs as fit the budget, but two at least. */
static struct group group_from(const hf_runs *runs, size_t first, size_t budget)
{
    struct group group = {.runs = runs, .first = first};
    for (size_t needed = 0; first + group.count < runs->list.count; group.count++) {
        needed += reader_memory(&runs->list.items[first + group.count]);
        if (needed > budget && group.count >= 2)
            break;
    }
    return group;
}

static hf_status copy_to_run(hf_runs *runs, hf_sorted_run *run, hf_cursor *cells,
                             hf_buffer *records, hf_buffer *packed, hf_error *err)
{
    for (hf_status status = HF_OK; status == HF_OK;) {
        const hf_cell *cell;
        records->len = packed->len = 0;
        while (records->len < 4 * BLOCK_SIZE &&
               (status = hf_cursor_next(&cell, cells, err)) == HF_OK) {
            hf_record_append(records, cell);
            HF_TRY(hf_buffer_check(records, err));
        }
        HF_TRY(status);
        HF_TRY(hf_run_pack(packed, hf_buffer_bytes(records), err));
        HF_TRY(extend_run(runs, run, hf_buffer_bytes(packed), err));
    }
    return HF_OK;
}

/* A file system without holes only keeps the space longer. */
void hf_runs_discard(const hf_runs *runs, const hf_sorted_run *run)
{
    fallocate(runs->descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)run->start,
              (off_t)(run->end - run->start));
}

static hf_status merge_group(hf_sorted_run *merged, hf_runs *runs, struct group group,
                             hf_error *err)
{
    *merged = (hf_sorted_run){runs->file_size, runs->file_size, 0};
    hf_cursor *cells;
    HF_TRY(open_group(&cells, group, err));
    hf_buffer records = {0}, packed = {0};
    hf_status status = copy_to_run(runs, merged, cells, &records, &packed, err);
    hf_buffer_release(&records);
    hf_buffer_release(&packed);
    hf_cursor_free(cells);
    for (size_t i = 0; i < group.count; i++)
        hf_runs_discard(runs, &runs->list.items[group.first + i]);
    return status;
}

hf_status hf_runs_reduce(hf_runs *runs, size_t budget, hf_error *err)
{
    while (group_from(runs, 0, budget).count < runs->list.count) {
        if (!runs->hides_progress)
            hf_progress_begin(runs->context, "merging", hf_runs_size(runs));
        size_t kept = 0;
        for (size_t first = 0; first < runs->list.count;) {
            struct group group = group_from(runs, first, budget);
            hf_sorted_run merged = runs->list.items[first];
            if (group.count > 1)
                HF_TRY(merge_group(&merged, runs, group, err));
            runs->list.items[kept++] = merged;
            first += group.count;
        }
        runs->list.count = kept;
    }
    return HF_OK;
}

hf_status hf_runs_merge(hf_cursor **out, const hf_runs *runs, hf_row_range rows, hf_error *err)
{
    return open_group(out, (struct group){runs, 0, runs->list.count, rows}, err);
}

hf_status hf_runs_read(hf_cursor **out, const hf_runs *runs, size_t index, hf_row_range rows,
                       hf_error *err)
{
    return open_group(out, (struct group){runs, index, 1, rows}, err);
}

size_t hf_runs_merge_memory(const hf_runs *runs)
{
    size_t memory = 0;
    for (size_t i = 0; i < runs->list.count; i++)
        memory += reader_memory(&runs->list.items[i]);
    return memory;
}

uint64_t hf_runs_size(const hf_runs *runs)
{
    uint64_t size = 0;
    for (size_t i = 0; i < runs->list.count; i++)
        size += runs->list.items[i].end - runs->list.items[i].start;
    return size;
}

hf_status hf_runs_size_below(uint64_t *size, const hf_runs *runs, hf_bytes row, hf_error *err)
{
    *size = 0;
    for (size_t i = 0; i < runs->list.count; i++) {
        struct run_reader *reader;
        HF_TRY(open_reader(&reader, runs, i, row, err));
        *size += reader->unread.start - runs->list.items[i].start;
        free_reader(reader);
    }
    return HF_OK;
}

void hf_runs_release(hf_runs *runs)
{
    if (runs->open)
        close(runs->descriptor);
    explicit_bzero(&runs->key, sizeof runs->key);
    free(runs->list.items);
    free(runs->marks.items);
}
