#include "cli/output/output.h"
#include "cli/shell/state/state.h"
#include "core/base/number.h"

#define EDITS_NAMED 10

static hf_status run_undo(struct invocation *call, hf_error *err)
{
    struct edit_log *log = &call->shell->edits;
    if (log->made.count == 0)
        return hf_fail(err, HF_EUSAGE, "there is no edit to undo");
    size_t first = log->made.count - edit_log_last_step(log);
    size_t named = HF_MIN(log->made.count, first + EDITS_NAMED);
    for (size_t i = first; i < named; i++)
        note(call, "took back %s%s", hf_show_key(&log->made.items[i].held.cell.key).text,
             i < log->saved_count ? ", which the saved file keeps" : "");
    if (named < log->made.count)
        note(call, "took back %s", hf_show_amount(log->made.count - named, "more edit").text);
    edit_log_remove(log, first, log->made.count);
    return HF_OK;
}

const struct command undo_command = {
    .name = "undo",
    .group = GROUP_SHELL,
    .summary = "Take back the last put, delete or restore",
    .examples = "undo\n",
    .manual = "hfsh-shell(1)",
    .shell_only = true,
    .run = run_undo,
};
