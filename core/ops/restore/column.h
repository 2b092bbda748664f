/*
 * The markers and the Put that make one column show a value, or nothing. A plan is taken only if
 * the read rules confirm it, also for a flush or a major compaction before the load or after it.
 */
#ifndef HF_OPS_RESTORE_COLUMN_H
#define HF_OPS_RESTORE_COLUMN_H

#include "core/ops/restore/history.h"

/* Of one column that needs a plan, with its family's markers. */
#define HF_MOST_RESTORED_VERSIONS 1000000

/* The id of the HF_EDATA for a column that no load can set. */
#define HF_RESTORE_BLOCKED "restore.blocked"

/* Start from {.now = hf_as_of_time(...), .seqid = ...}. It must then stay where it is. */
typedef struct {
    hf_as_of now;
    uint64_t seqid; /* of the load; 0 if it loses its ties */
    hf_history stored;
    hf_history plan; /* the result, in key order, until the next column */

    hf_history_rules rules;
    hf_history flushed, compacted, live, loaded, scratch;
    bool is_prepared;
    hf_arena family_tags, column_tags;
    hf_buffer tags;
} hf_column_planner;

/* For each family of each row, then for each column, then for each of its stored cells. */
hf_status hf_planner_begin_family(hf_column_planner *self, hf_policy policy, hf_error *err);
void hf_planner_begin_column(hf_column_planner *self);
hf_status hf_planner_add(hf_column_planner *self, const hf_cell *cell, bool is_unflushed,
                         bool is_shown, hf_error *err);

/* Whether what the column shows now outlasts a flush and a major compaction. */
hf_status hf_planner_is_stable(bool *stable, hf_column_planner *self, hf_error *err);
/* These fill self->plan. `column` needs no timestamp. HF_EDATA says that no load can do it. */
hf_status hf_plan_removal(hf_column_planner *self, const hf_key *column, hf_error *err);
/* At its own timestamp if that can win, and otherwise at the nearest that does. */
hf_status hf_plan_value(hf_column_planner *self, const hf_cell *wanted, hf_error *err);
/* HF_END unless its own timestamp can win. */
hf_status hf_plan_exactly(hf_column_planner *self, const hf_cell *wanted, hf_error *err);

/* One cell of the plan. It borrows from `wanted`, whose value goes to the Put. */
hf_cell hf_planned_cell(const hf_version *planned, const hf_cell *wanted);

/* Whether a Put that a client stamps with its clock would lie below this timestamp. */
bool hf_planner_is_future(const hf_column_planner *self, int64_t timestamp);

void hf_planner_release(hf_column_planner *self);

/* ---- timestamps.c ---- */

typedef struct {
    int64_t items[20];
    size_t count;
} hf_timestamps;

/* Where a Put might win if it cannot at `own`: the few places at which that changes, nearest first.
 */
hf_status hf_other_timestamps(hf_timestamps *out, hf_column_planner *self, int64_t own,
                              hf_error *err);

/* ---- retag.c ---- */

/* Appends the cell's tags as they are at another timestamp, where a TTL must end no later. */
void hf_append_tags_at(hf_buffer *out, const hf_cell *cell, int64_t timestamp);
/* Appends those of a Put's tags that a marker needs in order to mask it. */
void hf_append_marker_tags(hf_buffer *out, hf_bytes tags);
/* Whether they have the same value and tags, and expire together. */
bool hf_cells_hold_the_same(const hf_cell *a, const hf_cell *b);

#endif
