#include "cli/run/help.h"

static hf_status run_help(struct invocation *call, hf_error *err)
{
    const struct command *command;
    if (call->arg_count == 0)
        return print_overview(call, err);
    HF_TRY(command_find(&command, call->args[0], err));
    return print_command_help(call, command, err);
}

const struct command help_command = {
    .name = "help",
    .group = GROUP_SHELL,
    .arguments = "[COMMAND]",
    .summary = "List the commands, or describe one",
    .examples = "help\n"
                "help verify\n",
    .manual = "hfsh(1)",
    .max_args = 1,
    .arg_kinds = {VALUE_COMMAND},
    .run = run_help,
};
