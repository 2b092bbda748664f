#include <time.h>
#include <unistd.h>

#include "cli/command/signals.h"
#include "cli/commands/load/report.h"
#include "cli/commands/load/undo.h"
#include "cli/commands/verify/report.h"
#include "cli/hbase_process/process.h"
#include "cli/hbase_process/shell.h"
#include "cli/options/dataset.h"
#include "cli/options/loader.h"
#include "cli/options/options.h"
#include "core/base/json.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/schema/names.h"

#define NO_CREATION "create.table=no"
#define NO_SPLITTING "hbase.loadincremental.fail.if.need.split.hfile=true"

static const struct option_spec load_options[] = {
    {"dry-run", .help = "verify, and print the loader's command without running it"},
    {"allow", "ID", "go ahead in spite of this finding", .kind = VALUE_FINDING, .repeats = true},
    {"allow-split", .help = "let the loader split, and so delete, files that span regions"},
    {"strict", .help = "refuse on warnings too"},
    {"undo", "DIR", "first save a staging directory that takes the load back", .kind = VALUE_PATH},
    {"manifest", "FILE", "where to save the list of files, with the loader's log beside it",
     .kind = VALUE_PATH},
    {0},
};

/* ---- What to allow ---- */

static hf_status check_allowed_ids(const struct invocation *call, hf_error *err)
{
    const char *id;
    for (size_t position = 0; (id = option_next(call, "allow", &position));) {
        if (hf_finding_kind_of(id))
            continue;
        const char *nearest = hf_nearest_finding(id);
        hf_error_set(err, HF_EUSAGE, NULL, -1, "--allow: there is no finding '%s'",
                     hf_show(hf_bytes_of(id)).text);
        if (nearest)
            hf_error_advise(err, "did you mean %s?", nearest);
        else
            hf_error_advise(err, "each --allow takes one id; `hfsh explain --list` has them");
        return HF_EUSAGE;
    }
    return HF_OK;
}

static bool is_allowed(const struct invocation *call, const char *id)
{
    const char *given;
    for (size_t position = 0; (given = option_next(call, "allow", &position));) {
        if (strcmp(given, id) == 0)
            return true;
    }
    return strcmp(id, "load.split") == 0 && option_given(call, "allow-split");
}

static hf_status find_stops(struct load_run *run, hf_error *err)
{
    hf_load_stops *stops = &run->stops;
    HF_TRY(
        hf_find_load_stops(stops, run->report, run->load, option_given(run->call, "strict"), err));
    size_t kept = 0;
    for (size_t i = 0; i < stops->count; i++) {
        if (!is_allowed(run->call, stops->items[i].kind->id))
            stops->items[kept++] = stops->items[i];
    }
    stops->count = kept;
    return HF_OK;
}

static hf_status refuse_if_unfit(const struct load_run *run, hf_error *err)
{
    const hf_load_stops *stops = &run->stops;
    if (!run->load)
        return hf_fail_fix(err, HF_EDATA, "load the directory of each table on its own",
                           "nothing was loaded, because this is output for several tables");
    if (stops->count == 0)
        return HF_OK;
    hf_buffer options = {0};
    for (size_t i = 0; i < stops->count; i++) {
        const char *id = stops->items[i].kind->id;
        if (strcmp(id, "load.split") == 0)
            hf_buffer_append_text(&options, " --allow-split");
        else
            hf_buffer_printf(&options, " --allow %s", id);
    }
    hf_error_set(err, HF_EDATA, stops->items->kind->id, -1, "nothing was loaded, because %s%s%s",
                 stops->items->reason, stops->count > 1 ? ", and for " : "",
                 stops->count > 1 ? hf_show_amount(stops->count - 1, "more reason").text : "");
    hf_error_advise(err, "`hfsh explain %s` has the fix; to load as it is, add%s",
                    stops->items->kind->id, keep_text(run->call, &options));
    return HF_EDATA;
}

/* ---- The table ---- */

/* The first -D that sends the loader to another cluster than the configured one, or NULL. */
static const char *other_cluster(const struct invocation *call)
{
    static const char *const keys[] = {
        "hbase.zookeeper.quorum=", "hbase.zookeeper.property.clientPort=",
        "hbase.client.zookeeper.", "zookeeper.znode.parent=",
        "hbase.masters=",          "hbase.client.bootstrap.servers="};
    const char *setting;
    for (size_t position = 0; (setting = option_next(call, "define", &position));) {
        for (size_t i = 0; i < HF_COUNT(keys); i++) {
            if (hf_starts_with(setting, keys[i]))
                return setting;
        }
    }
    return NULL;
}

static bool same_splits(const hf_splits *a, const hf_splits *b)
{
    for (size_t i = 0; a->count == b->count && i < a->count; i++) {
        if (!hf_bytes_equal(a->keys[i], b->keys[i]))
            return false;
    }
    return a->count == b->count;
}

static hf_status look_up_target(hf_table *table, const struct load_run *run, hf_error *err)
{
    struct invocation *call = run->call;
    bool is_described = table->schema && table->splits;
    const char *elsewhere = other_cluster(call);
    if (elsewhere && !is_described)
        return hf_fail_fix(err, HF_EUSAGE, "give --schema and --splits, or --table-dir",
                           "the table cannot be looked up on the cluster that -D%s names",
                           elsewhere);
    if (elsewhere)
        return HF_OK;
    hf_status status = look_up_table(table, call, run->table, err);
    /* A dry run may come before the table is created. The loader is never let create it. */
    if (status == HF_ENOTFOUND && is_described && option_given(call, "dry-run"))
        return HF_OK;
    if (status == HF_EUSAGE)
        hf_error_prefix(err, "nothing was loaded, because the table is not known");
    return status;
}

static hf_status find_target(hf_verify_request *request, const struct load_run *run, hf_error *err)
{
    struct invocation *call = run->call;
    hf_table table;
    HF_TRY(read_table(&table, call, err));
    if (!table.path && !table.absent && !option_given(call, "table")) {
        HF_TRY(look_up_target(&table, run, err));
        if (!request->schema || !request->splits || table.path)
            request->context_words =
                hf_arena_printf(&call->arena, "%s --table %s", request->context_words,
                                shell_word(call, run->table));
    }
    if (table.absent || table.disabled) {
        hf_error_set(err, HF_EDATA, "load.no_table", -1, "nothing was loaded, because table %s %s",
                     run->table, table.absent ? "does not exist" : "is disabled");
        hf_error_advise(err, table.absent ? "create it first" : "enable it first");
        return HF_EDATA;
    }
    if (!table.schema || !table.splits)
        return hf_fail_fix(
            err, HF_EUSAGE, "give --schema and --splits",
            "nothing was loaded, because the table's directory does not describe it");
    /* Not every loader can be told to refuse a split, so the real regions go before --splits. */
    if (table.own_splits && !same_splits(table.splits, table.own_splits)) {
        note(call, "going by the table's %s, which --splits does not describe",
             hf_show_amount(table.own_splits->count + 1, "region").text);
        table.splits = table.own_splits;
    }
    request->schema = table.schema;
    request->splits = table.splits;
    request->table_path = table.path;
    const char *plain =
        hf_table_name_text(&call->arena, hf_table_name_parse(hf_bytes_of(run->table)));
    if (plain && table.schema->table && strcmp(table.schema->table, plain) != 0)
        warn(call, "the files are checked against table %s, but go to %s", table.schema->table,
             plain);
    return hf_arena_check(&call->arena, err);
}

/* ---- The load ---- */

static hf_status check_arguments(const struct load_run *run, hf_error *err)
{
    if (!hf_table_name_is_valid(hf_table_name_parse(hf_bytes_of(run->table))))
        return hf_fail_fix(err, HF_EUSAGE, "usage: hfsh load DIR TABLE", "'%s' is no table's name",
                           hf_show(hf_bytes_of(run->table)).text);
    HF_TRY(check_allowed_ids(run->call, err));
    hf_entry entry;
    HF_TRY(hf_stat(&entry, run->call->context, run->directory, &run->call->arena, err));
    if (entry.kind != HF_ENTRY_DIRECTORY)
        return hf_in_file(hf_fail_fix(err, HF_EUSAGE, "`hfsh write --staging` makes one of a file",
                                      "the loader takes a directory of families"),
                          run->directory, err);
    return HF_OK;
}

static hf_status verify_directory(struct load_run *run, hf_verify_request *request, hf_error *err)
{
    struct invocation *call = run->call;
    request->paths = &run->directory;
    request->path_count = 1;
    request->layout = HF_LAYOUT_STAGING;
    request->loader.create_table = false;
    request->loader.reads_in_place = true;
    request->counts_changes = true;
    progress_show(call);
    hf_status status = hf_verify_run(&run->report, call->context, request, err);
    if (status == HF_EIO && !err->id && request->table_path && !option_given(call, "table-dir") &&
        hf_starts_with(err->path, request->table_path)) {
        note(call, "going on without the table's files: %s: %s", err->path, err->message);
        request->table_path = NULL;
        status = hf_verify_run(&run->report, call->context, request, err);
    }
    HF_TRY(status);
    progress_hide(call);
    if (run->report->loads.count == 1 &&
        !hf_finding_list_find(&run->report->findings, "load.multi_table"))
        run->load = run->report->loads.items;
    return find_stops(run, err);
}

static hf_status build_command(struct load_run *run, unsigned release, hf_error *err)
{
    struct invocation *call = run->call;
    hf_arena *arena = &call->arena;
    const char **word = run->argv = hf_arena_array(arena, call->options.count + 7, sizeof *word);
    if (!word)
        return hf_fail_memory(err);
    /* The verdict on the files is worth having even where there is no loader to run. */
    if (find_hbase(word, call, err) < 0)
        *word = "hbase";
    *++word = "completebulkload";
    const char *setting;
    for (size_t position = 0; (setting = option_next(call, "define", &position));) {
        if (hf_starts_with(setting, "create.table=") && strcmp(setting, NO_CREATION) != 0)
            return hf_fail_fix(err, HF_EUSAGE, "create the table first, with its split keys",
                               "load never lets the loader create a table");
        *++word = hf_arena_printf(arena, "-D%s", setting);
    }
    *++word = "-D" NO_CREATION;
    /* A region may split meanwhile. Loaders before 2.5 pass over this option. */
    if (release > 1 && !is_allowed(call, "load.split"))
        *++word = "-D" NO_SPLITTING;
    /* Hadoop would look for a bare path on the cluster's file system. */
    const char *directory = hf_path_resolve(arena, run->directory);
    *++word =
        directory && *directory == '/' ? hf_arena_printf(arena, "file://%s", directory) : directory;
    *++word = run->table;
    return hf_arena_check(arena, err);
}

static hf_status name_records(struct load_run *run, hf_error *err)
{
    hf_arena *arena = &run->call->arena;
    const char *given = option_text(run->call, "manifest");
    if (given && (hf_path_is_remote(given) || strcmp(given, "-") == 0))
        return hf_fail(err, HF_EUSAGE, "--manifest must be a local file");
    char stamp[32];
    time_t seconds = (time_t)(run->started / 1000);
    strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ", gmtime_r(&seconds, &(struct tm){0}));
    run->manifest =
        given ? given : hf_arena_printf(arena, "hfsh-load-%s-%d.json", stamp, (int)getpid());
    HF_TRY(hf_arena_check(arena, err));
    size_t stem =
        strlen(run->manifest) - (hf_ends_with(run->manifest, ".json") ? strlen(".json") : 0);
    run->log = hf_arena_printf(arena, "%.*s.log", (int)stem, run->manifest);
    return hf_arena_check(arena, err);
}

static hf_status save_manifest(const struct load_run *run, hf_error *err)
{
    json_t *document = manifest_json(run);
    char *text = json_dumps(document, JSON_INDENT(2));
    json_decref(document);
    hf_output *output = NULL;
    hf_status status = text ? check_json_memory(err) : hf_fail_memory(err);
    if (status == HF_OK)
        status = hf_output_create(&output, run->call->context, run->manifest, false, err);
    if (status == HF_OK)
        status = hf_output_write(output, hf_bytes_of(text), err);
    if (status == HF_OK)
        status = hf_output_write(output, HF_LITERAL("\n"), err);
    if (status == HF_OK)
        status = hf_output_commit(output, err);
    hf_output_free(output);
    free(text);
    if (status < 0 && status != HF_ECANCELLED)
        hf_error_advise(err, "nothing was loaded; name a new file with --manifest");
    return status;
}

/* The last resort, for a loader that copies files and logs little, and a table out of sight. */
static hf_status confirm_by_cells(struct load_run *run, hf_error *err)
{
    struct invocation *call = run->call;
    hf_loaded_files *loaded = &run->loaded;
    size_t count = 0, most = hf_loaded_files_count(loaded, HF_RESULT_UNCONFIRMED);
    if (most == 0 || other_cluster(call))
        return HF_OK;
    hf_cell *ends = hf_arena_array(&call->arena, 2 * most, sizeof *ends);
    bool *found = hf_arena_array(&call->arena, 2 * most, sizeof *found);
    size_t *files = hf_arena_array(&call->arena, most, sizeof *files);
    HF_TRY(hf_arena_check(&call->arena, err));
    for (size_t i = 0; i < run->load->files.count; i++) {
        if (loaded->files[i].result == HF_RESULT_UNCONFIRMED &&
            hf_loaded_files_end_cells(&ends[2 * count], loaded, i, err) == HF_OK)
            files[count++] = i;
    }
    note(call, "asking `%s shell` for the first and last cells of %s", run->argv[0],
         hf_show_amount(count, "file").text);
    /* The load has been done, so its account matters more than why this failed. */
    if (ask_shell_for_cells(found, call, run->table, ends, 2 * count, err) < 0)
        return HF_OK;
    for (size_t i = 0; i < count; i++) {
        if (found[2 * i] && found[2 * i + 1]) {
            loaded->files[files[i]].result = HF_RESULT_LOADED;
            loaded->files[files[i]].evidence = HF_EVIDENCE_CELLS;
        }
    }
    return HF_OK;
}

static hf_status run_loader(struct load_run *run, const char *table_path, hf_error *err)
{
    struct invocation *call = run->call;
    progress_show(call);
    HF_TRY(hf_loaded_files_begin(&run->loaded, call->context, run->load, table_path, err));
    progress_hide(call);
    HF_TRY(save_manifest(run, err));
    HF_TRY(flush_output(call, err));
    note(call, "saved the manifest %s; the loader logs to %s", run->manifest, run->log);
    note(call, "running %s", loader_command_text(run));
    HF_TRY(run_logged(&run->exit_status, run->argv, run->log, err));
    if (signals_caught()) {
        warn(call, "the loader was stopped, perhaps halfway; verify %s before loading it again",
             run->directory);
        return hf_fail(err, HF_ECANCELLED, "interrupted");
    }
    hf_status status = hf_loaded_files_finish(&run->loaded, run->exit_status == 0, run->log, err);
    if (status < 0)
        hf_error_prefix(err, "the loader ended with status %d, but its work cannot be seen",
                        run->exit_status);
    run->ran = status == HF_OK;
    return run->ran ? confirm_by_cells(run, err) : status;
}

static hf_status print_result_json(const struct load_run *run, bool fit, hf_error *err)
{
    json_t *document = manifest_json(run), *stops = json_array();
    for (size_t i = 0; i < run->stops.count; i++)
        hf_json_push(&stops, json_string(run->stops.items[i].kind->id));
    json_t *rest =
        json_pack("{sb so so so so so}", "ok", run->ran ? load_succeeded(run) : fit, "stops", stops,
                  "loader_status", run->ran ? json_integer(run->exit_status) : json_null(),
                  "manifest", run->ran ? hf_json_of_text(run->manifest) : json_null(), "log",
                  run->ran ? hf_json_of_text(run->log) : json_null(), "verify",
                  hf_report_to_json(run->report, hf_report_count(run->report, HF_ERROR) == 0));
    if (fit && option_given(run->call, "undo"))
        hf_json_put(&rest, "way_back", json_incref(run->undo_json));
    if (json_object_update_new(document, rest) == 0)
        return print_json(run->call, document, err);
    json_decref(document);
    return hf_fail_memory(err);
}

static hf_status load(struct load_run *run, hf_error *err)
{
    struct invocation *call = run->call;
    bool json = option_given(call, "json"), is_dry = option_given(call, "dry-run");
    hf_verify_request request;
    HF_TRY(check_arguments(run, err));
    HF_TRY(read_verify_request(&request, call, err));
    run->started = request.now;
    HF_TRY(build_command(run, request.loader.release, err));
    HF_TRY(find_target(&request, run, err));
    HF_TRY(verify_directory(run, &request, err));

    hf_error refusal;
    bool fit = refuse_if_unfit(run, &refusal) == HF_OK;
    bool has_faults =
        hf_report_count(run->report, HF_ERROR) + hf_report_count(run->report, HF_WARNING) > 0;
    if (!json && (!fit || is_dry || has_faults))
        HF_TRY(print_verify_report(call, run->report, false, err));
    if (!json && run->load && (fit || run->load->has_changes))
        print(call, "%s\n", changes_text(run));
    else if (fit && !is_dry)
        note(call, "%s", changes_text(run));
    if (fit && !is_dry) {
        HF_TRY(find_hbase(run->argv, call, err));
        HF_TRY(name_records(run, err));
    }
    if (fit && option_given(call, "undo"))
        HF_TRY(save_undo(run, &request, err));
    if (fit && !is_dry) {
        HF_TRY(run_loader(run, request.table_path, err));
        call->exit_code = load_succeeded(run) ? EXIT_OK : EXIT_DATA_FAULT;
    }
    if (json)
        HF_TRY(print_result_json(run, fit, err));
    else if (run->ran)
        HF_TRY(print_load_outcome(run, err));
    else if (fit)
        print(call, "would run: %s\n", loader_command_text(run));
    if (!fit)
        report_failure(call, &refusal);
    return HF_OK;
}

static hf_status run_load(struct invocation *call, hf_error *err)
{
    struct load_run run = {.call = call, .directory = call->args[0], .table = call->args[1]};
    hf_status status = load(&run, err);
    hf_loaded_files_release(&run.loaded);
    free(run.stops.items);
    json_decref(run.undo_json);
    hf_report_free(run.report);
    return status;
}

const struct command load_command = {
    .name = "load",
    .group = GROUP_SHIP,
    .arguments = "DIR TABLE",
    .summary = "Verify a staging directory, run HBase's own loader, and confirm",
    .details = "It runs `hbase completebulkload` from PATH or HBASE_HOME, which consumes DIR.\n"
               "The table is read from hbase.rootdir, or else asked of `hbase shell`; failing\n"
               "both, give --schema and --splits. A stop names the --allow that lifts it.\n",
    .examples = "load samples/staging items --table-dir samples/table --dry-run\n",
    .manual = "hfsh-load(1)",
    .min_args = 2,
    .max_args = 2,
    .arg_kinds = {VALUE_PATH},
    .options = {load_options, loader_options, table_options, log_options, report_options},
    .takes_open_path = true,
    .run = run_load,
};
