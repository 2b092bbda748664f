#include "cli/shell/shell.h"

static hf_status run_source(struct invocation *call, hf_error *err)
{
    struct shell *shell = call->shell;
    FILE *before = shell->out;
    shell->out = call->out == stdout ? NULL : call->out;
    hf_status status = shell_run_script_file(&call->exit_code, shell, call->args[0], err);
    shell->out = before;
    return status;
}

const struct command source_command = {
    .name = "source",
    .group = GROUP_SHELL,
    .arguments = "FILE",
    .summary = "Run the commands in a file, up to the first that fails",
    .examples = "source samples/earliest-value.hfsh\n",
    .manual = "hfsh-shell(1)",
    .min_args = 1,
    .max_args = 1,
    .arg_kinds = {VALUE_PATH},
    .ignores_settings = true,
    .shell_only = true,
    .run = run_source,
};
