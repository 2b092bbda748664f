/* Reading each region's .regioninfo, for its keys. */
#include "core/base/pipeline.h"
#include "core/base/wire.h"
#include "core/dataset/open/builder.h"
#include "core/schema/region_name.h"

typedef struct {
    const Hf__Table__RegionInfo *info;
    const hf_error *failure;
} region_reading;

typedef struct {
    hf_builder *builder;
    region_reading *readings; /* for each region */
} region_work;

static hf_status parse_region_info(region_reading *reading, hf_builder *builder, hf_bytes content,
                                   hf_error *err)
{
    hf_wire wire = hf_wire_over(content);
    bool marked = hf_bytes_equal(hf_wire_bytes(&wire, HF_MESSAGE_MAGIC.len), HF_MESSAGE_MAGIC);
    hf_bytes message = hf_wire_delimited(&wire);
    pthread_mutex_lock(&builder->arena_lock);
    if (marked && !wire.failed)
        reading->info =
            hf_message_unpack(&hf__table__region_info__descriptor, message, builder->arena);
    hf_status status = hf_arena_check(builder->arena, err);
    pthread_mutex_unlock(&builder->arena_lock);
    if (status == HF_OK && !reading->info)
        return hf_fail(err, HF_EDATA, "the region's keys are damaged, or older than HBase 0.96");
    return status;
}

/* The file has no checksum, but the directory is named by a hash of most of it. */
static hf_status check_name(const Hf__Table__RegionInfo *info, const char *name, hf_arena *scratch,
                            hf_error *err)
{
    if (!hf_is_hashed_region_name(name))
        return HF_OK;
    const char *hash;
    HF_TRY(hf_region_encoded_name(&hash, hf_message_table_name(info->table_name),
                                  hf_message_bytes(info->start_key), info->region_id, scratch,
                                  err));
    if (strcmp(hash, name) == 0)
        return HF_OK;
    return hf_fail(err, HF_EDATA, "it describes region %s, and not the one that it lies in", hash);
}

static hf_status read_region_info(size_t index, void *owner, hf_error *err)
{
    const region_work *work = owner;
    hf_dataset *dataset = work->builder->dataset;
    region_reading *reading = &work->readings[index];
    hf_arena scratch = {0};
    hf_buffer content = {0};
    const char *path = hf_path_join(&scratch, dataset->regions.items[index].path, ".regioninfo");
    hf_status status =
        path ? hf_read_file(&content, dataset->context, path, HF_MIB, err) : hf_fail_memory(err);
    if (status == HF_OK)
        status = parse_region_info(reading, work->builder, hf_buffer_bytes(&content), err);
    if (status == HF_OK)
        status = check_name(reading->info, dataset->regions.items[index].name, &scratch, err);
    if (status < 0) {
        hf_error_locate(err, path, -1);
        reading->info = NULL;
        reading->failure = hf_builder_keep_error(work->builder, err);
    }
    hf_buffer_release(&content);
    hf_arena_release(&scratch);
    return status < 0 && !reading->failure ? hf_fail_memory(err) : HF_OK;
}

/* A split writes this file last, and HBase leaves directories behind with only a sequence id. */
static hf_status pass_over_unknown_region(hf_builder *builder, hf_region *region,
                                          const hf_error *failure, hf_error *err)
{
    bool unopened = false, has_family = false;
    if (failure->status == HF_ENOTFOUND || hf_is_data_fault(failure->status))
        HF_TRY(hf_region_is_unopened(&unopened, builder, region, err));
    for (size_t i = 0; i < region->node->child_count; i++)
        has_family |= hf_is_family_directory(&region->node->children[i]);
    if (failure->status == HF_ENOTFOUND && !has_family)
        return hf_builder_ignore(builder, region->path, HF_IGNORED_BOOKKEEPING, NULL, err);
    /* Had the table needed it, there is a hole. */
    if (unopened)
        return hf_builder_ignore(builder, region->path, HF_IGNORED_UNFINISHED, NULL, err);
    *err = *failure;
    if (failure->status == HF_ENOTFOUND) {
        hf_error_set(err, HF_EDATA, NULL, -1,
                     "the file is missing, so the region's keys are unknown");
        hf_error_locate(err, failure->path, -1);
    }
    if (hf_is_data_fault(err->status))
        hf_error_advise(err, "copy the table with its hidden files, or read the HFiles as they "
                             "are with --layout directory");
    return hf_builder_defer(builder, "table.region_info", (hf_row_range){0}, err);
}

hf_status hf_read_region_infos(hf_builder *builder, hf_error *err)
{
    hf_dataset *dataset = builder->dataset;
    size_t count = dataset->regions.count;
    region_work work = {builder, hf_arena_array(builder->arena, count, sizeof(region_reading))};
    if (!work.readings)
        return hf_fail_memory(err);
    HF_TRY(hf_parallel_for(dataset->context, count, read_region_info, &work, err));
    dataset->regions.count = 0;
    for (size_t i = 0; i < count; i++) {
        hf_region region = dataset->regions.items[i];
        region_reading reading = work.readings[i];
        if (reading.info) {
            hf_region_set_info(&region, reading.info);
            hf_table_name table = hf_message_table_name(reading.info->table_name);
            if (!dataset->table && hf_table_name_is_valid(table))
                dataset->table = hf_table_name_text(builder->arena, table);
        } else if (dataset->layout == HF_LAYOUT_TABLE) {
            HF_TRY(pass_over_unknown_region(builder, &region, reading.failure, err));
            continue;
        } else if (reading.failure->status != HF_ENOTFOUND) {
            *err = *reading.failure;
            HF_TRY(hf_builder_defer(builder, "table.region_info", (hf_row_range){0}, err));
        }
        dataset->regions.items[dataset->regions.count++] = region;
    }
    return HF_OK;
}
