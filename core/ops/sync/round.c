#include "core/base/number.h"
#include "core/ops/sync/changes.h"
#include "core/ops/sync/keyless.h"
#include "core/ops/sync/rows.h"
#include "core/ops/sync/run.h"
#include "core/time/timestamp.h"

/* Well within the five minutes for which HBase keeps a replaced file. */
#define PASS_SLICE_MS 20000
#define SAVE_INTERVAL_MS 1000
#define MAX_REFUSALS 10000
/* Full passes for the sake of expiries take at most a tenth of the time of --follow. */
#define PASS_SHARE 10

typedef struct {
    hf_sync_run *run;
    hf_table_state table_state;
    hf_buffer shape;
    hf_changed_rows changes;
    hf_index_news index;
    bool pass_is_due; /* for the sake of expiries */
    const char *lost; /* why the checkpoint is of no use, or NULL */
} sync_round;

void hf_sync_tell(const hf_sync_run *run, hf_sync_event event, const char *format, ...)
{
    hf_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    hf_buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    run->options->tell(run->options->owner, event, hf_buffer_text(&text));
    hf_buffer_release(&text);
}

static hf_status save(hf_sync_run *run, hf_error *err)
{
    const hf_sync_options *options = run->options;
    if (!run->unsaved || !options->checkpoint || options->dry_run)
        return HF_OK;
    hf_status status = hf_checkpoint_save(&run->checkpoint, run->saving, options->checkpoint, err);
    run->must_stop |= status < 0 && !hf_path_is_remote(options->checkpoint);
    run->unsaved = status < 0;
    run->saved_ms = hf_time_now(HF_TIME_MS);
    return status;
}

static hf_status count_action(hf_sync_run *run, const hf_action *action, hf_error *err)
{
    if (action->state == HF_ACTION_DONE)
        ++*(action->deletes ? &run->totals->deleted : &run->totals->indexed);
    if (action->state != HF_ACTION_REFUSED)
        return HF_OK;
    run->totals->refused++;
    run->totals->not_deleted += action->deletes;
    run->refused++;
    hf_sync_tell(run, action->deletes ? HF_SYNC_REFUSED_DELETION : HF_SYNC_REFUSAL,
                 "%s %s was refused: %s", action->deletes ? "deleting" : "row",
                 hf_show(action->row.len ? action->row : action->id).text, action->refusal);
    return action->row.len ? hf_watch_refused_row(run->known->watched, action->row, err) : HF_OK;
}

hf_status hf_sync_settle(const hf_action_batch *batch, bool whole, void *owner, hf_error *err)
{
    hf_sync_run *run = owner;
    const hf_sync_options *options = run->options;
    if (options->dry_run &&
        options->dry_run(options->owner, hf_buffer_bytes(&batch->lines), err) < 0) {
        run->must_stop = true;
        return hf_error_status(err);
    }
    for (size_t i = 0; i < batch->actions.count; i++)
        HF_TRY(count_action(run, &batch->actions.items[i], err));
    if (batch->closed_mapping)
        hf_sync_tell(run, HF_SYNC_WARNING,
                     "the index has no room for more fields: further columns are "
                     "stored in the documents, but cannot be searched");
    if (run->refused >= MAX_REFUSALS && run->refused > run->totals->indexed)
        return hf_fail_fix(err, HF_EDATA, "fix the index or its mapping, or choose types with --as",
                           "giving up after %s",
                           hf_show_amount(run->refused, "refused document").text);
    if (!whole || !run->in_range)
        return HF_OK;
    hf_buffer_set(&run->checkpoint.send_from, batch->actions.items[batch->actions.count - 1].row);
    hf_buffer_append_byte(&run->checkpoint.send_from, 0);
    HF_TRY(hf_buffer_check(&run->checkpoint.send_from, err));
    run->unsaved = true;
    return hf_time_now(HF_TIME_MS) - run->saved_ms < SAVE_INTERVAL_MS ? HF_OK : save(run, err);
}

/* ---- What is to be done ---- */

static bool holds_text(const hf_buffer *buffer, const char *text)
{
    return hf_bytes_equal(hf_buffer_bytes(buffer), hf_bytes_of(text));
}

static hf_status check_subject(hf_sync_run *run, hf_error *err)
{
    hf_checkpoint *checkpoint = &run->checkpoint;
    const char *table = hf_sync_table_name(run) ? hf_sync_table_name(run) : "";
    if (!checkpoint->table_state.json) {
        hf_buffer_set(&checkpoint->table, hf_bytes_of(table));
        hf_buffer_set(&checkpoint->index, hf_bytes_of(run->server.index));
    }
    if (holds_text(&checkpoint->table, table) && holds_text(&checkpoint->index, run->server.index))
        return HF_OK;
    return hf_in_file(hf_fail_fix(err, HF_EUSAGE, "give each pair a checkpoint of its own",
                                  "the checkpoint is that of table %s and index %s",
                                  hf_show(hf_buffer_bytes(&checkpoint->table)).text,
                                  hf_show(hf_buffer_bytes(&checkpoint->index)).text),
                      run->options->checkpoint, err);
}

/* Sets round->lost if the checkpoint is of no use, whatever has become of the table's files. */
static hf_status judge_checkpoint(sync_round *round, hf_error *err)
{
    hf_sync_run *run = round->run;
    const hf_checkpoint *checkpoint = &run->checkpoint;
    bool affected = false;
    if (checkpoint->standing == HF_CHECKPOINT_EARLY)
        HF_TRY(hf_live_table_has_tags_or_ttl(&affected, &run->live, err));
    if (checkpoint->standing == HF_CHECKPOINT_ALTERED)
        round->lost = "the checkpoint is damaged: it does not match its own digest";
    else if (affected)
        round->lost = "the checkpoint is from a release that took no account of labels and expiry";
    else if (!holds_text(&checkpoint->shape, hf_buffer_text(&round->shape)))
        round->lost = "the columns, their types or the families' settings have changed";
    return HF_OK;
}

static hf_status look_at_table(sync_round *round, hf_error *err)
{
    hf_sync_run *run = round->run;
    hf_live_table *live = &run->live;
    const hf_checkpoint *checkpoint = &run->checkpoint;
    /* Other layouts do not change, and one look serves all the rounds. */
    bool changes = live->options.layout == HF_LAYOUT_TABLE;
    if (changes || !run->started)
        HF_TRY(hf_live_table_refresh(live, err));
    HF_TRY(check_subject(run, err));
    HF_TRY(hf_table_state_take(&round->table_state, live->dataset, live->unflushed,
                               &live->shape->selection, err));
    hf_live_table_describe(&round->shape, live);
    HF_TRY(hf_buffer_check(&round->shape, err));
    if (!checkpoint->table_state.json || !changes)
        return HF_OK;
    HF_TRY(judge_checkpoint(round, err));
    if (round->lost)
        return HF_OK;
    HF_TRY(hf_changed_rows_find(&round->changes, live->dataset, checkpoint, &round->table_state,
                                !run->started, err));
    round->lost = round->changes.new_files.lost;
    /* Directories are not listed in one instant, so a file on the move can seem lost. */
    run->confirms_loss = round->lost && !run->confirms_loss;
    return run->confirms_loss ? HF_END : HF_OK;
}

static hf_status look_at_index(sync_round *round, hf_error *err)
{
    hf_sync_run *run = round->run;
    const hf_sync_options *options = run->options;
    if (options->dry_run && (run->started || !options->reconcile))
        return HF_OK;
    bool begins_pass = !run->checkpoint.table_state.json || round->lost || round->pass_is_due;
    HF_TRY(hf_index_check_before(&round->index, run, begins_pass, err));
    if (run->checkpoint.table_state.json && round->index.lost)
        round->lost = round->index.lost;
    return HF_OK;
}

static void adopt_state(sync_round *round)
{
    hf_sync_run *run = round->run;
    run->unsaved |= !json_equal(run->checkpoint.table_state.json, round->table_state.json) ||
                    run->checkpoint.standing != HF_CHECKPOINT_SOUND;
    run->checkpoint.standing = HF_CHECKPOINT_SOUND;
    hf_table_state old = run->checkpoint.table_state;
    run->checkpoint.table_state = round->table_state;
    round->table_state = old;
    run->started = true;
}

/* A run that does not follow has to end, so it answers only for the time before it began. */
bool hf_sync_expiries_call_for_pass(const hf_sync_run *run)
{
    int64_t now_ms = hf_time_now(HF_TIME_MS);
    bool rested = run->options->follow && now_ms >= run->rest_until_ms;
    return !run->checkpoint.sending && !run->checkpoint.sweeping &&
           run->checkpoint.known.expiries.horizon <
               (rested ? now_ms : HF_MIN(run->began_ms, now_ms));
}

static bool can_sweep(const hf_sync_run *run)
{
    return (!run->options->dry_run || run->options->reconcile) &&
           !hf_server_is_serverless(&run->server);
}

static void begin_full_pass(sync_round *round)
{
    hf_sync_run *run = round->run;
    hf_checkpoint *checkpoint = &run->checkpoint;
    checkpoint->sweeping = checkpoint->may_delete && !round->index.is_new && can_sweep(run);
    if (round->lost)
        hf_sync_tell(run, HF_SYNC_WARNING, "%s; doing a full pass%s", round->lost,
                     checkpoint->may_delete
                         ? ""
                         : ", but only --reconcile would delete the documents of rows that "
                           "have left no trace");
    checkpoint->sending = true;
    checkpoint->send_from.len = 0;
    hf_buffer_set(&checkpoint->shape, hf_buffer_bytes(&round->shape));
    /* Without a sweep, they are all that tells of a row which has left no trace. */
    if (checkpoint->sweeping || round->index.is_another)
        hf_checkpoint_forget_rows(checkpoint);
    checkpoint->known.expiries.horizon = HF_NEVER;
    run->index_was_empty = round->index.is_new;
    run->pass_began_ms = hf_time_now(HF_TIME_MS);
    hf_sweep_reset(&run->sweep);
    run->totals->full_passes++;
    run->unsaved = true;
}

/* ---- Doing it ---- */

static hf_row_sender sender_of(hf_sync_run *run)
{
    const hf_sync_options *options = run->options;
    /* A dry run that has not seen the index cannot tell whether a row ever had a document. */
    bool is_blind = options->dry_run && !options->reconcile;
    hf_range_deletions deletions = run->checkpoint.sweeping || run->index_was_empty ? HF_DELETE_NONE
                                   : is_blind ? HF_DELETE_WITH_MARKERS
                                              : HF_DELETE_ALL;
    return (hf_row_sender){run->live.dataset,
                           &run->document,
                           &run->bulk,
                           run->known,
                           .lists_expiries = options->checkpoint || options->follow,
                           .deletions = deletions,
                           .withheld = &run->totals->withheld};
}

static hf_status send_marks(sync_round *round, hf_error *err)
{
    hf_row_sender sender = sender_of(round->run);
    hf_cursor *marks;
    HF_TRY(hf_changed_rows_cursor(&marks, &round->changes, err));
    return hf_send_marked_rows(&sender, marks, err);
}

/* json_copy leaves out what it has no memory for. */
static json_t *copy_rows(json_t *rows)
{
    json_t *copy = json_object();
    if (json_object_update(copy, rows) == 0)
        return copy;
    json_decref(copy);
    return NULL;
}

/* The checkpoint changes only if all of them get through. */
static hf_status send_changes(sync_round *round, hf_error *err)
{
    if (!hf_changed_rows_exist(&round->changes))
        return HF_OK;
    hf_sync_run *run = round->run;
    hf_known_rows *kept = &run->checkpoint.known;
    hf_known_rows draft = {copy_rows(kept->watched),
                           {copy_rows(kept->expiries.rows), kept->expiries.horizon}};
    run->known = &draft;
    hf_status status =
        draft.watched && draft.expiries.rows ? send_marks(round, err) : hf_fail_memory(err);
    status = hf_bulk_finish(&run->bulk, status, err);
    run->known = kept;
    if (status == HF_OK) {
        hf_known_rows old = *kept;
        *kept = draft;
        draft = old;
        run->unsaved = true;
    }
    json_decref(draft.watched);
    json_decref(draft.expiries.rows);
    return status;
}

static hf_status send_range(hf_sync_run *run, hf_error *err)
{
    hf_checkpoint *checkpoint = &run->checkpoint;
    hf_row_sender sender = sender_of(run);
    hf_buffer rest = {0};
    run->in_range = true;
    hf_status status = hf_send_rows(&rest, &sender, hf_buffer_bytes(&checkpoint->send_from),
                                    hf_time_now(HF_TIME_MS) + PASS_SLICE_MS, err);
    status = hf_bulk_finish(&run->bulk, status, err);
    run->in_range = false;
    if (status < 0) {
        hf_buffer_release(&rest);
        return status;
    }
    hf_buffer_release(&checkpoint->send_from);
    checkpoint->send_from = rest;
    checkpoint->sending = rest.len > 0;
    /* The sweep deletes what is absent, so a listing of its own has to agree with this one. */
    run->live.stale |= !checkpoint->sending;
    run->unsaved = true;
    return HF_OK;
}

static hf_status queue_stale(hf_sync_run *run, hf_error *err)
{
    hf_sweep *sweep = &run->sweep;
    HF_TRY(hf_sweep_next(sweep, err));
    for (size_t i = 0; i < sweep->strays.count; i++) {
        const hf_stray *stray = &sweep->strays.items[i];
        HF_TRY(hf_bulk_delete_stray(&run->bulk, stray->id, stray->routing, err));
    }
    /* A deletion that was put off must not overtake the document that is sent in its place. */
    HF_TRY(hf_bulk_finish(&run->bulk, HF_OK, err));
    hf_row_sender sender = sender_of(run);
    hf_cursor *marks;
    HF_TRY(hf_cursor_over_cells(&marks, sweep->marks.items, sweep->marks.count, err));
    HF_TRY(hf_send_marked_rows(&sender, marks, err));
    return sweep->ended ? hf_keyless_send(sweep->keyless, &sender, err) : HF_OK;
}

static hf_status sweep_on(hf_sync_run *run, hf_error *err)
{
    hf_status status = hf_bulk_finish(&run->bulk, queue_stale(run, err), err);
    run->checkpoint.sweeping = status < 0 || !run->sweep.ended;
    run->unsaved = true;
    if (status < 0 || run->sweep.ended)
        hf_sweep_reset(&run->sweep);
    return status;
}

/* Only a sweep finds the documents of rows that have gone without a trace. */
static hf_status refuse_stale_documents(const sync_round *round, hf_error *err)
{
    hf_sync_run *run = round->run;
    /* Rows that are listed for their expiry are looked at again. */
    bool are_listed = round->changes.new_files.lost_only_expiring &&
                      run->checkpoint.known.expiries.horizon == HF_NEVER;
    if (!round->changes.new_files.lost || are_listed || run->checkpoint.may_delete ||
        round->index.is_another || run->options->allows_stale || run->options->dry_run)
        return HF_OK;
    run->must_stop = true;
    return hf_fail_fix(err, HF_EUSAGE,
                       "add --reconcile if the index holds only this table, or --allow-stale to "
                       "leave such documents",
                       "deleted rows could keep their documents, since %s",
                       round->changes.new_files.lost);
}

static hf_status start_afresh(sync_round *round, hf_error *err)
{
    hf_sync_run *run = round->run;
    HF_TRY(refuse_stale_documents(round, err));
    begin_full_pass(round);
    round->lost = NULL; /* it may lie among the changes */
    HF_TRY(hf_changed_rows_list_known(&round->changes, run->live.dataset, &run->checkpoint, err));
    return send_changes(round, err);
}

static hf_status go_on(sync_round *round, hf_error *err)
{
    hf_sync_run *run = round->run;
    hf_checkpoint *checkpoint = &run->checkpoint;
    if (!run->started && (checkpoint->sending || checkpoint->sweeping)) {
        hf_sync_tell(run, HF_SYNC_NOTE, "taking up the full pass where it stopped");
        run->totals->full_passes++;
        /* Rows that were sent after the checkpoint was saved may have expired since. */
        checkpoint->sweeping |= checkpoint->may_delete && !hf_server_is_serverless(&run->server);
    }
    HF_TRY(send_changes(round, err));
    if (round->pass_is_due) {
        round->lost = "more rows have expired than a checkpoint lists";
        begin_full_pass(round);
    }
    return HF_OK;
}

static hf_status go_on_with_pass(hf_sync_run *run, hf_error *err)
{
    hf_checkpoint *checkpoint = &run->checkpoint;
    if (checkpoint->sending) {
        HF_TRY(send_range(run, err));
    } else {
        checkpoint->sweeping &= can_sweep(run);
        HF_TRY(checkpoint->sweeping ? sweep_on(run, err) : HF_OK);
    }
    if (run->pass_began_ms && !checkpoint->sending && !checkpoint->sweeping) {
        int64_t took_ms = hf_time_now(HF_TIME_MS) - run->pass_began_ms;
        run->rest_until_ms = run->pass_began_ms + PASS_SHARE * took_ms;
        run->pass_began_ms = 0;
    }
    return HF_OK;
}

static hf_status play(sync_round *round, hf_error *err)
{
    hf_sync_run *run = round->run;
    hf_checkpoint *checkpoint = &run->checkpoint;
    hf_status status = look_at_table(round, err);
    if (status != HF_OK)
        return status;
    round->pass_is_due = hf_sync_expiries_call_for_pass(run);
    bool has_work = !run->started || round->lost || hf_changed_rows_exist(&round->changes) ||
                    round->pass_is_due || checkpoint->sending || checkpoint->sweeping ||
                    run->index_has_changed;
    if (has_work)
        HF_TRY(look_at_index(round, err));
    bool afresh =
        !checkpoint->table_state.json || round->lost || (run->options->reconcile && !run->started);
    HF_TRY(afresh ? start_afresh(round, err) : go_on(round, err));
    adopt_state(round);
    /* Before a pass sends anything, so that the next run knows of rows that go meanwhile. */
    HF_TRY(save(run, err));
    HF_TRY(go_on_with_pass(run, err));
    if (run->options->dry_run || checkpoint->sending || checkpoint->sweeping)
        return HF_OK;
    return hf_index_check_after(run, has_work, err);
}

hf_status hf_sync_round(hf_sync_run *run, hf_error *err)
{
    sync_round round = {.run = run};
    run->refused = 0;
    run->server.gave_up = false;
    hf_status status = play(&round, err);
    hf_changed_rows_release(&round.changes);
    hf_table_state_release(&round.table_state);
    hf_buffer_release(&round.shape);
    run->totals->misfits = run->document.misfits;
    if (run->started && !run->must_stop)
        HF_TRY(save(run, err));
    return status;
}
