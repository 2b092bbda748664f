/* Counts what a load changes in a default scan, by judging the table's cells without it too. */
#ifndef HF_OPS_VERIFY_LOAD_OVERLAP_CHANGES_H
#define HF_OPS_VERIFY_LOAD_OVERLAP_CHANGES_H

#include "core/ops/verify/load/overlap.h"
#include "core/view/mob.h"

/* The cell that a Get of one column returns. */
typedef struct {
    bool exists, is_staged;
    bool stays;     /* it is shown both before and after the load */
    uint64_t value; /* otherwise, its mark */
} hf_shown_cell;

typedef struct {
    hf_overlap *overlap;
    hf_judge *judge; /* of the table's cells alone */
    HF_ARRAY(hf_cell) cells;
    HF_ARRAY(hf_verdict) verdicts;
    hf_shown_cell before, after; /* in the present column */
    hf_mob_resolver *mob;
    hf_arena mob_value;
} hf_change_counter;

/* The mark of a cell's value, or of the one that it refers to in the table's MOB files. */
hf_status hf_change_counter_mark(uint64_t *mark, hf_change_counter *counter, const hf_cell *cell,
                                 bool is_staged, hf_error *err);

/* A batch of the overlap's merge, with its verdicts and the key before it, or NULL. */
hf_status hf_change_counter_add(hf_change_counter *counter, const hf_batch *batch,
                                const hf_verdict *verdicts, const hf_key *previous, hf_error *err);
/* Counts the last column, and releases the counter. */
void hf_change_counter_finish(hf_change_counter *counter);

#endif
