#include "cli/commands/dump/file_list.h"
#include "cli/commands/stats/codec_trial.h"
#include "cli/commands/stats/report.h"
#include "cli/options/dataset.h"
#include "cli/options/options.h"
#include "cli/options/select.h"
#include "core/hfile/read/scan.h"

struct survey {
    struct invocation *call;
    struct file_list files;
    hf_source_queue *ahead;
    hf_selection selection;
    uint64_t limit;
    hf_selection of_open_file;
    hf_order order; /* of that file */
    struct stats_report report;
};

static hf_status add_batch(const hf_scan_part *part, hf_batch *batch, void *owner, hf_error *err)
{
    (void)owner;
    return hf_stats_add(part->output, batch, part->reader->order, err);
}

static void release_part(void *output)
{
    hf_stats_release(output);
}

/* Absorbing a part empties it, but the parts that follow a failure are dropped unabsorbed. */
static void begin_part(const hf_scan_part *part, void *owner)
{
    (void)owner;
    hf_stats *stats = part->output;
    if (stats->counts.cells > 0)
        hf_stats_release(stats);
}

static hf_status read_on_all_threads(struct survey *survey, hf_scan *scan, hf_error *err)
{
    struct stats_report *report = &survey->report;
    hf_scan_part part;
    hf_status status;
    while ((status = hf_scan_next(&part, scan, err)) != HF_END) {
        if (status < 0) {
            report->whole_files = false;
            HF_TRY(report_and_go_on(survey->call, status, err));
            continue;
        }
        if (part.first)
            hf_stats_end_row(&report->cells);
        report->file_count += part.first;
        stats_report_add_blocks(report, &part);
        HF_TRY(hf_stats_absorb(&report->cells, part.output, err));
    }
    return HF_OK;
}

static hf_status read_every_cell(struct survey *survey, hf_error *err)
{
    const struct file_list *files = &survey->files;
    survey->report.whole_files = hf_selection_is_everything(&survey->selection);
    for (size_t i = 0; i < files->rows.count; i++)
        survey->report.whole_files &=
            !files->rows.items[i].start.len && !files->rows.items[i].stop.len;
    hf_scan_plan plan = {.file_count = files->paths.count,
                         .paths = files->paths.items,
                         .selection = &survey->selection,
                         .file_rows = files->rows.items,
                         .output_size = sizeof(hf_stats),
                         .begin = begin_part,
                         .consume = add_batch,
                         .release_output = release_part};
    hf_scan *scan;
    HF_TRY(hf_scan_create(&scan, survey->call->context, &plan, NULL, err));
    hf_status status = read_on_all_threads(survey, scan, err);
    hf_scan_free(scan);
    return status;
}

static hf_status open_file(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    struct survey *survey = state;
    survey->of_open_file = survey->selection;
    survey->of_open_file.rows =
        hf_row_range_intersect(survey->selection.rows, survey->files.rows.items[index]);
    hf_stats_end_row(&survey->report.cells);
    survey->report.file_count++;
    hf_reader *reader;
    HF_TRY(hf_reader_open(&reader, survey->call->context, survey->files.paths.items[index], err));
    survey->order = reader->order;
    hf_cursor_options options = {.selection = &survey->of_open_file, .owns_reader = true};
    return hf_reader_parallel_cursor(out, reader, &options, err);
}

static hf_status open_cells(hf_cursor **out, struct survey *survey, hf_error *err)
{
    hf_cursor *all;
    HF_TRY(hf_cursor_chain(&all, survey->files.paths.count, open_file, survey, NULL, err));
    return hf_cursor_limit(out, all, survey->limit, err);
}

static hf_status read_up_to_limit(struct survey *survey, hf_error *err)
{
    hf_cursor *cells;
    HF_TRY(open_cells(&cells, survey, err));
    hf_stats part = {0};
    hf_batch batch;
    hf_status status;
    while ((status = hf_cursor_next_batch(&batch, cells, err)) == HF_OK &&
           (status = hf_stats_add(&part, &batch, survey->order, err)) == HF_OK &&
           (status = hf_stats_absorb(&survey->report.cells, &part, err)) == HF_OK)
        continue;
    hf_stats_release(&part);
    hf_cursor_free(cells);
    return status == HF_END ? HF_OK : report_and_go_on(survey->call, status, err);
}

static hf_status open_ahead(struct survey *survey, hf_error *err)
{
    hf_row_range rows = survey->selection.rows;
    bool whole = !rows.start.len && !rows.stop.len && survey->limit == NO_LIMIT;
    return hf_source_queue_create(&survey->ahead, survey->call->context, survey->files.paths.items,
                                  survey->files.paths.count, whole, err);
}

static hf_status print_survey(struct survey *survey, hf_error *err)
{
    struct invocation *call = survey->call;
    bool as_json = option_given(call, "json");
    HF_TRY(read_selection(&survey->selection, &survey->limit, call, err));
    HF_TRY(list_files(&survey->files, call, err));
    HF_TRY(open_ahead(survey, err));
    hf_progress_begin(call->context, "reading", survey->files.size);
    progress_show(call);
    if (option_given(call, "try-codecs")) {
        hf_cursor *cells;
        HF_TRY(open_cells(&cells, survey, err));
        return print_codec_trial(call, cells, as_json, err);
    }
    HF_TRY(survey->limit == NO_LIMIT ? read_every_cell(survey, err)
                                     : read_up_to_limit(survey, err));
    HF_TRY(hf_stats_finish(&survey->report.cells, err));
    if (call->exit_code != EXIT_OK && survey->report.cells.counts.cells == 0)
        return HF_OK;
    if (call->exit_code != EXIT_OK)
        warn(call, "the figures cover only what could be read");
    return as_json ? print_json(call, stats_report_json(&survey->report), err)
                   : print_stats_report(call, &survey->report, err);
}

static hf_status run_stats(struct invocation *call, hf_error *err)
{
    struct survey survey = {.call = call};
    hf_status status = print_survey(&survey, err);
    hf_stats_release(&survey.report.cells);
    hf_source_queue_free(survey.ahead);
    release_file_list(&survey.files);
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
