/* What `load` saves before the loader runs, and prints after it. */
#ifndef CLI_COMMANDS_LOAD_REPORT_H
#define CLI_COMMANDS_LOAD_REPORT_H

#include "cli/output/output.h"
#include "core/ops/load/loaded_files.h"
#include "core/ops/load/stops.h"

struct load_run {
    struct invocation *call;
    const char *directory, *table;
    hf_report *report;
    const hf_load *load;
    hf_load_stops stops; /* that were not allowed */
    const char **argv;   /* ends with NULL */
    const char *manifest, *log;
    const char *undo; /* the directory that takes the load back, or NULL */
    json_t *undo_json;
    int64_t started; /* in ms */

    bool ran;
    int exit_status;
    hf_loaded_files loaded;
};

/* As it can be pasted. */
const char *loader_command_text(const struct load_run *run);
/* The manifest; once the loader has run, with what came of it. NULL if memory runs out. */
json_t *manifest_json(const struct load_run *run);
bool load_succeeded(const struct load_run *run);
/* What the load will do to the visible cells, or that this was not checked. */
const char *changes_text(const struct load_run *run);
/* Explains a failure from the log, and lists the files that are left. */
hf_status print_load_outcome(const struct load_run *run, hf_error *err);

#endif
