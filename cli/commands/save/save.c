#include "cli/options/arguments.h"
#include "cli/options/options.h"
#include "cli/options/rewriting.h"
#include "cli/shell/state/open_path.h"
#include "cli/shell/state/state.h"
#include "core/cell/masks.h"
#include "core/cell/tags.h"

static const struct option_spec save_options[] = {
    {"edits", .help = "write the edits alone, without the open data"},
    {0},
};

/* Walks the edits beside the merged cells. */
struct replacement {
    hf_cursor base;
    hf_cursor *input; /* borrowed */
    const struct workspace *workspace;
    size_t next;
    bool is_written;
};

/* A cell still counts if markers treat it otherwise, or if it will show once the edit has expired.
 */
static bool replaces(const hf_cell *edit, const hf_cell *cell)
{
    hf_tag_expiry expiry;
    return hf_labels_of(edit) == hf_labels_of(cell) && !hf_tag_expiry_of(&expiry, edit);
}

/* Of the cells with an edit's key, only the last edit is kept, so that no load can lose the tie. */
static hf_status drop_replaced(hf_cursor *cursor, hf_batch *batch, hf_error *err)
{
    struct replacement *walk = (struct replacement *)cursor;
    const hf_cell *edits = walk->workspace->edits;
    hf_status status = hf_cursor_next_batch(batch, walk->input, err);
    size_t kept = 0;
    for (size_t i = 0; status == HF_OK && i < batch->count; i++) {
        hf_cell cell = batch->cells[i];
        int order = 1;
        for (; walk->next < walk->workspace->edit_count &&
               (order = hf_key_compare(&edits[walk->next].key, &cell.key)) < 0;
             walk->next++)
            walk->is_written = false;
        if (order == 0 && !walk->is_written)
            cell.seqid = edits[walk->next].seqid;
        if (order != 0 || !walk->is_written || !replaces(&edits[walk->next], &cell))
            batch->cells[kept++] = cell;
        walk->is_written |= order == 0;
    }
    batch->count = kept;
    return status;
}

static hf_status write_with_edits(hf_cursor *cells, bool is_sorted_here, void *state, hf_error *err)
{
    static const hf_cursor_ops ops = {.next = drop_replaced};
    const struct rewriting *job = state;
    struct replacement walk = {
        .base.ops = &ops, .input = cells, .workspace = job->to.call->workspace};
    return write_to_destination(&walk.base, is_sorted_here, state, err);
}

/* A file gives its edits one sequence id, and so cannot say which of them came first. */
static hf_status check_order_is_kept(const struct workspace *workspace, const hf_schema *schema,
                                     hf_error *err)
{
    for (size_t i = 1; i < workspace->edit_count; i++) {
        const hf_key *before = &workspace->edits[i - 1].key, *key = &workspace->edits[i].key;
        const hf_family *family = hf_schema_family(schema, key->family);
        if (family && family->policy.new_version_behavior &&
            hf_bytes_equal(before->row, key->row) && hf_bytes_equal(before->family, key->family) &&
            (before->type == HF_TYPE_PUT) != (key->type == HF_TYPE_PUT))
            return hf_fail_fix(err, HF_EUSAGE,
                               "save and load the puts and the deletes apart, in their order",
                               "row %s has pending puts and deletes, whose order counts under "
                               "NEW_VERSION_BEHAVIOR, and a file cannot keep it",
                               hf_show(key->row).text);
    }
    return HF_OK;
}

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

static hf_status save(struct rewriting *job, struct invocation *call, hf_error *err)
{
    struct shell *shell = call->shell;
    const char *source = option_given(call, "edits") ? NULL : shell->path;
    if (!source && shell->edits.made.count == 0)
        return hf_fail_fix(err, HF_EUSAGE, "`put` and `delete` make edits",
                           "there is nothing to save");
    HF_TRY(read_destination(&job->to, call, call->args[0], false, err));
    if (shell->path)
        HF_TRY(spare_input(&job->to, shell->path, err));
    call->arg_count = 0;
    HF_TRY(supply_path(call, source, true, err));
    HF_TRY(check_order_is_kept(call->workspace, job->to.table.schema, err));
    HF_TRY(forget_order(call, err));
    job->copy.now = hf_time_now(HF_TIME_MS);
    hf_status status = rewrite(job, write_with_edits, err);
    if (status < 0 && !job->to.staging && err->id && strcmp(err->id, "write.family") == 0)
        hf_error_advise(err, "`save DIR --staging` writes a file for each family");
    HF_TRY(status);
    shell->edits.saved_count = shell->edits.made.count;
    note_applied(call, &job->copy);
    note_written(&job->to, &job->written);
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
    HF_TRY(hf_dataset_open(&dataset, call->context, path, &how, err));
    bool is_table = dataset->layout == HF_LAYOUT_TABLE || dataset->layout == HF_LAYOUT_SNAPSHOT;
    hf_dataset_free(dataset);
    struct given_option table = {find_option(call->command, "table-dir"), path, true};
    return is_table ? HF_ARRAY_PUSH(&call->options, table, err) : HF_OK;
}

static hf_status run_save(struct invocation *call, hf_error *err)
{
    HF_TRY(tables_check_chosen(call->shell, err));
    HF_TRY(follow_open_table(call, err));
    struct rewriting job = {.inputs.call = call};
    hf_status status = save(&job, call, err);
    release_cell_inputs(&job.inputs);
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
