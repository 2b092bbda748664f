/* What the public API tells of a dataset. */
#include "core/base/sized.h"
#include "core/dataset/dataset.h"

hf_status hf_dataset_describe(hf_dataset_info *info, const hf_dataset *dataset, hf_error *err)
{
    hf_dataset_info own = {.path = dataset->path,
                           .layout = dataset->layout,
                           .table = dataset->table,
                           .split_keys = dataset->splits.keys,
                           .split_count = dataset->splits.count,
                           .file_count = dataset->files.count,
                           .member_count = dataset->members.count,
                           .ignored_count = dataset->ignored.count};
    return HF_SIZED_WRITE(info, &own, err);
}

hf_status hf_dataset_file(hf_dataset_file_info *info, const hf_dataset *dataset, size_t index,
                          hf_error *err)
{
    if (index >= dataset->files.count)
        return HF_END;
    const hf_store_file *file = dataset->files.items[index];
    hf_dataset_file_info own = {.path = file->path,
                                .target = file->target,
                                .rows = file->rows,
                                .region = file->store->region->name,
                                .family = file->store->family,
                                .file_size = file->size};
    return HF_SIZED_WRITE(info, &own, err);
}

bool hf_dataset_member(const char **name, bool *is_snapshot, const hf_dataset *dataset,
                       size_t index)
{
    if (index >= dataset->members.count)
        return false;
    *name = dataset->members.items[index].name;
    *is_snapshot = dataset->members.items[index].is_snapshot;
    return true;
}

bool hf_dataset_ignored(const char **path, const char **reason, const hf_dataset *dataset,
                        size_t index)
{
    if (index >= dataset->ignored.count)
        return false;
    *path = dataset->ignored.items[index].path;
    *reason = hf_ignored_id(dataset->ignored.items[index].reason);
    return true;
}
