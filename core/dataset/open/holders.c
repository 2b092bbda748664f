#include "core/dataset/open/holders.h"

#include "core/dataset/open/builder.h"
#include "core/schema/region_name.h"

/* How far the family directories lie below ROOT/data, and below a table's directory. */
enum {
    FAMILY_DEPTH_IN_DATA = 4,
    FAMILY_DEPTH_IN_TABLE = 2
};

typedef struct {
    hf_context *context;
    hf_arena *arena;
    HF_ARRAY(hf_holder) found;
    bool is_partial;
} search;

/* The fault that is being explained matters more than a directory that is closed or has gone. */
static hf_status go_on(search *work, hf_status status)
{
    if (hf_is_fatal(status))
        return status;
    work->is_partial |= status < 0;
    return HF_OK;
}

/* `holder.region` is where the entry of this name lies. */
static hf_status add_holder(search *work, hf_holder holder, const char *entry, hf_error *err)
{
    hf_store_name name = hf_store_name_parse(entry);
    holder.file = hf_arena_copy(work->arena, name.file);
    if (name.is_link || name.is_reference)
        holder.region = hf_arena_copy(work->arena, name.is_link ? name.link_region : name.parent);
    return HF_ARRAY_PUSH(&work->found, holder, err);
}

/* ---- Stores ---- */

static hf_status list_down(search *work, hf_tree *tree, unsigned depth, hf_error *err)
{
    const hf_node *top = hf_tree_top(tree);
    hf_node_list level = {0};
    hf_status status = HF_OK;
    for (unsigned at = 0; status == HF_OK && at <= depth; at++, level.count = 0) {
        for (hf_node *node = hf_tree_top(tree); status == HF_OK && node;
             node = hf_node_next(node, top)) {
            if (node->depth == at && (at == 0 || hf_is_family_directory(node)))
                status = HF_ARRAY_PUSH(&level, node, err);
        }
        if (status < 0 || hf_tree_list_each(tree, level.items, level.count, err) == HF_OK)
            continue;
        for (size_t i = 0; status == HF_OK && i < level.count; i++)
            status = go_on(work, hf_tree_list(tree, level.items[i], err));
    }
    free(level.items);
    return status;
}

static hf_status search_stores(search *work, const char *directory, unsigned depth, hf_error *err)
{
    hf_tree *tree;
    hf_status status = hf_tree_open(&tree, work->context, directory, err);
    if (status < 0)
        return status == HF_ENOTFOUND ? HF_OK : go_on(work, status);
    status = list_down(work, tree, depth, err);
    const hf_node *top = hf_tree_top(tree);
    for (const hf_node *node = top; status == HF_OK && node; node = hf_node_next(node, top)) {
        hf_store_name name = hf_store_name_parse(node->entry.name);
        if (node->depth == depth + 1 && (name.is_link || name.is_reference))
            status = add_holder(work,
                                (hf_holder){.path = hf_arena_printf(work->arena, "%s", node->path)},
                                node->entry.name, err);
    }
    hf_tree_free(tree);
    return status;
}

/* ---- Snapshots ---- */

static hf_status add_region(search *work, hf_holder holder, const Hf__Table__SnapshotRegion *region,
                            hf_error *err)
{
    const char *name;
    HF_TRY(hf_region_encoded_name(&name, hf_message_table_name(region->info->table_name),
                                  hf_message_bytes(region->info->start_key),
                                  region->info->region_id, work->arena, err));
    holder.region = hf_bytes_of(name);
    for (size_t i = 0; i < region->n_families; i++) {
        for (size_t j = 0; j < region->families[i]->n_files; j++)
            HF_TRY(add_holder(work, holder, region->families[i]->files[j]->name, err));
    }
    return HF_OK;
}

static hf_status search_snapshot(search *work, hf_holder holder, hf_error *err)
{
    hf_arena scratch = {0};
    const Hf__Table__SnapshotManifest *manifest = NULL;
    const char *path = hf_path_join(&scratch, holder.path, HF_SNAPSHOT_MANIFEST);
    hf_status status = path ? hf_read_manifest(&manifest, work->context, path, &scratch, err)
                            : hf_fail_memory(err);
    for (size_t i = 0; status == HF_OK && i < manifest->n_regions; i++)
        status = add_region(work, holder, manifest->regions[i], err);
    hf_arena_release(&scratch);
    return go_on(work, status);
}

static hf_status search_root(search *work, const char *root, hf_error *err)
{
    const char *data = hf_path_join(work->arena, root, "data");
    const char *snapshots = hf_path_join(work->arena, root, ".hbase-snapshot");
    HF_TRY(hf_arena_check(work->arena, err));
    HF_TRY(search_stores(work, data, FAMILY_DEPTH_IN_DATA, err));
    hf_listing listing;
    hf_status status = hf_list(&listing, work->context, snapshots, work->arena, err);
    if (status < 0)
        return status == HF_ENOTFOUND ? HF_OK : go_on(work, status);
    for (size_t i = 0; i < listing.count; i++) {
        const hf_entry *entry = &listing.items[i];
        hf_holder holder = {.path = hf_path_join(work->arena, snapshots, entry->name),
                            .snapshot = entry->name};
        if (entry->kind == HF_ENTRY_DIRECTORY && entry->name[0] != '.')
            HF_TRY(search_snapshot(work, holder, err));
    }
    return HF_OK;
}

/* ---- The index ---- */

static int compare_targets(const hf_holder *a, const hf_holder *b)
{
    int order = hf_bytes_compare(a->file, b->file);
    return order != 0 ? order : hf_bytes_compare(a->region, b->region);
}

static int compare_holders(const void *left, const void *right)
{
    const hf_holder *a = left, *b = right;
    int order = compare_targets(a, b);
    return order != 0 ? order : strcmp(a->path, b->path);
}

hf_status hf_holders_list(hf_holders *all, hf_context *context, const hf_location *file,
                          hf_arena *arena, hf_error *err)
{
    search work = {.context = context, .arena = arena};
    hf_status status =
        file->root ? search_root(&work, file->root, err)
                   : search_stores(&work, file->table_directory, FAMILY_DEPTH_IN_TABLE, err);
    hf_holder *items = hf_arena_array(arena, work.found.count, sizeof *items);
    if (status == HF_OK)
        status = hf_arena_check(arena, err);
    if (status == HF_OK && items) {
        HF_ARRAY_SORT(&work.found, compare_holders);
        for (size_t i = 0; i < work.found.count; i++)
            items[i] = work.found.items[i];
        *all = (hf_holders){hf_holders_scope(file), items, work.found.count, work.is_partial};
    }
    free(work.found.items);
    return status;
}

hf_holders hf_holders_of(const hf_holders *all, const hf_location *file)
{
    hf_holder wanted = {.file = hf_bytes_of(file->name), .region = hf_bytes_of(file->region)};
    size_t low = 0;
    for (size_t high = all->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_targets(&all->items[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    hf_holders own = {all->scope, all->items + low, 0, all->is_partial};
    while (low + own.count < all->count && compare_targets(&own.items[own.count], &wanted) == 0)
        own.count++;
    return own;
}
