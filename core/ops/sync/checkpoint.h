/*
 * What the index is known to hold, and the file that keeps that between runs. The format is a
 * promise, and is described in hfsh-sync(1): a change that an older release would misread needs a
 * new version, and every older version must still open.
 */
#ifndef HF_OPS_SYNC_CHECKPOINT_H
#define HF_OPS_SYNC_CHECKPOINT_H

#include "core/ops/sync/rows.h"
#include "core/ops/sync/table_state.h"

#define HF_CHECKPOINT_VERSION 1

typedef enum {
    HF_CHECKPOINT_SOUND,
    HF_CHECKPOINT_EARLY,   /* it has no digest and no expiries, and protected cells were sent */
    HF_CHECKPOINT_ALTERED, /* it does not match its digest, so only its names count */
} hf_checkpoint_standing;

typedef struct {
    hf_buffer table, index, uuid;
    hf_buffer shape; /* all that a document depends on besides its row's cells, as text */
    bool may_delete; /* documents of no row */
    hf_table_state table_state; /* the index equals this, except for what follows */
    hf_known_rows known;
    bool sending; /* a full pass has yet to send the rows from send_from on */
    hf_buffer send_from;
    bool sweeping;                   /* and to delete the documents of no row */
    hf_checkpoint_standing standing; /* of the file that was loaded */
} hf_checkpoint;

/* Fills {0}. An absent or empty file, or a NULL path, knows nothing. HF_EUSAGE if it is no
 * checkpoint. */
hf_status hf_checkpoint_load(hf_checkpoint *checkpoint, hf_context *context, const char *path,
                             hf_error *err);
/* Replaces the file atomically. */
hf_status hf_checkpoint_save(hf_checkpoint *checkpoint, hf_context *context, const char *path,
                             hf_error *err);
void hf_checkpoint_forget_rows(hf_checkpoint *checkpoint);
void hf_checkpoint_release(hf_checkpoint *checkpoint);

#endif
