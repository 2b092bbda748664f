/* A restore of one cell: the Put, and the markers that make it the one that shows. */
#ifndef HF_OPS_RESTORE_REPLACE_H
#define HF_OPS_RESTORE_REPLACE_H

#include "core/view/read.h"

typedef struct {
    const hf_cell *cells; /* in key order, so the Put is last */
    size_t count;
    bool is_future; /* the Put had to be stamped where a client's would lose to it */
} hf_replacement;

/* The cells borrow from `put` and the arena. HF_EDATA says that no load can do it. */
hf_status hf_plan_replacement(hf_replacement *out, const hf_dataset *dataset, const hf_cell *put,
                              int64_t now, hf_arena *arena, hf_error *err);

#endif
