#include "core/dataset/open/builder.h"

hf_status hf_builder_ignore(hf_builder *builder, const char *path, hf_ignored_reason reason,
                            const char *successor, hf_error *err)
{
    return HF_ARRAY_PUSH(&builder->dataset->ignored, ((hf_ignored){path, reason, successor, NULL}),
                         err);
}

const hf_error *hf_builder_keep_error(hf_builder *builder, const hf_error *err)
{
    pthread_mutex_lock(&builder->arena_lock);
    hf_error *copy = hf_arena_array(builder->arena, 1, sizeof *copy);
    pthread_mutex_unlock(&builder->arena_lock);
    if (copy)
        *copy = *err;
    return copy;
}

hf_status hf_builder_defer(hf_builder *builder, const char *id, hf_row_range rows, hf_error *err)
{
    if (!hf_is_data_fault(err->status))
        return hf_error_status(err);
    err->id = id;
    hf_problem problem = {hf_builder_keep_error(builder, err), rows};
    if (!problem.error)
        return hf_fail_memory(err);
    return HF_ARRAY_PUSH(&builder->dataset->problems, problem, err);
}

hf_status hf_builder_reserve_stores(hf_builder *builder, hf_region *region, size_t count,
                                    hf_error *err)
{
    region->stores = hf_arena_array(builder->arena, count, sizeof *region->stores);
    return region->stores ? HF_OK : hf_fail_memory(err);
}

hf_status hf_builder_add_store(hf_store **out, hf_builder *builder, hf_region *region,
                               hf_bytes family, size_t file_capacity, hf_error *err)
{
    hf_store_file *files = hf_arena_array(builder->arena, file_capacity, sizeof *files);
    if (!files)
        return hf_fail_memory(err);
    *out = &region->stores[region->store_count++];
    **out = (hf_store){.family = family, .region = region, .files = files, .max_seqid = -1};
    return HF_OK;
}

hf_store_file *hf_store_add_file(hf_store *store, const char *path, const char *name,
                                 const char *target, uint64_t size)
{
    hf_store_file *file = &store->files[store->file_count++];
    *file = (hf_store_file){.path = path,
                            .target = target,
                            .name = name,
                            .size = size,
                            .store = store,
                            .seqid = -1,
                            .bulkload_time = INT64_MAX};
    return file;
}
