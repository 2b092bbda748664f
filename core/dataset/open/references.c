/*
 * A reference has no checksum, and a wrong key in one hides rows. But those that lead to one parent
 * all name the same half, and that half ends where the region does, or starts within it.
 */
#include "core/dataset/open/builder.h"

typedef struct {
    hf_bytes parent;
    const hf_store_file *file;
} reference;

typedef HF_ARRAY(reference) reference_list;

static int compare_references(const void *a, const void *b)
{
    const reference *left = a, *right = b;
    int order = hf_bytes_compare(left->parent, right->parent);
    return order != 0 ? order : strcmp(left->file->path, right->file->path);
}

static hf_bytes key_of(const hf_store_file *file)
{
    return file->is_top_half ? file->rows.start : file->rows.stop;
}

static bool fits_region(const reference *one, const hf_region *region, const hf_builder *builder)
{
    hf_bytes key = key_of(one->file);
    if (!one->file->is_top_half)
        return hf_bytes_equal(key, region->rows.stop);
    for (size_t i = 0; i < builder->parents.count; i++) {
        const hf_region *parent = &builder->parents.items[i];
        if (hf_bytes_equal(one->parent, hf_bytes_of(parent->name)))
            return hf_bytes_equal(key, hf_row_range_intersect(parent->rows, region->rows).start);
    }
    return hf_row_range_holds(region->rows, HF_ORDER_CELL, key);
}

static hf_status check_one(const reference *one, const reference *before, const hf_region *region,
                           hf_builder *builder, hf_error *err)
{
    const hf_store_file *file = one->file;
    const char *half = file->is_top_half ? "from" : "before";
    /* A region whose keys are unknown has no id. */
    if (region->id != 0 && !fits_region(one, region, builder))
        hf_error_set(
            err, HF_EDATA, NULL, -1,
            "the reference is to the rows %s '%s', but its region runs from '%s' up to '%s'", half,
            hf_show(key_of(file)).text, hf_show(region->rows.start).text,
            hf_show(region->rows.stop).text);
    else if (before && hf_bytes_equal(before->parent, one->parent) &&
             (before->file->is_top_half != file->is_top_half ||
              !hf_bytes_equal(key_of(before->file), key_of(file))))
        hf_error_set(err, HF_EDATA, NULL, -1,
                     "the reference is to the rows %s '%s', unlike %s, of the same parent", half,
                     hf_show(key_of(file)).text, before->file->name);
    else
        return HF_OK;
    hf_error_advise(err, "copy the table again, or read the parent region's directory");
    hf_error_locate(err, file->path, -1);
    HF_TRY(hf_builder_defer(builder, "table.reference", region->rows, err));
    return HF_END;
}

static hf_status check_region(reference_list *list, const hf_region *region, hf_builder *builder,
                              hf_error *err)
{
    list->count = 0;
    for (size_t i = 0; i < region->store_count; i++) {
        for (size_t j = 0; j < region->stores[i].file_count; j++) {
            const hf_store_file *file = &region->stores[i].files[j];
            if (file->is_reference)
                HF_TRY(HF_ARRAY_PUSH(
                    list, ((reference){hf_store_name_parse(file->name).parent, file}), err));
        }
    }
    HF_ARRAY_SORT(list, compare_references);
    hf_status status = HF_OK;
    for (size_t i = 0; status == HF_OK && i < list->count; i++)
        status = check_one(&list->items[i], i ? &list->items[i - 1] : NULL, region, builder, err);
    return status < 0 ? status : HF_OK;
}

hf_status hf_check_references(hf_builder *builder, hf_error *err)
{
    reference_list list = {0};
    hf_status status = HF_OK;
    for (size_t i = 0; status == HF_OK && i < builder->dataset->regions.count; i++)
        status = check_region(&list, &builder->dataset->regions.items[i], builder, err);
    free(list.items);
    return status;
}
