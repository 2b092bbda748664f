#include "cli/commands/sql/tables.h"

#include <strings.h>

#include "cli/options/names.h"
#include "cli/options/options.h"
#include "cli/output/output.h"
#include "cli/shell/state/state.h"
#include "core/base/names.h"
#include "core/dataset/open/table.h"
#include "core/schema/names.h"

struct sql_table {
    const char *path;
    struct query_request query;
    hf_rowset rows, cells;
    struct sql_table *next;
};

hf_status sql_tables_settle(struct sql_tables *tables, hf_error *err)
{
    struct invocation *call = tables->call;
    const char *path = call->args[0];
    hf_entry entry = {.kind = HF_ENTRY_OTHER};
    hf_dataset *top = NULL;
    tables->path = *path || (call->workspace && call->workspace->edit_count) ? path : NULL;
    tables->root = call->shell ? call->shell->names : NULL;
    if (*path && strcmp(path, "-") != 0)
        HF_TRY(hf_stat(&entry, call->context, path, &call->arena, err));
    if (entry.kind == HF_ENTRY_DIRECTORY)
        HF_TRY(hf_dataset_build(&top, call->context, path,
                                &(hf_dataset_options){.detail = HF_DETAIL_REGIONS, .lenient = true},
                                err));
    if (top && top->layout == HF_LAYOUT_ROOT) {
        tables->root = path;
        tables->path = top->members.count == 1 || option_given(call, "table") ? path : NULL;
    } else if (top && top->root) {
        tables->root = hf_arena_printf(&call->arena, "%s", top->root);
    }
    hf_dataset_free(top);
    return hf_arena_check(&call->arena, err);
}

/* Beside t, another table takes only the options that are not about t's keys and columns. */
static hf_status keep_shared_options(struct invocation *own, const struct invocation *call,
                                     hf_error *err)
{
    static const char *const shared[] = {"now",     "as-of",      "time-unit",  "no-wal",
                                         "wal-dir", "no-catalog", "allow-gaps", NULL};
    memset(&own->options, 0, sizeof own->options);
    own->table = NULL;
    for (size_t i = 0; i < call->options.count; i++)
        if (hf_name_index(shared, call->options.items[i].spec->name) >= 0)
            HF_TRY(HF_ARRAY_PUSH(&own->options, call->options.items[i], err));
    return HF_OK;
}

/* Like any command that is given this path alone, with the shell's edits to it. */
static hf_status open_table(struct sql_table *table, struct sql_tables *tables, bool is_t,
                            hf_error *err)
{
    struct invocation *call = tables->call, saved = *call;
    struct workspace edits;
    hf_status status = HF_OK;
    call->args = &table->path;
    call->arg_count = 1;
    if (!is_t) {
        call->table_name = NULL;
        call->workspace = call->shell ? &edits : NULL;
        status = call->shell ? table_edits_at(&edits, call, table->path, err) : HF_OK;
    }
    bool has_own_options = status == HF_OK && !is_t && tables->path && tables->path != tables->root;
    if (has_own_options)
        status = keep_shared_options(call, &saved, err);
    if (status == HF_OK)
        status = open_query(&table->query, call, SEARCH_PHOENIX, err);
    const struct query_request *query = &table->query;
    if (status == HF_OK)
        status = check_export_target(tables->target, call, query->dataset, err);
    table->rows = (hf_rowset){query->dataset, query->query, query->row_limit,
                              .layout = record_layout_of(query, call)};
    if (has_own_options)
        free(call->options.items);
    call->args = saved.args;
    call->arg_count = saved.arg_count;
    call->options = saved.options;
    call->table = saved.table;
    call->table_name = saved.table_name;
    call->workspace = saved.workspace;
    call->catalog = NULL;
    return status;
}

static hf_status find_path(const char **path, struct sql_tables *tables, const char *name,
                           hf_error *err)
{
    struct invocation *call = tables->call;
    if (!hf_table_name_is_valid(hf_table_name_parse(hf_bytes_of(name))))
        return HF_END;
    if (!tables->root)
        HF_TRY(configured_root(&tables->root, call, err));
    hf_status status = tables->root ? hf_find_member(path, NULL, call->context, tables->root, name,
                                                     &call->arena, err)
                                    : HF_END;
    return status == HF_ENOTFOUND ? HF_END : status;
}

static hf_status describe(hf_sql_table *out, struct sql_table *table, bool of_cells, hf_error *err)
{
    hf_rowset *rowset = of_cells ? &table->cells : &table->rows;
    if (of_cells && table->query.query.filter)
        return hf_fail_fix(err, HF_EUSAGE, "select the cells with WHERE",
                           "cells are as they are stored, and --filter is for visible ones");
    if (of_cells) {
        *rowset = (hf_rowset){table->rows.dataset, table->query.query,
                              .row_limit = table->rows.row_limit};
        rowset->query.mode = HF_READ_STORED;
        hf_rowset_settle_cells(rowset);
    } else if (!rowset->catalog) {
        HF_TRY(hf_rowset_settle_rows(rowset, NULL, err));
    }
    *out = hf_sql_table_of(rowset);
    return HF_OK;
}

hf_status sql_tables_find(hf_sql_table *out, const char *name, bool of_cells, void *state,
                          hf_error *err)
{
    struct sql_tables *tables = state;
    const char *path = tables->path;
    bool is_cells = path && !of_cells && strcasecmp(name, "cells") == 0;
    bool is_t = is_cells || (path && strcasecmp(name, "t") == 0);
    hf_status status = is_t ? HF_OK : find_path(&path, tables, name, err);
    if (status != HF_OK)
        return status;
    is_t |= tables->path && strcmp(path, tables->path) == 0;
    struct sql_table *table = tables->opened;
    while (table && strcmp(table->path, path) != 0)
        table = table->next;
    if (!table) {
        if (!(table = hf_arena_array(&tables->call->arena, 1, sizeof *table)))
            return hf_fail_memory(err);
        table->path = path;
        table->next = tables->opened;
        tables->opened = table;
        HF_TRY(open_table(table, tables, is_t, err));
    }
    return describe(out, table, of_cells || is_cells, err);
}

void sql_tables_report(const struct sql_tables *tables)
{
    for (const struct sql_table *table = tables->opened; table; table = table->next)
        report_gaps(tables->call, table->query.query.as_of.gaps);
}

void sql_tables_release(struct sql_tables *tables)
{
    for (struct sql_table *table = tables->opened; table; table = table->next) {
        hf_arena_release(&table->rows.arena);
        hf_dataset_free(table->query.dataset);
    }
}
