/* What a restore will change: counts, a few examples, and what deserves a warning. */
#ifndef CLI_COMMANDS_RESTORE_REPORT_H
#define CLI_COMMANDS_RESTORE_REPORT_H

#include "cli/output/output.h"
#include "core/ops/restore/restore.h"

hf_status print_restore_examples(struct invocation *call, const hf_restore *restore, hf_error *err);
/* "replaces 1 visible cell, adds 0 and removes 2, in 2 rows (1 Put, 3 markers)" */
const char *restore_counts_text(struct invocation *call, const hf_restore *restore);
/* `subject` is "the restore", or the like. */
void warn_of_restore(struct invocation *call, const hf_restore *restore, const char *subject);
/* NULL if memory runs out. */
json_t *restore_json(struct invocation *call, const hf_restore *restore);

#endif
