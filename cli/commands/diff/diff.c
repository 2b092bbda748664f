#include "cli/commands/diff/report.h"
#include "cli/options/cell_printer.h"
#include "cli/options/dataset.h"
#include "cli/options/options.h"
#include "cli/options/query.h"
#include "cli/options/select.h"
#include "core/base/names.h"

/* In the order of the bits HF_PART_*. */
static const char *const ignorable[] = {"timestamps", "values", "tags", NULL};

static const struct option_spec diff_options[] = {
    {"ignore", "PARTS", "overlook timestamps, values or tags; a comma joins them", .repeats = true},
    {"visible", .help = "compare what HBase would show, not what is stored"},
    {"versions", "N|all", .help = "with --visible, how many versions of a column (1)"},
    {"now", "T", .help = "with --visible, the current time for TTLs"},
    {"meta", .help = "compare findings, settings, trailers and file info instead of cells"},
    {"summary", .help = "only count the differences"},
    {0},
};

static hf_status read_ignored(unsigned *ignored, struct invocation *call, hf_error *err)
{
    size_t position = 0;
    for (const char *text; (text = option_next(call, "ignore", &position));) {
        char *rest = hf_arena_printf(&call->arena, "%s", text);
        HF_TRY(hf_arena_check(&call->arena, err));
        while (rest) {
            int index;
            HF_TRY(about_option(hf_name_choose(&index, ignorable, "part", strsep(&rest, ","), err),
                                "ignore", err));
            *ignored |= 1u << index;
        }
    }
    return HF_OK;
}

static hf_status read_diff_options(hf_diff_options *options, uint64_t *limit,
                                   struct invocation *call, hf_error *err)
{
    unsigned ignored = 0;
    hf_scan_options scan;
    HF_TRY(read_ignored(&ignored, call, err));
    HF_TRY(read_scan_options(&scan, limit, call, err));
    hf_as_of as_of = {0};
    if (option_given(call, "visible"))
        HF_TRY(read_as_of(&as_of, call, err));
    *options = (hf_diff_options){.size = sizeof *options,
                                 .selection = scan.selection,
                                 .ignored = ignored,
                                 .visible = option_given(call, "visible"),
                                 .versions = scan.versions,
                                 .has_now = true,
                                 .now_ms = scan.now_ms,
                                 .has_as_of = as_of.is_set,
                                 .as_of = as_of.time,
                                 .gaps = as_of.gaps,
                                 .allow_gaps = !as_of.refuses_gaps};
    if (!options->visible && (option_typed(call, "versions") || option_typed(call, "now") ||
                              option_typed(call, "as-of")))
        return hf_fail_fix(err, HF_EUSAGE, "add --visible",
                           "--versions, --now and --as-of do not apply to stored cells");
    if (option_given(call, "summary"))
        *limit = 0;
    return HF_OK;
}

/* With only the shell's open path, A is that path without the pending edits, and B with them. */
static hf_status open_sides(hf_dataset **a, hf_dataset **b, struct invocation *call,
                            const hf_selection *selection, hf_error *err)
{
    hf_open_options how = {.rows = selection->rows, .selection = selection};
    if (call->arg_count == 1)
        HF_TRY(open_dataset_path(a, call, call->args[0], how, err));
    else
        HF_TRY(open_dataset(a, call, 0, how, err));
    return open_dataset(b, call, call->arg_count - 1, how, err);
}

static hf_status compare_sides(hf_diff *comparison, uint64_t limit, struct diff_report *report,
                               hf_error *err)
{
    struct invocation *call = report->call;
    progress_show(call);
    const hf_diff_side *sides = comparison->sides;
    report->style.raw_keys =
        sides[0].dataset->order == HF_ORDER_RAW && sides[1].dataset->order == HF_ORDER_RAW;
    comparison->limit = limit;
    comparison->format = format_change;
    comparison->emit = emit_changes;
    comparison->state = report;
    hf_diff_counts counts = {.size = sizeof counts};
    hf_status status = hf_diff_run(&counts, comparison, NULL, NULL, err);
    progress_hide(call);
    if (status == HF_EORDER && comparison->query.mode != HF_READ_STORED)
        hf_error_advise(err, "what HBase would show of it is not defined: repair it, or compare "
                             "the stored cells without --visible");
    HF_TRY(status);
    for (size_t i = 0; i < call->arg_count; i++) {
        if (sides[i].disorder.status)
            warn(call, "%s: %s; its cells were compared in sorted order", sides[i].disorder.path,
                 sides[i].disorder.message);
    }
    report_gaps(call, comparison->query.as_of.gaps);
    call->exit_code = hf_diff_count(&comparison->totals) > 0;
    return finish_diff_report(report, &comparison->totals, err);
}

static hf_status diff_cells(struct diff_report *report, hf_error *err)
{
    struct invocation *call = report->call;
    hf_diff_options options;
    uint64_t limit;
    enum catalog_search search = search_for_cells(call);
    HF_TRY(settle_catalog_early(call, search, err));
    HF_TRY(read_diff_options(&options, &limit, call, err));
    HF_TRY(read_cell_style(&report->style, call, HF_FORMAT_TSV, err));
    if (report->json)
        report->style.format = HF_FORMAT_JSONL;
    hf_dataset *a = NULL, *b = NULL;
    hf_diff *comparison = NULL;
    hf_status status = open_sides(&a, &b, call, &options.selection, err);
    if (status == HF_OK)
        status = settle_catalog(call, a->table || !b->table ? a : b, search, err);
    report->style.catalog = catalog_for_cells(call);
    if (status == HF_OK)
        status = hf_diff_create(&comparison, a, b, &options, err);
    if (status == HF_OK)
        status = read_key_ranges(&comparison->query, call, a, err);
    if (status == HF_OK)
        status = hf_query_plan(&comparison->query, a, &call->arena, err);
    if (status == HF_OK)
        status = compare_sides(comparison, limit, report, err);
    hf_diff_free(comparison);
    hf_dataset_free(a);
    hf_dataset_free(b);
    return status;
}

static hf_status diff_metadata(const struct diff_report *report, hf_error *err)
{
    struct invocation *call = report->call;
    if (call->arg_count < 2 || !*call->args[0] || strcmp(call->args[0], "-") == 0 ||
        strcmp(call->args[1], "-") == 0)
        return hf_fail_fix(err, HF_EUSAGE, "save standard input or pending edits to a file first",
                           "--meta needs two paths");
    hf_verify_options options = {.size = sizeof options, .no_wal = true};
    hf_report *reports[2] = {0};
    hf_contrasts contrasts = {0};
    hf_status status = HF_OK;
    progress_show(call);
    for (size_t side = 0; status == HF_OK && side < 2; side++)
        status = hf_verify(&reports[side], call->context, &call->args[side], 1, &options, err);
    if (status == HF_OK)
        status = hf_contrast_reports(&contrasts, call->context,
                                     (const hf_report *[]){reports[0], reports[1]}, err);
    progress_hide(call);
    if (status == HF_OK)
        status = print_contrasts(report, &contrasts, err);
    call->exit_code = contrasts.differences.count > 0;
    hf_contrasts_release(&contrasts);
    hf_report_free(reports[0]);
    hf_report_free(reports[1]);
    return status;
}

static hf_status run_diff(struct invocation *call, hf_error *err)
{
    if (call->arg_count < 2 && !call->workspace)
        return hf_fail_fix(err, HF_EUSAGE, "usage: hfsh diff A B", "diff needs two paths");
    HF_TRY(options_exclude(call, "meta", "visible", err));
    HF_TRY(options_exclude(call, "meta", "ignore", err));
    HF_TRY(options_exclude(call, "meta", "as-of", err));
    HF_TRY(options_exclude(call, "meta", "key", err));
    struct diff_report report = {
        .call = call,
        .names = {*call->args[0] ? call->args[0] : "nothing",
                  call->arg_count > 1 ? call->args[1] : "with the pending edits"},
        .json = option_given(call, "json"),
    };
    return option_given(call, "meta") ? diff_metadata(&report, err) : diff_cells(&report, err);
}

const struct command diff_command = {
    .name = "diff",
    .group = GROUP_CHECK,
    .arguments = "A B",
    .summary = "Compare cells or metadata, whatever the codec or division into files",
    .details = "A and B are files, directories or tables. The exit status is 0 if they are the\n"
               "same, 1 if they differ and 2 on trouble. --limit cuts the list, not the counts.\n"
               "In the shell, what is open is A; with no argument, the pending edits are shown.\n",
    .examples = "diff samples/items.hfile samples/items-edited.hfile\n"
                "diff samples/table samples/staging --visible --ignore timestamps\n"
                "diff --meta samples/items.hfile samples/broken-staging/d/part-r-00002\n",
    .manual = "hfsh-diff(1)",
    .min_args = 1,
    .max_args = 2,
    .arg_kinds = {VALUE_PATH, VALUE_PATH},
    .options = {diff_options, key_options, catalog_options, as_of_options, report_options,
                format_options, select_options, limit_options, time_options, table_options,
                layout_options, log_options},
    .takes_open_path = true,
    .sees_edits = true,
    .faults_are_trouble = true,
    .takes_names = true,
    .run = run_diff,
};
