/* Telling what a path is from what lies in it and around it, with as few listings as will do. */
#include "core/dataset/open/builder.h"

static const char *ancestor(hf_arena *arena, const char *path, unsigned levels)
{
    while (levels-- > 0)
        path = hf_path_parent(arena, path);
    return path;
}

static bool is_named(hf_arena *arena, const char *path, const char *name)
{
    const char *own = hf_path_name(arena, path);
    return own && strcmp(own, name) == 0;
}

hf_status hf_place_in_table(hf_builder *builder, unsigned depth, hf_error *err)
{
    hf_arena *arena = builder->arena;
    hf_dataset *dataset = builder->dataset;
    builder->table_directory = ancestor(arena, dataset->top->path, depth);
    /* The path as given keeps messages short; the real one sees through a symbolic link. */
    const char *spellings[] = {builder->table_directory,
                               hf_path_resolve(arena, builder->table_directory)};
    for (size_t i = 0; i < HF_COUNT(spellings) && !dataset->root; i++) {
        const char *data = ancestor(arena, spellings[i], 2);
        if (is_named(arena, data, "data"))
            dataset->root = hf_path_parent(arena, data);
    }
    return hf_arena_check(arena, err);
}

hf_status hf_lies_in_region(bool *inside, hf_builder *builder, unsigned depth, hf_error *err)
{
    hf_arena *arena = builder->arena;
    const char *region = ancestor(arena, builder->dataset->top->path, depth);
    const char *info = hf_path_join(arena, region, ".regioninfo");
    const char *name = hf_path_name(arena, region);
    HF_TRY(hf_arena_check(arena, err));
    *inside = false;
    /* Above a remote path, the user may have no right to look; that must not fail the command. */
    if (hf_path_is_remote(region) && !hf_is_region_name(name))
        return HF_OK;
    hf_entry entry;
    hf_status status = hf_stat(&entry, builder->dataset->context, info, arena, err);
    *inside = status == HF_OK;
    return status == HF_ENOTFOUND ? HF_OK : status;
}

/* Whether a table lies this many levels down. Hidden and empty directories aside, all would be. */
static hf_status leads_to_table(bool *found, hf_tree *tree, hf_node *node, unsigned levels,
                                hf_error *err)
{
    HF_TRY(hf_tree_list(tree, node, err));
    *found = levels == 0 && hf_node_child(node, ".tabledesc");
    for (size_t i = 0; node && levels > 0 && !*found && i < node->child_count; i++) {
        hf_node *child = &node->children[i];
        if (hf_node_is_directory(child) && child->entry.name[0] != '.')
            HF_TRY(leads_to_table(found, tree, child, levels - 1, err));
    }
    return HF_OK;
}

static hf_status is_root(bool *found, hf_builder *builder, hf_error *err)
{
    hf_tree *tree = builder->dataset->tree;
    hf_node *top = builder->dataset->top;
    *found = hf_node_child(top, "hbase.version") || hf_node_child(top, ".hbase-snapshot");
    if (!*found)
        HF_TRY(leads_to_table(found, tree, hf_node_child(top, "data"), 2, err));
    if (!*found && is_named(builder->arena, top->path, "data"))
        HF_TRY(leads_to_table(found, tree, top, 2, err));
    if (!*found && is_named(builder->arena, hf_path_parent(builder->arena, top->path), "data"))
        HF_TRY(leads_to_table(found, tree, top, 1, err));
    return HF_OK;
}

static hf_status is_table(bool *found, hf_tree *tree, hf_node *top, hf_error *err)
{
    *found = hf_node_child(top, ".tabledesc") != NULL;
    for (size_t i = 0; !*found && i < top->child_count; i++) {
        hf_node *child = &top->children[i];
        if (hf_is_hashed_region_name(child->entry.name)) {
            HF_TRY(hf_tree_list(tree, child, err));
            *found = hf_node_child(child, ".regioninfo") != NULL;
        }
    }
    return HF_OK;
}

hf_status hf_detect_layout(hf_layout *layout, hf_builder *builder, hf_error *err)
{
    hf_tree *tree = builder->dataset->tree;
    hf_node *top = builder->dataset->top;
    *layout = HF_LAYOUT_FILE;
    if (!hf_node_is_directory(top))
        return HF_OK;
    HF_TRY(hf_tree_list(tree, top, err));

    *layout = HF_LAYOUT_SNAPSHOT;
    if (hf_node_child(top, ".snapshotinfo") || hf_node_child(top, HF_SNAPSHOT_MANIFEST))
        return HF_OK;
    *layout = HF_LAYOUT_REGION;
    if (hf_node_child(top, ".regioninfo"))
        return HF_OK;

    bool table = false;
    bool root = false;
    bool family = false;
    HF_TRY(is_table(&table, tree, top, err));
    if (!table)
        HF_TRY(is_root(&root, builder, err));
    const char *name = hf_path_name(builder->arena, top->path);
    if (!table && !root && name && hf_is_family_name(hf_bytes_of(name)))
        HF_TRY(hf_lies_in_region(&family, builder, 1, err));
    *layout = table    ? HF_LAYOUT_TABLE
              : root   ? HF_LAYOUT_ROOT
              : family ? HF_LAYOUT_FAMILY
                       : HF_LAYOUT_DIRECTORY;
    return HF_OK;
}
