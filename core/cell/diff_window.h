/* Pairing up the cells that two sides hold for one column, where they do not simply agree. */
#ifndef HF_CELL_DIFF_WINDOW_H
#define HF_CELL_DIFF_WINDOW_H

#include "core/base/array.h"
#include "core/cell/diff.h"

typedef HF_ARRAY(hf_cell *) hf_cell_list;

/* {0} is an empty one. */
typedef struct {
    hf_cell_list sides[2]; /* the cells that have no partner yet */
    size_t bytes;
    HF_ARRAY(hf_change) changes; /* not yet described */
    hf_arena arena;
} hf_diff_window;

/* The parts in which the cells differ, less those that are ignored. */
static inline unsigned hf_differing_parts(const hf_cell *a, const hf_cell *b, unsigned ignored)
{
    unsigned parts = a->key.timestamp == b->key.timestamp ? 0 : HF_PART_TIMESTAMP;
    if (!hf_bytes_equal(a->value, b->value))
        parts |= HF_PART_VALUE;
    if (!hf_bytes_equal(a->tags, b->tags))
        parts |= HF_PART_TAGS;
    return parts & ~ignored;
}

void hf_diff_window_clear(hf_diff_window *window);
/* Copies the cell. Side 0 is `a`. */
hf_status hf_diff_window_add(hf_diff_window *window, size_t side, const hf_cell *cell,
                             hf_error *err);
bool hf_diff_window_is_full(const hf_diff_window *window);
/* Fills `changes` in key order, and adds the number of pairs that agree to *same. */
hf_status hf_diff_window_settle(hf_diff_window *window, uint64_t *same, unsigned ignored,
                                bool pairs_all, hf_error *err);
void hf_diff_window_release(hf_diff_window *window);

#endif
