/* Where a table's logs and recovered edits are: in its root, or under hbase.wal.dir. */
#include "core/base/number.h"
#include "core/dataset/logs/wal_files.h"
#include "core/dataset/open/builder.h"

/* The table's directory under the log root, which need not exist. */
static hf_status list_log_tree(hf_builder *builder, hf_error *err)
{
    hf_dataset *dataset = builder->dataset;
    hf_arena *arena = builder->arena;
    const char *directory = hf_path_resolve(arena, builder->table_directory);
    hf_table_name name = hf_table_name_parse(hf_bytes_of(dataset->table ? dataset->table : ""));
    const char *below = dataset->table
                            ? hf_arena_printf(arena, "data/%.*s/%.*s", HF_SPAN(name.namespace),
                                              HF_SPAN(name.qualifier))
                            : hf_arena_printf(arena, "data/%s/%s",
                                              hf_path_name(arena, hf_path_parent(arena, directory)),
                                              hf_path_name(arena, directory));
    const char *path = hf_path_join(arena, dataset->log_root, below);
    HF_TRY(hf_arena_check(arena, err));
    if (hf_path_within(path, directory))
        return HF_OK;
    hf_status status = hf_tree_open(&dataset->log_tree, dataset->context, path, err);
    if (status == HF_OK)
        status = hf_tree_list(dataset->log_tree, hf_tree_top(dataset->log_tree), err);
    return status == HF_ENOTFOUND ? HF_OK : status;
}

hf_status hf_find_log_root(hf_builder *builder, hf_error *err)
{
    hf_dataset *dataset = builder->dataset;
    const hf_log_options *logs = &builder->options.logs;
    if (logs->mode == HF_LOGS_NONE)
        return HF_OK;
    HF_TRY(hf_log_root_of(&dataset->log_root, dataset->context, dataset->root, logs->directory,
                          builder->arena, err));
    return dataset->log_root && dataset->log_root != dataset->root ? list_log_tree(builder, err)
                                                                   : HF_OK;
}

static int64_t latest_sequence_id(const hf_node *directory)
{
    int64_t latest = -1;
    for (size_t i = 0; directory && i < directory->child_count; i++) {
        const char *name = directory->children[i].entry.name;
        size_t digits = strcspn(name, ".");
        int64_t id;
        bool is_id = strcmp(name + digits, ".seqid") == 0 || hf_ends_with(name, "_seqid");
        if (is_id && hf_parse_i64(&id, hf_bytes_at(name, strcspn(name, "._"))))
            latest = HF_MAX(latest, id);
    }
    return latest;
}

hf_status hf_list_recovered_edits(hf_dataset *dataset, hf_region *region, hf_error *err)
{
    hf_tree *trees[] = {dataset->region_tree ? dataset->region_tree : dataset->tree,
                        dataset->log_tree};
    hf_node *homes[] = {
        dataset->region_tree ? hf_tree_top(dataset->region_tree) : region->node,
        dataset->log_tree ? hf_node_child(hf_tree_top(dataset->log_tree), region->name) : NULL};
    for (size_t i = 0; i < HF_COUNT(homes); i++) {
        hf_node *directory;
        HF_TRY(hf_tree_find(&directory, trees[i], homes[i], HF_RECOVERED_EDITS, err));
        HF_TRY(hf_tree_list(trees[i], directory, err));
        region->recovered_edits[i] = directory;
        region->opened_at = HF_MAX(region->opened_at, latest_sequence_id(directory));
    }
    return HF_OK;
}

/* A cluster's root has hbase.id. Its regions' sequence ids lie wherever its logs do. */
static hf_status check_none_elsewhere(const hf_builder *builder, hf_error *err)
{
    const hf_dataset *dataset = builder->dataset;
    const char *id = hf_path_join(builder->arena, dataset->root, "hbase.id");
    hf_entry entry;
    hf_status status =
        id ? hf_stat(&entry, dataset->context, id, builder->arena, err) : hf_fail_memory(err);
    if (status != HF_OK)
        return status == HF_ENOTFOUND ? HF_OK : status;
    return hf_in_file(hf_fail_fix(err, HF_EUSAGE,
                                  "give hbase.wal.dir with --wal-dir or through HBASE_CONF_DIR, or "
                                  "read the files alone with --no-wal",
                                  "this cluster keeps its write-ahead logs outside its root"),
                      dataset->root, err);
}

hf_status hf_check_logs_found(const hf_builder *builder, hf_error *err)
{
    const hf_dataset *dataset = builder->dataset;
    hf_logs_mode mode = builder->options.logs.mode;
    /* A caller that asks for neither their edits nor a failure judges the logs by itself. */
    bool only_looks = builder->options.lenient && builder->options.logs.followed;
    if (mode == HF_LOGS_NONE || dataset->log_root || only_looks)
        return HF_OK;
    bool any_wanted = false, has_id = false, has_edits = false;
    for (size_t i = 0; i < dataset->regions.count; i++) {
        const hf_region *region = &dataset->regions.items[i];
        const hf_node *edits = region->recovered_edits[0];
        any_wanted |= hf_builder_wants(builder, region);
        has_id |= region->opened_at >= 0;
        for (size_t j = 0; edits && j < edits->child_count; j++)
            has_edits |= hf_holds_recovered_edits(&edits->children[j]);
    }
    if (mode == HF_LOGS_REQUIRED && !has_edits)
        return hf_fail_no_logs(dataset->path, err);
    return dataset->root && any_wanted && !has_id ? check_none_elsewhere(builder, err) : HF_OK;
}
