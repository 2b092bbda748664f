/* Planning the restore of one range of rows, a turn at a time. */
#ifndef HF_OPS_RESTORE_RANGE_H
#define HF_OPS_RESTORE_RANGE_H

#include "core/ops/restore/restore.h"

/* Whole rows of the load. {0} is an empty one. */
typedef struct {
    HF_ARRAY(hf_cell) cells;        /* in key order */
    size_t bytes, bytes_before_row; /* the last */
    hf_restore_totals totals;
    HF_ARRAY(uint64_t) sums; /* of each row, for the record */
    hf_arena arena;
} hf_restore_turn;

typedef struct hf_restore_range hf_restore_range;

/* The rows are borrowed. `counts` are the table's and the source's. */
hf_status hf_restore_range_create(hf_restore_range **out, const hf_restore *restore,
                                  hf_row_range rows, hf_read_counts *const counts[2],
                                  hf_error *err);
/* Adds a few megabytes to the turn, or the rest, after which it gives HF_END. */
hf_status hf_restore_range_plan(hf_restore_turn *turn, hf_restore_range *self, hf_error *err);
void hf_restore_range_free(hf_restore_range *self);

/* ---- turn.c ---- */

void hf_restore_turn_clear(hf_restore_turn *turn);
void hf_restore_turn_release(hf_restore_turn *turn);
/* These copy into the turn's arena, which the caller checks. */
void hf_restore_turn_count(hf_restore_turn *turn, hf_change_kind kind,
                           const hf_restore_example *example);
void hf_restore_remark_add(hf_restore_remark *remark, uint64_t count, const hf_key *first,
                           hf_arena *arena);
/* `more` are of later rows. */
void hf_restore_totals_add(hf_restore_totals *totals, const hf_restore_totals *more,
                           hf_arena *arena);

/* ---- sides.c ---- */

/* Fails if reading the source has shown it to be short. */
hf_status hf_restore_check_gaps(const hf_restore *restore, hf_error *err);

/* ---- check.c ---- */

/*
 * Reads the turn's rows again, as the table with those cells loaded, and fails unless they show
 * what the source does. For a restore that writes a directory, it fills in the sums.
 */
hf_status hf_restore_check(hf_restore_turn *turn, const hf_restore *restore, hf_error *err);

#endif
