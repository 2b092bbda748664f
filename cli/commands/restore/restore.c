#include "cli/commands/restore/report.h"
#include "cli/options/as_of.h"
#include "cli/options/destination.h"
#include "cli/options/options.h"
#include "cli/options/select.h"
#include "cli/shell/state/state.h"
#include "core/base/number.h"
#include "core/view/scan.h"

#define MOST_PENDING_EDITS 1000000

static const struct option_spec restore_options[] = {
    {"from", "PATH", "what the table should show: a snapshot, a table, a directory or an HFile",
     .kind = VALUE_PATH, .takes_name = true},
    {"output", "DIR", "the staging directory to make", .kind = VALUE_PATH, .letter = 'o'},
    {"dry-run", .help = "only say what would change"},
    {"ignore-timestamps", .help = "leave a column alone if only its timestamp differs"},
    {"allow-empty", .help = "go ahead though the source is empty, and so delete everything"},
    {"now", "T", .help = "the current time, for TTLs and new timestamps"},
    {0},
};

struct restore_run {
    struct invocation *call;
    hf_restore restore;
    hf_dataset *table, *source; /* the second only with --from */
    hf_destination to;
    HF_ARRAY(hf_cell) edits;
};

static hf_status read_request(hf_restore *restore, struct invocation *call, hf_error *err)
{
    HF_TRY(options_exclude(call, "from", "as-of", err));
    if (!option_given(call, "from") && !option_given(call, "as-of"))
        return hf_fail_fix(err, HF_EUSAGE, "add --from PATH or --as-of T",
                           "restore needs a source");
    if (!option_given(call, "output") && !option_given(call, "dry-run") && !call->workspace)
        return hf_fail_fix(err, HF_EUSAGE, "name it with -o DIR, or add --dry-run",
                           "restore needs an output");
    if (option_given(call, "output") && call->workspace && call->workspace->edit_count > 0)
        return hf_fail_fix(err, HF_EUSAGE, "leave out -o, and then `save DIR --edits --staging`",
                           "the directory would lack the pending edits");
    if (!option_given(call, "from"))
        HF_TRY(read_as_of(&restore->as_of, call, err));
    uint64_t limit;
    HF_TRY(read_selection(&restore->selection, &limit, call, err));
    if (limit == 0)
        return hf_fail(err, HF_EUSAGE, "--limit 0 would restore nothing");
    restore->limit = limit == NO_LIMIT ? 0 : limit;
    restore->ignores_timestamps = option_given(call, "ignore-timestamps");
    restore->accepts_gaps = !restore->as_of.refuses_gaps;
    restore->as_of.refuses_gaps = false; /* its seeks read rows that it does not restore */
    return read_now(&restore->now, call, err);
}

/* Whole rows are read, since the record of the directory covers every family. */
static hf_status open_sides(struct restore_run *run, hf_error *err)
{
    struct invocation *call = run->call;
    hf_restore *restore = &run->restore;
    hf_selection rows = {.rows = restore->selection.rows};
    hf_open_options how = {.rows = rows.rows, .selection = &rows};
    HF_TRY(open_dataset(&run->table, call, 0, how, err));
    restore->table.dataset = restore->source = run->table;
    HF_TRY(hf_check_families(run->table, &restore->selection, err));
    if (option_given(call, "output") && !option_given(call, "dry-run")) {
        HF_TRY(read_destination(&run->to, call, option_text(call, "output"), true, err));
        hf_destination_follow(&run->to, run->table);
        restore->to = &run->to;
    }
    if (!option_given(call, "from"))
        return HF_OK;
    if (!*option_text(call, "from"))
        return hf_fail(err, HF_EUSAGE, "--from: the path is empty");
    HF_TRY(open_dataset_path(&run->source, call, option_text(call, "from"), how, err));
    restore->source = run->source;
    return HF_OK;
}

/* Beyond the selection, for which the sides were opened. */
static hf_status source_shows_any(bool *shows, const struct restore_run *run, hf_query query,
                                  hf_error *err)
{
    const hf_dataset *source = run->restore.source;
    bool is_narrowed = query.selection.rows.start.len || query.selection.rows.stop.len;
    query.selection = (hf_selection){0};
    if (!is_narrowed || !hf_layout_has_stores(source->layout))
        return hf_shows_any(shows, source, &query, err);
    hf_dataset *whole;
    HF_TRY(open_dataset_path(&whole, run->call, source->path, (hf_open_options){.lenient = true},
                             err));
    hf_status status = hf_shows_any(shows, whole, &query, err);
    hf_dataset_free(whole);
    return status;
}

/* A wrong path or a date before the table's first cell should not empty it. */
static hf_status refuse_empty_source(const struct restore_run *run, hf_error *err)
{
    const hf_restore *restore = &run->restore;
    hf_query query = hf_restore_query(restore, restore->selection.rows, true);
    hf_query of_table = hf_restore_query(restore, restore->selection.rows, false);
    bool has_cells = option_given(run->call, "allow-empty"), deletes = false;
    query.as_of.gaps = NULL;
    if (!has_cells)
        HF_TRY(hf_shows_any(&has_cells, restore->source, &query, err));
    if (!has_cells)
        HF_TRY(source_shows_any(&has_cells, run, query, err));
    if (!has_cells)
        HF_TRY(hf_shows_any(&deletes, run->table, &of_table, err));
    if (!deletes)
        return HF_OK;
    hf_error_set(err, HF_EDATA, "restore.empty_source", -1,
                 "it shows no cell%s, so the restore would only delete",
                 restore->as_of.is_set ? " at that time" : "");
    hf_error_advise(err, "check the %s; if that is meant, add --allow-empty",
                    restore->as_of.is_set ? "time" : "path");
    return hf_in_file(HF_EDATA, restore->source->path, err);
}

static hf_status keep_as_edits(const hf_cell *cells, size_t count, void *state, hf_error *err)
{
    struct restore_run *run = state;
    if (run->edits.count + count > MOST_PENDING_EDITS)
        return hf_fail_fix(err, HF_ELIMIT, "write them to a staging directory with -o DIR",
                           "the restore takes more than %s",
                           hf_show_amount(MOST_PENDING_EDITS, "pending edit").text);
    for (size_t i = 0; i < count; i++)
        HF_TRY(HF_ARRAY_PUSH(&run->edits, hf_cell_copy(&run->call->arena, &cells[i]), err));
    return hf_arena_check(&run->call->arena, err);
}

static hf_status report(const struct restore_run *run, hf_error *err)
{
    struct invocation *call = run->call;
    const hf_restore *restore = &run->restore;
    if (option_given(call, "json")) {
        HF_TRY(print_json(call, restore_json(call, restore), err));
    } else if (!restore->is_needed) {
        print(call, "nothing to change: the table shows the source's values\n");
    } else {
        HF_TRY(print_restore_examples(call, restore, err));
        print(call, "%sthe restore %s%s\n", style_code(call, STYLE_BOLD),
              restore_counts_text(call, restore), style_code(call, STYLE_PLAIN));
    }
    HF_TRY(flush_output(call, err));
    report_gaps(call, restore->as_of.gaps);
    warn_of_restore(call, restore, "the restore");
    if (!restore->is_needed || option_given(call, "json"))
        return HF_OK;
    if (restore->to)
        note_written(call, restore->to, &restore->written);
    else if (restore->take)
        note(call, "that makes %s, which `undo` takes back",
             hf_show_amount(run->edits.count, "pending edit").text);
    return HF_OK;
}

static hf_status restore_table(struct restore_run *run, hf_error *err)
{
    struct invocation *call = run->call;
    hf_restore *restore = &run->restore;
    HF_TRY(read_request(restore, call, err));
    HF_TRY(open_sides(run, err));
    HF_TRY(hf_restore_check_sides(restore, err));
    HF_TRY(refuse_empty_source(run, err));
    if (!restore->to && !option_given(call, "dry-run")) {
        restore->take = keep_as_edits;
        restore->state = run;
    }
    progress_show(call);
    HF_TRY(hf_restore_run(restore, err));
    progress_hide(call);
    if (restore->take && restore->is_needed)
        HF_TRY(edit_log_add(&call->shell->edits, run->edits.items, run->edits.count, err));
    return report(run, err);
}

static hf_status run_restore(struct invocation *call, hf_error *err)
{
    struct restore_run run = {.call = call};
    hf_status status = restore_table(&run, err);
    hf_restore_release(&run.restore);
    hf_dataset_free(run.table);
    hf_dataset_free(run.source);
    free(run.edits.items);
    return status;
}

const struct command restore_command = {
    .name = "restore",
    .group = GROUP_MAKE,
    .arguments = "TABLE -o DIR",
    .summary = "Make the load that brings a table to a source's values, or back in time",
    .details =
        "Give --from PATH or --as-of T. What the source lacks is deleted, so narrow it with\n"
        "the select options if the source is only a part. Load DIR with `hfsh load`.\n"
        "In the shell, without -o, the changes to what is open become pending edits.\n",
    .examples = "restore samples/table --as-of 2023-11-16 --dry-run\n"
                "restore samples/table --from samples/staging --column d -o equal\n",
    .manual = "hfsh-restore(1)",
    .min_args = 1,
    .max_args = 1,
    .arg_kinds = {VALUE_PATH},
    .options = {restore_options, as_of_options, select_options, limit_options, time_options,
                output_options, table_options, layout_options, log_options, report_options},
    .takes_open_path = true,
    .sees_edits = true,
    .takes_names = true,
    .run = run_restore,
};
