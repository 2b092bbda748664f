/*
 * Reading rows as HBase shows them, and queueing their documents.
 *
 * What a row shows can change without an edit. A compaction may drop the marker that masks a later
 * Put, or an old version that shows only because a newer one is masked. Such rows are few, and are
 * watched: they are read again whenever their region's files change. See also expiries.h.
 */
#ifndef HF_OPS_SYNC_ROWS_H
#define HF_OPS_SYNC_ROWS_H

#include "core/ops/sync/bulk.h"
#include "core/ops/sync/document.h"
#include "core/ops/sync/expiries.h"

/* The rows to read again though nothing touches them. Both lists have them in \xHH form. */
typedef struct {
    json_t *watched; /* with the digest of what was sent, or null if it was refused */
    hf_expiries expiries;
} hf_known_rows;

/* Which of the rows in a range that show nothing have their documents deleted by id. */
typedef enum {
    HF_DELETE_NONE, /* the index is new, or will be swept */
    HF_DELETE_WITH_MARKERS,
    HF_DELETE_ALL,
} hf_range_deletions;

typedef struct {
    const hf_dataset *table;
    hf_document *document;
    hf_bulk *bulk;
    hf_known_rows *known;
    bool lists_expiries;
    hf_range_deletions deletions;
    uint64_t *withheld; /* counts the protected cells */
} hf_row_sender;

/* Takes over a cursor of marks in any order. */
hf_status hf_send_marked_rows(const hf_row_sender *sender, hf_cursor *marks, hf_error *err);
/*
 * Every row from `start` on, until the time (as by hf_time_now) is up. *rest is then set to the
 * first row that is left, or emptied if none is.
 */
hf_status hf_send_rows(hf_buffer *rest, const hf_row_sender *sender, hf_bytes start,
                       int64_t deadline_ms, hf_error *err);
/* Has the row sent again at the next look, whatever it then shows. */
hf_status hf_watch_refused_row(json_t *watched, hf_bytes row, hf_error *err);

#endif
