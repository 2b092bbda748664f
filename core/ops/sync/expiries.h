/*
 * When rows will show something else because a cell expires. That leaves no edit, and after a
 * compaction no trace, so the rows are listed as they are sent. Only those that come first fit.
 */
#ifndef HF_OPS_SYNC_EXPIRIES_H
#define HF_OPS_SYNC_EXPIRIES_H

#include <jansson.h>

#include "core/view/explain.h"

#define HF_NEVER INT64_MAX

/* Times are in ms, and something has expired once its time is past. */
typedef struct {
    json_t *rows;    /* from rows in \xHH form to times */
    int64_t horizon; /* rows of this time or a later one are not listed; or HF_NEVER */
} hf_expiries;

/* When the cell's expiry will bear on what its row shows at `now`, or HF_NEVER. */
int64_t hf_next_expiry(const hf_judged_cell *judged, hf_policies policies, int64_t now);
/* HF_NEVER takes the row off the list. */
hf_status hf_expiries_set(hf_expiries *expiries, const char *row, int64_t time, hf_error *err);

#endif
