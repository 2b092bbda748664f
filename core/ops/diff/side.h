/* One side of a comparison: a dataset's cells in order, even if its files are not. */
#ifndef HF_OPS_DIFF_SIDE_H
#define HF_OPS_DIFF_SIDE_H

#include "core/view/read.h"

typedef struct {
    const hf_dataset *dataset;
    bool examined;
    /* Unless its status is HF_OK: why its files must be read from end to end, and sorted. */
    hf_error disorder;
} hf_diff_side;

/* Looks, once, for what would make a merge or a seek miss cells. That reads every file. */
hf_status hf_diff_side_examine(hf_diff_side *side, hf_error *err);

static inline bool hf_diff_side_is_sorted_here(const hf_diff_side *side, hf_order order)
{
    return side->disorder.status || side->dataset->order != order;
}

/* The query is borrowed. A side in disorder yields stored cells, whatever the mode. */
hf_status hf_diff_side_read(hf_cursor **out, const hf_diff_side *side, const hf_query *query,
                            hf_order order, hf_read_counts *counts, hf_error *err);

#endif
