#include "cli/options/options.h"
#include "cli/shell/shell.h"

static const struct option_spec quit_options[] = {
    {"force", .help = "discard unsaved edits without a question or a warning"},
    {0},
};

static hf_status run_quit(struct invocation *call, hf_error *err)
{
    struct shell *shell = call->shell;
    (void)err;
    shell->discards_edits = option_given(call, "force");
    shell->leaving = shell->discards_edits || shell_may_leave(shell);
    return HF_OK;
}

const struct command quit_command = {
    .name = "quit",
    .group = GROUP_SHELL,
    .summary = "Leave the shell, as exit and Ctrl-D do",
    .examples = "quit\n",
    .manual = "hfsh-shell(1)",
    .options = {quit_options},
    .ignores_settings = true,
    .shell_only = true,
    .run = run_quit,
};
