/*
 * A file is appended to by one thread, so each thread writes a range of rows of its own. Ranges end
 * only where regions do, and so the files are the same however many there are.
 */
#include "core/base/pipeline.h"
#include "core/ops/import/import.h"
#include "core/sort/fold.h"

struct range_writer {
    hf_row_range rows;
    uint64_t size;

    uint64_t counted, duplicates, surplus_versions;
    hf_combine_counts combined;
    hf_error failure; /* its status is HF_OK if there was none */
};

static hf_status keep_last_unless_earliest(hf_cell *kept, const hf_cell *next, hf_arena *arena,
                                           void *state, hf_error *err)
{
    const hf_naming *naming = state;
    (void)arena, (void)err;
    const hf_field *field = hf_catalog_column(naming->catalog, &kept->key);
    if ((field && field->earliest) || hf_naming_lists_earliest(naming, &kept->key))
        return HF_OK;
    *kept = *next;
    return HF_OK;
}

static hf_status refuse_merge(hf_cell *kept, const hf_cell *next, hf_arena *arena, void *state,
                              hf_error *err)
{
    const hf_columns *columns = state;
    (void)arena;
    if (hf_bytes_equal(kept->value, next->value))
        return HF_OK;
    return hf_fail_fix(
        err, HF_EDATA,
        "name the row key with --row-key, or keep one line of each with --duplicates last",
        "the first field, \"%s\", is taken for the row key, but several lines have \"%s\" there",
        hf_show(columns->assumed_row_key).text, hf_show(kept->key.row).text);
}

static hf_status open_folded(hf_cursor **out, struct range_writer *writer, const hf_import *import,
                             hf_error *err)
{
    hf_cursor *sorted;
    HF_TRY(hf_sorter_read(&sorted, import->sorter, writer->rows, err));
    const hf_columns *columns = hf_import_reader_columns(import->reader);
    if (import->target.checks_row_key && columns->assumed_row_key.ptr)
        return hf_cursor_fold(out, sorted, refuse_merge, (void *)columns, &writer->duplicates, err);
    if (import->options.combine == HF_COMBINE_NONE && import->target.earliest_keeps_first)
        return hf_cursor_fold(out, sorted, keep_last_unless_earliest,
                              (void *)&import->options.naming, &writer->duplicates, err);
    if (import->options.combine == HF_COMBINE_NONE)
        return hf_cursor_duplicates(out, sorted, import->target.duplicates, &writer->duplicates,
                                    err);
    return hf_cursor_combine(out, sorted, import->options.combine, columns, import->target.existing,
                             &writer->combined, err);
}

/* Where cells have TTLs of their own, an older version can outlast a newer one. */
static hf_status open_cells(hf_cursor **out, struct range_writer *writer, const hf_import *import,
                            hf_error *err)
{
    const hf_import_target *target = &import->target;
    const hf_columns *columns = hf_import_reader_columns(import->reader);
    bool by_policy = target->policies.count > 0 && columns->ttl_field == HF_NO_FIELD;
    HF_TRY(open_folded(out, writer, import, err));
    if (columns->time_field == HF_NO_FIELD || !(target->versions || by_policy))
        return HF_OK;
    return hf_cursor_newest_versions(out, *out, target->versions, target->policies,
                                     &writer->surplus_versions, err);
}

static hf_status count_cells(uint64_t *count, hf_cursor *cells, hf_error *err)
{
    hf_batch batch;
    hf_status status;
    while ((status = hf_cursor_next_batch(&batch, cells, err)) == HF_OK)
        *count += batch.count;
    return status == HF_END ? HF_OK : status;
}

static hf_status write_range(struct range_writer *writer, const hf_import *import, hf_error *err)
{
    hf_cursor *cells;
    HF_TRY(open_cells(&cells, writer, import, err));
    hf_status status = import->staging ? hf_staging_drain(import->staging, cells, err)
                                       : count_cells(&writer->counted, cells, err);
    hf_cursor_free(cells);
    return status;
}

/* The failure stays in the writer, so that the first in key order is the one that is told. */
static hf_status run_writer(void *job, void *scratch, void *import, hf_error *err)
{
    struct range_writer *writer = *(struct range_writer **)job;
    (void)scratch;
    if (write_range(writer, import, err) < 0)
        writer->failure = *err;
    return HF_OK;
}

/* Of the split keys from `first` on, the one with about `wanted` bytes below it. */
static hf_status nearest_split(size_t *index, uint64_t *below, const hf_import *import,
                               size_t first, uint64_t wanted, hf_error *err)
{
    const hf_splits *splits = &import->target.splits;
    uint64_t least = UINT64_MAX;
    for (size_t low = first, high = splits->count; low < high;) {
        size_t middle = (low + high) / 2;
        uint64_t size;
        HF_TRY(hf_sorter_size_below(&size, import->sorter, splits->keys[middle], err));
        uint64_t miss = HF_MAX(size, wanted) - HF_MIN(size, wanted);
        if (miss < least) {
            least = miss;
            *index = middle;
            *below = size;
        }
        if (size < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return HF_OK;
}

/* *count comes in as the most writers that there may be. */
static hf_status lay_out(struct range_writer *writers, size_t *count, const hf_import *import,
                         hf_error *err)
{
    const hf_splits *splits = &import->target.splits;
    uint64_t total = hf_sorter_size(import->sorter), done = 0;
    size_t last = 0;
    for (size_t first = 0; last + 1 < *count && first < splits->count; last++) {
        size_t index = first;
        uint64_t below = done;
        HF_TRY(nearest_split(&index, &below, import, first, done + (total - done) / (*count - last),
                             err));
        writers[last].rows.stop = writers[last + 1].rows.start = splits->keys[index];
        writers[last].size = below - done;
        done = below;
        first = index + 1;
    }
    writers[last].size = total - done;
    *count = last + 1;
    return HF_OK;
}

/* A worker that ends early helps the others. This thread cannot, so it takes the largest range. */
static hf_status run_side_by_side(struct range_writer *writers, size_t count, hf_import *import,
                                  hf_error *err)
{
    static const hf_pipeline_plan plan = {.job_size = sizeof(struct range_writer *),
                                          .run = run_writer};
    struct range_writer *largest = writers;
    for (struct range_writer *writer = writers; writer < writers + count; writer++)
        largest = writer->size > largest->size ? writer : largest;
    hf_pipeline *pipeline;
    hf_status status = hf_pipeline_create(&pipeline, import->context, &plan, import, err);
    for (struct range_writer *writer = writers; writer < writers + count && status == HF_OK;
         writer++) {
        void *job;
        if (writer != largest && (status = hf_pipeline_claim(&job, pipeline, err)) == HF_OK) {
            *(struct range_writer **)job = writer;
            hf_pipeline_submit(pipeline, 0);
        }
    }
    if (status == HF_OK && run_writer(&largest, NULL, import, err) == HF_OK)
        status = hf_pipeline_drain(pipeline, err);
    hf_pipeline_free(pipeline);
    return status;
}

static hf_status add_up(hf_import *import, const struct range_writer *writers, size_t count,
                        hf_error *err)
{
    for (const struct range_writer *writer = writers; writer < writers + count; writer++) {
        if (writer->failure.status != HF_OK) {
            *err = writer->failure;
            return hf_error_status(err);
        }
        import->written.cells += writer->counted;
        import->duplicates += writer->duplicates;
        import->surplus_versions += writer->surplus_versions;
        import->combined.folded += writer->combined.folded;
        import->combined.existing += writer->combined.existing;
    }
    return HF_OK;
}

hf_status hf_import_write_regions(hf_import *import, hf_error *err)
{
    const hf_context *context = import->context;
    size_t families = hf_import_reader_columns(import->reader)->family_count;
    size_t fitting = hf_sorter_readers(import->sorter, hf_region_writer_memory(context, families));
    size_t allowed = hf_most_region_writers(context, families);
    size_t count = HF_MIN(context->threads, HF_MIN(fitting, allowed));
    struct range_writer *writers = hf_arena_array(&import->arena, count, sizeof *writers);
    if (!writers)
        return hf_fail_memory(err);
    HF_TRY(lay_out(writers, &count, import, err));
    HF_TRY(run_side_by_side(writers, count, import, err));
    return add_up(import, writers, count, err);
}
