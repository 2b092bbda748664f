#include "cli/output/output.h"
#include "cli/shell/state/state.h"

static hf_status run_undo(struct invocation *call, hf_error *err)
{
    struct edit_log *log = &call->shell->edits;
    if (log->made.count == 0)
        return hf_fail(err, HF_EUSAGE, "there is no edit to undo");
    size_t first = log->made.count - edit_log_last_step(log);
    for (size_t i = first; i < log->made.count; i++)
        note(call, "took back %s%s", hf_show_key(&log->made.items[i].held.cell.key).text,
             i < log->saved_count ? ", which the saved file keeps" : "");
    edit_log_remove(log, first, log->made.count);
    return HF_OK;
}

const struct command undo_command = {
    .name = "undo",
    .group = GROUP_SHELL,
    .summary = "Take back the last put or delete",
    .examples = "undo\n",
    .manual = "hfsh-shell(1)",
    .shell_only = true,
    .run = run_undo,
};
