#include "cli/options/arguments.h"
#include "cli/options/copy.h"
#include "cli/options/destination.h"
#include "cli/options/options.h"
#include "cli/shell/state/open_path.h"
#include "cli/shell/state/state.h"
#include "core/dataset/open/open.h"
#include "core/ops/write/edits.h"
#include "core/ops/write/write.h"

static const struct option_spec save_options[] = {
    {"edits", .help = "write the edits alone, without the open data"},
    {0},
};

static hf_status forget_order(struct invocation *call, hf_error *err)
{
    struct workspace *workspace = hf_arena_array(&call->arena, 1, sizeof *workspace);
    hf_cell *edits = hf_arena_array(&call->arena, call->workspace->edit_count, sizeof *edits);
    if (!workspace || !edits)
        return hf_fail_memory(err);
    *workspace = *call->workspace;
    for (size_t i = 0; i < workspace->edit_count; i++) {
        edits[i] = workspace->edits[i];
        edits[i].seqid = 0;
    }
    workspace->edits = edits;
    call->workspace = workspace;
    return HF_OK;
}

/* Edits derive from the data that they were made on, which must be opened to be noted. */
static hf_status note_edited_data(struct invocation *call, hf_error *err)
{
    hf_dataset *dataset;
    hf_dataset_options how = {.lenient = true};
    HF_TRY(hf_dataset_build(&dataset, call->context, call->shell->path, &how, err));
    hf_dataset_free(dataset);
    return HF_OK;
}

static hf_status save(hf_write_job *job, struct invocation *call, hf_error *err)
{
    struct shell *shell = call->shell;
    const char *source = option_given(call, "edits") ? NULL : shell->path;
    if (!source && shell->edits.made.count == 0)
        return hf_fail_fix(err, HF_EUSAGE, "`put` and `delete` make edits",
                           "there is nothing to save");
    HF_TRY(read_destination(&job->to, call, call->args[0], false, err));
    if (shell->path && !source)
        HF_TRY(note_edited_data(call, err));
    if (shell->path)
        HF_TRY(hf_destination_spare(&job->to, shell->path, err));
    call->arg_count = 0;
    HF_TRY(supply_path(call, source, true, err));
    HF_TRY(hf_edits_check_order(call->workspace->edits, call->workspace->edit_count,
                                job->to.table.schema, err));
    HF_TRY(forget_order(call, err));
    job->copy.now = hf_time_now(HF_TIME_MS);
    job->edits = call->workspace->edits;
    job->edit_count = call->workspace->edit_count;
    hf_dataset *dataset;
    HF_TRY(open_dataset(&dataset, call, 0, (hf_open_options){0}, err));
    HF_TRY(hf_write_add_dataset(job, dataset, err));
    progress_show(call);
    hf_status status = hf_write_run(job, err);
    if (status < 0 && !job->to.is_staging && err->id && strcmp(err->id, "write.family") == 0)
        hf_error_advise(err, "`save DIR --staging` writes a file for each family");
    HF_TRY(status);
    shell->edits.saved_count = shell->edits.made.count;
    note_applied(call, &job->copy);
    note_written(call, &job->to, &job->written);
    return HF_OK;
}

/* A table that is open says how its files are cut and compressed, unless an option does. */
static hf_status follow_open_table(struct invocation *call, hf_error *err)
{
    const char *path = call->shell->path;
    if (!path || option_given(call, "table-dir") || option_given(call, "table"))
        return HF_OK;
    hf_dataset *dataset;
    hf_dataset_options how = {.detail = HF_DETAIL_REGIONS, .lenient = true};
    HF_TRY(hf_dataset_build(&dataset, call->context, path, &how, err));
    bool is_table = dataset->layout == HF_LAYOUT_TABLE || dataset->layout == HF_LAYOUT_SNAPSHOT;
    hf_dataset_free(dataset);
    struct given_option table = {find_option(call->command, "table-dir"), path, true};
    return is_table ? HF_ARRAY_PUSH(&call->options, table, err) : HF_OK;
}

static hf_status run_save(struct invocation *call, hf_error *err)
{
    HF_TRY(tables_check_chosen(call->shell, err));
    HF_TRY(follow_open_table(call, err));
    hf_write_job job = {0};
    hf_status status = save(&job, call, err);
    hf_write_release(&job);
    return status;
}

const struct command save_command = {
    .name = "save",
    .group = GROUP_SHELL,
    .arguments = "OUT",
    .summary = "Write the open data with the edits to a new file or staging directory",
    .details = "What is open is never changed. The edits stay in view until the next `open`.\n",
    .examples = "save edited.hfile\n"
                "save to-load --edits --staging\n",
    .manual = "hfsh-shell(1)",
    .min_args = 1,
    .max_args = 1,
    .arg_kinds = {VALUE_PATH},
    .options = {save_options, destination_options, output_options, table_options, log_options},
    .shell_only = true,
    .run = run_save,
};
