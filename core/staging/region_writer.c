/*
 * Routing one thread's cells to a file for each family, and cutting those at regions and sizes. The
 * families that do not fit beside the first wait, and are written one by one at the end.
 */
#include <sys/resource.h>

#include "core/schema/splits.h"
#include "core/staging/staging.h"
#include "core/staging/waiting.h"

/* The blocks that a file's writer has in flight for each thread, and its bytes on their way out. */
#define WRITER_MEMORY_PER_THREAD (2 * HF_MIB)
#define OUTPUT_MEMORY (4 * HF_MIB)
/* Those of a usual table never wait. */
#define FEW_FAMILIES 4

typedef struct {
    uint8_t name[HF_MAX_FAMILY_LENGTH];
    size_t name_length;
    hf_write_settings settings;
    hf_writer *writer; /* NULL between files */
    hf_staged_file file;
    hf_bytes stop;      /* the row that starts the next region, or none */
    uint64_t cell_size; /* of the file's cells so far */
    bool waits;
    hf_waiting_cells waiting;
} family_stream;

struct hf_region_writer {
    hf_staging *staging;
    HF_ARRAY(family_stream) streams;
    size_t latest; /* the stream that was used last */
    size_t most_open;
    hf_runs runs; /* of the cells that wait */
};

static size_t memory_of_file(const hf_context *context)
{
    return context->threads * WRITER_MEMORY_PER_THREAD + OUTPUT_MEMORY;
}

/* Inputs may hold half of the limit. */
static size_t most_files(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) == 0 ? (size_t)(limit.rlim_cur / 4) : SIZE_MAX;
}

static size_t open_files(const hf_context *context, size_t families)
{
    size_t most = HF_MIN(context->memory / 2 / memory_of_file(context), most_files());
    return HF_MIN(HF_MAX(families, 1), HF_MAX(most, FEW_FAMILIES));
}

size_t hf_region_writer_memory(const hf_context *context, size_t families)
{
    return open_files(context, families) * context->threads * WRITER_MEMORY_PER_THREAD;
}

size_t hf_most_region_writers(const hf_context *context, size_t families)
{
    return HF_MAX(most_files() / open_files(context, families), 1);
}

static bool serves(const family_stream *stream, hf_bytes family)
{
    return stream->name_length == family.len &&
           hf_bytes_common(hf_bytes_at(stream->name, family.len), family) == family.len;
}

static hf_status find_stream(family_stream **out, hf_region_writer *self, hf_bytes family,
                             hf_error *err)
{
    /* Families usually come round in the same order, row after row. */
    for (size_t tried = 0; tried < self->streams.count; tried++) {
        *out = &self->streams.items[self->latest];
        if (serves(*out, family))
            return HF_OK;
        self->latest = self->latest + 1 < self->streams.count ? self->latest + 1 : 0;
    }
    if (self->streams.count == HF_MAX_STAGED_FAMILIES)
        return hf_fail_fix(err, HF_ELIMIT, "check that the family is not a field that varies",
                           "the cells have more than %d families, such as '%s'",
                           HF_MAX_STAGED_FAMILIES, hf_show(family).text);
    family_stream stream = {.name_length = family.len,
                            .waits = self->streams.count >= self->most_open};
    HF_TRY(hf_staging_settings(&stream.settings, self->staging, family, err));
    hf_bytes_put(stream.name, family);
    HF_TRY(HF_ARRAY_PUSH(&self->streams, stream, err));
    self->latest = self->streams.count - 1;
    *out = &self->streams.items[self->latest];
    return HF_OK;
}

static hf_status begin_file(family_stream *stream, hf_staging *staging, const hf_key *first,
                            hf_error *err)
{
    stream->file = (hf_staged_file){.region = hf_splits_region_of(&staging->splits, first->row)};
    stream->stop = hf_splits_region_rows(&staging->splits, stream->file.region).stop;
    stream->cell_size = 0;
    hf_output *output;
    HF_TRY(hf_staging_begin_file(&output, &stream->file, staging, first, err));
    return hf_writer_create_on(&stream->writer, staging->context, output, &stream->settings, err);
}

static hf_status end_file(family_stream *stream, hf_staging *staging, hf_error *err)
{
    if (!stream->writer)
        return HF_OK;
    hf_status status = hf_writer_commit(stream->writer, err);
    hf_write_totals totals = hf_writer_totals(stream->writer);
    hf_writer_free(stream->writer);
    stream->writer = NULL;
    HF_TRY(status);
    stream->file.cells = totals.cells;
    stream->file.size = totals.file_size;
    return hf_staging_record_file(staging, &stream->file, err);
}

static bool past_region(const family_stream *stream, hf_bytes row)
{
    return stream->stop.len && hf_bytes_compare(row, stream->stop) >= 0;
}

/* A row that goes backwards stays in the file, whose writer then refuses it. */
static bool ends_file(const family_stream *stream, hf_bytes row, uint64_t max_size)
{
    hf_key last;
    return past_region(stream, row) ||
           (stream->cell_size >= max_size && hf_writer_last_key(&last, stream->writer) &&
            hf_row_compare(stream->settings.order, last.row, row) < 0);
}

static uint64_t size_of(const hf_cell *cell)
{
    return 8 + hf_key_size(&cell->key) + cell->value.len + cell->tags.len;
}

/* How many of the cells surely belong to the open file, as the first does. Counts their size. */
static size_t take_run(family_stream *stream, const hf_cell *cells, size_t count, uint64_t max_size)
{
    /* If the last cell lies in the region, any that does not is out of order, and is refused. */
    const hf_key *last = &cells[count - 1].key;
    bool may_leave = !serves(stream, last->family) || past_region(stream, last->row);
    uint64_t size = stream->cell_size + size_of(&cells[0]);
    size_t taken = 1;
    for (; taken < count && serves(stream, cells[taken].key.family); taken++) {
        hf_bytes row = cells[taken].key.row;
        if ((may_leave && past_region(stream, row)) ||
            (size >= max_size && !hf_bytes_equal(row, cells[taken - 1].key.row)))
            break;
        size += size_of(&cells[taken]);
    }
    stream->cell_size = size;
    return taken;
}

static size_t count_of_family(const family_stream *stream, const hf_cell *cells, size_t count)
{
    size_t taken = 1;
    while (taken < count && serves(stream, cells[taken].key.family))
        taken++;
    return taken;
}

static hf_status append(hf_region_writer *self, const hf_batch *batch, hf_error *err)
{
    uint64_t max_size = self->staging->options.max_file_size;
    hf_batch run = *batch;
    for (size_t left = batch->count; left > 0; left -= run.count, run.cells += run.count) {
        const hf_key *first = &run.cells[0].key;
        family_stream *stream;
        HF_TRY(find_stream(&stream, self, first->family, err));
        if (stream->waits) {
            run.count = count_of_family(stream, run.cells, left);
            HF_TRY(hf_waiting_add(&stream->waiting, &self->runs, &run, err));
            continue;
        }
        if (stream->writer && ends_file(stream, first->row, max_size))
            HF_TRY(end_file(stream, self->staging, err));
        if (!stream->writer)
            HF_TRY(begin_file(stream, self->staging, first, err));
        run.count = take_run(stream, run.cells, left, max_size);
        HF_TRY(hf_writer_append_batch(stream->writer, &run, err));
    }
    return HF_OK;
}

hf_status hf_region_writer_create(hf_region_writer **out, hf_staging *staging, hf_error *err)
{
    *out = NULL;
    HF_TRY(hf_staging_check_uncommitted(staging, err));
    if (!(*out = calloc(1, sizeof **out)))
        return hf_fail_memory(err);
    (*out)->staging = staging;
    (*out)->most_open = open_files(staging->context, HF_MAX_STAGED_FAMILIES);
    (*out)->runs = (hf_runs){.context = staging->context, .hides_progress = true};
    return HF_OK;
}

hf_status hf_region_writer_append(hf_region_writer *self, const hf_batch *batch, hf_error *err)
{
    hf_status status = append(self, batch, err);
    if (hf_is_data_fault(status))
        hf_error_locate(err, batch->path, batch->offset);
    return status;
}

static hf_status append_waiting(hf_region_writer *self, family_stream *stream, hf_error *err)
{
    hf_cursor *cells;
    HF_TRY(hf_waiting_read(&cells, &stream->waiting, &self->runs, err));
    stream->waits = false;
    hf_batch batch;
    hf_status status;
    while ((status = hf_cursor_next_batch(&batch, cells, err)) == HF_OK &&
           (status = append(self, &batch, err)) == HF_OK)
        continue;
    hf_cursor_free(cells);
    hf_waiting_release(&stream->waiting);
    return status < 0 ? status : HF_OK;
}

hf_status hf_region_writer_finish(hf_region_writer *self, hf_error *err)
{
    for (size_t i = 0; i < self->streams.count; i++) {
        family_stream *stream = &self->streams.items[i];
        if (stream->waits)
            HF_TRY(append_waiting(self, stream, err));
        HF_TRY(end_file(stream, self->staging, err));
    }
    return HF_OK;
}

void hf_region_writer_free(hf_region_writer *self)
{
    if (!self)
        return;
    for (size_t i = 0; i < self->streams.count; i++) {
        hf_writer_free(self->streams.items[i].writer);
        hf_waiting_release(&self->streams.items[i].waiting);
    }
    hf_runs_release(&self->runs);
    free(self->streams.items);
    free(self);
}

hf_status hf_staging_drain(hf_staging *staging, hf_cursor *cursor, hf_error *err)
{
    hf_region_writer *writer;
    hf_batch batch;
    hf_status status = hf_region_writer_create(&writer, staging, err);
    while (status == HF_OK && (status = hf_cursor_next_batch(&batch, cursor, err)) == HF_OK)
        status = hf_region_writer_append(writer, &batch, err);
    if (status == HF_END)
        status = hf_region_writer_finish(writer, err);
    hf_region_writer_free(writer);
    if (status < 0 && !staging->is_committed)
        staging->has_failed = true;
    return status;
}
