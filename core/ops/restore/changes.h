/* Deciding what becomes of each column that is not plainly right, and adding that to a turn. */
#ifndef HF_OPS_RESTORE_CHANGES_H
#define HF_OPS_RESTORE_CHANGES_H

#include "core/ops/restore/column.h"
#include "core/ops/restore/range.h"

/* Start from {restore, planner}. The planner is given each column's stored cells by the caller. */
typedef struct {
    const hf_restore *restore;
    hf_column_planner planner;
    hf_restore_turn *turn;

    /* Of the present family of the present row. */
    size_t first_cell; /* in the turn */
    bool is_emptied;   /* all of its columns go, so that one DeleteFamily may do */
} hf_restore_changer;

typedef struct {
    const hf_key *key;
    const hf_cell *shown, *wanted; /* by the table and by the source; NULL for nothing */
    bool has_puts, may_pin;
} hf_restore_column;

hf_status hf_changer_begin_family(hf_restore_changer *self, hf_bytes family, bool source_has_cells,
                                  hf_error *err);
hf_status hf_changer_settle(hf_restore_changer *self, const hf_restore_column *column,
                            hf_error *err);
void hf_changer_end_family(hf_restore_changer *self);

#endif
