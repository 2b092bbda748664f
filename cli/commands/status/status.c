#include "cli/options/cell_printer.h"
#include "cli/output/output.h"
#include "cli/shell/state/state.h"
#include "core/base/number.h"

static hf_status run_status(struct invocation *call, hf_error *err)
{
    const struct shell *shell = call->shell;
    const struct edit_log *log = &shell->edits;
    hf_cell_style style;
    HF_TRY(read_cell_style(&style, call, HF_FORMAT_TABLE, err));
    size_t unsaved = edit_log_unsaved(log);
    if (hf_printers[style.format]->is_aligned) {
        const char *open = shell->path ? shell->path : shell->table.name;
        print(call, "%s%s is open, with %s", open && !shell->path ? "table " : "",
              open ? safe_text(call, open) : "nothing",
              unsaved ? hf_show_amount(unsaved, "pending edit").text : "no pending edits");
        if (log->saved_count)
            print(call, "; reads also show %s",
                  hf_show_amount(log->saved_count, "saved edit").text);
        size_t in_all_tables = tables_unsaved(shell);
        if (in_all_tables > unsaved)
            print(call, "; other tables have %s",
                  hf_show_amount(in_all_tables - unsaved, "pending edit").text);
        print(call, "\n");
    }
    struct cell_printer *printer;
    HF_TRY(cell_printer_create(&printer, call, &style, err));
    hf_status status = HF_OK;
    for (size_t i = log->saved_count; status == HF_OK && i < log->made.count; i++) {
        hf_cell cell = log->made.items[i].held.cell;
        status = cell_printer_print(printer, &(hf_batch){.cells = &cell, .count = 1}, err);
    }
    cell_printer_free(printer);
    return status;
}

const struct command status_command = {
    .name = "status",
    .group = GROUP_SHELL,
    .summary = "Say what is open, and list the pending edits in the order they were made",
    .examples = "status\n"
                "status --format jsonl > edits.jsonl\n",
    .manual = "hfsh-shell(1)",
    .options = {format_options},
    .shell_only = true,
    .run = run_status,
};
