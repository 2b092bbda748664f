#include "core/view/read.h"

#include "core/cell/filter/filter.h"
#include "core/dataset/logs/log_cells.h"
#include "core/sort/passes.h"
#include "core/view/file_rows.h"
#include "core/view/gaps.h"
#include "core/view/groups.h"
#include "core/view/mob.h"
#include "core/view/reverse.h"

/* The state of a merge, which owns it. */
typedef struct {
    const hf_dataset *dataset;
    hf_query query;
    hf_read_counts *counts;
    hf_input_list inputs;
    hf_bytes *first_rows;
} reading;

static void free_reading(void *state)
{
    reading *read = state;
    free(read->inputs.items);
    free(read->first_rows);
    free(read);
}

static hf_status add_seqid_base(hf_batch *batch, void *state, hf_error *err)
{
    const hf_extra_cells *extra = state;
    (void)err;
    for (size_t i = 0; i < batch->count; i++)
        batch->cells[i].seqid += extra->seqid_base;
    batch->path = extra->name;
    return HF_OK;
}

hf_status hf_dataset_read_extra(hf_cursor **out, const hf_extra_cells *extra, hf_row_range rows,
                                hf_error *err)
{
    if (extra->spilled) {
        HF_TRY(hf_log_cells_read_run(out, extra->spilled, extra->run, rows, err));
        return hf_cursor_rewrite(out, *out, add_seqid_base, (void *)extra, NULL, err);
    }
    size_t end =
        rows.stop.len ? hf_cells_before(extra->cells, extra->count, rows.stop) : extra->count;
    size_t first = HF_MIN(hf_cells_before(extra->cells, extra->count, rows.start), end);
    HF_TRY(hf_cursor_over_cells(out, first < end ? extra->cells + first : NULL, end - first, err));
    return hf_cursor_rewrite(out, *out, add_seqid_base, (void *)extra, NULL, err);
}

static hf_status open_input(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    const reading *read = state;
    const hf_input *input = &read->inputs.items[index];
    if (input->extra)
        return hf_dataset_read_extra(out, input->extra, input->rows, err);
    HF_TRY(hf_file_rows(out, read->dataset, input, &read->query, read->counts, err));
    return hf_cursor_note_gaps(out, *out, read->dataset, input->origin.file, &read->query, err);
}

static hf_status keep_selected_rows(hf_batch *batch, void *state, hf_error *err)
{
    const reading *read = state;
    const hf_selection *selection = &read->query.selection;
    hf_selection rows = {selection->rows, selection->row, selection->one_row,
                         .prefix = selection->prefix};
    (void)err;
    hf_selection_filter(&rows, read->dataset->order, batch);
    return HF_OK;
}

hf_status hf_dataset_merge(hf_cursor **out, const hf_input **inputs, const hf_dataset *dataset,
                           const hf_query *query, hf_read_counts *counts, hf_error *err)
{
    *out = NULL;
    HF_TRY(hf_note_major_compactions(dataset, query, err));
    reading *read = malloc(sizeof *read);
    if (!read)
        return hf_fail_memory(err);
    *read = (reading){.dataset = dataset, .query = *query, .counts = counts};
    hf_status status = hf_choose_inputs(&read->inputs, dataset, &query->selection, err);
    if (status == HF_OK && !(read->first_rows = calloc(read->inputs.count + 1, sizeof(hf_bytes))))
        status = hf_fail_memory(err);
    if (status < 0) {
        free_reading(read);
        return status;
    }
    for (size_t i = 0; i < read->inputs.count; i++)
        read->first_rows[i] = read->inputs.items[i].first_row;
    *inputs = read->inputs.items;

    bool seeks_exactly = dataset->order == HF_ORDER_CELL;
    hf_merge_plan plan = {.count = read->inputs.count,
                          .open = open_input,
                          .state = read,
                          .free_state = free_reading,
                          .first_rows = seeks_exactly ? read->first_rows : NULL,
                          .order = dataset->order,
                          .by_seqid = true};
    HF_TRY(hf_cursor_merge_in_passes(out, dataset->context, &plan, err));
    return seeks_exactly ? HF_OK
                         : hf_cursor_rewrite(out, *out, keep_selected_rows, read, NULL, err);
}

hf_status hf_dataset_require_schema(const hf_dataset *dataset, hf_error *err)
{
    if (dataset->schema || !hf_layout_has_stores(dataset->layout))
        return HF_OK;
    return hf_in_file(hf_fail_fix(err, HF_EUSAGE,
                                  "give the text of `describe` with --schema, or keep every "
                                  "version for ever with --layout directory",
                                  "there is no .tabledesc to say which versions have been dropped "
                                  "or have expired"),
                      dataset->path, err);
}

static hf_status apply_filter(hf_cursor **out, hf_cursor *stored, const hf_dataset *dataset,
                              const hf_query *query, hf_error *err)
{
    hf_filter_scanner *scanner;
    if (hf_filter_scanner_create(&scanner, query, hf_schema_policies(dataset->schema),
                                 dataset->order, err) < 0) {
        hf_cursor_free(stored);
        *out = NULL;
        return hf_error_status(err);
    }
    if (hf_filter_needs_whole_rows(query->filter))
        return hf_cursor_whole_rows(out, stored, dataset->context->memory, hf_filter_scanner_run,
                                    scanner, hf_filter_scanner_free, err);
    return hf_cursor_rewrite(out, stored, hf_filter_scanner_run, scanner, hf_filter_scanner_free,
                             err);
}

hf_status hf_cursor_answer(hf_cursor **out, hf_cursor *stored, const hf_dataset *dataset,
                           const hf_query *query, hf_error *err)
{
    HF_TRY(hf_cursor_as_of(out, stored, &query->as_of, err));
    if (query->mode == HF_READ_STORED) {
        hf_selection rest = query->selection;
        rest.rows = (hf_row_range){0};
        return hf_cursor_select(out, *out, &rest, dataset->order, err);
    }
    /* As in HBase, a filter sees the reference to a MOB value. */
    HF_TRY(query->filter
               ? apply_filter(out, *out, dataset, query, err)
               : hf_cursor_apply_rules(out, *out, query, hf_schema_policies(dataset->schema), err));
    return hf_query_is_clients(query) ? hf_cursor_resolve_mob(out, *out, dataset, err) : HF_OK;
}

hf_status hf_dataset_read_stored(hf_cursor **out, const hf_dataset *dataset, const hf_query *query,
                                 hf_read_counts *counts, hf_error *err)
{
    const hf_input *inputs;
    *out = NULL;
    if (query->mode == HF_READ_VISIBLE || query->mode == HF_READ_COMPACTED)
        HF_TRY(hf_dataset_require_schema(dataset, err));
    return query->reversed ? hf_dataset_merge_reversed(out, dataset, query, counts, err)
                           : hf_dataset_merge(out, &inputs, dataset, query, counts, err);
}

hf_status hf_dataset_read_part(hf_cursor **out, const hf_dataset *dataset, const hf_query *query,
                               hf_read_counts *counts, hf_error *err)
{
    HF_TRY(hf_dataset_read_stored(out, dataset, query, counts, err));
    return hf_cursor_answer(out, *out, dataset, query, err);
}

hf_status hf_dataset_read(hf_cursor **out, const hf_dataset *dataset, const hf_query *query,
                          hf_error *err)
{
    return hf_dataset_read_part(out, dataset, query, NULL, err);
}

static hf_status open_extras(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    const reading *read = state;
    return hf_dataset_read_extra(out, &read->dataset->extras.items[index],
                                 read->query.selection.rows, err);
}

hf_status hf_dataset_read_extras(hf_cursor **out, const hf_dataset *dataset,
                                 const hf_selection *selection, hf_error *err)
{
    reading *read = malloc(sizeof *read);
    if (!read)
        return hf_fail_memory(err);
    *read = (reading){.dataset = dataset, .query.selection = *selection};
    hf_merge_plan plan = {.count = dataset->extras.count,
                          .open = open_extras,
                          .state = read,
                          .free_state = free_reading,
                          .order = dataset->order,
                          .by_seqid = true};
    HF_TRY(hf_cursor_merge_in_passes(out, dataset->context, &plan, err));
    return hf_cursor_select(out, *out, selection, dataset->order, err);
}
