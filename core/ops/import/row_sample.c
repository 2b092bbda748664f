#include "core/ops/import/row_sample.h"

#include "core/codec/checksum.h"
#include "core/sort/record.h"

#define ROWS_PER_REGION 256
#define FEWEST_ROWS 32768
#define MOST_ROWS 262144
#define BYTES_PER_ROW 64

static size_t wanted_rows(const hf_row_sample *sample)
{
    return HF_MIN(HF_MAX(FEWEST_ROWS, ROWS_PER_REGION * sample->regions), MOST_ROWS);
}

/* A CRC is linear, so rows that count up would otherwise be sampled in a pattern. */
static uint64_t hash_of(hf_bytes row)
{
    uint64_t hash = hf_checksum(HF_CHECKSUM_CRC32C, row) * UINT64_C(0x9E3779B97F4A7C15);
    return (hash ^ hash >> 32) * UINT64_C(0xD6E8FEB86659FD93);
}

static int by_row(const void *a, const void *b)
{
    return hf_bytes_compare(((const struct hf_sampled_row *)a)->row,
                            ((const struct hf_sampled_row *)b)->row);
}

static int by_hash(const void *a, const void *b)
{
    uint64_t first = ((const struct hf_sampled_row *)a)->hash;
    uint64_t second = ((const struct hf_sampled_row *)b)->hash;
    return first != second ? (first < second ? -1 : 1) : by_row(a, b);
}

/* Drops repeats, and the rows with the greatest hashes that do not fit. */
static hf_status settle(hf_row_sample *sample, hf_error *err)
{
    HF_ARRAY_SORT(&sample->rows, by_hash);
    struct hf_sampled_row *rows = sample->rows.items;
    size_t kept = 0, wanted = wanted_rows(sample);
    hf_arena arena = {0};
    sample->size = 0;
    for (size_t i = 0; i < sample->rows.count && !arena.failed; i++) {
        if (kept > 0 && by_hash(&rows[kept - 1], &rows[i]) == 0)
            continue;
        if (kept == wanted || sample->size > wanted * BYTES_PER_ROW) {
            sample->full = true;
            sample->bound = rows[kept - 1].hash;
            break;
        }
        sample->size += rows[i].row.len;
        rows[kept++] = (struct hf_sampled_row){rows[i].hash, hf_arena_copy(&arena, rows[i].row)};
    }
    sample->settled = sample->rows.count = kept;
    hf_arena_release(&sample->arena);
    sample->arena = arena;
    return hf_arena_check(&arena, err);
}

hf_status hf_row_sample_add(hf_row_sample *sample, hf_bytes records, hf_error *err)
{
    size_t wanted = wanted_rows(sample);
    hf_bytes previous = HF_NO_BYTES;
    for (size_t at = 0; at < records.len; at += hf_record_size(records.ptr + at)) {
        struct hf_sampled_row row = {.row = hf_record_row(records.ptr + at)};
        row.hash = hash_of(row.row);
        if ((sample->full && row.hash > sample->bound) || hf_bytes_equal(row.row, previous))
            continue;
        previous = row.row;
        if (sample->settled &&
            bsearch(&row, sample->rows.items, sample->settled, sizeof row, by_hash))
            continue;
        row.row = hf_arena_copy(&sample->arena, row.row);
        HF_TRY(hf_arena_check(&sample->arena, err));
        HF_TRY(HF_ARRAY_PUSH(&sample->rows, row, err));
        sample->size += row.row.len;
        if (sample->rows.count >= 2 * wanted || sample->size >= 2 * wanted * BYTES_PER_ROW)
            HF_TRY(settle(sample, err));
    }
    return HF_OK;
}

hf_status hf_row_sample_splits(hf_splits *splits, hf_row_sample *sample, hf_arena *arena,
                               hf_error *err)
{
    HF_TRY(settle(sample, err));
    HF_ARRAY_SORT(&sample->rows, by_row);
    size_t count = sample->rows.count, regions = HF_MIN(sample->regions, count);
    hf_bytes *keys = hf_arena_array(arena, sample->regions, sizeof *keys);
    *splits = (hf_splits){.keys = keys};
    for (size_t region = 1; keys && region < regions; region++) {
        /* The shortest key that parts two neighbours is easier to read than either. */
        const struct hf_sampled_row *first = &sample->rows.items[region * count / regions];
        size_t length = hf_bytes_common(first[-1].row, first->row) + 1;
        keys[splits->count++] = hf_arena_copy(arena, hf_bytes_at(first->row.ptr, length));
    }
    return hf_arena_check(arena, err);
}

void hf_row_sample_release(hf_row_sample *sample)
{
    free(sample->rows.items);
    hf_arena_release(&sample->arena);
}
