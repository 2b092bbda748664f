/* One load's files in a table: the cells, regions and fate of each. */
#ifndef CLI_COMMANDS_VERIFY_LOAD_REPORT_H
#define CLI_COMMANDS_VERIFY_LOAD_REPORT_H

#include "cli/output/output.h"
#include "core/ops/verify/state/report.h"

/* Without `everything`, a long table is cut to the files that fare worst. */
hf_status print_load_files(struct invocation *call, const hf_load *load, bool everything,
                           hf_error *err);

#endif
