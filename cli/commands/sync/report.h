/* What sync says while it runs, and at its end. */
#ifndef CLI_COMMANDS_SYNC_REPORT_H
#define CLI_COMMANDS_SYNC_REPORT_H

#include "cli/command/command.h"
#include "core/ops/sync/sync.h"

/* Start from {.call = ...}. */
struct sync_report {
    struct invocation *call;
    hf_sync_totals told;
    /* Since the last round. Deletions are listed apart, as they leave data where it must not be. */
    uint64_t refusals, refused_deletions;
    hf_error setback; /* the last one told, until a round succeeds */
};

/* Sets the options' callbacks. */
void sync_report_attach(struct sync_report *report, hf_sync_options *options);
/* Prints the totals, sets the exit code and passes the status of the run on. */
hf_status sync_report_finish(struct sync_report *report, const hf_sync_totals *totals,
                             hf_status status, hf_error *err);

#endif
