/*
 * The differences between two sorted streams of cells. Sequence ids never count, nor does the order
 * of cells with equal keys.
 */
#ifndef HF_CELL_DIFF_H
#define HF_CELL_DIFF_H

#include <hfsh/diff.h>

#include "core/cell/cursor.h"
#include "core/cell/representations.h"

/* The unmatched cells of one column are paired up this many at a time, within this much memory. */
#define HF_DIFF_WINDOW_CELLS 65536
#define HF_DIFF_WINDOW_BYTES (64 * HF_MIB)

typedef struct {
    const hf_cell *a, *b; /* without `a` the cell was added; without `b`, removed */
    unsigned parts;       /* with both: those that differ */
    bool padded;          /* as in a batch */
    hf_representations value_representations, timestamp_representations;
} hf_change;

typedef struct {
    uint64_t same, added, removed, changed;
    unsigned parts;               /* those that differ in any changed cell */
    uint64_t representation_only; /* changed cells that only store the same thing in another way */
    hf_representations value_representations,
        timestamp_representations; /* the first of each that was met */
} hf_diff_totals;

static inline uint64_t hf_diff_count(const hf_diff_totals *totals)
{
    return totals->added + totals->removed + totals->changed;
}

/* `more` are those of later rows. */
void hf_diff_totals_add(hf_diff_totals *totals, const hf_diff_totals *more);

typedef struct hf_differ hf_differ;

/*
 * Takes over both cursors. `ignored` is a set of parts. With `pairs_all`, two cells of a column
 * make one change even if they share neither time nor value.
 */
hf_status hf_differ_create(hf_differ **out, hf_cursor *a, hf_cursor *b, hf_order order,
                           unsigned ignored, bool pairs_all, hf_error *err);
/* Lends the next change, in key order, until the next call; or returns HF_END. */
hf_status hf_differ_next(hf_change *change, hf_differ *differ, hf_error *err);
/* Of what has been compared so far. */
const hf_diff_totals *hf_differ_totals(const hf_differ *differ);
void hf_differ_free(hf_differ *differ);

#endif
