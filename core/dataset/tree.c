#include "core/dataset/tree.h"

#include <pthread.h>
#include <search.h>

#include "core/base/pipeline.h"

struct hf_tree {
    hf_context *context;
    hf_node top;
    hf_arena arena;
    pthread_mutex_t arena_lock; /* for listings made in parallel */
};

typedef HF_ARRAY(hf_node *) node_list;

hf_status hf_tree_open(hf_tree **out, hf_context *context, const char *path, hf_error *err)
{
    hf_tree *tree = calloc(1, sizeof *tree);
    if (!tree)
        return hf_fail_memory(err);
    tree->context = context;
    pthread_mutex_init(&tree->arena_lock, NULL);
    tree->top.path = hf_arena_printf(&tree->arena, "%s", path);
    tree->top.entry = (hf_entry){.name = "-", .kind = HF_ENTRY_FILE, .mode = -1};
    hf_status status = hf_arena_check(&tree->arena, err);
    if (status == HF_OK && strcmp(path, "-") != 0)
        status = hf_stat(&tree->top.entry, context, path, &tree->arena, err);
    if (status < 0) {
        hf_tree_free(tree);
        return status;
    }
    *out = tree;
    return HF_OK;
}

hf_node *hf_tree_top(hf_tree *tree)
{
    return &tree->top;
}

void hf_tree_free(hf_tree *tree)
{
    if (!tree)
        return;
    pthread_mutex_destroy(&tree->arena_lock);
    hf_arena_release(&tree->arena);
    free(tree);
}

static const char *copy_text(hf_arena *arena, const char *text)
{
    return text ? (const char *)hf_arena_copy(arena, hf_bytes_of(text)).ptr : NULL;
}

static hf_status adopt_listing(hf_node *node, hf_listing listing, hf_arena *arena, hf_error *err)
{
    hf_node *children = hf_arena_array(arena, listing.count, sizeof *children);
    for (size_t i = 0; children && i < listing.count; i++) {
        hf_entry entry = listing.items[i];
        const char *path = hf_path_join(arena, node->path, entry.name);
        entry.name = copy_text(arena, entry.name);
        entry.owner = copy_text(arena, entry.owner);
        entry.group = copy_text(arena, entry.group);
        children[i] =
            (hf_node){.entry = entry, .path = path, .parent = node, .depth = node->depth + 1};
    }
    HF_TRY(hf_arena_check(arena, err));
    node->children = children;
    node->child_count = listing.count;
    node->listed = true;
    return HF_OK;
}

hf_status hf_tree_list(hf_tree *tree, hf_node *node, hf_error *err)
{
    if (!hf_node_is_directory(node) || node->listed)
        return HF_OK;
    HF_TRY(hf_context_check(tree->context, err));
    hf_arena scratch = {0};
    hf_listing listing;
    hf_status status = hf_list(&listing, tree->context, node->path, &scratch, err);
    /* Some object stores go on naming a prefix after its last key is deleted. */
    if (status == HF_ENOTFOUND && node->parent && !hf_path_has_directories(node->path)) {
        listing = (hf_listing){0};
        status = HF_OK;
    }
    if (status == HF_OK) {
        pthread_mutex_lock(&tree->arena_lock);
        status = adopt_listing(node, listing, &tree->arena, err);
        pthread_mutex_unlock(&tree->arena_lock);
    }
    hf_arena_release(&scratch);
    return status;
}

typedef struct {
    hf_tree *tree;
    hf_node *const *nodes;
} listing_work;

static hf_status list_one(size_t index, void *owner, hf_error *err)
{
    const listing_work *work = owner;
    return hf_tree_list(work->tree, work->nodes[index], err);
}

hf_status hf_tree_list_each(hf_tree *tree, hf_node *const *nodes, size_t count, hf_error *err)
{
    listing_work work = {tree, nodes};
    return hf_parallel_for(tree->context, count, list_one, &work, err);
}

/* The real paths of the directories that a walk has reached. */
typedef struct {
    void *paths;
    hf_arena arena;
} reached_set;

static int compare_paths(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void leave_to_arena(void *path)
{
    (void)path;
}

static hf_status reach(node_list *queue, reached_set *reached, hf_node *node, hf_error *err)
{
    const char *real = hf_path_resolve(&reached->arena, node->path);
    const char *const *known = real ? tsearch(real, &reached->paths, compare_paths) : NULL;
    if (!known)
        return hf_fail_memory(err);
    node->repeats = *known != real;
    return node->repeats ? HF_OK : HF_ARRAY_PUSH(queue, node, err);
}

/* Links wait until the real directories are done, so that a directory keeps its own name. */
static hf_status walk(node_list *queue, node_list *links, reached_set *reached, hf_tree *tree,
                      hf_error *err)
{
    size_t done = 0;
    size_t links_done = 0;
    while (done < queue->count) {
        size_t level_end = queue->count;
        HF_TRY(hf_tree_list_each(tree, queue->items + done, level_end - done, err));
        for (; done < level_end; done++) {
            const hf_node *directory = queue->items[done];
            for (size_t i = 0; i < directory->child_count; i++) {
                hf_node *child = &directory->children[i];
                if (hf_node_is_directory(child))
                    HF_TRY(child->entry.is_symlink ? HF_ARRAY_PUSH(links, child, err)
                                                   : reach(queue, reached, child, err));
            }
        }
        if (done == queue->count) {
            for (; links_done < links->count; links_done++)
                HF_TRY(reach(queue, reached, links->items[links_done], err));
        }
    }
    return HF_OK;
}

hf_status hf_tree_list_all(hf_tree *tree, hf_node *node, hf_error *err)
{
    if (!hf_node_is_directory(node))
        return HF_OK;
    node_list queue = {0};
    node_list links = {0};
    reached_set reached = {0};
    hf_status status = reach(&queue, &reached, node, err);
    if (status == HF_OK)
        status = walk(&queue, &links, &reached, tree, err);
    tdestroy(reached.paths, leave_to_arena);
    hf_arena_release(&reached.arena);
    free(queue.items);
    free(links.items);
    return status;
}

static int compare_name_to_node(const void *name, const void *node)
{
    return hf_bytes_compare(*(const hf_bytes *)name,
                            hf_bytes_of(((const hf_node *)node)->entry.name));
}

static hf_node *child_named(const hf_node *node, hf_bytes name)
{
    if (!node || node->child_count == 0)
        return NULL;
    return bsearch(&name, node->children, node->child_count, sizeof *node, compare_name_to_node);
}

hf_node *hf_node_child(const hf_node *node, const char *name)
{
    return child_named(node, hf_bytes_of(name));
}

hf_status hf_tree_find(hf_node **found, hf_tree *tree, hf_node *from, const char *relative,
                       hf_error *err)
{
    while (from && *relative) {
        size_t length = strcspn(relative, "/");
        HF_TRY(hf_tree_list(tree, from, err));
        from = child_named(from, hf_bytes_at(relative, length));
        relative += length + (relative[length] == '/');
    }
    *found = from;
    return HF_OK;
}

hf_status hf_tree_has_changed(bool *changed, hf_tree *tree, const hf_node *node, hf_error *err)
{
    hf_arena scratch = {0};
    hf_listing listing;
    hf_status status = hf_list(&listing, tree->context, node->path, &scratch, err);
    *changed = listing.count != node->child_count;
    for (size_t i = 0; !*changed && i < listing.count; i++)
        *changed = strcmp(listing.items[i].name, node->children[i].entry.name) != 0;
    hf_arena_release(&scratch);
    if (status != HF_ENOTFOUND)
        return status;
    *changed |= hf_path_has_directories(node->path);
    return HF_OK;
}

hf_status hf_tree_has_changed_under(bool *changed, hf_tree *tree, const hf_node *top, hf_error *err)
{
    *changed = false;
    for (const hf_node *node = top; node && !*changed; node = hf_node_next(node, top)) {
        if (node->listed)
            HF_TRY(hf_tree_has_changed(changed, tree, node, err));
    }
    return HF_OK;
}

hf_node *hf_node_after(const hf_node *node, const hf_node *top)
{
    for (; node != top; node = node->parent) {
        size_t next = (size_t)(node - node->parent->children) + 1;
        if (next < node->parent->child_count)
            return &node->parent->children[next];
    }
    return NULL;
}

hf_node *hf_node_next(const hf_node *node, const hf_node *top)
{
    return node->child_count && !node->repeats ? node->children : hf_node_after(node, top);
}

bool hf_node_lies_under(const hf_node *node, const hf_node *top, const char *name)
{
    for (node = node->parent; node && node != top; node = node->parent) {
        if (strcmp(node->entry.name, name) == 0)
            return true;
    }
    return false;
}
