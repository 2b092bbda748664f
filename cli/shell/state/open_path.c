#include "cli/shell/state/open_path.h"

#include "cli/options/names.h"
#include "cli/output/output.h"
#include "cli/shell/state/state.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/dataset/open/open.h"
#include "core/hfile/format/foreign.h"
#include "core/hfile/read/reader.h"
#include "core/wal/wal.h"

const char *with_home_expanded(struct invocation *call, const char *word)
{
    const char *home = getenv("HOME");
    if (!home || word[0] != '~' || (word[1] && word[1] != '/'))
        return word;
    const char *expanded = hf_arena_printf(&call->arena, "%s%s", home, word + 1);
    return expanded ? expanded : word;
}

static bool exists(struct invocation *call, const char *path)
{
    hf_entry entry;
    hf_error ignored;
    return path && hf_stat(&entry, call->context, path, &call->arena, &ignored) == HF_OK;
}

hf_status find_member(const char **path, struct invocation *call, const char *name, hf_error *err)
{
    /* A namespace that is open comes before the root that it lies in. */
    const struct shell *shell = call->shell;
    if (shell->root && strcmp(shell->root, shell->names) != 0 &&
        hf_find_member(path, NULL, call->context, shell->root, name, &call->arena, err) == HF_OK)
        return HF_OK;
    return hf_find_member(path, NULL, call->context, shell->names, name, &call->arena, err);
}

hf_status shell_keep_names(struct shell *shell, const char *root, hf_error *err)
{
    char *copy = root ? strdup(root) : NULL;
    if (!copy)
        return root ? hf_fail_memory(err) : HF_OK;
    free(shell->names);
    shell->names = copy;
    return HF_OK;
}

hf_status resolve_shell_path(const char **path, struct invocation *call, const char *word,
                             hf_error *err)
{
    const struct shell *shell = call->shell;
    *path = word;
    const char *from = shell->path ? shell->path : shell->root;
    if (!from)
        return resolve_name(path, call, shell->names, err);
    if (word[0] == '/' || strstr(word, "://") || hf_starts_with(word, "./"))
        return HF_OK;
    const char *inside = from, *rest = word;
    for (; inside && (hf_starts_with(rest, "../") || strcmp(rest, "..") == 0);
         rest += 2 + strspn(rest + 2, "/"))
        inside = hf_path_parent(&call->arena, inside);
    if (inside && *rest)
        inside = hf_path_join(&call->arena, inside, rest);
    const char *above = hf_path_parent(&call->arena, from);
    const char *beside = above ? hf_path_join(&call->arena, above, word) : NULL;
    HF_TRY(hf_arena_check(&call->arena, err));

    const char *const candidates[] = {inside, word, beside};
    for (size_t i = 0; i < HF_COUNT(candidates); i++) {
        if (exists(call, candidates[i])) {
            *path = candidates[i];
            return HF_OK;
        }
    }
    return resolve_name(path, call, shell->names, err);
}

static bool is_log(struct invocation *call, const char *path)
{
    hf_source *source = NULL;
    hf_error ignored;
    bool found = false;
    if (hf_source_open(&source, call->context, path, &ignored) == HF_OK)
        (void)hf_source_is_wal(&found, source, &ignored);
    hf_source_free(source);
    return found;
}

/* A damaged file may be opened, since that is what verify and dump --salvage are for. */
static hf_status check_only_file(struct invocation *call, const char *path, const hf_error *failure,
                                 hf_error *err)
{
    if (is_log(call, path))
        return HF_OK;
    if (hf_id_is_foreign(failure->id) ||
        !(hf_is_data_fault(failure->status) || failure->status == HF_EKEY)) {
        *err = *failure;
        return hf_error_status(err);
    }
    if (call->shell->interactive)
        warn(call, "%s: %s", path, failure->message);
    return HF_OK;
}

static void describe(struct invocation *call, const hf_dataset *dataset)
{
    uint64_t size = hf_dataset_size(dataset);
    if (dataset->layout == HF_LAYOUT_ROOT)
        note(call, "%s: a root directory; `ls` lists its tables", dataset->path);
    else if (dataset->layout == HF_LAYOUT_FILE && dataset->files.count == 1)
        note(call, "%s: %s, %s", dataset->path,
             hf_show_amount(dataset->files.items[0]->cell_count, "cell").text,
             hf_show_size(size).text);
    else
        note(call, "%s: %s layout, %s, %s", dataset->path, hf_layout_names[dataset->layout],
             hf_show_amount(dataset->files.count, "file").text, hf_show_size(size).text);
}

static hf_status remember_path(struct shell *shell, const char *path, bool is_root, hf_error *err)
{
    char *new_path = strdup(path);
    const char *root = is_root ? path : shell->root;
    if (root && !hf_path_within(path, root))
        root = NULL;
    char *new_root = root ? strdup(root) : NULL;
    if (!new_path || (root && !new_root)) {
        free(new_path);
        free(new_root);
        return hf_fail_memory(err);
    }
    free(shell->path);
    free(shell->root);
    shell->path = new_path;
    shell->root = new_root;
    edit_log_remove(&shell->edits, 0, shell->edits.saved_count);
    return HF_OK;
}

hf_status shell_open_path(struct invocation *call, const char *path, hf_error *err)
{
    struct shell *shell = call->shell;
    if (!*path || strcmp(path, "-") == 0)
        return hf_fail(err, HF_EUSAGE, "only a file or a directory can be opened");
    hf_dataset *dataset;
    HF_TRY(open_dataset_path(&dataset, call, path,
                             (hf_open_options){.no_wal = true, .lenient = true}, err));
    hf_status status = HF_OK;
    if (dataset->layout == HF_LAYOUT_FILE && dataset->files.count == 1 &&
        dataset->files.items[0]->failure)
        status = check_only_file(call, path, dataset->files.items[0]->failure, err);
    else if (shell->interactive)
        describe(call, dataset);
    if (status == HF_OK)
        status = table_open(shell, dataset, err);
    if (status == HF_OK)
        status = remember_path(shell, dataset->path, dataset->layout == HF_LAYOUT_ROOT, err);
    bool stays_in_root =
        shell->names && hf_path_within(dataset->path, shell->names) &&
        !(shell->root && exists(call, hf_path_join(&call->arena, shell->root, "data")));
    if (status == HF_OK && !stays_in_root)
        status = shell_keep_names(shell, shell->root ? shell->root : dataset->root, err);
    shell->names_lead |= shell->root != NULL;
    hf_dataset_free(dataset);
    if (status == HF_OK && shell->edits.made.count)
        note(call, "keeping %s", hf_show_amount(shell->edits.made.count, "pending edit").text);
    return status;
}

static bool file_holds_family(const hf_dataset *dataset, const hf_store_file *file, hf_bytes family)
{
    const hf_reader *reader;
    hf_error ignored;
    if (file->failure || hf_dataset_borrow_reader(&reader, dataset, file->target, &ignored) < 0)
        return false;
    bool holds = reader->has_last_key && hf_bytes_equal(reader->last_key.family, family);
    hf_dataset_return_reader(dataset, reader);
    return holds;
}

hf_status holds_family(bool *holds, struct invocation *call, hf_bytes family, hf_error *err)
{
    const struct shell *shell = call->shell;
    *holds = hf_schema_family(shell->table.created, family) != NULL;
    for (size_t i = 0; !*holds && i < shell->edits.made.count; i++)
        *holds = hf_bytes_equal(shell->edits.made.items[i].held.cell.key.family, family);
    if (*holds || !shell->path)
        return HF_OK;
    hf_dataset *dataset;
    HF_TRY(hf_dataset_build(&dataset, call->context, shell->path,
                            &(hf_dataset_options){.lenient = true}, err));
    *holds = hf_schema_family(dataset->schema, family) != NULL;
    for (size_t i = 0; !*holds && i < dataset->files.count; i++)
        *holds = file_holds_family(dataset, dataset->files.items[i], family);
    hf_dataset_free(dataset);
    return HF_OK;
}

hf_status supply_path(struct invocation *call, const char *path, bool edits, hf_error *err)
{
    struct workspace *workspace = hf_arena_array(&call->arena, 1, sizeof *workspace);
    if (!workspace)
        return hf_fail_memory(err);
    memmove(call->args + 1, call->args, call->arg_count++ * sizeof *call->args);
    call->args[0] = path ? path : "";
    workspace->path = path;
    call->workspace = workspace;
    return edits
               ? edit_log_view(workspace, &call->shell->edits, (hf_row_range){0}, &call->arena, err)
               : HF_OK;
}

hf_status open_stored_rows(hf_dataset **out, struct invocation *call, hf_row_range rows,
                           hf_logs_mode logs, hf_error *err)
{
    const struct shell *shell = call->shell;
    hf_open_options how = {.no_wal = logs == HF_LOGS_NONE, .rows = rows, .lenient = true};
    return open_dataset_path(out, call, shell->path ? shell->path : "", how, err);
}

hf_status open_rows(hf_dataset **out, struct invocation *call, hf_row_range rows, hf_logs_mode logs,
                    hf_error *err)
{
    struct workspace view;
    HF_TRY(edit_log_view(&view, &call->shell->edits, rows, &call->arena, err));
    HF_TRY(open_stored_rows(out, call, rows, logs, err));
    return add_pending_edits(out, &view, err);
}
