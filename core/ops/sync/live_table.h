/* A table that HBase may be changing: its files as last listed, with its unflushed edits. */
#ifndef HF_OPS_SYNC_LIVE_TABLE_H
#define HF_OPS_SYNC_LIVE_TABLE_H

#include "core/dataset/logs/unflushed.h"
#include "core/ops/sync/document.h"

/* Set the first four fields, which are borrowed, and leave the others zero. */
typedef struct {
    hf_context *context;
    const char *path;
    hf_dataset_options options;
    const hf_document_shape *shape;

    hf_dataset *dataset;
    hf_unflushed *unflushed; /* NULL under HF_LOGS_NONE */
    char *log_root;          /* what that reads, or NULL */
    bool stale;              /* the next refresh lists the files again */
    int64_t listed_ms, listing_took_ms;
} hf_live_table;

/* With HF_OK, the dataset's regions hold every row once. A failure leaves it fit to try again. */
hf_status hf_live_table_refresh(hf_live_table *live, hf_error *err);
/* Whether a failure to read the table may come of HBase being at work on it. */
bool hf_live_table_may_recover(const hf_error *err);
/* Whether some cell may have a tag, or a family a TTL. */
hf_status hf_live_table_has_tags_or_ttl(bool *found, const hf_live_table *live, hf_error *err);
/* Appends the selection, the types and the families' read rules, which all shape the documents. */
void hf_live_table_describe(hf_buffer *out, const hf_live_table *live);
void hf_live_table_release(hf_live_table *live);

#endif
