/*
 * Keeping a search index equal to a table, in rounds. Each round looks at the table anew, sends the
 * rows that were touched since the last, and goes on with a full pass for a while if one is due. So
 * even a pass of many hours never needs a file that HBase has cleaned away meanwhile.
 */
#ifndef HF_OPS_SYNC_SYNC_H
#define HF_OPS_SYNC_SYNC_H

#include "core/dataset/dataset.h"
#include "core/ops/sync/document.h"
#include "core/ops/sync/server.h"

typedef struct {
    uint64_t indexed, deleted, refused;
    uint64_t not_deleted; /* those of the refused that were deletions */
    uint64_t withheld;    /* cells with a visibility label or an ACL */
    uint64_t misfits;     /* values whose length does not fit their type, which went as text */
    uint64_t full_passes; /* begun or taken up again */
} hf_sync_totals;

typedef enum {
    HF_SYNC_NOTE,
    HF_SYNC_WARNING,
    HF_SYNC_REFUSAL,
    HF_SYNC_REFUSED_DELETION,
} hf_sync_event;

typedef struct {
    const char *path;
    hf_dataset_options how; /* its layout must be given */
    hf_document_shape shape;

    const char *url;
    hf_credentials credentials;
    size_t batch_size;
    const char *checkpoint; /* or NULL */
    bool reconcile, follow;
    bool allows_stale; /* documents may stay whose rows have left no trace */
    int64_t interval_ms;

    void *owner;
    /* The text may hold any byte. */
    void (*tell)(void *owner, hf_sync_event event, const char *text);
    /* After each round, and its failure if it is to be tried again; else that is NULL. */
    void (*rounded)(void *owner, const hf_sync_totals *totals, const hf_error *setback);
    /* If set, this gets the body of each bulk request instead, and nothing is changed. */
    hf_status (*dry_run)(void *owner, hf_bytes body, hf_error *err);
} hf_sync_options;

/* Refused documents are no failure. With `follow`, it ends only with one, such as HF_ECANCELLED. */
hf_status hf_sync(hf_sync_totals *totals, hf_context *context, const hf_sync_options *options,
                  hf_error *err);

#endif
