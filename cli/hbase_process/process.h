/* Running the cluster's own `hbase`. */
#ifndef CLI_HBASE_PROCESS_PROCESS_H
#define CLI_HBASE_PROCESS_PROCESS_H

#include "cli/command/command.h"

/* `hbase` on PATH, or else $HBASE_HOME/bin/hbase. It lies in call->arena. */
hf_status find_hbase(const char **path, struct invocation *call, hf_error *err);

/*
 * Runs it without a shell, with its output in a new file at `log`, and waits. A signal that we
 * catch is passed on. *exit_status is as a shell gives it: above 128 for a death by a signal.
 */
hf_status run_logged(int *exit_status, const char *const *argv, const char *log, hf_error *err);

/* It lies in call->arena. */
struct program_output {
    hf_bytes out, messages;
    int exit_status;
};

/* The same, with `input` as its standard input. After a signal it fails. */
hf_status run_captured(struct program_output *output, struct invocation *call,
                       const char *const *argv, hf_bytes input, hf_error *err);

#endif
