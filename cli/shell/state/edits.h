/* The cells that put and delete have made, in the order of their making and in key order. */
#ifndef CLI_SHELL_STATE_EDITS_H
#define CLI_SHELL_STATE_EDITS_H

#include "cli/command/command.h"
#include "core/cell/selection.h"

struct edit {
    hf_held_cell held;
    size_t step; /* the edits of one command share a step, and are undone together */
};

/* Without a schema, a row is also deleted in families that only a later put will name. */
struct row_deletion {
    hf_held_cell marker; /* without a family */
    size_t position;     /* how many edits there were after it */
};

/* {0} is an empty log. */
struct edit_log {
    HF_ARRAY(struct edit) made;
    HF_ARRAY(size_t) by_key; /* positions in `made`; of equal keys, the latest first */
    size_t saved_count;      /* this many of the first are in a saved file */
    HF_ARRAY(struct row_deletion) row_deletions;
};

/* Adds copies of the cells as one step, or on failure none of them. */
hf_status edit_log_add(struct edit_log *log, const hf_cell *cells, size_t count, hf_error *err);
hf_status edit_log_note_row_deletion(struct edit_log *log, hf_bytes row, int64_t timestamp,
                                     hf_error *err);
/* Whether a deletion of the row masks the put, and its family still lacks this marker. */
bool edit_log_owes_marker(hf_cell *marker, const struct edit_log *log, const hf_key *put);
/* How many edits the last step has. */
size_t edit_log_last_step(const struct edit_log *log);
/* Forgets the edits from position `first` up to `end`. */
void edit_log_remove(struct edit_log *log, size_t first, size_t end);
void edit_log_release(struct edit_log *log);

static inline size_t edit_log_unsaved(const struct edit_log *log)
{
    return log->made.count - log->saved_count;
}

/* Fills workspace->edits with those in the rows, until the log changes. The array is the arena's.
 */
hf_status edit_log_view(struct workspace *workspace, const struct edit_log *log, hf_row_range rows,
                        hf_arena *arena, hf_error *err);
/*
 * The same with only those that bear on the column: its family's markers, and its own edits. For a
 * put, these end with the first plain Put that is no newer.
 */
hf_status edit_log_view_column(struct workspace *workspace, const struct edit_log *log,
                               hf_key column, const hf_key *put, hf_arena *arena, hf_error *err);

#endif
