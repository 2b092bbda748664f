#include "cli/options/dataset.h"

#include "cli/options/arguments.h"
#include "cli/options/options.h"
#include "cli/output/output.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/dataset/logs/wal_files.h"
#include "core/dataset/open/open.h"

#define MAX_IGNORED_WARNINGS 5

const struct option_spec layout_options[] = {
    {"layout", "KIND", "read the path as this, whatever it looks like", .choices = hf_layout_names},
    {0},
};

const struct option_spec log_options[] = {
    {"no-wal", .help = "read a table's files alone, without the edits in its logs"},
    {"wal", .help = "fail if the table has no write-ahead logs"},
    {"wal-dir", "DIR", "hbase.wal.dir, if the logs are not in the root", .kind = VALUE_PATH},
    {0},
};

hf_status read_log_options(hf_open_options *logs, const struct invocation *call, hf_error *err)
{
    HF_TRY(options_exclude(call, "no-wal", "wal", err));
    HF_TRY(options_exclude(call, "no-wal", "wal-dir", err));
    bool wanted = option_typed(call, "wal") || option_typed(call, "wal-dir");
    logs->no_wal = option_given(call, "no-wal") && !wanted;
    logs->requires_wal = option_given(call, "wal");
    logs->wal_dir = option_text(call, "wal-dir");
    return HF_OK;
}

static bool may_hold_cells(const hf_dataset *dataset, const hf_ignored *entry)
{
    switch (entry->reason) {
    case HF_IGNORED_BOOKKEEPING:
    case HF_IGNORED_UNLISTED:
    case HF_IGNORED_COMPACTED:
    case HF_IGNORED_OLD_REGION:
    case HF_IGNORED_REPEAT:
        return false;
    case HF_IGNORED_UNFINISHED:
        return !hf_layout_has_stores(dataset->layout);
    default:
        return true;
    }
}

static void warn_of_ignored(struct invocation *call, const hf_dataset *dataset, bool no_wal)
{
    uint64_t count = 0;
    for (size_t i = 0; i < dataset->ignored.count; i++) {
        const hf_ignored *entry = &dataset->ignored.items[i];
        bool is_replayed = entry->reason == HF_IGNORED_EDITS && !no_wal;
        if (may_hold_cells(dataset, entry) && !is_replayed && ++count <= MAX_IGNORED_WARNINGS)
            warn(call, "passing over %s: %s", entry->path, hf_ignored_phrase(entry->reason));
    }
    if (count > MAX_IGNORED_WARNINGS)
        warn(call, "passing over %s more; `hfsh info` lists them",
             hf_show_count(count - MAX_IGNORED_WARNINGS).text);
}

/* --table picks a member if the path is a root. For loose files, it supplies the schema. */
static hf_status apply_table_name(hf_dataset *dataset, struct known_table *known,
                                  struct invocation *call, hf_error *err)
{
    if (!option_given(call, "table"))
        return HF_OK;
    if (hf_layout_has_stores(dataset->layout)) {
        if (dataset->layout >= HF_LAYOUT_TABLE && dataset->top != hf_tree_top(dataset->tree))
            known->member_path = hf_arena_printf(&call->arena, "%s", dataset->path);
        return HF_OK;
    }
    hf_table table = {.schema = dataset->schema};
    if (!table.schema)
        HF_TRY(read_table(&table, call, err));
    dataset->schema = table.schema;
    return HF_OK;
}

/* Of several paths, such as the two sides of a diff, one table is enough for --wal. */
static hf_status check_logs_apply(const hf_dataset *dataset, struct known_table *known,
                                  struct invocation *call, bool is_last, hf_error *err)
{
    known->met_table |= hf_layout_is_live(dataset->layout) || dataset->layout == HF_LAYOUT_ROOT;
    if (known->met_table || !is_last ||
        !(option_typed(call, "wal") || option_typed(call, "wal-dir")))
        return HF_OK;
    if (dataset->layout == HF_LAYOUT_SNAPSHOT)
        return hf_fail(err, HF_EUSAGE, "a snapshot has no unflushed edits");
    return hf_fail_no_logs(dataset->path, err);
}

static hf_status open_with_options(hf_dataset **out, struct invocation *call, const char *path,
                                   hf_open_options how, unsigned listing, bool is_last,
                                   hf_error *err)
{
    *out = NULL;
    struct known_table *known;
    HF_TRY(read_table_files(&known, call, err));
    how.size = sizeof how;
    how.name = option_text(call, "table");
    how.table = option_given(call, "schema") ? &known->table : NULL;
    bool takes_logs = !how.no_wal;
    if (takes_logs)
        HF_TRY(read_log_options(&how, call, err));
    hf_dataset *dataset;
    HF_TRY(listing || !*path ? hf_dataset_list(&dataset, call->context, path, &how, listing, err)
                             : hf_dataset_open(&dataset, call->context, path, &how, err));
    /* A table that is named goes before the one that a file happens to lie in. */
    if (dataset->layout == HF_LAYOUT_FILE && dataset->schema == dataset->own_schema &&
        (known->table.schema || how.name))
        dataset->schema = NULL;
    if (!dataset->schema)
        dataset->schema = known->table.schema;
    /* A caller that only lists paths has no use for a schema, and may mean the table of a log. */
    hf_status status =
        listing & HF_LIST_PATHS ? HF_OK : apply_table_name(dataset, known, call, err);
    if (status == HF_OK && takes_logs)
        status = check_logs_apply(dataset, known, call, is_last, err);
    if (status < 0) {
        hf_dataset_free(dataset);
        return status;
    }
    if (!how.lenient)
        warn_of_ignored(call, dataset, how.no_wal);
    *out = dataset;
    return HF_OK;
}

hf_status list_dataset_path(hf_dataset **out, struct invocation *call, const char *path,
                            hf_open_options how, unsigned listing, hf_error *err)
{
    return open_with_options(out, call, path, how, listing, true, err);
}

hf_status open_dataset_path(hf_dataset **out, struct invocation *call, const char *path,
                            hf_open_options how, hf_error *err)
{
    return list_dataset_path(out, call, path, how, 0, err);
}

hf_status add_pending_edits(hf_dataset **dataset, const struct workspace *workspace, hf_error *err)
{
    hf_extra_cells edits = {"pending edits", workspace->edits, .count = workspace->edit_count};
    hf_status status = edits.count ? hf_dataset_add_cells(*dataset, &edits, err) : HF_OK;
    if (status < 0) {
        hf_dataset_free(*dataset);
        *dataset = NULL;
    }
    return status;
}

hf_status list_dataset(hf_dataset **out, struct invocation *call, size_t index, hf_open_options how,
                       unsigned listing, hf_error *err)
{
    const struct workspace *workspace = index == 0 ? call->workspace : NULL;
    if (!workspace && call->args[index][0] == '\0')
        return hf_fail(err, HF_EUSAGE, "the path is empty");
    how.layout = (hf_layout)option_choice(call, "layout", (int)how.layout);
    bool is_last = argument_kind(call->command, 1) != VALUE_PATH || index + 1 == call->arg_count;
    HF_TRY(open_with_options(out, call, call->args[index], how, listing, is_last, err));
    return workspace ? add_pending_edits(out, workspace, err) : HF_OK;
}

hf_status open_dataset(hf_dataset **out, struct invocation *call, size_t index, hf_open_options how,
                       hf_error *err)
{
    return list_dataset(out, call, index, how, 0, err);
}
