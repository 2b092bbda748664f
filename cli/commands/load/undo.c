#include "cli/commands/load/undo.h"

#include "cli/commands/restore/report.h"
#include "cli/options/options.h"
#include "core/dataset/open/open.h"
#include "core/ops/restore/column.h"

struct way_back {
    hf_restore restore;
    hf_dataset *table, *load;
    hf_destination to;
};

static hf_status plan(struct way_back *back, const struct load_run *run,
                      const hf_verify_request *request, hf_error *err)
{
    struct invocation *call = run->call;
    hf_restore *restore = &back->restore;
    if (!request->table_path)
        return hf_fail_fix(err, HF_EUSAGE,
                           "run it as a user who can read hbase.rootdir, or give --table-dir",
                           "the table's files cannot be read");
    /* The way back holds the table's values, so it is protected as they are. */
    call->context->notes_origins = true;
    HF_TRY(hf_dataset_build(&back->load, call->context, run->directory,
                            &(hf_dataset_options){.layout = HF_LAYOUT_STAGING}, err));
    restore->table.load = back->load;
    HF_TRY(hf_restore_select_load(restore, err));
    hf_dataset_options how = {
        .schema = request->schema, .logs = request->logs, .rows = restore->selection.rows};
    HF_TRY(hf_dataset_build(&back->table, call->context, request->table_path, &how, err));
    restore->table.dataset = restore->source = back->table;
    restore->now = request->now;

    back->to = (hf_destination){call->context, option_text(call, "undo"), .is_staging = true,
                                .table = {request->schema, .splits = request->splits},
                                .options = {sizeof back->to.options, .table = &back->to.table}};
    restore->to = &back->to;
    HF_TRY(hf_restore_check_sides(restore, err));
    if (option_given(call, "dry-run"))
        restore->to = NULL;
    progress_show(call);
    HF_TRY(hf_restore_run(restore, err));
    progress_hide(call);
    return HF_OK;
}

static void report(struct load_run *run, const hf_restore *restore)
{
    struct invocation *call = run->call;
    if (restore->to && restore->is_needed)
        run->undo = hf_path_resolve(&call->arena, restore->to->path);
    warn_of_restore(call, restore, "the way back");
    if (option_given(call, "json"))
        run->undo_json = restore_json(call, restore);
    else if (!restore->is_needed)
        print(call, "the load changes nothing that a scan shows, so no way back is saved\n");
    else
        print(call, "the way back %s\n", restore_counts_text(call, restore));
    if (run->undo)
        note(call, "saved the way back; to take it: hfsh load %s %s",
             shell_word(call, restore->to->path), shell_word(call, run->table));
}

hf_status save_undo(struct load_run *run, const hf_verify_request *request, hf_error *err)
{
    struct way_back back = {0};
    hf_status status = plan(&back, run, request, err);
    run->call->context->notes_origins = false;
    if (status == HF_OK)
        report(run, &back.restore);
    else if (!hf_is_fatal(status))
        hf_error_prefix(err, "nothing was loaded, because no way back can be saved");
    if (status < 0 && err->id && strcmp(err->id, HF_RESTORE_BLOCKED) == 0)
        hf_error_advise(
            err, "change that cell of the load; or take a snapshot, and load without --undo");
    hf_restore_release(&back.restore);
    hf_dataset_free(back.table);
    hf_dataset_free(back.load);
    return status < 0 ? status : hf_arena_check(&run->call->arena, err);
}
