/* Keeping a second run from a checkpoint. It could send an older document after a newer one. */
#ifndef HF_OPS_SYNC_LOCK_H
#define HF_OPS_SYNC_LOCK_H

#include "core/base/buffer.h"

/* {0} holds nothing. The checkpoint itself is replaced with each save, so this is a file beside it.
 */
typedef struct {
    hf_buffer path;
    int descriptor;
    bool is_held;
} hf_checkpoint_lock;

/* HF_EUSAGE if another run has it. Where the storage has no locks, nothing is held. */
hf_status hf_checkpoint_lock_take(hf_checkpoint_lock *lock, const char *checkpoint, hf_error *err);
void hf_checkpoint_lock_release(hf_checkpoint_lock *lock);

#endif
