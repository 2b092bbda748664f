/* Whether a table's live regions cover every row once. */
#include "core/dataset/open/builder.h"

void hf_region_set_info(hf_region *region, const Hf__Table__RegionInfo *info)
{
    region->id = info->region_id;
    region->is_split = info->split;
    region->rows =
        (hf_row_range){hf_message_bytes(info->start_key), hf_message_bytes(info->end_key)};
}

static int compare_regions(const void *a, const void *b)
{
    const hf_region *left = a;
    const hf_region *right = b;
    int order = hf_bytes_compare(left->rows.start, right->rows.start);
    return order != 0 ? order : strcmp(left->name, right->name);
}

static hf_shown show_bound(hf_bytes row, const char *if_open)
{
    return hf_show(row.len ? row : hf_bytes_of(if_open));
}

static hf_status note_hole(hf_builder *builder, hf_row_range rows, hf_error *err)
{
    hf_error_set(err, HF_EDATA, NULL, -1, "no region holds the rows from %s up to %s",
                 show_bound(rows.start, "the start").text, show_bound(rows.stop, "the end").text);
    hf_error_advise(err, "a region's directory is missing: copy it too, or read around the hole "
                         "with --start and --stop");
    hf_error_locate(err, builder->dataset->path, -1);
    return hf_builder_defer(builder, "table.hole", rows, err);
}

static hf_status note_overlap(hf_builder *builder, const hf_region *a, const hf_region *b,
                              hf_error *err)
{
    hf_row_range rows = hf_row_range_intersect(a->rows, b->rows);
    hf_error_set(err, HF_EDATA, NULL, -1, "regions %s and %s both hold the rows from %s up to %s",
                 a->name, b->name, show_bound(rows.start, "the start").text,
                 show_bound(rows.stop, "the end").text);
    hf_error_advise(err, "read each region's directory on its own");
    hf_error_locate(err, builder->dataset->path, -1);
    /* A search for a row's region goes astray anywhere in the two. */
    hf_bytes stop =
        b->rows.stop.len && hf_region_ends_after(a, b->rows.stop) ? a->rows.stop : b->rows.stop;
    return hf_builder_defer(builder, "table.overlap", (hf_row_range){a->rows.start, stop}, err);
}

static hf_status check_cover(hf_builder *builder, hf_error *err)
{
    const hf_region *furthest = NULL;
    for (size_t i = 0; i < builder->dataset->regions.count; i++) {
        const hf_region *region = &builder->dataset->regions.items[i];
        hf_bytes covered = furthest ? furthest->rows.stop : HF_NO_BYTES;
        if (furthest && hf_region_ends_after(furthest, region->rows.start))
            HF_TRY(note_overlap(builder, furthest, region, err));
        else if (!hf_bytes_equal(covered, region->rows.start))
            HF_TRY(note_hole(builder, (hf_row_range){covered, region->rows.start}, err));
        if (!furthest || (covered.len && hf_region_ends_after(region, covered)))
            furthest = region;
    }
    if (furthest && furthest->rows.stop.len == 0)
        return HF_OK;
    return note_hole(builder, (hf_row_range){.start = furthest ? furthest->rows.stop : HF_NO_BYTES},
                     err);
}

static hf_status set_splits(hf_builder *builder, hf_error *err)
{
    hf_dataset *dataset = builder->dataset;
    hf_bytes *keys = hf_arena_array(builder->arena, dataset->regions.count, sizeof *keys);
    if (!keys)
        return hf_fail_memory(err);
    size_t count = 0;
    for (size_t i = 0; i < dataset->regions.count; i++) {
        hf_bytes start = dataset->regions.items[i].rows.start;
        if (start.len && (count == 0 || !hf_bytes_equal(keys[count - 1], start)))
            keys[count++] = start;
    }
    dataset->splits = (hf_splits){.keys = keys, .count = count};
    return HF_OK;
}

hf_status hf_check_region_chain(hf_builder *builder, hf_error *err)
{
    HF_ARRAY_SORT(&builder->dataset->regions, compare_regions);
    HF_TRY(hf_keep_live_regions(builder, err));
    HF_TRY(check_cover(builder, err));
    return set_splits(builder, err);
}
