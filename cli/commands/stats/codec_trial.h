/* The report of `stats --try-codecs`. */
#ifndef CLI_COMMANDS_STATS_CODEC_TRIAL_H
#define CLI_COMMANDS_STATS_CODEC_TRIAL_H

#include "cli/command/command.h"
#include "core/ops/stats/file_stats.h"

hf_status print_codec_trial(struct invocation *call, const hf_stats_request *request, bool json,
                            hf_error *err);

#endif
