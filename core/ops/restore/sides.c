/* What a restore needs of its table and its source. Cells that it misses would be deleted. */
#include "core/ops/diff/side.h"
#include "core/ops/restore/range.h"
#include "core/view/gaps.h"

/* A scan passes over these with a warning, but each may be a file that was cut short. */
static bool may_have_held_cells(const hf_dataset *dataset, hf_ignored_reason reason)
{
    if (reason == HF_IGNORED_EMPTY || reason == HF_IGNORED_NOT_HFILE ||
        reason == HF_IGNORED_BAD_NAME)
        return true;
    return !hf_layout_has_stores(dataset->layout) &&
           (reason == HF_IGNORED_UNFINISHED || reason == HF_IGNORED_MISPLACED);
}

static hf_status check_entries(const hf_dataset *dataset, hf_error *err)
{
    for (size_t i = 0; i < dataset->ignored.count; i++) {
        const hf_ignored *entry = &dataset->ignored.items[i];
        if (may_have_held_cells(dataset, entry->reason))
            return hf_in_file(hf_fail_fix(err, HF_EDATA,
                                          "replace it with a whole file, or move it away if it "
                                          "holds no cells",
                                          "%s, and a restore must read all of both sides",
                                          hf_ignored_phrase(entry->reason)),
                              entry->path, err);
    }
    return HF_OK;
}

static bool covers(const hf_dataset *part, const hf_selection *selection)
{
    if (part->regions.count != 1)
        return false;
    const hf_region *region = part->regions.items;
    hf_row_range shared = hf_row_range_intersect(selection->rows, region->rows);
    bool fits = hf_bytes_equal(shared.start, selection->rows.start) &&
                hf_bytes_equal(shared.stop, selection->rows.stop);
    for (size_t i = 0; part->layout == HF_LAYOUT_FAMILY && i < selection->column_count; i++)
        fits &= hf_region_store(region, selection->columns[i].family) != NULL;
    return fits && (part->layout != HF_LAYOUT_FAMILY || selection->column_count > 0);
}

static hf_status check_side(const hf_dataset *dataset, const hf_selection *selection,
                            bool is_one_of_two, hf_error *err)
{
    HF_TRY(hf_dataset_require_schema(dataset, err));
    HF_TRY(hf_dataset_check_scope(dataset, selection, err));
    if (dataset->order != HF_ORDER_CELL)
        return hf_in_file(
            hf_fail(err, HF_EUSAGE, "its cells are not in the order of a user's table"),
            dataset->path, err);
    bool is_part = dataset->layout == HF_LAYOUT_FAMILY || dataset->layout == HF_LAYOUT_REGION;
    if (is_part && is_one_of_two && !covers(dataset, selection))
        return hf_in_file(hf_fail_fix(err, HF_EUSAGE,
                                      "name the whole table, or keep within this part with "
                                      "--start, --stop and --column",
                                      "this is one %s of a table, so the rest would count as empty",
                                      hf_layout_names[dataset->layout]),
                          dataset->path, err);
    HF_TRY(check_entries(dataset, err));

    /* A seek in a file that HBase did not sort may miss cells, and only a whole read would tell. */
    hf_diff_side side = {.dataset = dataset};
    if ((selection->rows.start.len || selection->rows.stop.len) &&
        !hf_layout_has_stores(dataset->layout))
        HF_TRY(hf_diff_side_examine(&side, err));
    if (!side.disorder.status)
        return HF_OK;
    *err = side.disorder;
    hf_error_advise(err, "`hfsh verify` names the mistake, and `hfsh repair` fixes the file");
    return hf_error_status(err);
}

hf_status hf_restore_check_sides(const hf_restore *restore, hf_error *err)
{
    const hf_dataset *table = restore->table.dataset, *source = restore->source;
    bool are_two = strcmp(table->path, source->path) != 0;
    HF_TRY(check_side(table, &restore->selection, are_two, err));
    HF_TRY(check_side(source, &restore->selection, are_two, err));
    const hf_dataset *inputs[] = {table, source, restore->table.load};
    for (size_t i = 0; restore->to && i < HF_COUNT(inputs); i++) {
        if (inputs[i] && *inputs[i]->path && hf_path_within(restore->to->path, inputs[i]->path))
            return hf_in_file(
                hf_fail_fix(err, HF_EUSAGE, "choose a directory elsewhere",
                            "the output lies in an input, and inputs are never changed"),
                restore->to->path, err);
    }
    return HF_OK;
}

hf_status hf_restore_check_gaps(const hf_restore *restore, hf_error *err)
{
    const unsigned *gaps = restore->as_of.gaps;
    unsigned found = gaps ? __atomic_load_n(gaps, __ATOMIC_RELAXED) : 0;
    if (restore->accepts_gaps || !(found & HF_GAPS_OF_COMPACTIONS))
        return HF_OK;
    hf_error_set(err, HF_EDATA, "restore.gaps", -1,
                 "%s, so columns that had a value at that time could be left empty",
                 hf_gap_cause(found));
    hf_error_advise(err,
                    "restore --from a snapshot of that time; or add --allow-gaps to go back to "
                    "what is left");
    return HF_EDATA;
}

hf_status hf_shows_any(bool *shows, const hf_dataset *dataset, const hf_query *query, hf_error *err)
{
    hf_cursor *cells;
    hf_batch batch;
    HF_TRY(hf_dataset_read(&cells, dataset, query, err));
    hf_status status = hf_cursor_next_batch(&batch, cells, err);
    hf_cursor_free(cells);
    *shows = status == HF_OK;
    return status < 0 ? status : HF_OK;
}
