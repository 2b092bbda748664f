/* What the shell remembers between commands. */
#ifndef CLI_SHELL_STATE_STATE_H
#define CLI_SHELL_STATE_STATE_H

#include "cli/shell/state/kept_dataset.h"
#include "cli/shell/state/settings.h"
#include "cli/shell/state/tables.h"
#include "core/base/context.h"
#include "core/time/timestamp.h"

struct shell {
    char *path;  /* what is open, or NULL */
    char *root;  /* the root directory that was opened on the way there, or NULL */
    char *names; /* the last root that it has met, or else hbase.rootdir; or NULL */
    /* A table there goes before loose files that are open, and takes the edits that name it. */
    bool names_lead;
    struct edit_log edits;
    struct table_identity table; /* that the path and the edits belong to */
    HF_ARRAY(struct table_aside) aside;
    bool table_is_chosen; /* by `open`, and no line has gone to another since */
    struct kept_dataset kept;
    struct settings settings;
    int64_t last_clock_reading[HF_TIME_UNIT_COUNT];
    FILE *out; /* where a redirected `source` sends its commands' output, or NULL */
    hf_context *output_context; /* of the file that output goes to, or NULL */
    bool interactive;           /* a person is at the terminal */
    bool leaving, discards_edits;
    unsigned script_depth;
};

#endif
