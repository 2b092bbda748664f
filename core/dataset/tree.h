/*
 * A path and what lies under it, unfiltered. A directory is listed when it is first asked for and
 * never again, so every reader of a tree sees the same entries. Nodes last as long as their tree.
 */
#ifndef HF_DATASET_TREE_H
#define HF_DATASET_TREE_H

#include "core/io/io.h"

typedef struct hf_node {
    hf_entry entry;
    const char *path;         /* starts with the tree's path as it was given */
    struct hf_node *parent;   /* NULL at the top */
    struct hf_node *children; /* in byte order of their names; none until it is listed */
    size_t child_count;
    unsigned depth; /* 0 at the top */
    bool listed;
    bool repeats; /* hf_tree_list_all left it out: a link to a directory that it reached already */
} hf_node;

typedef struct hf_tree hf_tree;

/* Lists nothing yet. "-" is a file. */
hf_status hf_tree_open(hf_tree **out, hf_context *context, const char *path, hf_error *err);
hf_node *hf_tree_top(hf_tree *tree);
void hf_tree_free(hf_tree *tree);

/* These three pass over a node that is no directory. The last two list in parallel. */
hf_status hf_tree_list(hf_tree *tree, hf_node *node, hf_error *err);
hf_status hf_tree_list_each(hf_tree *tree, hf_node *const *nodes, size_t count, hf_error *err);
/* Everything under the node, at any depth. Symbolic links cannot make it loop. */
hf_status hf_tree_list_all(hf_tree *tree, hf_node *node, hf_error *err);

/* The node at a relative path such as "data/default", or NULL. Lists the directories on the way. */
hf_status hf_tree_find(hf_node **found, hf_tree *tree, hf_node *from, const char *relative,
                       hf_error *err);

/* Whether a new listing of the directory has other names, or fails to find it. */
hf_status hf_tree_has_changed(bool *changed, hf_tree *tree, const hf_node *node, hf_error *err);
/* The same for any directory from `top` down that has been listed. */
hf_status hf_tree_has_changed_under(bool *changed, hf_tree *tree, const hf_node *top,
                                    hf_error *err);

/* Among the children that have been listed, or NULL. */
hf_node *hf_node_child(const hf_node *node, const char *name);
/* Walks what has been listed under `top`, depth first. Start from `top`; NULL follows the last. */
hf_node *hf_node_next(const hf_node *node, const hf_node *top);
/* The same, but passes over what lies under `node`. */
hf_node *hf_node_after(const hf_node *node, const hf_node *top);
/* Whether it lies in a directory of this name, at any depth below `top`, which may be NULL. */
bool hf_node_lies_under(const hf_node *node, const hf_node *top, const char *name);

static inline bool hf_node_is_directory(const hf_node *node)
{
    return node && node->entry.kind == HF_ENTRY_DIRECTORY;
}

static inline bool hf_node_is_file(const hf_node *node)
{
    return node && node->entry.kind == HF_ENTRY_FILE;
}

#endif
