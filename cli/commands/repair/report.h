/* What `repair` prints: the options that it lacks, or every change and what is still wrong. */
#ifndef CLI_COMMANDS_REPAIR_REPORT_H
#define CLI_COMMANDS_REPAIR_REPORT_H

#include "cli/options/destination.h"
#include "core/ops/repair/job.h"

/* It sets the exit code too. */
hf_status report_repair(struct invocation *call, const hf_repair_job *job, hf_error *err);

#endif
