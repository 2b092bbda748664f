#include "cli/commands/repair/report.h"
#include "cli/options/loader.h"
#include "cli/options/options.h"
#include "cli/options/rewriting.h"
#include "cli/options/select.h"
#include "core/schema/names.h"

/* By hf_family_source. */
static const char *const family_sources[] = {"directory", "cells", NULL};

static const struct option_spec repair_options[] = {
    {"output", "OUT", "the staging directory to make", .kind = VALUE_PATH, .letter = 'o'},
    {"salvage", .help = "keep the sound blocks of damaged files, and say what is lost"},
    {"family-from", "WHICH", "whom to believe when a directory and its cells differ",
     .choices = family_sources},
    {"rename-family", "OLD:NEW", "give the cells of one family another", .repeats = true},
    {"keep-timestamps", .help = "leave timestamps that are not in milliseconds as they are"},
    {"restamp", "T", .help = "the timestamp for cells whose own is negative or Long.MAX"},
    {"empty-row", "ROW", .help = "the row for cells whose own is empty"},
    {0},
};

static hf_status read_renaming(hf_renaming *renaming, struct invocation *call, const char *text,
                               hf_error *err)
{
    const char *colon = strrchr(text, ':');
    if (colon) {
        hf_bytes from = hf_bytes_at(text, (size_t)(colon - text));
        HF_TRY(hf_unescape_typed(&renaming->from, from, &call->arena, err));
        HF_TRY(hf_unescape_typed(&renaming->to, hf_bytes_of(colon + 1), &call->arena, err));
    }
    if (!colon || !hf_is_family_name(renaming->to))
        return hf_fail_fix(err, HF_EUSAGE, "write it as Info:info",
                           "'%s' is not one family, a colon and another",
                           hf_show(hf_bytes_of(text)).text);
    return HF_OK;
}

static hf_status read_families(hf_repair_choices *choices, struct invocation *call, hf_error *err)
{
    HF_TRY(options_exclude(call, "set-family", "family-from", err));
    HF_TRY(options_exclude(call, "set-family", "rename-family", err));
    choices->family_source =
        (hf_family_source)option_choice(call, "family-from", HF_FAMILY_UNDECIDED);
    hf_renaming *renamings = hf_arena_array(&call->arena, call->options.count, sizeof *renamings);
    if (!renamings)
        return hf_fail_memory(err);
    choices->changes.renamings = renamings;
    const char *text;
    for (size_t position = 0; (text = option_next(call, "rename-family", &position));)
        HF_TRY(about_option(
            read_renaming(&renamings[choices->changes.renaming_count++], call, text, err),
            "rename-family", err));
    return HF_OK;
}

static hf_status read_choices(hf_repair_choices *choices, struct invocation *call, hf_error *err)
{
    hf_copy asked = {0};
    HF_TRY(read_changes(&asked, call, err));
    *choices = (hf_repair_choices){
        .salvage = option_given(call, "salvage"),
        .joins_directories = option_choice(call, "layout", 0) == HF_LAYOUT_DIRECTORY,
        .changes = asked.changes,
        .keeps_timestamps = option_given(call, "keep-timestamps"),
        .settles_duplicates = asked.settles_ties,
        .duplicates = asked.duplicates,
    };
    choices->changes.restamps = option_given(call, "restamp");
    HF_TRY(read_families(choices, call, err));
    HF_TRY(option_time(&choices->changes.stamp, call, "restamp", err));
    if (hf_timestamp_is_no_time(choices->changes.stamp))
        return hf_fail(err, HF_EUSAGE, "--restamp: the time must be neither negative nor Long.MAX");
    return option_bytes(&choices->empty_row, call, "empty-row", err);
}

/* The inputs' settings, as amended by the schema and the options. */
static hf_status settings_for(hf_write_settings *settings, hf_bytes family, void *state,
                              hf_error *err)
{
    const struct repair_run *run = state;
    struct destination to = run->to;
    HF_TRY(hf_repair_settings(&to.base, &run->repair, family, err));
    return destination_plan(&to).settings_for(settings, family, &to, err);
}

static hf_status write_copy(struct repair_run *run, hf_staging *staging, hf_error *err)
{
    hf_cursor *cells;
    HF_TRY(hf_repair_cells(&cells, &run->repair, err));
    hf_status status = hf_staging_drain(staging, cells, err);
    hf_cursor_free(cells);
    if (status == HF_OK)
        return commit_staging(&run->written, &run->to, staging, err);
    hf_repair_note_failure(&run->repair, err);
    return status == HF_EDATA && hf_repair_has_needs(&run->repair) ? HF_OK : status;
}

/* The table's own faults, those of the original among them, are none of the copy's. */
static void drop_table_findings(struct repair_run *run, const char *table_path)
{
    hf_finding_list *findings = &run->verdict->findings;
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++) {
        if (hf_path_within(findings->items[i].path, run->to.path))
            findings->items[kept++] = findings->items[i];
        else if (findings->items[i].severity > HF_NOTE)
            run->faulty_table = table_path;
    }
    findings->count = kept;
}

/* A part of a table goes back to where its cells were, so they mean nothing new there. */
static void judge_as_at_rest(hf_finding_list *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        findings->items[i].severity =
            HF_MIN(findings->items[i].severity, findings->items[i].kind->at_rest);
    hf_finding_list_settle(findings);
}

/* Some faults lie in what the cells mean to the table, and no copy fixes those. */
static hf_status verify_copy(struct repair_run *run, hf_verify_request *request, hf_error *err)
{
    request->paths = &run->to.path;
    request->path_count = 1;
    request->layout = HF_LAYOUT_STAGING;
    request->schema = run->to.table.schema;
    request->splits = run->to.table.splits;
    const hf_dataset *input = run->repair.dataset;
    bool stays = !hf_changes_any(&run->repair.choices.changes) &&
                 (request->table_path ? hf_path_within(input->path, request->table_path)
                                      : !option_given(run->to.call, "schema"));
    /* A table's cells would be found to overlap themselves. */
    if (stays)
        request->table_path = NULL;
    HF_TRY(hf_verify(&run->verdict, run->to.call->context, request, err));
    if (request->table_path)
        drop_table_findings(run, request->table_path);
    if (stays && (input->layout == HF_LAYOUT_FAMILY || input->layout == HF_LAYOUT_REGION))
        judge_as_at_rest(&run->verdict->findings);
    return HF_OK;
}

static hf_status repair_dataset(struct repair_run *run, hf_verify_request *request, hf_error *err)
{
    struct table_context *table = &run->to.table;
    const hf_dataset *dataset = run->repair.dataset;
    run->repair.schema = table->schema = table->schema ? table->schema : dataset->schema;
    if (!table->splits && dataset->layout >= HF_LAYOUT_TABLE)
        table->splits = &dataset->splits;

    hf_staging_plan plan = destination_plan(&run->to);
    plan.settings_for = settings_for;
    plan.state = run;
    hf_staging *staging;
    HF_TRY(hf_staging_create(&staging, dataset->context, run->to.path, &plan, err));
    hf_status status = hf_repair_examine(&run->repair, request->now, err);
    if (status == HF_OK && !hf_repair_has_needs(&run->repair) && run->repair.ranked.count > 0)
        status = write_copy(run, staging, err);
    hf_staging_free(staging);
    HF_TRY(status);
    if (run->written.cells > 0)
        HF_TRY(verify_copy(run, request, err));
    progress_hide(run->to.call);
    return report_repair(run, err);
}

static hf_status run_repair(struct invocation *call, hf_error *err)
{
    const char *output = option_text(call, "output");
    if (!output)
        return hf_fail_fix(err, HF_EUSAGE, "name a new directory with -o OUT",
                           "repair needs an output, as it never changes its input");
    if (hf_path_within(output, call->args[0]))
        return hf_in_file(hf_fail_fix(err, HF_EUSAGE, "name a new directory beside it",
                                      "the output is in the input, which is never changed"),
                          output, err);
    struct repair_run run = {0};
    HF_TRY(read_choices(&run.repair.choices, call, err));
    hf_dataset *dataset;
    hf_dataset_options how = {.lenient = true, .logs.mode = HF_LOGS_IF_ANY};
    HF_TRY(open_dataset(&dataset, call, 0, &how, err));
    run.repair.dataset = dataset;
    hf_verify_request request;
    hf_dataset *mob_table = NULL;
    hf_status status = read_destination(&run.to, call, output, true, err);
    if (status == HF_OK)
        status = read_verify_request(&request, call, err);
    if (status == HF_OK)
        status = open_mob_table(&mob_table, &run.to, err);
    run.repair.mob_table = mob_table;
    progress_show(call);
    if (status == HF_OK)
        status = repair_dataset(&run, &request, err);
    hf_report_free(run.verdict);
    hf_repair_release(&run.repair);
    hf_dataset_free(mob_table);
    hf_dataset_free(dataset);
    return status;
}

const struct command repair_command = {
    .name = "repair",
    .group = GROUP_MAKE,
    .arguments = "PATH -o OUT",
    .summary = "Write a corrected copy that loads in one round, and say what changed",
    .details = "It sorts, renames, rescues halves from .tmp, rebuilds indexes, blooms and file\n"
               "info, upgrades old versions, and merges and cuts at the regions. It drops no\n"
               "cell. Where a person must choose, it writes nothing and names the option.\n",
    .examples = "repair samples/broken-staging -o fixed --splits samples/splits.txt --salvage\n",
    .manual = "hfsh-repair(1)",
    .min_args = 1,
    .max_args = 1,
    .arg_kinds = {VALUE_PATH},
    .options = {repair_options, change_options, table_options, output_options, loader_options,
                layout_options, log_options, time_options, report_options},
    .takes_open_path = true,
    .run = run_repair,
};
