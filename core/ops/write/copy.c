#include "core/ops/write/copy_steps.h"

static bool counts_write_order(hf_policies policies)
{
    for (size_t i = 0; i < policies.count; i++) {
        if (policies.items[i].new_version_behavior)
            return true;
    }
    return false;
}

/* Whether what a cell means could change, so that each has to be judged. */
static bool risks_meaning(const hf_copy *copy)
{
    const hf_selection *selection = &copy->selection;
    bool loses_markers = selection->has_max_ts;
    for (size_t i = 0; i < selection->column_count; i++)
        loses_markers |= !selection->columns[i].whole_family;
    bool has_write_order = counts_write_order(copy->source) || counts_write_order(copy->target);
    return loses_markers || hf_changes_any(&copy->changes) ||
           (has_write_order && (!copy->is_one_load || selection->has_min_ts));
}

hf_status hf_copy_cells(hf_cursor **out, hf_cursor *input, hf_copy *copy, hf_context *context,
                        hf_error *err)
{
    copy->equal_keys = copy->applied_markers = copy->hidden_puts = 0;
    if (copy->is_dump &&
        (copy->source.count ? counts_write_order(copy->source) : copy->clears_seqids))
        HF_TRY(hf_copy_check_dump(&input, input, copy, err));
    if (risks_meaning(copy)) {
        HF_TRY(hf_copy_change_cells(&input, input, copy, err));
        HF_TRY(hf_copy_settle_rows(&input, input, copy, context, err));
    }
    /* A marker comes before what it masks, so the first cells mean the same without the rest. */
    if (copy->has_limit)
        HF_TRY(hf_cursor_limit(&input, input, copy->limit, err));
    if (copy->duplicates != HF_DUPLICATES_KEEP)
        HF_TRY(hf_cursor_duplicates(&input, input, copy->duplicates, &copy->equal_keys, err));
    hf_query compaction = {.mode = HF_READ_COMPACTED, .now = copy->now};
    if (copy->compacts)
        HF_TRY(hf_cursor_apply_rules(&input, input, &compaction, copy->target, err));
    *out = input;
    return HF_OK;
}

static hf_status attempt(hf_copy *copy, const hf_view *view, const hf_view_request *request,
                         hf_copy_writer *write, void *state, hf_error *err)
{
    hf_cursor *cells;
    HF_TRY(hf_view_read(&cells, view, request, err));
    HF_TRY(hf_copy_cells(&cells, cells, copy, view->context, err));
    hf_status status = write(cells, request->sorts, state, err);
    hf_cursor_free(cells);
    return status;
}

static hf_tie_rule tie_rule(const hf_copy *copy)
{
    if (copy->duplicates != HF_DUPLICATES_KEEP)
        return HF_TIES_BY_PART;
    if (!copy->is_dump)
        return HF_TIES_BY_SEQID;
    return copy->settles_ties ? HF_TIES_IN_DUMPS : HF_TIES_PROVED_IN_DUMPS;
}

/* The judge needs every time, and the markers of each selected family. The caller frees *columns.
 */
static hf_status widen(hf_selection *selection, hf_column **columns, hf_error *err)
{
    if (!(*columns = calloc(selection->column_count + 1, sizeof **columns)))
        return hf_fail_memory(err);
    for (size_t i = 0; i < selection->column_count; i++)
        (*columns)[i] = (hf_column){selection->columns[i].family, .whole_family = true};
    selection->columns = *columns;
    selection->has_min_ts = selection->has_max_ts = false;
    return HF_OK;
}

static hf_status check_datasets(hf_view_request *request, hf_copy *copy, const hf_view *view,
                                hf_error *err)
{
    /* HBase reads HISTORICAL files only up to some time, and in a copy it could not tell them. */
    request->skips_historical = !copy->selection.has_max_ts && !copy->as_of.is_set;
    for (size_t i = 0; i < view->dataset_count; i++) {
        const hf_dataset *dataset = view->datasets[i];
        if (copy->compacts || hf_changes_times(&copy->changes))
            HF_TRY(hf_dataset_require_schema(dataset, err));
        for (size_t j = 0; j < dataset->files.count && request->skips_historical; j++)
            copy->historical_files += dataset->files.items[j]->is_historical;
    }
    return HF_OK;
}

hf_status hf_copy_view(hf_copy *copy, const hf_view *view, hf_copy_writer *write, void *state,
                       hf_error *err)
{
    copy->is_dump = view->dump_count > 0;
    copy->is_one_load = view->dataset_count == 1 && hf_dataset_is_one_load(view->datasets[0]);
    hf_view_request request = {
        .selection = copy->selection,
        .as_of = copy->as_of,
        .ties = tie_rule(copy),
        /* A limit would stop before a later line could show the text unsorted. */
        .sorts = view->once_only || (copy->is_dump && copy->has_limit),
        /* The writer does, but too late for a step that drops cells. */
        .reader_checks_order = !risks_meaning(copy) && !copy->has_limit && !copy->compacts &&
                               !copy->as_of.is_set && copy->duplicates == HF_DUPLICATES_KEEP,
    };
    HF_TRY(check_datasets(&request, copy, view, err));
    hf_column *columns = NULL;
    if (risks_meaning(copy))
        HF_TRY(widen(&request.selection, &columns, err));
    hf_status status = attempt(copy, view, &request, write, state, err);
    if (status == HF_EORDER && !request.sorts) {
        request.sorts = true;
        status = attempt(copy, view, &request, write, state, err);
    }
    free(columns);
    return status;
}
