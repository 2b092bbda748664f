/* Merging sorted cursors into one. */
#ifndef HF_CELL_MERGE_H
#define HF_CELL_MERGE_H

#include "core/cell/cursor.h"

typedef struct {
    size_t count;
    hf_cursor_opener *open; /* input 0 wins a tie over input 1, and so on */
    void *state;
    void (*free_state)(void *state); /* may be NULL; the merge takes over `state` */
    /*
     * NULL, or for each input a row that none of its cells precedes (borrowed). An input is then
     * opened when the merge gets there, so only inputs that overlap are open together.
     */
    const hf_bytes *first_rows;
    /*
     * NULL, or for the first `ranked_count` inputs a rank to stand in for the index (borrowed). Any
     * further input gives each cell's in its own batch.inputs.
     */
    const uint32_t *ranks;
    size_t ranked_count;
    hf_order order;
    bool by_seqid; /* between inputs, the higher sequence id wins a tie before rank does */
} hf_merge_plan;

/*
 * Every cell of every input, with batch.inputs set. An input that turns out unsorted fails with
 * HF_EORDER, naming its file and both keys.
 */
hf_status hf_cursor_merge(hf_cursor **out, const hf_merge_plan *plan, hf_error *err);

#endif
