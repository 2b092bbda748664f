#include "cli/commands/verify/report.h"
#include "cli/options/dataset.h"
#include "cli/options/loader.h"
#include "cli/options/options.h"
#include "core/base/number.h"
#include "core/time/timestamp.h"

#define MAX_SUMMARIES_SIZE (1024 * HF_MIB)

static const struct option_spec verify_options[] = {
    {.name = "strict", .help = "exit with 1 on a warning too"},
    {.name = "all", .help = "list every file, and explain the notes too"},
    {.name = "loaded", .help = "say what the table shows of a load, from its manifest or a copy"},
    {.name = "now", .value = "T", .help = "the time by which TTLs are judged"},
    {.name = "part", .value = "I/N", .help = "check share I (from 0) of N, and print summaries"},
    {"summaries", "FILE", "take what the parts printed as checked", .kind = VALUE_PATH},
    {0},
};

/* Moves the manifests from the request's paths to its manifests. */
static hf_status read_manifests(hf_verify_request *request, struct invocation *call, hf_error *err)
{
    hf_manifest *manifests = hf_arena_array(&call->arena, call->arg_count, sizeof *manifests);
    const char **paths = hf_arena_array(&call->arena, call->arg_count, sizeof *paths);
    if (!manifests || !paths)
        return hf_fail_memory(err);
    request->manifests = manifests;
    request->paths = paths;
    request->path_count = 0;
    for (size_t i = 0; i < call->arg_count; i++) {
        hf_status status = hf_manifest_read(&manifests[request->manifest_count], call->context,
                                            call->args[i], &call->arena, err);
        HF_TRY(status);
        if (status == HF_OK)
            request->manifest_count++;
        else
            paths[request->path_count++] = call->args[i];
    }
    return HF_OK;
}

static hf_status find_loaded_table(hf_verify_request *request, struct invocation *call,
                                   hf_error *err)
{
    const char *name = request->table_name;
    for (size_t i = 0; !request->table_name && i < request->manifest_count; i++) {
        if (name && strcmp(name, request->manifests[i].table) != 0)
            return hf_fail_fix(err, HF_EUSAGE, "verify the loads of each table on their own",
                               "the manifests are of tables %s and %s", name,
                               request->manifests[i].table);
        name = request->manifests[i].table;
    }
    if (!name)
        return hf_fail_fix(err, HF_EUSAGE, "give --table-dir or --table",
                           "--loaded needs the table");
    hf_status status = find_table(&request->table_path, call, name, err);
    if (status < 0 && status != HF_ECANCELLED)
        hf_error_prefix(err, "--loaded needs the files of table %s", name);
    if (status < 0 && !err->fix[0])
        hf_error_advise(err, "run it as a user who may read them, or give --table-dir");
    return status;
}

static hf_status read_request(hf_verify_request *request, struct invocation *call, hf_error *err)
{
    for (size_t i = 0; i < call->arg_count; i++) {
        if (call->args[i][0] == '\0')
            return hf_fail(err, HF_EUSAGE, "the path is empty");
    }
    if (option_given(call, "table") && !option_given(call, "loaded")) {
        /* Under a root that is given, the table is looked for there and not in hbase.rootdir. */
        hf_dataset *dataset;
        hf_dataset_options how = {.detail = HF_DETAIL_REGIONS, .lenient = true};
        HF_TRY(open_dataset(&dataset, call, 0, &how, err));
        hf_dataset_free(dataset);
    }
    HF_TRY(read_verify_request(request, call, err));
    request->paths = call->args;
    request->path_count = call->arg_count;
    request->loaded = option_given(call, "loaded");
    if (request->loaded)
        HF_TRY(read_manifests(request, call, err));
    if (request->loaded && !request->table_path)
        HF_TRY(find_loaded_table(request, call, err));
    const char *now = option_text(call, "now");
    if (!now)
        return HF_OK;
    return about_option(hf_time_parse(&request->now, hf_bytes_of(now), HF_TIME_MS, err), "now",
                        err);
}

static hf_status print_part(struct invocation *call, const hf_verify_request *request,
                            const char *text, hf_error *err)
{
    const char *slash = strchr(text, '/');
    uint64_t part, count;
    if (!slash || !hf_parse_u64(&part, hf_bytes_at(text, (size_t)(slash - text))) ||
        !hf_parse_u64(&count, hf_bytes_of(slash + 1)) || part >= count)
        return hf_fail(err, HF_EUSAGE, "--part takes I/N with I below N, such as 0/4");
    hf_buffer lines = {0};
    hf_status status = hf_verify_part(&lines, call->context, request, part, count, err);
    if (status == HF_OK)
        status = print_bytes(call, hf_buffer_bytes(&lines), err);
    hf_buffer_release(&lines);
    return status;
}

static hf_status verify(hf_report **report, struct invocation *call, hf_verify_request *request,
                        hf_error *err)
{
    const char *path = option_text(call, "summaries");
    hf_buffer lines = {0};
    hf_status status =
        path ? hf_read_file(&lines, call->context, path, MAX_SUMMARIES_SIZE, err) : HF_OK;
    request->known_summaries = hf_buffer_bytes(&lines);
    if (status >= 0)
        status = hf_verify(report, call->context, request, err);
    hf_buffer_release(&lines);
    return status < 0 && err->line > 0 ? hf_in_file(status, path, err) : status;
}

static hf_status run_verify(struct invocation *call, hf_error *err)
{
    hf_verify_request request;
    HF_TRY(read_request(&request, call, err));
    progress_show(call);
    if (option_given(call, "part"))
        return print_part(call, &request, option_text(call, "part"), err);
    hf_report *report;
    HF_TRY(verify(&report, call, &request, err));
    progress_hide(call);

    bool ok = hf_report_count(report, HF_ERROR) == 0 &&
              !(option_given(call, "strict") && hf_report_count(report, HF_WARNING) > 0);
    hf_status status = option_given(call, "json")
                           ? print_json(call, verify_report_json(report, ok), err)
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
    .options = {verify_options, loader_options, table_options, log_options, layout_options,
                report_options},
    .takes_open_path = true,
    .run = run_verify,
};
