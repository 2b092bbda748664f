/* Fixes as commands that can be pasted into a shell. None of them overwrites anything. */
#include "core/base/escape.h"
#include "core/base/text.h"
#include "core/dataset/loader_skips.h"
#include "core/io/path.h"
#include "core/ops/verify/load/prediction.h"
#include "core/ops/verify/state/command_text.h"

/* With more misnamed files than this, one `repair` is less to paste. */
#define FEW_RENAMES 5

/* Where the new name is taken, it leaves the command empty. */
static void append_rename(hf_buffer *command, hf_verifier *verifier, const char *path)
{
    hf_arena *arena = &verifier->report->findings.arena;
    const char *name = strrchr(path, '/') + 1;
    hf_buffer loadable = {0};
    hf_loadable_name(&loadable, name);
    const char *renamed =
        hf_arena_printf(arena, "%.*s%s", (int)(name - path), path, hf_buffer_text(&loadable));
    command->failed |= loadable.failed;
    hf_buffer_release(&loadable);
    if (!renamed || hf_verifier_find(verifier, renamed))
        return;
    hf_command_add_tool(command, "mv -n", "-mv", path, renamed);
}

static void append_repair(hf_buffer *command, hf_verifier *verifier, const hf_node *top,
                          const char *options, bool with_table)
{
    hf_arena *arena = &verifier->report->arena;
    const char *name = hf_path_name(arena, top->path);
    size_t length = strlen(top->path);
    while (length > 1 && top->path[length - 1] == '/')
        length--;
    /* The copy goes beside a directory, even "." or "..", but not into a file's family. */
    const char *output = hf_arena_printf(arena, "%.*s-repaired", (int)length, top->path);
    if (name && !hf_node_is_directory(top) && !hf_path_is_remote(top->path))
        output = hf_arena_printf(arena, "%s-repaired", name);
    else if (name && top->path[length - 1] == '.')
        output = hf_arena_printf(arena, "%.*s/../%s-repaired", (int)length, top->path, name);
    hf_buffer_append_text(command, "hfsh repair");
    hf_command_add_path(command, top->path);
    hf_buffer_append_text(command, " -o");
    hf_command_add_path(command, output ? output : "");
    hf_buffer_append_text(command, options);
    if (with_table && verifier->request->context_words)
        hf_buffer_append_text(command, verifier->request->context_words);
}

void hf_suggest_path(hf_verifier *verifier, hf_finding *finding, const char *path)
{
    const char *words = verifier->request->context_words;
    hf_buffer command = {0};
    hf_command_add_path(&command, path);
    finding->command = hf_arena_printf(&verifier->report->findings.arena, "hfsh verify%s%s",
                                       hf_buffer_text(&command), words ? words : "");
    hf_buffer_release(&command);
}

static void append_access(hf_buffer *command, const hf_verifier *verifier, const hf_node *top)
{
    const char *user = verifier->user, *owner = top->entry.owner;
    if (!hf_path_loader_moves_files(top->path) || !user || !owner || strcmp(user, owner) == 0) {
        hf_command_add_tool(command, "chmod -R u+rwX", "-chmod -R u+rwX", top->path, NULL);
        return;
    }
    hf_buffer words = {0};
    hf_buffer_append_text(&words, "-chown -R ");
    hf_escape_shell(&words, hf_bytes_of(user));
    hf_command_add_tool(command, "", hf_buffer_text(&words), top->path, NULL);
    command->failed |= words.failed;
    hf_buffer_release(&words);
}

static bool is_misnamed(const hf_finding *finding)
{
    const char *name = strrchr(finding->path, '/');
    const char *id = name ? hf_loader_refuses_name(name + 1) : NULL;
    return id && strcmp(id, finding->kind->id) == 0;
}

/* One repair must settle every choice, or it refuses. */
static const char *repair_options(hf_buffer *options, const hf_finding *findings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *wanted = findings[i].kind->repair;
        if (!wanted || !wanted[0] || findings[i].severity == HF_NOTE)
            continue;
        size_t name_length =
            hf_starts_with(wanted, "--retime") ? strlen(wanted) : strcspn(wanted, " ");
        if (!memmem(hf_buffer_text(options), options->len, wanted, name_length))
            hf_buffer_printf(options, " %s", wanted);
    }
    return hf_buffer_text(options);
}

void hf_suggest_commands(hf_verifier *verifier, const hf_node *top, size_t first,
                         const hf_prediction *prediction)
{
    hf_finding_list *list = &verifier->report->findings;
    hf_arena *arena = &list->arena;
    if (first == list->count || strcmp(top->path, "-") == 0)
        return;
    hf_buffer options = {0}, command = {0};
    bool with_table = prediction && (prediction->schema || prediction->splits);
    bool renames = prediction && prediction->renamings.len > 0;
    if (renames)
        hf_buffer_append(&options, hf_buffer_bytes(&prediction->renamings));
    append_repair(&command, verifier, top,
                  repair_options(&options, &list->items[first], list->count - first), with_table);
    const char *repair = hf_arena_printf(arena, "%s", hf_buffer_text(&command));
    size_t misnamed = 0;
    for (size_t i = first; i < list->count; i++)
        misnamed += is_misnamed(&list->items[i]);

    for (size_t i = first; i < list->count; i++) {
        hf_finding *finding = &list->items[i];
        command.len = 0;
        if (is_misnamed(finding) && misnamed <= FEW_RENAMES) {
            append_rename(&command, verifier, finding->path);
        } else if (strcmp(finding->kind->id, "load.permission") == 0 ||
                   (strcmp(finding->kind->id, "load.read_only") == 0 &&
                    finding->severity > HF_NOTE)) {
            append_access(&command, verifier, top);
        } else if (strcmp(finding->kind->id, "load.acl_mask") == 0) {
            hf_command_add_tool(&command, "chmod -R g+rwX", "-chmod -R g+rwX", top->path, NULL);
        }
        if (command.len > 0)
            finding->command = hf_arena_printf(arena, "%s", hf_buffer_text(&command));
        else if ((finding->kind->repair && finding->severity > HF_NOTE) ||
                 (renames && strcmp(finding->kind->id, "load.unknown_family") == 0))
            finding->command = repair;
    }
    arena->failed |= options.failed || command.failed;
    hf_buffer_release(&options);
    hf_buffer_release(&command);
}
