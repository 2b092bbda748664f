/* Routing one thread's cells to a file for each family, and cutting those at regions and sizes. */
#include "core/schema/splits.h"
#include "core/staging/state.h"

typedef struct {
    uint8_t name[HF_MAX_FAMILY_LENGTH];
    size_t name_length;
    hf_write_settings settings;
    hf_writer *writer; /* NULL between files */
    hf_staged_file file;
    hf_bytes stop;      /* the row that starts the next region, or none */
    uint64_t cell_size; /* of the file's cells so far */
} family_stream;

typedef struct {
    hf_staging *staging;
    HF_ARRAY(family_stream) streams;
    size_t latest; /* the stream that was used last */
} staging_region_writer;

static hf_status open_region_writer(staging_region_writer **out, hf_staging *staging, hf_error *err)
{
    if (!(*out = calloc(1, sizeof **out)))
        return hf_fail_memory(err);
    (*out)->staging = staging;
    return HF_OK;
}

static bool serves(const family_stream *stream, hf_bytes family)
{
    return stream->name_length == family.len &&
           hf_bytes_common(hf_bytes_at(stream->name, family.len), family) == family.len;
}

static hf_status find_stream(family_stream **out, staging_region_writer *region_writer,
                             hf_bytes family, hf_error *err)
{
    /* Families usually come round in the same order, row after row. */
    for (size_t tried = 0; tried < region_writer->streams.count; tried++) {
        *out = &region_writer->streams.items[region_writer->latest];
        if (serves(*out, family))
            return HF_OK;
        region_writer->latest = region_writer->latest + 1 < region_writer->streams.count
                                    ? region_writer->latest + 1
                                    : 0;
    }
    if (region_writer->streams.count == HF_MAX_STAGED_FAMILIES)
        return hf_fail_fix(err, HF_ELIMIT, "check that the family is not a field that varies",
                           "the cells have more than %d families, such as '%s'",
                           HF_MAX_STAGED_FAMILIES, hf_show(family).text);
    family_stream stream = {.name_length = family.len};
    HF_TRY(hf_staging_settings(&stream.settings, region_writer->staging, family, err));
    hf_bytes_put(stream.name, family);
    HF_TRY(HF_ARRAY_PUSH(&region_writer->streams, stream, err));
    region_writer->latest = region_writer->streams.count - 1;
    *out = &region_writer->streams.items[region_writer->latest];
    return HF_OK;
}

static hf_status begin_file(family_stream *stream, hf_staging *staging, const hf_key *first,
                            hf_error *err)
{
    hf_splits splits = {.keys = staging->plan.split_keys, .count = staging->plan.split_count};
    stream->file = (hf_staged_file){.region = hf_splits_region_of(&splits, first->row)};
    stream->stop = hf_splits_region_rows(&splits, stream->file.region).stop;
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

static hf_status append(staging_region_writer *region_writer, const hf_batch *batch, hf_error *err)
{
    uint64_t max_size = region_writer->staging->plan.max_file_size;
    hf_batch run = *batch;
    for (size_t left = batch->count; left > 0; left -= run.count, run.cells += run.count) {
        const hf_key *first = &run.cells[0].key;
        family_stream *stream;
        HF_TRY(find_stream(&stream, region_writer, first->family, err));
        if (stream->writer && ends_file(stream, first->row, max_size))
            HF_TRY(end_file(stream, region_writer->staging, err));
        if (!stream->writer)
            HF_TRY(begin_file(stream, region_writer->staging, first, err));
        run.count = take_run(stream, run.cells, left, max_size);
        HF_TRY(hf_writer_append_batch(stream->writer, &run, err));
    }
    return HF_OK;
}

static hf_status append_to_region_writer(staging_region_writer *region_writer,
                                         const hf_batch *batch, hf_error *err)
{
    hf_status status = append(region_writer, batch, err);
    if (hf_is_data_fault(status))
        hf_error_locate(err, batch->path, batch->offset);
    return status;
}

static hf_status finish_region_writer(staging_region_writer *region_writer, hf_error *err)
{
    for (size_t i = 0; i < region_writer->streams.count; i++)
        HF_TRY(end_file(&region_writer->streams.items[i], region_writer->staging, err));
    return HF_OK;
}

static void free_region_writer(staging_region_writer *region_writer)
{
    if (!region_writer)
        return;
    for (size_t i = 0; i < region_writer->streams.count; i++)
        hf_writer_free(region_writer->streams.items[i].writer);
    free(region_writer->streams.items);
    free(region_writer);
}

hf_status hf_staging_drain(hf_staging *staging, hf_cursor *cursor, hf_error *err)
{
    staging_region_writer *region_writer;
    hf_batch batch;
    hf_status status = open_region_writer(&region_writer, staging, err);
    while (status == HF_OK && (status = hf_cursor_next_batch(&batch, cursor, err)) == HF_OK)
        status = append_to_region_writer(region_writer, &batch, err);
    if (status == HF_END)
        status = finish_region_writer(region_writer, err);
    free_region_writer(region_writer);
    return status;
}
