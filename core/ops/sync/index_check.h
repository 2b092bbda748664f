/* Whether the index can be kept equal to the table, and is still the one that was filled. */
#ifndef HF_OPS_SYNC_INDEX_CHECK_H
#define HF_OPS_SYNC_INDEX_CHECK_H

#include "core/ops/sync/run.h"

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
