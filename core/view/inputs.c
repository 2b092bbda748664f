#include "core/view/inputs.h"

#include "core/base/number.h"
#include "core/dataset/open/open.h"

static bool ranges_meet(hf_row_range a, hf_row_range b)
{
    return !hf_row_range_is_empty(hf_row_range_intersect(a, b));
}

static hf_status fail_with(const hf_error *failure, hf_error *err)
{
    *err = *failure;
    return hf_error_status(err);
}

static hf_status check_readable(const hf_dataset *dataset, hf_row_range rows, hf_error *err)
{
    if (hf_dataset_is_old_root(dataset))
        return hf_in_file(hf_fail_fix(err, HF_EUSAGE,
                                      "name one table's directory, with --layout directory and "
                                      "--schema",
                                      "this is a root directory from before HBase 0.96"),
                          dataset->path, err);
    if (dataset->layout == HF_LAYOUT_ROOT) {
        hf_error_set(err, HF_EUSAGE, NULL, -1, "this is a root directory with %s",
                     hf_show_amount(dataset->members.count, "member").text);
        hf_error_advise(err, "name a table or snapshot with --table; `hfsh info` lists them");
        return hf_in_file(HF_EUSAGE, dataset->path, err);
    }
    for (size_t i = 0; i < dataset->problems.count; i++) {
        if (ranges_meet(dataset->problems.items[i].rows, rows))
            return fail_with(dataset->problems.items[i].error, err);
    }
    return HF_OK;
}

static hf_status fail_unsorted(const hf_store_file *file, hf_error *err)
{
    hf_error_set(err, HF_EORDER, NULL, -1,
                 "cells are out of order: the first row, %s, sorts after the last, %s",
                 hf_show(file->first_row).text, hf_show(file->last_row).text);
    hf_error_advise(err, "`hfsh verify` names the mistake, and `hfsh repair` sorts the file");
    return hf_in_file(HF_EORDER, file->target, err);
}

static hf_status consider_file(hf_input_list *inputs, const hf_dataset *dataset,
                               const hf_store_file *file, hf_row_range rows, hf_error *err)
{
    hf_input input = {.origin = {file, file->path}, .rows = rows};
    if (file->failure)
        return fail_with(file->failure, err);
    if (dataset->order == HF_ORDER_CELL) {
        if (file->last_row.len && hf_bytes_compare(file->first_row, file->last_row) > 0)
            return fail_unsorted(file, err);
        input.rows = hf_row_range_intersect(rows, file->rows);
        hf_row_range held =
            hf_row_range_intersect(input.rows, (hf_row_range){file->first_row, {0}});
        if (hf_row_range_is_empty(held) ||
            (file->last_row.len && hf_bytes_compare(held.start, file->last_row) > 0))
            return HF_OK;
        input.first_row = held.start;
    }
    return HF_ARRAY_PUSH(inputs, input, err);
}

bool hf_file_runs_past_region(const hf_dataset *dataset, const hf_store_file *file,
                              const hf_selection *selection)
{
    hf_bytes end = file->store->region->rows.stop;
    if (!end.len || dataset->order != HF_ORDER_CELL || selection->one_row ||
        !ranges_meet(selection->rows, file->store->region->rows))
        return false;
    hf_row_range past =
        hf_row_range_intersect((hf_row_range){end, selection->rows.stop}, file->rows);
    return !hf_row_range_is_empty(past) && hf_bytes_compare(file->last_row, end) >= 0;
}

static hf_status fail_past_region(const hf_store_file *file, hf_error *err)
{
    hf_error_set(err, HF_EDATA, "table.outside_region", -1,
                 "it holds row %s, past its region's end, so HBase's scan is out of order",
                 hf_show(file->last_row).text);
    hf_error_advise(err, "`hfsh scan` prints what HBase would, and `hfsh repair` sends each row to "
                         "its region");
    return hf_in_file(HF_EDATA, file->path, err);
}

static hf_status consider_region(hf_input_list *inputs, const hf_dataset *dataset,
                                 const hf_region *region, const hf_selection *selection,
                                 hf_error *err)
{
    hf_row_range rows =
        hf_row_range_intersect(hf_selection_seek_range(selection, dataset->order), region->rows);
    for (size_t i = 0; i < region->store_count; i++) {
        const hf_store *store = &region->stores[i];
        if (hf_layout_has_stores(dataset->layout) &&
            !hf_selection_has_family(selection, store->family))
            continue;
        for (size_t j = 0; j < store->file_count; j++) {
            const hf_store_file *file = &store->files[j];
            if (region == store->region && hf_file_runs_past_region(dataset, file, selection))
                return fail_past_region(file, err);
            HF_TRY(consider_file(inputs, dataset, file, rows, err));
        }
    }
    return HF_OK;
}

/* Extra cells come first, the latest foremost. */
static int compare_ranks(const void *a, const void *b)
{
    const hf_input *left = a;
    const hf_input *right = b;
    if (left->extra && right->extra)
        return left->extra > right->extra ? -1 : 1;
    if (left->extra || right->extra)
        return left->extra ? -1 : 1;
    return left->origin.file->rank < right->origin.file->rank ? -1 : 1;
}

hf_status hf_choose_inputs(hf_input_list *inputs, const hf_dataset *dataset,
                           const hf_selection *selection, hf_error *err)
{
    hf_row_range rows = hf_selection_seek_range(selection, dataset->order);
    HF_TRY(check_readable(dataset, rows, err));
    for (size_t i = 0; i < dataset->extras.count; i++) {
        const hf_extra_cells *extra = &dataset->extras.items[i];
        hf_input input = {.origin.name = extra->name, .extra = extra};
        if (dataset->order == HF_ORDER_CELL)
            input.rows = rows;
        if (extra->last_row.len &&
            (hf_bytes_compare(input.rows.start, extra->last_row) > 0 ||
             !ranges_meet(input.rows, (hf_row_range){extra->first_row, {0}})))
            continue;
        HF_TRY(HF_ARRAY_PUSH(inputs, input, err));
    }
    for (size_t i = hf_dataset_region_from(dataset, rows.start); i < dataset->regions.count; i++) {
        const hf_region *region = &dataset->regions.items[i];
        if (rows.stop.len && hf_bytes_compare(region->rows.start, rows.stop) >= 0)
            break;
        HF_TRY(consider_region(inputs, dataset, region, selection, err));
    }
    HF_ARRAY_SORT(inputs, compare_ranks);
    return HF_OK;
}
