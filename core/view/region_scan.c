#include "core/view/region_scan.h"

bool hf_scan_runs_past_regions(const hf_dataset *dataset, const hf_selection *selection)
{
    for (size_t i = 0; i < dataset->files.count; i++) {
        if (hf_file_runs_past_region(dataset, dataset->files.items[i], selection))
            return true;
    }
    return false;
}

typedef struct {
    const hf_dataset *dataset;
    hf_query whole, part;
    /* One region's files without its bounds. */
    hf_dataset unbounded;
    hf_region region;
} region_scan;

/* Each region has two turns: for its own rows, and for those past its end. */
static hf_status open_turn(hf_cursor **out, size_t turn, void *state, hf_error *err)
{
    region_scan *scan = state;
    const hf_dataset *dataset = scan->dataset;
    const hf_region *region = &dataset->regions.items[turn / 2];
    hf_row_range wanted = scan->whole.selection.rows, *rows = &scan->part.selection.rows;
    scan->part = scan->whole;
    /* A hole before the region counts as its own, so that it is noticed. */
    *rows = hf_row_range_intersect(
        wanted, (hf_row_range){turn < 2 ? HF_NO_BYTES : region[-1].rows.stop, region->rows.stop});
    if (hf_row_range_is_empty(*rows) || (turn % 2 && !region->rows.stop.len))
        return hf_cursor_over_cells(out, NULL, 0, err);
    if (turn % 2 == 0)
        return hf_dataset_read(out, dataset, &scan->part, err);

    *rows = (hf_row_range){region->rows.stop, wanted.stop};
    scan->region = *region;
    scan->region.rows = (hf_row_range){0};
    scan->unbounded = *dataset;
    scan->unbounded.regions.items = &scan->region;
    scan->unbounded.regions.count = 1;
    scan->unbounded.extras.count = 0;
    return hf_dataset_read(out, &scan->unbounded, &scan->part, err);
}

hf_status hf_dataset_scan_by_region(hf_cursor **out, const hf_dataset *dataset,
                                    const hf_query *query, hf_error *err)
{
    region_scan *scan = malloc(sizeof *scan);
    if (!scan)
        return hf_fail_memory(err);
    *scan = (region_scan){.dataset = dataset, .whole = *query};
    return hf_cursor_chain(out, 2 * dataset->regions.count, open_turn, scan, free, err);
}
