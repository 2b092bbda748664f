#include "cli/commands/stats/stats.h"
#include "cli/commands/dump/file_list.h"
#include "cli/options/dataset.h"
#include "cli/options/options.h"
#include "cli/options/select.h"

static hf_status report_file(hf_status status, void *call, const hf_error *err)
{
    return report_and_go_on(call, status, err);
}

static hf_status print_stats(struct invocation *call, struct file_list *files, hf_file_stats *stats,
                             hf_error *err)
{
    bool as_json = option_given(call, "json");
    hf_stats_request request = {.on_failure = report_file, .state = call};
    HF_TRY(read_selection(&request.selection, &request.limit, call, err));
    HF_TRY(list_files(files, call, err));
    request.paths = files->paths.items;
    request.rows = files->rows.items;
    request.file_count = files->paths.count;
    hf_progress_begin(call->context, "reading", files->size);
    progress_show(call);
    if (option_given(call, "try-codecs"))
        return print_codec_trial(call, &request, as_json, err);
    HF_TRY(hf_stats_of_files(stats, call->context, &request, err));
    if (call->exit_code != EXIT_OK && stats->cells.counts.cells == 0)
        return HF_OK;
    if (call->exit_code != EXIT_OK)
        warn(call, "the figures cover only what could be read");
    return as_json ? print_json(call, stats_report_json(stats), err)
                   : print_stats_report(call, stats, err);
}

static hf_status run_stats(struct invocation *call, hf_error *err)
{
    struct file_list files = {0};
    hf_file_stats stats = {0};
    hf_status status = print_stats(call, &files, &stats, err);
    hf_stats_release(&stats.cells);
    release_file_list(&files);
    return status;
}

static const struct option_spec stats_options[] = {
    {.name = "try-codecs", .help = "instead, compare each codec and encoding on these cells"},
    {0},
};

const struct command stats_command = {
    .name = "stats",
    .group = GROUP_LOOK,
    .arguments = "PATH...",
    .summary = "Measure sizes, the widest rows, versions and times",
    .details = "The figures are exact, and cover every stored cell, markers and hidden versions\n"
               "included. A row that lies in several files counts once for each.\n",
    .examples = "stats samples/orders.hfile\n"
                "stats samples/table --column d --json\n"
                "stats samples/orders.hfile --try-codecs\n",
    .manual = "hfsh-inspect(1)",
    .min_args = 1,
    .max_args = ANY_NUMBER,
    .arg_kinds = {VALUE_PATH},
    .options = {stats_options, report_options, select_options, time_options, layout_options,
                table_options},
    .takes_open_path = true,
    .run = run_stats,
};
