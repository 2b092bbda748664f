/* What `repair` prints: the options that it lacks, or every change and what is still wrong. */
#ifndef CLI_COMMANDS_REPAIR_REPORT_H
#define CLI_COMMANDS_REPAIR_REPORT_H

#include "cli/options/destination.h"
#include "core/ops/repair/repair.h"
#include "core/ops/verify/state/report.h"

struct repair_run {
    hf_repair repair;
    struct destination to;
    struct written written;
    const char *faulty_table; /* the table that the copy is for, if it has faults of its own */
    hf_report *verdict;       /* of verifying the copy; NULL if there is none */
};

/* It sets the exit code too. */
hf_status report_repair(const struct repair_run *run, hf_error *err);

#endif
