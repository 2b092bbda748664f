/* --help and `help`, from the command table. */
#ifndef CLI_RUN_HELP_H
#define CLI_RUN_HELP_H

#include "cli/command/command.h"

hf_status print_overview(struct invocation *call, hf_error *err);
hf_status print_command_help(struct invocation *call, const struct command *command, hf_error *err);

#endif
