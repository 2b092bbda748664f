#include "cli/commands/verify/report.h"
#include "cli/options/catalog.h"
#include "cli/options/dataset.h"
#include "cli/options/loader.h"
#include "cli/options/options.h"
#include "cli/options/select.h"
#include "core/base/number.h"

#define MAX_SUMMARIES_SIZE (1024 * HF_MIB)

static const struct option_spec verify_options[] = {
    {.name = "strict", .help = "exit with 1 on a warning too"},
    {.name = "all", .help = "list every file, and explain the notes too"},
    {.name = "loaded", .help = "say what the table shows of a load, from its manifest or a copy"},
    {.name = "now", .value = "T", .help = "the current time for TTLs"},
    {.name = "part", .value = "I/N", .help = "check share I (from 0) of N, and print summaries"},
    {"summaries", "FILE", "take what the parts printed as checked", .kind = VALUE_PATH},
    {0},
};

static hf_status read_options(hf_verify_options *options, struct invocation *call, hf_error *err)
{
    for (size_t i = 0; i < call->arg_count; i++) {
        if (call->args[i][0] == '\0')
            return hf_fail(err, HF_EUSAGE, "the path is empty");
    }
    if (option_given(call, "table") && !option_given(call, "loaded")) {
        /* Under a root that is given, the table is looked for there and not in hbase.rootdir. */
        hf_dataset *dataset;
        hf_open_options how = {.no_wal = true, .lenient = true, .regions_only = true};
        HF_TRY(open_dataset(&dataset, call, 0, how, err));
        hf_dataset_free(dataset);
    }
    HF_TRY(read_verify_options(options, call, err));
    HF_TRY(settle_catalog_early(call, SEARCH_CONFIG, err));
    options->loaded = option_given(call, "loaded");
    options->has_now = true;
    return read_now(&options->now_ms, call, err);
}

static hf_status print_part(struct invocation *call, const hf_verify_options *options,
                            const char *text, hf_error *err)
{
    const char *slash = strchr(text, '/');
    uint64_t part, count;
    if (!slash || !hf_parse_u64(&part, hf_bytes_at(text, (size_t)(slash - text))) ||
        !hf_parse_u64(&count, hf_bytes_of(slash + 1)) || part >= count)
        return hf_fail(err, HF_EUSAGE, "--part takes I/N with I below N, such as 0/4");
    hf_verify_request request;
    HF_TRY(hf_verify_request_of(&request, call->context, call->args, call->arg_count, options,
                                &call->arena, err));
    hf_buffer lines = {0};
    hf_status status = hf_verify_part(&lines, call->context, &request, part, count, err);
    if (status == HF_OK)
        status = print_bytes(call, hf_buffer_bytes(&lines), err);
    hf_buffer_release(&lines);
    return status;
}

/* Each table has a catalog of its own, unless one is given. */
static hf_status check_catalogs(hf_report *report, struct invocation *call, hf_error *err)
{
    const struct known_catalog *given = call->catalog;
    for (size_t i = 0; i < report->checked_datasets; i++) {
        const hf_dataset *dataset = report->datasets.items[i];
        call->catalog = given;
        HF_TRY(settle_catalog(call, dataset, SEARCH_CONFIG, err));
        if (catalog_of(call) && dataset->files.count)
            HF_TRY(hf_check_catalog(report, dataset, catalog_of(call), err));
    }
    return HF_OK;
}

static hf_status verify(hf_report **report, struct invocation *call, hf_verify_options *options,
                        hf_error *err)
{
    const char *path = option_text(call, "summaries");
    hf_buffer lines = {0};
    hf_status status =
        path ? hf_read_file(&lines, call->context, path, MAX_SUMMARIES_SIZE, err) : HF_OK;
    status = hf_in_setting(status, path, err);
    options->summaries = hf_buffer_bytes(&lines);
    if (status >= 0)
        status = hf_verify(report, call->context, call->args, call->arg_count, options, err);
    hf_buffer_release(&lines);
    return status < 0 && err->line > 0 ? hf_in_file(status, path, err) : status;
}

static hf_status run_verify(struct invocation *call, hf_error *err)
{
    hf_verify_options options;
    HF_TRY(read_options(&options, call, err));
    progress_show(call);
    if (option_given(call, "part"))
        return print_part(call, &options, option_text(call, "part"), err);
    hf_report *report;
    HF_TRY(verify(&report, call, &options, err));
    if (check_catalogs(report, call, err) < 0) {
        hf_report_free(report);
        return hf_error_status(err);
    }
    progress_hide(call);

    hf_report_info info = {.size = sizeof info};
    bool ok = hf_report_describe(&info, report, err) == HF_OK && info.errors == 0 &&
              !(option_given(call, "strict") && info.warnings > 0);
    hf_status status = option_given(call, "json")
                           ? print_json(call, hf_report_to_json(report, ok), err)
                           : print_verify_report(call, report, option_given(call, "all"), err);
    hf_report_free(report);
    if (!ok)
        call->exit_code = HF_MAX(call->exit_code, EXIT_DATA_FAULT);
    return status;
}

const struct command verify_command = {
    .name = "verify",
    .group = GROUP_CHECK,
    .arguments = "PATH...",
    .summary = "Check every byte of the files, and predict a bulk load",
    .details = "PATH is an HFile, a staging directory, a table, a root or any directory. For a\n"
               "staging directory it also says what HBase's loader will do with each file; the\n"
               "more it is told about the table, the more it checks. Errors give exit status 1.\n",
    .examples = "verify samples/items.hfile\n"
                "verify samples/staging --schema samples/describe.txt --splits samples/splits.txt\n"
                "verify samples/staging --table-dir samples/table --json\n",
    .manual = "hfsh-verify(1)",
    .min_args = 1,
    .max_args = ANY_NUMBER,
    .arg_kinds = {VALUE_PATH},
    .options = {verify_options, catalog_options, loader_options, table_options, log_options,
                layout_options, report_options},
    .takes_open_path = true,
    .takes_names = true,
    .run = run_verify,
};
