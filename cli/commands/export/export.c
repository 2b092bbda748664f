#include "cli/commands/export/export.h"
#include "cli/options/options.h"
#include "cli/options/steps.h"
#include "core/io/work_directory.h"

#define MAX_SURVEYS_SIZE (256 * HF_MIB)

static const char *const step_names[] = {"plan", "survey", "write", "commit", "clean", NULL};

static const struct option_spec export_options[] = {
    {"output", "FILE", "write there, whole or not at all", .kind = VALUE_PATH, .letter = 'o'},
    {"format", "FORMAT", "by default as FILE ends, or else csv", .choices = hf_record_format_names},
    {"force", .help = "replace a FILE that is already there"},
    {"shuffle", "STEP", "run one step for a cluster's driver", .choices = step_names},
    {"part", "I/N", .help = "with --shuffle, which region of --splits"},
    {0},
};

struct export_job {
    struct invocation *call;
    struct query_request query;
    hf_export_request request;
    hf_export_target target;
    hf_buffer surveys;
};

static hf_status print_plan(struct export_job *job, hf_error *err)
{
    struct invocation *call = job->call;
    const char *work, *version;
    bool needs_survey;
    if (!job->target.path)
        return hf_fail(err, HF_EUSAGE, "on a cluster, export needs a directory to make, with -o");
    if (job->target.format == HF_RECORDS_PARQUET)
        HF_TRY(hf_sql_version(&version, err));
    HF_TRY(hf_export_survey(NULL, &needs_survey, &job->request, job->target.format, err));
    HF_TRY(hf_work_directory_create(&work, call->context, job->target.path, &call->arena, err));
    return print_read_plan(call, &job->query,
                           json_pack("{so so ss sb}", "output", hf_json_of_text(job->target.path),
                                     "work", hf_json_of_text(work), "format",
                                     hf_record_format_names[job->target.format], "survey",
                                     needs_survey),
                           err);
}

static hf_status print_survey(struct export_job *job, hf_error *err)
{
    bool is_needed;
    HF_TRY(hf_export_survey(&job->surveys, &is_needed, &job->request, job->target.format, err));
    return print_bytes(job->call, hf_buffer_bytes(&job->surveys), err);
}

/* One file, in a directory of its own. */
static hf_status write_part(struct export_job *job, hf_error *err)
{
    struct invocation *call = job->call;
    hf_export_target *target = &job->target;
    uint64_t part, parts;
    HF_TRY(read_part(&part, &parts, call, err));
    if (!target->path)
        return hf_fail(err, HF_EUSAGE, "this step needs a directory to make, with -o");
    hf_status status = hf_read_file(&job->surveys, call->context, "-", MAX_SURVEYS_SIZE, err);
    HF_TRY(hf_in_setting(status, "-", err));
    hf_bytes surveys = hf_buffer_bytes(&job->surveys);
    job->request.surveys = surveys.len ? &surveys : NULL;
    HF_TRY(hf_output_directory_create(&target->directory, call->context, target->path, err));
    target->path = hf_arena_printf(&call->arena, "part-%0*ju.%s", parts > 100000 ? 10 : 5,
                                   (uintmax_t)part, hf_record_format_names[target->format]);
    HF_TRY(hf_arena_check(&call->arena, err));
    hf_export_result result;
    HF_TRY(
        hf_in_file(hf_export(&result, &job->request, target, err), job->query.dataset->path, err));
    HF_TRY(hf_output_directory_commit(target->directory, err));
    report_gaps(call, job->query.query.as_of.gaps);
    return print_json(call,
                      json_pack("{sI sI sI}", "rows", (json_int_t)result.rows, "size",
                                (json_int_t)result.size, "cells_left_out",
                                (json_int_t)result.cells_left_out),
                      err);
}

static hf_status export(struct export_job *job, hf_error *err)
{
    struct invocation *call = job->call;
    struct query_request *query = &job->query;
    hf_status status = run_closing_step(call, err);
    if (status != HF_END)
        return status;
    if (option_given(call, "part") != (is_step(call, "survey") || is_step(call, "write")))
        return hf_fail(err, HF_EUSAGE, "--part goes with --shuffle survey or write, which need it");
    HF_TRY(read_export_target(&job->target, call, HF_RECORDS_CSV, err));
    HF_TRY(open_query(query, call, SEARCH_PHOENIX, err));
    HF_TRY(check_export_target(&job->target, call, query->dataset, err));
    job->request = (hf_export_request){query->dataset, query->query, query->row_limit,
                                       .layout = record_layout_of(query, call)};
    if (option_given(call, "shuffle"))
        return (is_step(call, "plan")     ? print_plan
                : is_step(call, "survey") ? print_survey
                                          : write_part)(job, err);
    hf_export_result result;
    progress_show(call);
    HF_TRY(hf_in_file(hf_export(&result, &job->request, &job->target, err), query->dataset->path,
                      err));
    report_export(call, &job->target, &result);
    report_gaps(call, query->query.as_of.gaps);
    return HF_OK;
}

static hf_status run_export(struct invocation *call, hf_error *err)
{
    struct export_job job = {.call = call};
    hf_status status = export(&job, err);
    hf_output_directory_free(job.target.directory);
    hf_buffer_release(&job.surveys);
    hf_dataset_free(job.query.dataset);
    return status;
}

const struct command export_command = {
    .name = "export",
    .group = GROUP_SHIP,
    .arguments = "PATH [-o FILE]",
    .summary = "Write a record for each row, as CSV, TSV, JSON lines or Parquet",
    .details = "The columns are the catalog's, or Phoenix's, or else row and each\n"
               "family:qualifier. `import` reads the result back.\n",
    .examples = "export samples/table --as d:stock=long\n"
                "export samples/events.hfile --catalog samples/events.json -o events.jsonl\n",
    .manual = "hfsh-export(1)",
    .min_args = 1,
    .max_args = 1,
    .arg_kinds = {VALUE_PATH},
    .options = {export_options, work_options, row_limit_options, filter_options, key_options,
                catalog_options, TYPE_OPTIONS, NOW_OPTIONS, as_of_options, select_options,
                time_options, table_options, log_options, layout_options},
    .takes_open_path = true,
    .sees_edits = true,
    .takes_names = true,
    .run = run_export,
};
