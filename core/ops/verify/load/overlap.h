/* One family's rows in which cells may hide each other, read as the table would be after a load. */
#ifndef HF_OPS_VERIFY_LOAD_OVERLAP_H
#define HF_OPS_VERIFY_LOAD_OVERLAP_H

#include "core/cell/rules.h"
#include "core/ops/verify/load/prediction.h"
#include "core/view/mob.h"

/*
 * A file of the load or of the table, and its first and last row. With neither, it stands for the
 * unflushed edits, which a load flushes before it arrives.
 */
typedef struct {
    const hf_load_file *staged;
    const hf_store_file *present;
    hf_bytes first, last;
    hf_file_rank rank; /* in the table, once the load is there */
} hf_overlap_input;

typedef struct {
    const hf_prediction *prediction;
    hf_policy policy;
    hf_bytes first, last;
    HF_ARRAY(hf_overlap_input) inputs; /* the winner of a tie first */
    hf_finding_list findings;          /* what it finds */
    bool has_seqid;                    /* the load gets one from the regions */
    bool failed;                       /* a file of the table could not be read to the end */

    /* With the request's counts_changes. */
    hf_load_changes changes;
    uint64_t staged_puts;
} hf_overlap;

/* Of every version that its family shows. */
hf_status hf_overlap_judge(hf_judge **out, const hf_overlap *overlap, hf_error *err);

/* On any thread. */
hf_status hf_overlap_run(hf_overlap *overlap, hf_error *err);

/* ---- overlap_changes.c ---- */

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
