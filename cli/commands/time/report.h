/* What a timestamp means, and the same moment in every unit. */
#ifndef CLI_COMMANDS_TIME_REPORT_H
#define CLI_COMMANDS_TIME_REPORT_H

#include "cli/command/command.h"
#include "core/time/timestamp.h"

hf_status print_time_report(struct invocation *call, int64_t timestamp, hf_timestamp_class meaning,
                            hf_error *err);
hf_status print_time_json(struct invocation *call, int64_t timestamp, hf_timestamp_class meaning,
                          hf_error *err);

#endif
