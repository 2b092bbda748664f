#include "cli/options/dataset.h"

#include "cli/hbase_process/process.h"
#include "cli/hbase_process/shell.h"
#include "cli/options/options.h"
#include "cli/output/output.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/dataset/hbase_conf.h"
#include "core/dataset/logs/wal_files.h"

#define MAX_IGNORED_WARNINGS 5

const struct option_spec layout_options[] = {
    {"layout", "KIND", "read the path as this, whatever it looks like", .choices = hf_layout_names},
    {0},
};

const struct option_spec table_options[] = {
    {"schema", "FILE", "the table's families: create, the text of describe, or a .tableinfo",
     .kind = VALUE_PATH},
    {"splits", "FILE", "split keys: one a line, create, get_splits or list_regions",
     .kind = VALUE_PATH},
    {"table-dir", "DIR", "the table's directory, for its schema, regions and files",
     .kind = VALUE_PATH},
    {"table", "NAME", "a table under the root that is given, or of the cluster",
     .kind = VALUE_TEXT},
    {0},
};

const struct option_spec log_options[] = {
    {"no-wal", .help = "read a table's files alone, without the edits in its logs"},
    {"wal", .help = "fail if the table has no write-ahead logs"},
    {"wal-dir", "DIR", "hbase.wal.dir, if the logs are not in the root", .kind = VALUE_PATH},
    {0},
};

hf_status read_log_options(hf_log_options *logs, const struct invocation *call, hf_error *err)
{
    HF_TRY(options_exclude(call, "no-wal", "wal", err));
    HF_TRY(options_exclude(call, "no-wal", "wal-dir", err));
    bool wanted = option_typed(call, "wal") || option_typed(call, "wal-dir");
    logs->mode = option_given(call, "no-wal") && !wanted ? HF_LOGS_NONE
                 : option_given(call, "wal")             ? HF_LOGS_REQUIRED
                                                         : HF_LOGS_IF_ANY;
    logs->directory = option_text(call, "wal-dir");
    return HF_OK;
}

/* *is_absent tells a root that lacks the table from one that cannot be read. */
static hf_status search_root(const char **path, bool *is_absent, struct invocation *call,
                             const char *name, hf_error *err)
{
    *is_absent = false;
    const char *root_path;
    HF_TRY(hf_hbase_root_directory(&root_path, call->context, &call->arena, err));
    hf_dataset *root;
    hf_dataset_options how = {.layout = HF_LAYOUT_ROOT};
    HF_TRY(hf_dataset_open(&root, call->context, root_path, &how, err));
    const hf_member *member;
    hf_status status = hf_dataset_find_member(&member, root, name, err);
    /* A cluster's root has tables of its own, so an empty one is some other directory. */
    *is_absent = status == HF_ENOTFOUND && root->members.count > 0;
    if (status == HF_OK && !(*path = hf_arena_printf(&call->arena, "%s", member->path)))
        status = hf_fail_memory(err);
    hf_dataset_free(root);
    return status;
}

hf_status find_table(const char **path, struct invocation *call, const char *name, hf_error *err)
{
    bool is_absent;
    return search_root(path, &is_absent, call, name, err);
}

/* The one member that is not HBase's own, if there is just one. */
static const hf_member *only_member(const hf_dataset *root)
{
    const hf_member *only = NULL;
    for (size_t i = 0; i < root->members.count; i++) {
        const hf_member *member = &root->members.items[i];
        if (hf_starts_with(member->name, "hbase:"))
            continue;
        if (only)
            return NULL;
        only = member;
    }
    return only;
}

/* A lenient caller reports on a root as a whole, so it is not taken to the only member. */
static hf_status open_member(hf_dataset **out, struct invocation *call, const char *path,
                             hf_dataset_options how, hf_error *err)
{
    HF_TRY(hf_dataset_open(out, call->context, path, &how, err));
    const hf_member *only = how.lenient ? NULL : only_member(*out);
    if (!only)
        return HF_OK;
    how.table = hf_arena_printf(&call->arena, "%s", only->name);
    hf_dataset_free(*out);
    *out = NULL;
    return how.table ? hf_dataset_open(out, call->context, path, &how, err) : hf_fail_memory(err);
}

static hf_status read_table_directory(struct table_context *table, struct invocation *call,
                                      const char *path, hf_error *err)
{
    hf_dataset_options how = {.detail = HF_DETAIL_REGIONS,
                              .table = option_text(call, "table"),
                              .schema = table->schema,
                              .arena = &call->arena};
    hf_dataset *dataset;
    HF_TRY(open_member(&dataset, call, path, how, err));
    hf_layout layout = dataset->layout;
    hf_splits *splits = hf_arena_array(&call->arena, 1, sizeof *splits);
    if (splits)
        *splits = dataset->splits;
    table->splits = splits;
    table->schema = dataset->schema;
    table->path = hf_arena_printf(&call->arena, "%s", dataset->path);
    hf_dataset_free(dataset);
    if (layout == HF_LAYOUT_ROOT)
        return hf_in_file(hf_fail_fix(err, HF_EUSAGE, "name one with --table",
                                      "--table-dir is a root directory, not one table"),
                          path, err);
    if (layout != HF_LAYOUT_TABLE && layout != HF_LAYOUT_SNAPSHOT)
        return hf_in_file(hf_fail_fix(err, HF_EUSAGE, "give ROOT/data/NAMESPACE/TABLE",
                                      "--table-dir has no .tabledesc and no regions"),
                          path, err);
    return hf_arena_check(&call->arena, err);
}

/* A file that an option names is part of the request: if it is at fault, the command cannot run. */
static hf_status as_usage(hf_status status, hf_error *err)
{
    if (hf_is_data_fault(status))
        status = err->status = HF_EUSAGE;
    return status;
}

static hf_status read_schema(struct table_context *table, struct invocation *call, const char *path,
                             hf_error *err)
{
    hf_status status = hf_schema_read(&table->schema, call->context, path, &call->arena, err);
    table->absent = status < 0 && err->id && strcmp(err->id, HF_SCHEMA_ABSENT) == 0;
    if (!table->absent)
        return as_usage(status, err);
    warn(call, "%s: %s; going on as for a table that is yet to be created", path, err->message);
    return HF_OK;
}

static hf_status read_splits(struct table_context *table, struct invocation *call, const char *path,
                             hf_error *err)
{
    hf_splits *splits = hf_arena_array(&call->arena, 1, sizeof *splits);
    if (!splits)
        return hf_fail_memory(err);
    HF_TRY(as_usage(hf_splits_read(splits, call->context, path, &call->arena, err), err));
    table->splits = splits;
    return HF_OK;
}

/* The options that name files are read once for a command, since they may be pipes. */
static hf_status read_files_once(struct table_context **out, struct invocation *call, hf_error *err)
{
    *out = call->table;
    if (*out)
        return HF_OK;
    struct table_context *table = hf_arena_array(&call->arena, 1, sizeof *table);
    if (!table)
        return hf_fail_memory(err);
    const char *schema = option_text(call, "schema");
    const char *directory = option_text(call, "table-dir");
    const char *splits = option_text(call, "splits");
    if (schema)
        HF_TRY(read_schema(table, call, schema, err));
    if (directory)
        HF_TRY(read_table_directory(table, call, directory, err));
    if (splits)
        HF_TRY(read_splits(table, call, splits, err));
    *out = call->table = table;
    return HF_OK;
}

hf_status assume_schema(struct invocation *call, const hf_schema *schema, hf_error *err)
{
    struct table_context *known;
    HF_TRY(read_files_once(&known, call, err));
    if (option_typed(call, "schema") || option_typed(call, "table-dir") ||
        option_typed(call, "table"))
        return HF_OK;
    known->schema = schema;
    if (schema->splits.are_stated && !option_typed(call, "splits"))
        known->splits = NULL;
    return HF_OK;
}

static hf_status use_table_at(struct table_context *known, struct invocation *call,
                              const char *path, hf_error *err)
{
    const hf_splits *given = known->splits_are_stated ? NULL : known->splits;
    HF_TRY(read_table_directory(known, call, path, err));
    known->own_splits = known->splits;
    if (given)
        known->splits = given;
    return HF_OK;
}

static hf_status ask_cluster(struct table_context *table, struct invocation *call, const char *name,
                             const hf_error *root_failure, hf_error *err)
{
    const char *hbase;
    struct shell_table answer;
    hf_status status = find_hbase(&hbase, call, err);
    if (status == HF_OK) {
        note(call, "hbase.rootdir cannot be read, so asking `%s shell` about %s", hbase, name);
        status = ask_shell_for_table(&answer, call, name, err);
    }
    if (status == HF_OK) {
        table->schema = table->schema ? table->schema : answer.schema;
        table->splits = table->splits && !table->splits_are_stated ? table->splits : answer.splits;
        table->own_splits = answer.splits;
        table->disabled = answer.disabled;
    }
    if (status != HF_EIO && status != HF_EUSAGE)
        return status;
    hf_error_set(err, HF_EUSAGE, NULL, -1, "%s; and %s", root_failure->message, err->message);
    hf_error_locate(err, root_failure->path, -1);
    hf_error_advise(err, "give --schema, what `describe` prints in HBase's shell, and --splits, "
                         "the keys that `get_splits` prints; or set HBASE_CONF_DIR or HBASE_HOME");
    return HF_EUSAGE;
}

hf_status look_up_table(struct table_context *table, struct invocation *call, const char *name,
                        hf_error *err)
{
    const char *path;
    bool is_absent;
    struct table_context found = *table;
    hf_status status = search_root(&path, &is_absent, call, name, err);
    if (status == HF_OK)
        status = use_table_at(&found, call, path, err);
    if (status == HF_OK)
        *table = found;
    if (status == HF_OK || is_absent || hf_is_data_fault(status) || hf_is_fatal(status))
        return status;
    hf_error root_failure = *err;
    if (table->schema && table->splits && !table->splits_are_stated)
        return HF_OK;
    status = ask_cluster(table, call, name, &root_failure, err);
    return status == HF_EUSAGE && table->schema && table->schema->splits.are_stated ? HF_OK
                                                                                    : status;
}

static hf_status take_stated_splits(struct table_context *known, struct invocation *call,
                                    hf_error *err)
{
    hf_splits *splits = hf_arena_array(&call->arena, 1, sizeof *splits);
    if (!splits)
        return hf_fail_memory(err);
    HF_TRY(hf_splits_resolve(splits, call->context, &known->schema->splits, &call->arena, err));
    known->splits = splits;
    known->splits_are_stated = true;
    return HF_OK;
}

hf_status read_table_context(struct table_context *table, struct invocation *call, hf_error *err)
{
    struct table_context *known;
    HF_TRY(read_files_once(&known, call, err));
    const char *name = option_text(call, "table");
    if (name && !known->path && known->member_path) {
        HF_TRY(use_table_at(known, call, known->member_path, err));
    } else if (name && !known->path && !known->looked_up) {
        HF_TRY(look_up_table(known, call, name, err));
        known->looked_up = true;
    }
    if (!known->splits && known->schema && known->schema->splits.are_stated &&
        !option_given(call, "regions"))
        HF_TRY(take_stated_splits(known, call, err));
    *table = *known;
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

static void warn_of_ignored(struct invocation *call, const hf_dataset *dataset, hf_logs_mode logs)
{
    uint64_t count = 0;
    for (size_t i = 0; i < dataset->ignored.count; i++) {
        const hf_ignored *entry = &dataset->ignored.items[i];
        bool is_replayed = entry->reason == HF_IGNORED_EDITS && logs != HF_LOGS_NONE;
        if (may_hold_cells(dataset, entry) && !is_replayed && ++count <= MAX_IGNORED_WARNINGS)
            warn(call, "passing over %s: %s", entry->path, hf_ignored_phrase(entry->reason));
    }
    if (count > MAX_IGNORED_WARNINGS)
        warn(call, "passing over %s more; `hfsh info` lists them",
             hf_show_count(count - MAX_IGNORED_WARNINGS).text);
}

/* --table picks a member if the path is a root. For loose files, it supplies the schema. */
static hf_status apply_table_name(hf_dataset *dataset, struct table_context *known,
                                  struct invocation *call, hf_error *err)
{
    if (!option_given(call, "table"))
        return HF_OK;
    if (hf_layout_has_stores(dataset->layout)) {
        if (dataset->layout >= HF_LAYOUT_TABLE && dataset->top != hf_tree_top(dataset->tree))
            known->member_path = hf_arena_printf(&call->arena, "%s", dataset->path);
        return HF_OK;
    }
    struct table_context table = {.schema = dataset->schema};
    if (!table.schema)
        HF_TRY(read_table_context(&table, call, err));
    dataset->schema = table.schema;
    return HF_OK;
}

/* Of several paths, such as the two sides of a diff, one table is enough for --wal. */
static hf_status check_logs_apply(const hf_dataset *dataset, struct table_context *known,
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
                                   hf_dataset_options how, const struct workspace *workspace,
                                   bool is_last, hf_error *err)
{
    *out = NULL;
    struct table_context *known;
    HF_TRY(read_files_once(&known, call, err));
    if (!how.table)
        how.table = option_text(call, "table");
    if (!how.schema && option_given(call, "schema"))
        how.schema = known->schema;
    bool takes_logs = how.logs.mode != HF_LOGS_NONE;
    if (takes_logs)
        HF_TRY(read_log_options(&how.logs, call, err));
    hf_dataset *dataset;
    HF_TRY(open_member(&dataset, call, path, how, err));
    /* A table that is named goes before the one that a file happens to lie in. */
    if (dataset->layout == HF_LAYOUT_FILE && dataset->schema == dataset->own_schema &&
        (known->schema || how.table))
        dataset->schema = NULL;
    if (!dataset->schema)
        dataset->schema = known->schema;
    /* A caller that only lists paths has no use for a schema, and may mean the table of a log. */
    hf_status status =
        how.detail == HF_DETAIL_PATHS ? HF_OK : apply_table_name(dataset, known, call, err);
    if (status == HF_OK && takes_logs)
        status = check_logs_apply(dataset, known, call, is_last, err);
    if (status == HF_OK && workspace && workspace->edit_count) {
        hf_extra_cells edits = {"pending edits", workspace->edits, .count = workspace->edit_count};
        status = hf_dataset_add_cells(dataset, &edits, err);
    }
    if (status < 0) {
        hf_dataset_free(dataset);
        return status;
    }
    if (!how.lenient)
        warn_of_ignored(call, dataset, how.logs.mode);
    *out = dataset;
    return HF_OK;
}

hf_status open_dataset_path(hf_dataset **out, struct invocation *call, const char *path,
                            const hf_dataset_options *how, hf_error *err)
{
    return open_with_options(out, call, path, how ? *how : (hf_dataset_options){0}, NULL, true,
                             err);
}

hf_status open_dataset(hf_dataset **out, struct invocation *call, size_t index,
                       const hf_dataset_options *how, hf_error *err)
{
    const struct workspace *workspace = index == 0 ? call->workspace : NULL;
    if (!workspace && call->args[index][0] == '\0')
        return hf_fail(err, HF_EUSAGE, "the path is empty");
    hf_dataset_options options = how ? *how : (hf_dataset_options){0};
    options.layout = (hf_layout)option_choice(call, "layout", (int)options.layout);
    const struct command *command = call->command;
    bool takes_more_paths =
        command->arg_kinds[1] == VALUE_PATH ||
        (command->arg_kinds[1] == VALUE_TEXT && command->max_args == ANY_NUMBER);
    bool is_last = !takes_more_paths || index + 1 == call->arg_count;
    return open_with_options(out, call, call->args[index], options, workspace, is_last, err);
}
