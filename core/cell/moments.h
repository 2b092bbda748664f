/*
 * The moments at which markers were written, as a treap. A column starts from its row's tree, and
 * copies only the nodes that it changes, so many family markers cost each column little.
 */
#ifndef HF_CELL_MOMENTS_H
#define HF_CELL_MOMENTS_H

#include "core/cell/masks.h"

/* Distinct sequence ids, falling. With no spare capacity they may be shared, and are not changed.
 */
typedef struct {
    uint64_t *items;
    size_t count, capacity;
} hf_seqids;

/* They sort by these in turn, the last falling. */
typedef struct {
    int64_t timestamp;
    uint64_t span, until, arrival;
} hf_moment_key;

/* Of a node and all below it. */
typedef struct {
    uint64_t first_span, last_span, least_until, greatest_until;
    /* Of the markers that end spans: their greatest timestamp, and their labels if they agree. */
    int64_t reach;
    uint64_t labels;
    bool has_ends, has_mixed_labels;
} hf_moment_summary;

typedef struct hf_moment {
    hf_moment_key key;
    hf_marker marker;
    hf_seqids held;
    bool is_uniform; /* all below it hold the same, whatever they say */
    hf_moment_summary all;
    struct hf_moment *before, *after;
    uint64_t owner;
} hf_moment;

/* Changes the nodes of this owner in place, and copies others. Ask hf_arena_check afterwards. */
typedef struct {
    hf_arena arena;
    uint64_t owner;
} hf_moment_editor;

/* The first from this key on, or NULL. *held, unless it is NULL, gets what that one holds. */
const hf_moment *hf_moment_from(hf_seqids *held, const hf_moment *root, hf_moment_key key);

/* Adds a copy of the moment, which has no others below it. */
void hf_moments_add(hf_moment **root, const hf_moment *moment, hf_moment_editor *editor);
/* Removes those from `first` on that precede `end`. */
void hf_moments_remove(hf_moment **root, hf_moment_key first, hf_moment_key end,
                       hf_moment_editor *editor);

/* Makes *node one that may be changed. False if the arena fails. */
bool hf_moment_own(hf_moment **node, hf_moment_editor *editor);
/* The same, and lets what it holds differ from what those below it do. */
bool hf_moment_open(hf_moment **node, hf_moment_editor *editor);

#endif
