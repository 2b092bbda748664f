/* What put and delete share: the row and column of an edit, and its time. */
#ifndef CLI_SHELL_STATE_EDIT_TARGET_H
#define CLI_SHELL_STATE_EDIT_TARGET_H

#include "cli/shell/state/open_path.h"
#include "core/view/explain.h"

/* --ts --earliest. A command lists time_options and table_options too. */
extern const struct option_spec stamp_options[];

/* A row and perhaps a column, from the first two arguments, with the data around it. */
struct edit_target {
    struct invocation *call;
    /* Markers depend on them; a put's warnings are not worth a reading. */
    hf_logs_mode logs;
    hf_query query; /* selects them */
    hf_column column;
    bool has_column;
    hf_dataset *dataset;
    bool borrows_dataset;
};

/* Start from {.call = call}, and end with edit_target_end whatever happens. */
hf_status edit_target_begin(struct edit_target *target, hf_error *err);
/* Adds the pending edits that bear on it; given a put, only those that bear on its warnings. */
hf_status edit_target_see_edits(struct edit_target *target, const hf_key *put, hf_error *err);
void edit_target_end(struct edit_target *target);

/* The clock in the --time-unit, later than at any earlier edit if the unit is fine enough. */
int64_t edit_target_clock(const struct edit_target *target);
bool edit_target_has_time(const struct edit_target *target);
/* From --ts, --earliest or else the clock; inverted if `set earliest` names the column. */
hf_status edit_target_timestamp(int64_t *timestamp, const struct edit_target *target,
                                hf_error *err);

#endif
