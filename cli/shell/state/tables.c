#include "cli/shell/state/tables.h"

#include "cli/shell/state/open_path.h"
#include "cli/shell/state/state.h"
#include "core/base/escape.h"
#include "core/schema/names.h"

static void exchange(struct shell *shell, size_t index)
{
    struct table_aside other = shell->aside.items[index];
    shell->aside.items[index] = (struct table_aside){shell->path, shell->edits, shell->table};
    shell->path = other.path;
    shell->edits = other.edits;
    shell->table = other.identity;
}

static void release_table(struct table_aside *table)
{
    free(table->path);
    edit_log_release(&table->edits);
    free(table->identity.name);
    hf_arena_release(&table->identity.arena);
}

/* Adds it at the end. Either may be NULL. */
static hf_status add_table(struct shell *shell, const char *name, const char *path, hf_error *err)
{
    struct table_aside table = {.path = path ? strdup(path) : NULL,
                                .identity.name = name ? strdup(name) : NULL};
    hf_status status = (path && !table.path) || (name && !table.identity.name)
                           ? hf_fail_memory(err)
                           : HF_ARRAY_PUSH(&shell->aside, table, err);
    if (status < 0)
        release_table(&table);
    return status;
}

/* What the root holds can be found again, and what has no name cannot be asked for. */
static void forget_needless(struct shell *shell)
{
    size_t kept = 0;
    for (size_t i = 0; i < shell->aside.count; i++) {
        struct table_aside *table = &shell->aside.items[i];
        bool is_in_root =
            shell->names_lead && table->path && hf_path_within(table->path, shell->names);
        bool is_empty = !table->path && !table->identity.is_named_by_line;
        if (!edit_log_unsaved(&table->edits) && (is_in_root || is_empty || !table->identity.name))
            release_table(table);
        else
            shell->aside.items[kept++] = *table;
    }
    shell->aside.count = kept;
}

/* ---- Finding a table ---- */

struct wanted_table {
    const char *name; /* without the default namespace */
    const char *path; /* of the root's member, if the root has one of this name */
};

static bool has_name(const struct table_identity *table, const char *name)
{
    return table->name && strcmp(table->name, name) == 0;
}

static bool is_wanted(const struct table_identity *table, const char *path,
                      struct wanted_table wanted)
{
    if (wanted.path && path)
        return hf_path_within(path, wanted.path) && hf_path_within(wanted.path, path);
    return has_name(table, wanted.name);
}

/* The position among those set aside, or their count. */
static size_t find_aside(const struct shell *shell, struct wanted_table wanted)
{
    size_t i = 0;
    while (i < shell->aside.count &&
           !is_wanted(&shell->aside.items[i].identity, shell->aside.items[i].path, wanted))
        i++;
    return i;
}

static bool is_held(const struct shell *shell, struct wanted_table wanted)
{
    return is_wanted(&shell->table, shell->path, wanted) ||
           find_aside(shell, wanted) < shell->aside.count;
}

hf_status table_edits_at(struct workspace *view, struct invocation *call, const char *path,
                         hf_error *err)
{
    struct shell *shell = call->shell;
    struct wanted_table wanted = {"", path};
    size_t at = find_aside(shell, wanted);
    const struct edit_log *edits = is_wanted(&shell->table, shell->path, wanted) ? &shell->edits
                                   : at < shell->aside.count ? &shell->aside.items[at].edits
                                                             : NULL;
    *view = (struct workspace){.path = path};
    return edits ? edit_log_view(view, edits, (hf_row_range){0}, &call->arena, err) : HF_OK;
}

/* Loose files go by any name. A snapshot, or a copy of a table, also goes by its directory's. */
static bool stands_for_open(const struct shell *shell, const char *name)
{
    if (shell->root || !shell->path)
        return !shell->root && !shell->table.name && shell->edits.made.count;
    const char *slash = strrchr(shell->path, '/');
    return !shell->table.name || strcmp(slash ? slash + 1 : shell->path, name) == 0;
}

/* HF_ENOTFOUND if a root is open, and neither it nor the shell has the table. */
static hf_status look_up(struct wanted_table *wanted, struct invocation *call, const char *name,
                         enum table_use use, hf_error *err)
{
    const struct shell *shell = call->shell;
    *wanted = (struct wanted_table){
        .name = hf_table_name_text(&call->arena, hf_table_name_parse(hf_bytes_of(name)))};
    if (!wanted->name)
        return hf_fail_memory(err);
    bool is_here = is_held(shell, *wanted);
    bool asks = shell->names_lead || (use == TABLE_READ && !stands_for_open(shell, wanted->name));
    if (!shell->root && (!shell->names || is_here || !asks))
        return HF_OK;
    hf_status status = find_member(&wanted->path, call, wanted->name, err);
    bool may_be_new = !shell->root && (use != TABLE_READ || stands_for_open(shell, wanted->name));
    return status == HF_ENOTFOUND && (is_here || may_be_new) ? HF_OK : status;
}

bool table_is_known(struct invocation *call, const char *name)
{
    struct wanted_table wanted;
    hf_error ignored;
    return look_up(&wanted, call, name, TABLE_READ, &ignored) == HF_OK &&
           (wanted.path || is_held(call->shell, wanted));
}

/* ---- Lines that name a table ---- */

static hf_status name_current_table(struct shell *shell, const char *name, hf_error *err)
{
    if (!shell->table.name && !(shell->table.name = strdup(name)))
        return hf_fail_memory(err);
    return HF_OK;
}

/* A script that creates no table, and opens none, may edit any. */
static hf_status check_new(const struct shell *shell, struct wanted_table wanted,
                           enum table_use use, hf_error *err)
{
    if (wanted.path || use == TABLE_CREATE ||
        (use == TABLE_EDIT && !shell->path && !shell->table.created))
        return HF_OK;
    hf_error_set(err, HF_EUSAGE, NULL, -1, "there is no table '%s' here",
                 hf_show(hf_bytes_of(wanted.name)).text);
    if (shell->path && shell->table.name)
        hf_error_advise(err, "what is open is table '%s'; `open` the other, or their root",
                        hf_show(hf_bytes_of(shell->table.name)).text);
    else
        hf_error_advise(err, "`list` shows the tables; `open` or `create` this one");
    return HF_EUSAGE;
}

/* Edits that no name leads back to must not be set aside, nor overlooked by a read. */
static hf_status check_may_leave(const struct shell *shell, const char *name, enum table_use use,
                                 hf_error *err)
{
    bool is_stranded = shell->table.name ? has_name(&shell->table, name) : use != TABLE_READ;
    if (!is_stranded || !edit_log_unsaved(&shell->edits))
        return HF_OK;
    return hf_fail_fix(err, HF_EUSAGE, "`save` them first", "edits%s%s are pending",
                       shell->path ? " to " : "", shell->path ? shell->path : "");
}

hf_status table_enter(size_t *visit, struct invocation *call, const char *name, enum table_use use,
                      hf_error *err)
{
    struct shell *shell = call->shell;
    struct wanted_table wanted;
    hf_status status = look_up(&wanted, call, name, use, err);
    if (status != HF_ENOTFOUND || use != TABLE_CREATE)
        HF_TRY(status);
    if (use == TABLE_CREATE && (wanted.path || is_held(shell, wanted)))
        return hf_fail(err, HF_EUSAGE, "table '%s' already exists",
                       hf_show(hf_bytes_of(wanted.name)).text);

    size_t index = find_aside(shell, wanted);
    bool is_new = index == shell->aside.count;
    if (is_wanted(&shell->table, shell->path, wanted) ||
        (is_new && !wanted.path && use != TABLE_CREATE && stands_for_open(shell, wanted.name)))
        return use == TABLE_READ ? HF_OK : name_current_table(shell, wanted.name, err);
    HF_TRY(check_may_leave(shell, wanted.name, use, err));
    if (is_new) {
        HF_TRY(check_new(shell, wanted, use, err));
        HF_TRY(add_table(shell, wanted.name, wanted.path, err));
    }
    exchange(shell, index);
    *visit = index + 1;
    return HF_OK;
}

void table_leave(struct shell *shell, size_t visit, bool stays)
{
    shell->table.is_named_by_line |= stays;
    if (!visit)
        return;
    if (stays)
        shell->table_is_chosen = false;
    else
        exchange(shell, visit - 1);
    forget_needless(shell);
}

/* ---- open ---- */

hf_status table_return(bool *found, struct shell *shell, const char *name, hf_error *err)
{
    size_t index = find_aside(shell, (struct wanted_table){.name = name});
    *found = index < shell->aside.count || (has_name(&shell->table, name) &&
                                            (!shell->path || (!shell->root && shell->aside.count)));
    if (index < shell->aside.count) {
        HF_TRY(check_may_leave(shell, name, TABLE_EDIT, err));
        exchange(shell, index);
        forget_needless(shell);
    }
    shell->table_is_chosen |= *found;
    return HF_OK;
}

hf_status table_open(struct shell *shell, const hf_dataset *dataset, hf_error *err)
{
    const char *name = dataset->table;
    struct wanted_table wanted = {name ? name : "", dataset->path};
    bool is_other = !has_name(&shell->table, wanted.name) &&
                    !is_wanted(&shell->table, shell->path, wanted) &&
                    (name || dataset->layout == HF_LAYOUT_ROOT);
    size_t index = find_aside(shell, wanted);
    if (index == shell->aside.count)
        index = find_aside(shell, (struct wanted_table){.name = wanted.name});
    shell->table_is_chosen = true;
    if (index < shell->aside.count ? is_other || !name
                                   : is_other && shell->table.is_named_by_line) {
        HF_TRY(check_may_leave(shell, wanted.name, TABLE_EDIT, err));
        if (index == shell->aside.count)
            HF_TRY(add_table(shell, name, NULL, err));
        exchange(shell, index);
        forget_needless(shell);
    } else if (!shell->table.is_named_by_line ||
               (!shell->table.created && !edit_log_unsaved(&shell->edits))) {
        free(shell->table.name);
        shell->table.name = NULL;
        shell->table.is_named_by_line = false;
    }
    if (!name)
        return HF_OK;
    shell->table.created = NULL; /* the table has a schema of its own */
    return name_current_table(shell, name, err);
}

/* ---- All tables ---- */

hf_status tables_check_chosen(const struct shell *shell, hf_error *err)
{
    for (size_t i = 0; !shell->table_is_chosen && i < shell->aside.count; i++) {
        const struct table_aside *other = &shell->aside.items[i];
        if (edit_log_unsaved(&other->edits) && other->identity.name && shell->table.name)
            return hf_fail_fix(
                err, HF_EUSAGE, "`open NAME` picks a table; save each to a place of its own",
                "an output holds one table, and besides '%s' there are edits to '%s'",
                hf_show(hf_bytes_of(shell->table.name)).text,
                hf_show(hf_bytes_of(other->identity.name)).text);
    }
    return HF_OK;
}

size_t tables_unsaved(const struct shell *shell)
{
    size_t count = edit_log_unsaved(&shell->edits);
    for (size_t i = 0; i < shell->aside.count; i++)
        count += edit_log_unsaved(&shell->aside.items[i].edits);
    return count;
}

void tables_release(struct shell *shell)
{
    release_table(&(struct table_aside){shell->path, shell->edits, shell->table});
    for (size_t i = 0; i < shell->aside.count; i++)
        release_table(&shell->aside.items[i]);
    free(shell->aside.items);
    kept_dataset_forget(&shell->kept);
}
