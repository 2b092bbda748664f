#include <poll.h>

#include "core/ops/sync/run.h"
#include "core/time/timestamp.h"

#define NAP_MS 50
/* The first wait for a table to settle. Without `follow`, it doubles this many times. */
#define FIRST_PAUSE_MS 50
#define MAX_SETBACKS 6

static hf_status pause_for(int64_t milliseconds, const hf_context *context, hf_error *err)
{
    for (; milliseconds > 0 && !context->cancelled; milliseconds -= NAP_MS)
        poll(NULL, 0, (int)HF_MIN(milliseconds, NAP_MS));
    return hf_context_check(context, err);
}

static hf_status run_rounds(hf_sync_run *run, hf_error *err)
{
    const hf_sync_options *options = run->options;
    for (unsigned setbacks = 0;;) {
        uint64_t indexed = run->totals->indexed;
        hf_status status = hf_sync_round(run, err);
        int64_t pause_ms = 0;
        bool told = false;
        if (status == HF_OK || (run->checkpoint.sending && run->totals->indexed > indexed))
            setbacks = 0;
        if (status != HF_OK) {
            if (status < 0 && (run->must_stop || !hf_live_table_may_recover(err)))
                return status;
            told = status < 0 && (run->server.gave_up || setbacks == MAX_SETBACKS);
            if (told && !options->follow)
                return status;
            run->live.stale = true;
            pause_ms = FIRST_PAUSE_MS << setbacks;
            setbacks = HF_MIN(setbacks + 1, MAX_SETBACKS);
        } else if (!run->checkpoint.sending && !run->checkpoint.sweeping &&
                   !hf_sync_expiries_call_for_pass(run)) {
            if (!options->follow)
                return HF_OK;
            pause_ms = options->interval_ms;
        }
        if (status == HF_OK || told)
            options->rounded(options->owner, run->totals, told ? err : NULL);
        HF_TRY(pause_for(pause_ms, run->live.context, err));
    }
}

/* The checkpoint names rows, so it is no more widely readable than the files that they come from.
 */
static hf_status prepare_saving(hf_sync_run *run, hf_context *context, hf_error *err)
{
    HF_TRY(hf_context_create(&run->saving, &(hf_context_options){.threads = 1}, err));
    run->saving->webhdfs = context->webhdfs;
    run->saving->notes_origins = true;
    run->saving->output_context = context->output_context;
    context->output_context = run->saving;
    return HF_OK;
}

static hf_status prepare(hf_sync_run *run, hf_error *err)
{
    const hf_sync_options *options = run->options;
    hf_context *context = run->live.context;
    HF_TRY(hf_server_init(&run->server, context, options->url, options->credentials, err));
    if (options->checkpoint)
        HF_TRY(prepare_saving(run, context, err));
    if (options->checkpoint && !options->dry_run)
        HF_TRY(hf_checkpoint_lock_take(&run->lock, options->checkpoint, err));
    run->known = &run->checkpoint.known;
    return hf_checkpoint_load(&run->checkpoint, context, options->checkpoint, err);
}

hf_status hf_sync(hf_sync_totals *totals, hf_context *context, const hf_sync_options *options,
                  hf_error *err)
{
    *totals = (hf_sync_totals){0};
    hf_sync_run run = {
        .options = options,
        .totals = totals,
        .live = {context, options->path, options->how, .shape = &options->shape},
        .document.shape = &options->shape,
        .bulk = {.batch_size = options->batch_size, .settle = hf_sync_settle, .owner = &run},
        .sweep = {&run.server, .index = &run.index},
        .began_ms = hf_time_now(HF_TIME_MS),
    };
    run.bulk.sender.server = options->dry_run ? NULL : &run.server;
    run.bulk.sender.index = &run.index;
    hf_status status = prepare(&run, err);
    if (status == HF_OK)
        status = run_rounds(&run, err);
    hf_sweep_reset(&run.sweep);
    hf_bulk_release(&run.bulk);
    hf_document_release(&run.document);
    hf_checkpoint_release(&run.checkpoint);
    hf_checkpoint_lock_release(&run.lock);
    hf_index_facts_release(&run.index);
    hf_server_release(&run.server);
    hf_live_table_release(&run.live);
    if (run.saving)
        context->output_context = run.saving->output_context;
    hf_context_free(run.saving);
    return status;
}
