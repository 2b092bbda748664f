/* What `import` says at its end. */
#ifndef CLI_COMMANDS_IMPORT_REPORT_H
#define CLI_COMMANDS_IMPORT_REPORT_H

#include "cli/options/destination.h"
#include "core/ops/import/import.h"

void warn_of_lines(struct invocation *call, const hf_import *import);
/* `table` is its name, or NULL. */
hf_status print_import_report(struct invocation *call, const hf_import *import,
                              const hf_destination *to, const char *table, hf_error *err);

/* {"lines", "bad_lines", "short_lines"} */
json_t *json_import_counts(const hf_import_counts *counts);
/* {"ts", "splits", "create"}: what the import has settled. The last is null unless it chose them.
 */
json_t *json_import_plan(struct invocation *call, const hf_import *import, const char *table);

#endif
