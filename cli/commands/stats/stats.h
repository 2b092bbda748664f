/* What the files of `stats` share. */
#ifndef CLI_COMMANDS_STATS_STATS_H
#define CLI_COMMANDS_STATS_STATS_H

#include "cli/command/command.h"
#include "cli/output/output.h"
#include "core/ops/stats/file_stats.h"

/* ---- report.c ---- */

hf_status print_stats_report(struct invocation *call, const hf_file_stats *report, hf_error *err);
json_t *stats_report_json(const hf_file_stats *report);

/* ---- codec_trial.c ---- */

hf_status print_codec_trial(struct invocation *call, const hf_stats_request *request, bool json,
                            hf_error *err);

#endif
