/* What `stats` prints. */
#ifndef CLI_COMMANDS_STATS_REPORT_H
#define CLI_COMMANDS_STATS_REPORT_H

#include "cli/output/output.h"
#include "core/ops/stats/file_stats.h"

hf_status print_stats_report(struct invocation *call, const hf_file_stats *report, hf_error *err);
json_t *stats_report_json(const hf_file_stats *report);

#endif
