#include "core/ops/sync/sync.h"

#include <unistd.h>

#include "cli/command/command.h"
#include "cli/options/catalog.h"
#include "cli/options/cell_printer.h"
#include "cli/options/dataset.h"
#include "cli/options/options.h"
#include "cli/options/select.h"
#include "cli/output/output.h"
#include "core/base/number.h"
#include "core/io/state.h"
#include "core/time/timestamp.h"

/* Start from {.call = ...}. */
struct sync_report {
    struct invocation *call;
    hf_sync_totals told;
    /* Since the last round. Deletions are listed apart, as they leave data where it must not be. */
    uint64_t refusals, refused_deletions;
    hf_error setback; /* the last one told, until a round succeeds */
};

#define MAX_LISTED_REFUSALS 20

static void tell(void *owner, hf_sync_event event, const char *text)
{
    struct sync_report *report = owner;
    uint64_t *count = event == HF_SYNC_REFUSAL ? &report->refusals : &report->refused_deletions;
    if (event == HF_SYNC_NOTE)
        note(report->call, "%s", text);
    else if (event == HF_SYNC_WARNING || ++*count <= MAX_LISTED_REFUSALS)
        warn(report->call, "%s", text);
}

static void warn_of_news(struct sync_report *report, const hf_sync_totals *totals)
{
    struct invocation *call = report->call;
    if (report->refusals > MAX_LISTED_REFUSALS)
        warn(call, "%s more were refused",
             hf_show_count(report->refusals - MAX_LISTED_REFUSALS).text);
    if (report->refused_deletions > MAX_LISTED_REFUSALS)
        warn(call, "%s more deletions were refused",
             hf_show_count(report->refused_deletions - MAX_LISTED_REFUSALS).text);
    if (totals->misfits > report->told.misfits)
        warn(call, "%s did not have the length that --as needs, and went as text",
             hf_show_amount(totals->misfits - report->told.misfits, "value").text);
    if (totals->withheld > report->told.withheld)
        warn(call,
             "withheld %s with a visibility label or an ACL; --send-protected shows such cells to "
             "every reader of the index",
             hf_show_amount(totals->withheld - report->told.withheld, "cell").text);
    report->refusals = report->refused_deletions = 0;
    report->told = *totals;
}

static hf_shown show_work(uint64_t indexed, uint64_t deleted, uint64_t refused)
{
    hf_shown shown;
    snprintf(shown.text, sizeof shown.text, "%.40s indexed, %.30s deleted, %.30s refused",
             hf_show_amount(indexed, "document").text, hf_show_count(deleted).text,
             hf_show_count(refused).text);
    return shown;
}

static void rounded(void *owner, const hf_sync_totals *totals, const hf_error *setback)
{
    struct sync_report *report = owner;
    uint64_t indexed = totals->indexed - report->told.indexed;
    uint64_t deleted = totals->deleted - report->told.deleted;
    uint64_t refused = totals->refused - report->told.refused;
    if (setback && strcmp(setback->message, report->setback.message) != 0)
        warn(report->call, "%s%s%s; trying again", setback->path, setback->path[0] ? ": " : "",
             setback->message);
    else if (!setback && report->setback.message[0])
        note(report->call, "going on");
    report->setback = setback ? *setback : (hf_error){0};
    if (indexed + deleted + refused > 0 &&
        (option_given(report->call, "follow") || isatty(STDERR_FILENO)))
        note(report->call, "%s", show_work(indexed, deleted, refused).text);
    warn_of_news(report, totals);
}

static hf_status print_request(void *owner, hf_bytes body, hf_error *err)
{
    struct invocation *call = ((struct sync_report *)owner)->call;
    HF_TRY(print_bytes(call, body, err));
    return flush_output(call, err);
}

/* Sets the options' callbacks. */
static void sync_report_attach(struct sync_report *report, hf_sync_options *options)
{
    options->owner = report;
    options->tell = tell;
    options->rounded = rounded;
    options->dry_run = option_given(report->call, "dry-run") ? print_request : NULL;
}

/* Prints the totals, sets the exit code and passes the status of the run on. */
static hf_status sync_report_finish(struct sync_report *report, const hf_sync_totals *totals,
                                    hf_status status, hf_error *err)
{
    struct invocation *call = report->call;
    warn_of_news(report, totals);
    if (totals->refused > 0)
        call->exit_code = EXIT_DATA_FAULT;
    hf_shown work = show_work(totals->indexed, totals->deleted, totals->refused);
    if (status < 0) {
        if (totals->indexed + totals->deleted > 0 && !option_given(call, "dry-run"))
            note(call, "stopped with %s", work.text);
        return status;
    }
    if (option_given(call, "json"))
        return print_json(
            call,
            json_pack("{sb sI sI sI sI sI sI}", "ok", totals->refused == 0, "indexed",
                      (json_int_t)totals->indexed, "deleted", (json_int_t)totals->deleted,
                      "refused", (json_int_t)totals->refused, "not_deleted",
                      (json_int_t)totals->not_deleted, "withheld", (json_int_t)totals->withheld,
                      "full_passes", (json_int_t)totals->full_passes),
            err);
    if (!option_given(call, "dry-run") && !call->quiet)
        print(call, "%s\n", work.text);
    return HF_OK;
}

#define DEFAULT_BATCH 10000
#define MAX_BATCH 1000000
#define DEFAULT_INTERVAL_MS 1000

static const char *const aws_services[] = {"es", "aoss", NULL};

static const struct option_spec sync_options[] = {
    {"checkpoint", "FILE", "keep track there, and send only what has changed", .kind = VALUE_PATH},
    {"follow", .help = "keep sending changes until stopped"},
    {"interval", "TIME", "between looks at the table; default 1s", .kind = VALUE_TEXT},
    {"batch", "N", "documents in one request; default 10000", .kind = VALUE_TEXT},
    {"reconcile", .help = "send every row, and delete every other document"},
    {"allow-stale", .help = "go on though deleted rows may keep their documents"},
    {"dry-run", .help = "print the bulk requests, and change nothing"},
    {"column", "F[:Q]", "only this family or column", VALUE_COLUMN, .repeats = true},
    {"as", "F:Q=TYPE", "send values as long, double, date, hex...", VALUE_COLUMN, .repeats = true},
    {"send-protected", .help = "send cells with visibility labels or ACLs too"},
    {"aws-sign", "SERVICE", "sign with AWS keys, for Amazon's OpenSearch", .choices = aws_services},
    {0},
};

/* A bare number is seconds, as for sleep(1). */
static hf_status read_interval(int64_t *milliseconds, struct invocation *call, hf_error *err)
{
    const char *text = option_text(call, "interval");
    if (!text)
        return HF_OK;
    if (!option_given(call, "follow"))
        warn(call, "--interval has no effect without --follow");
    const char *timed =
        text[strspn(text, "0123456789.")] ? text : hf_arena_printf(&call->arena, "%ss", text);
    HF_TRY(hf_arena_check(&call->arena, err));
    if (hf_duration_parse(milliseconds, hf_bytes_of(timed), err) < 0 || *milliseconds == 0)
        return hf_fail_fix(
            err, HF_EUSAGE, "give seconds, or a number with a unit: 30, 0.5, 200ms, 5m",
            "--interval: '%s' is no length of time above 0", hf_show(hf_bytes_of(text)).text);
    return HF_OK;
}

static hf_status read_options(hf_sync_options *options, struct invocation *call, hf_error *err)
{
    uint64_t batch = DEFAULT_BATCH;
    uint64_t no_limit;
    hf_cell_style style;
    HF_TRY(option_number(&batch, call, "batch", 1, MAX_BATCH, err));
    HF_TRY(read_interval(&options->interval_ms, call, err));
    HF_TRY(read_selection(&options->shape.selection, &no_limit, call, err));
    HF_TRY(read_cell_style(&style, call, HF_FORMAT_JSONL, err));
    HF_TRY(options_exclude(call, "dry-run", "json", err));
    hf_open_options logs;
    HF_TRY(read_log_options(&logs, call, err));
    options->how.logs = hf_logs_as_asked(logs.no_wal, logs.requires_wal, logs.wal_dir);
    options->shape.typed = style.typed;
    options->shape.typed_count = style.typed_count;
    options->shape.with_protected = option_given(call, "send-protected");
    options->batch_size = (size_t)batch;
    options->checkpoint = option_text(call, "checkpoint");
    options->reconcile = option_given(call, "reconcile");
    options->allows_stale = option_given(call, "allow-stale");
    options->follow = option_given(call, "follow");
    int service = option_choice(call, "aws-sign", -1);
    options->credentials = (hf_credentials){
        hf_environment("HFSH_SYNC_USER"), hf_environment("HFSH_SYNC_PASSWORD"),
        hf_environment("HFSH_SYNC_API_KEY"), service < 0 ? NULL : aws_services[service]};
    if (options->checkpoint && (!*options->checkpoint || strcmp(options->checkpoint, "-") == 0))
        return hf_fail(err, HF_EUSAGE, "--checkpoint needs the name of a file");
    return HF_OK;
}

/* A misspelt family would leave every row empty, and so delete every document. */
static hf_status check_family(const hf_schema *schema, hf_bytes family, const char *option,
                              hf_error *err)
{
    if (!schema || hf_schema_family(schema, family))
        return HF_OK;
    return hf_fail_fix(err, HF_EUSAGE, "`hfsh info` lists the families",
                       "--%s: the table has no family '%s'", option, hf_show(family).text);
}

static hf_status check_source(const hf_sync_options *options, const hf_dataset *table,
                              hf_error *err)
{
    if (table->layout == HF_LAYOUT_ROOT)
        return hf_fail_fix(err, HF_EUSAGE, "name one with --table; `hfsh info` lists them",
                           "this is a root directory, not one table");
    if (table->layout == HF_LAYOUT_REGION || table->layout == HF_LAYOUT_FAMILY)
        return hf_fail_fix(err, HF_EUSAGE, "give ROOT/data/NAMESPACE/TABLE",
                           "this is only a %s of a table", hf_layout_names[table->layout]);
    if (table->layout != HF_LAYOUT_TABLE && (options->checkpoint || options->follow))
        return hf_fail_fix(err, HF_EUSAGE, "give ROOT/data/NAMESPACE/TABLE",
                           "--checkpoint and --follow need the directory of a table");
    const hf_document_shape *shape = &options->shape;
    for (size_t i = 0; i < shape->selection.column_count; i++)
        HF_TRY(check_family(table->schema, shape->selection.columns[i].family, "column", err));
    for (size_t i = 0; i < shape->typed_count; i++)
        HF_TRY(check_family(table->schema, shape->typed[i].column.family, "as", err));
    return HF_OK;
}

static hf_status sync_table(hf_sync_options *options, struct invocation *call,
                            const hf_dataset *table, hf_error *err)
{
    HF_TRY(hf_in_file(check_source(options, table, err), table->path, err));
    if (catalog_of(call))
        HF_TRY(hf_shape_use_catalog(&options->shape, catalog_of(call), &call->arena, err));
    if (table->layout != HF_LAYOUT_TABLE)
        options->how.logs.mode = HF_LOGS_NONE;
    if (options->how.logs.mode != HF_LOGS_NONE && !table->log_root &&
        (table->root || options->follow))
        note(call, "there are no logs beside this table, so only flushed edits are seen");
    options->path = table->path;
    options->how.layout = table->layout;
    if (option_given(call, "schema") || !hf_layout_has_stores(table->layout))
        options->how.schema = table->schema;
    struct sync_report report = {.call = call};
    sync_report_attach(&report, options);
    hf_sync_totals totals;
    hf_status status = hf_sync(&totals, call->context, options, err);
    /* A signal is how --follow is meant to end. */
    if (status == HF_ECANCELLED && options->follow)
        status = HF_OK;
    return sync_report_finish(&report, &totals, status, err);
}

static hf_status run_sync(struct invocation *call, hf_error *err)
{
    hf_sync_options options = {.url = call->args[1], .interval_ms = DEFAULT_INTERVAL_MS};
    HF_TRY(settle_catalog_early(call, SEARCH_CONFIG, err));
    HF_TRY(read_options(&options, call, err));
    if (hf_url_origin(call->args[0]).len)
        return hf_fail(err, HF_EUSAGE, "the table comes first, and the index's URL second");
    hf_dataset *table;
    HF_TRY(open_dataset(&table, call, 0, (hf_open_options){.regions_only = true}, err));
    hf_status status = settle_catalog(call, table, SEARCH_CONFIG, err);
    if (status == HF_OK)
        status = sync_table(&options, call, table, err);
    hf_dataset_free(table);
    return status;
}

const struct command sync_command = {
    .name = "sync",
    .group = GROUP_SHIP,
    .arguments = "TABLE URL",
    .summary = "Keep an OpenSearch or Elasticsearch index equal to a table",
    .details =
        "Each row becomes the document {family: {qualifier: value}}, with its key as the id.\n"
        "Documents of no row go only from an index that sync created, or with --reconcile.\n"
        "Credentials: HFSH_SYNC_USER and HFSH_SYNC_PASSWORD, HFSH_SYNC_API_KEY, or --aws-sign.\n",
    .examples =
        "sync samples/table http://localhost:9200/items --dry-run --as d:stock=long\n"
        "sync /hbase/data/default/items https://search:9200/items --checkpoint c --follow\n",
    .manual = "hfsh-sync(1)",
    .min_args = 2,
    .max_args = 2,
    .arg_kinds = {VALUE_PATH, VALUE_TEXT},
    .options = {sync_options, catalog_options, layout_options, table_options, log_options,
                report_options},
    .takes_names = true,
    .run = run_sync,
};
