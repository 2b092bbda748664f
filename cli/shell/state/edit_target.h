/* What put and delete share: the target, the time, and the warnings about what HBase would make of
 * them. */
#ifndef CLI_SHELL_STATE_EDIT_TARGET_H
#define CLI_SHELL_STATE_EDIT_TARGET_H

#include "cli/shell/state/open_path.h"
#include "core/view/explain.h"

/* --ts --earliest. A command lists time_options and table_options too. */
extern const struct option_spec stamp_options[];

/* A row and perhaps a column, from the first two arguments, with the data around it. */
struct craft {
    struct invocation *call;
    /* A marker's time depends on them; a put's warnings are not worth a reading. */
    hf_logs_mode logs;
    hf_query query; /* selects them */
    hf_column column;
    bool has_column;
    hf_dataset *dataset;
};

/* Start from {.call = call}, and end with hf_dataset_free(craft.dataset) whatever happens. */
hf_status craft_begin(struct craft *craft, hf_error *err);

/* The clock in the --time-unit, later than at any earlier edit if the unit is fine enough. */
int64_t craft_clock(const struct craft *craft);
bool craft_has_time(const struct craft *craft);
/* From --ts, --earliest or else the clock; inverted if `set earliest` names the column. */
hf_status craft_timestamp(int64_t *timestamp, const struct craft *craft, hf_error *err);

/* Warns if the put, which is not pending yet, will not do what it seems to. */
hf_status warn_about_put(struct craft *craft, const hf_cell *put, hf_error *err);

#endif
