/* The state of one hf_sync, shared by its loop (sync.c), its rounds (round.c) and index_check.c. */
#ifndef HF_OPS_SYNC_RUN_H
#define HF_OPS_SYNC_RUN_H

#include "core/ops/sync/bulk.h"
#include "core/ops/sync/checkpoint.h"
#include "core/ops/sync/document.h"
#include "core/ops/sync/index.h"
#include "core/ops/sync/live_table.h"
#include "core/ops/sync/lock.h"
#include "core/ops/sync/sweep.h"
#include "core/ops/sync/sync.h"

typedef struct {
    const hf_sync_options *options;
    hf_sync_totals *totals;
    hf_live_table live;
    hf_server server;
    hf_index_facts index; /* as it was before the last round that had something to send */
    hf_document document;
    hf_bulk bulk;
    hf_sweep sweep;

    hf_checkpoint checkpoint;
    hf_checkpoint_lock lock;
    hf_context *saving; /* writes it, and is never cancelled */
    bool unsaved;
    int64_t saved_ms;
    /* &checkpoint.known, or what is to replace it when the round's changes are in. */
    hf_known_rows *known;

    bool started;           /* the changes of a first round are in */
    bool index_was_empty;   /* when the full pass began */
    bool index_has_changed; /* since `index` was noted */
    bool uses_alias, has_created_index;
    bool in_range;      /* the batches are those of a full pass */
    bool confirms_loss; /* the last look found something lost, which the next has to confirm */
    bool must_stop;     /* the failure is not one to try again */
    uint64_t refused;   /* in this round */

    int64_t began_ms, pass_began_ms;
    int64_t rest_until_ms; /* before then, no full pass begins for the sake of expiries */
} hf_sync_run;

/* HF_END if the table or the index has to be looked at again first. */
hf_status hf_sync_round(hf_sync_run *run, hf_error *err);
/* Whether only a full pass would find the rows that have expired, and it is time for one. */
bool hf_sync_expiries_call_for_pass(const hf_sync_run *run);
/* The `settle` of run->bulk. */
hf_status hf_sync_settle(const hf_action_batch *batch, bool whole, void *owner, hf_error *err);
void hf_sync_tell(const hf_sync_run *run, hf_sync_event event, const char *format, ...)
    HF_PRINTF(3, 4);

/* NULL for files that are no table's. */
static inline const char *hf_sync_table_name(const hf_sync_run *run)
{
    const hf_dataset *table = run->live.dataset;
    return hf_layout_has_stores(table->layout) ? table->table : NULL;
}

/* ---- field_types.c ---- */

/* HF_EUSAGE for the first field that does not. `is_own` is as from hf_mapping_is_own. */
hf_status hf_field_types_check(const hf_index_facts *index, bool is_own,
                               const hf_document_shape *shape, hf_error *err);

/* ---- index_check.c ---- */

typedef struct {
    bool is_new;      /* it has just been created, or would be but for a dry run */
    bool is_another;  /* than the checkpoint's */
    const char *lost; /* why it may not hold what was sent, or NULL */
} hf_index_news;

/*
 * Before anything is sent. Creates the index if need be, and notes it in run->index and
 * run->checkpoint. `begins_pass` is for a full pass that is due whatever has become of the index.
 */
hf_status hf_index_check_before(hf_index_news *news, hf_sync_run *run, bool begins_pass,
                                hf_error *err);
/*
 * When all has been sent, or there was nothing to send: HF_END if the index has changed since the
 * check before. With `fields`, it also checks those that the engine may have added meanwhile.
 */
hf_status hf_index_check_after(hf_sync_run *run, bool fields, hf_error *err);

#endif
