#include "cli/shell/state/open_path.h"
#include "cli/shell/state/state.h"

static hf_status run_open(struct invocation *call, hf_error *err)
{
    bool found;
    HF_TRY(table_return(&found, call->shell, call->args[0], err));
    if (found)
        return HF_OK;
    const char *path;
    HF_TRY(resolve_shell_path(&path, call, call->args[0], err));
    return shell_open_path(call, path, err);
}

const struct command open_command = {
    .name = "open",
    .group = GROUP_SHELL,
    .arguments = "PATH",
    .summary = "Choose the file, directory or table that other commands act on",
    .details = "PATH may also be a name that `ls` or `list` shows, or .. for the directory\n"
               "above. Pending edits come along, unless a line has named another table for them.\n",
    .examples = "open samples/staging\n"
                "open d\n"
                "open ..\n",
    .manual = "hfsh-shell(1)",
    .min_args = 1,
    .max_args = 1,
    .arg_kinds = {VALUE_SHELL_PATH},
    .options = {table_options},
    .shell_only = true,
    .run = run_open,
};
