/* The tables and snapshots under a root directory, its data directory or one namespace. */
#include "core/base/escape.h"
#include "core/base/names.h"
#include "core/dataset/open/builder.h"
#include "core/dataset/open/open.h"

static bool is_visible_directory(const hf_node *node)
{
    return hf_node_is_directory(node) && node->entry.name[0] != '.';
}

/* Adds each directory in `parent`: the tables of a namespace or, without one, snapshots. */
static hf_status add_members(hf_builder *builder, hf_node *parent, const char *namespace,
                             hf_error *err)
{
    HF_TRY(hf_tree_list(builder->dataset->tree, parent, err));
    for (size_t i = 0; parent && i < parent->child_count; i++) {
        hf_node *node = &parent->children[i];
        if (!is_visible_directory(node))
            continue;
        hf_member member = {node->entry.name, node->path, node, .is_snapshot = !namespace};
        if (namespace)
            member.name = hf_table_name_text(
                builder->arena, (hf_table_name){hf_bytes_of(namespace), hf_bytes_of(member.name)});
        HF_TRY(HF_ARRAY_PUSH(&builder->dataset->members, member, err));
    }
    return hf_arena_check(builder->arena, err);
}

static int compare_members(const void *a, const void *b)
{
    const hf_member *left = a;
    const hf_member *right = b;
    int order = left->is_snapshot - right->is_snapshot;
    return order != 0 ? order : strcmp(left->name, right->name);
}

static hf_status list_members(hf_builder *builder, hf_error *err)
{
    hf_dataset *dataset = builder->dataset;
    hf_arena *arena = builder->arena;
    hf_node *top = dataset->top;
    HF_TRY(hf_tree_list(dataset->tree, top, err));
    const char *name = hf_path_name(arena, top->path);
    const char *above = hf_path_parent(arena, top->path);
    const char *name_above = hf_path_name(arena, above);
    HF_TRY(hf_arena_check(arena, err));

    hf_node *data = hf_node_child(top, "data");
    hf_node *snapshots = hf_node_child(top, ".hbase-snapshot");
    bool is_whole = data || snapshots || hf_node_child(top, "hbase.version");
    dataset->root = top->path;
    if (!is_whole && strcmp(name, "data") == 0) {
        dataset->root = above;
        data = top;
    } else if (!is_whole && strcmp(name_above, "data") == 0) {
        dataset->root = hf_path_parent(arena, above);
        return add_members(builder, top, name, err);
    }
    HF_TRY(hf_tree_list(dataset->tree, data, err));
    for (size_t i = 0; data && i < data->child_count; i++) {
        hf_node *namespace = &data->children[i];
        if (is_visible_directory(namespace))
            HF_TRY(add_members(builder, namespace, namespace->entry.name, err));
    }
    return add_members(builder, snapshots, NULL, err);
}

hf_status hf_dataset_find_member(const hf_member **member, const hf_dataset *dataset,
                                 const char *name, hf_error *err)
{
    if (hf_starts_with(name, "default:"))
        name += strlen("default:");
    hf_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < dataset->members.count; i++) {
        *member = &dataset->members.items[i];
        if (strcmp((*member)->name, name) == 0)
            return HF_OK;
        hf_suggestion_offer(&suggestion, (*member)->name);
    }
    hf_error_set(err, HF_ENOTFOUND, NULL, -1, "there is no table or snapshot '%s' here",
                 hf_show(hf_bytes_of(name)).text);
    if (suggestion.nearest)
        hf_error_advise(err, "did you mean '%s'?", suggestion.nearest);
    else
        hf_error_advise(err, "`hfsh info` on the root lists them");
    hf_error_locate(err, dataset->top->path, -1);
    return HF_ENOTFOUND;
}

/* Up to HBase 0.94 the tables lay directly in the root. */
bool hf_dataset_is_old_root(const hf_dataset *dataset)
{
    const hf_node *top = dataset->top;
    return dataset->layout == HF_LAYOUT_ROOT && hf_node_child(top, "hbase.version") &&
           (hf_node_child(top, "-ROOT-") || hf_node_child(top, ".META.") ||
            (!hf_node_child(top, "data") && dataset->members.count == 0));
}

hf_status hf_build_root(hf_builder *builder, hf_error *err)
{
    hf_dataset *dataset = builder->dataset;
    HF_TRY(list_members(builder, err));
    HF_ARRAY_SORT(&dataset->members, compare_members);
    if (builder->options.searches_old_roots && !builder->options.table &&
        hf_dataset_is_old_root(dataset)) {
        dataset->layout = builder->options.layout = HF_LAYOUT_DIRECTORY;
        dataset->members.count = 0;
        return HF_OK;
    }
    if (!builder->options.table)
        return HF_OK;
    const hf_member *member;
    HF_TRY(hf_dataset_find_member(&member, dataset, builder->options.table, err));
    dataset->top = member->node;
    dataset->layout = member->is_snapshot ? HF_LAYOUT_SNAPSHOT : HF_LAYOUT_TABLE;
    dataset->members.count = 0;
    return HF_OK;
}
