#include "core/view/scan.h"

#include "core/base/sized.h"
#include "core/time/timestamp.h"
#include "core/view/region_scan.h"

hf_status hf_query_of(hf_query *query, const hf_scan_options *options, hf_arena *arena,
                      hf_error *err)
{
    if (options->stored && options->raw)
        return hf_fail(err, HF_EUSAGE, "stored does not go with raw");
    *query =
        (hf_query){.mode = options->stored ? HF_READ_STORED
                           : options->raw  ? HF_READ_RAW
                                           : HF_READ_VISIBLE,
                   .versions = options->versions ? HF_MIN(options->versions, HF_ALL_VERSIONS) : 1,
                   .now = options->has_now ? options->now_ms : hf_time_now(HF_TIME_MS)};
    if (options->has_as_of) {
        query->as_of = hf_as_of_time(options->as_of);
        query->as_of.gaps = options->gaps;
    }
    return hf_selection_copy(&query->selection, &options->selection, arena, err);
}

/* Edits may have come along from other data. */
static bool is_edited(const hf_dataset *dataset, hf_bytes family)
{
    for (size_t at = 0; at < dataset->extras.count; at++) {
        const hf_extra_cells *edits = &dataset->extras.items[at];
        for (size_t i = 0; !edits->own_seqids && i < edits->count; i++) {
            if (hf_bytes_equal(edits->cells[i].key.family, family))
                return true;
        }
    }
    return false;
}

hf_status hf_check_families(const hf_dataset *dataset, const hf_selection *selection, hf_error *err)
{
    const hf_schema *schema = dataset->schema;
    bool is_table = hf_layout_has_stores(dataset->layout) || !*dataset->path;
    for (size_t i = 0; is_table && schema && i < selection->column_count; i++) {
        hf_bytes family = selection->columns[i].family;
        if (hf_schema_family(schema, family) || is_edited(dataset, family))
            continue;
        hf_buffer names = {0};
        for (size_t j = 0; j < schema->family_count; j++)
            hf_buffer_printf(&names, "%s%s", j ? ", " : "", hf_show(schema->families[j].name).text);
        hf_error_set(err, HF_EUSAGE, NULL, -1, "the table has no family '%s'",
                     hf_show(family).text);
        hf_error_advise(err, "write FAMILY or FAMILY:QUALIFIER; it has %s", hf_buffer_text(&names));
        hf_buffer_release(&names);
        return HF_EUSAGE;
    }
    return HF_OK;
}

hf_status hf_query_for_scan(hf_query *query, const hf_dataset *dataset,
                            const hf_scan_options *options, hf_arena *arena, hf_error *err)
{
    HF_TRY(hf_query_of(query, options, arena, err));
    HF_TRY(hf_dataset_check_scope(dataset, &query->selection, err));
    return hf_check_families(dataset, &query->selection, err);
}

/* It owns its query, so that the caller need keep nothing alive. */
typedef struct {
    hf_cursor base;
    hf_cursor *cells;
    hf_read_counts *counts; /* NULL in a scan by region */
    hf_query query;
    hf_arena arena;
    hf_error failure; /* if its status is negative */
} scan_cursor;

/* A failure lasts, or a caller that asks again might take the end for that of the answer. */
static hf_status scan_next(hf_cursor *base, hf_batch *batch, hf_error *err)
{
    scan_cursor *self = (scan_cursor *)base;
    if (self->failure.status < 0) {
        *err = self->failure;
        return hf_error_status(err);
    }
    hf_status status = hf_cursor_next_batch(batch, self->cells, err);
    if (status == HF_END && self->counts && hf_read_counts_check(self->counts, err) < 0)
        status = hf_error_status(err);
    if (status < 0)
        self->failure = *err;
    return status;
}

static void scan_free(hf_cursor *base)
{
    scan_cursor *self = (scan_cursor *)base;
    hf_cursor_free(self->cells);
    hf_read_counts_free(self->counts);
    hf_arena_release(&self->arena);
    free(self);
}

static hf_status start_scan(scan_cursor *self, const hf_dataset *dataset,
                            const hf_scan_options *options, hf_error *err)
{
    HF_TRY(hf_query_for_scan(&self->query, dataset, options, &self->arena, err));
    const hf_query *query = &self->query;
    hf_cursor *cells;
    if (!options->stored && hf_scan_runs_past_regions(dataset, &query->selection)) {
        HF_TRY(hf_dataset_scan_by_region(&cells, dataset, query, err));
    } else {
        HF_TRY(hf_read_counts_create(&self->counts, dataset, &query->selection, err));
        HF_TRY(hf_dataset_read_part(&cells, dataset, query, self->counts, err));
    }
    self->cells = cells;
    return HF_OK;
}

hf_status hf_dataset_scan(hf_cursor **out, const hf_dataset *dataset,
                          const hf_scan_options *options, hf_error *err)
{
    static const hf_cursor_ops ops = {scan_next, scan_free};
    hf_scan_options own;
    *out = NULL;
    HF_TRY(HF_SIZED_READ(&own, options, err));
    scan_cursor *self = calloc(1, sizeof *self);
    if (!self)
        return hf_fail_memory(err);
    self->base.ops = &ops;
    hf_status status = start_scan(self, dataset, &own, err);
    if (status < 0)
        scan_free(&self->base);
    else
        *out = &self->base;
    return status;
}

hf_status hf_dataset_get(hf_cursor **out, const hf_dataset *dataset, hf_bytes row,
                         const hf_scan_options *options, hf_error *err)
{
    hf_scan_options own;
    *out = NULL;
    HF_TRY(HF_SIZED_READ(&own, options, err));
    if (row.len == 0)
        return hf_fail(err, HF_EUSAGE, "the row is empty, and HBase has no such row");
    own.selection.row = row;
    own.selection.one_row = true;
    return hf_dataset_scan(out, dataset, &own, err);
}
