/* The life of one run of a command, on the command line and in the shell alike. */
#ifndef CLI_RUN_INVOCATION_H
#define CLI_RUN_INVOCATION_H

#include "cli/command/command.h"

/* An exit code above this stands for a signal, as in sh. */
#define EXIT_SIGNAL_BASE 128

/* Starts an invocation that prints to standard output. The command may be set later. */
struct invocation invocation_begin(const struct command *command);
/* Acts on the general options, which have been parsed: makes the context once, and reads the keys.
 */
hf_status invocation_prepare(struct invocation *call, hf_error *err);
/* Prepares and runs the command, or prints its help. */
hf_status invocation_run(struct invocation *call, hf_error *err);
/* Reports the failure, if `status` is one, releases everything, and gives the exit code. */
int invocation_end(struct invocation *call, hf_status status, hf_error *err);

#endif
