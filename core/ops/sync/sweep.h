/* Going through the documents that the index holds, to find those of no row. */
#ifndef HF_OPS_SYNC_SWEEP_H
#define HF_OPS_SYNC_SWEEP_H

#include "core/ops/sync/index.h"
#include "core/ops/sync/marks.h"

typedef struct {
    hf_bytes id;
    hf_bytes routing; /* or empty */
} hf_stray;

/* Start from {.server = ..., .index = ...}. */
typedef struct {
    hf_server *server;
    const hf_index_facts *index;
    json_t *scroll_id; /* NULL before the first page */
    int64_t unlisted;  /* how many documents the first page has promised, less those that came */
    bool ended;

    hf_marks marks;            /* the rows of the documents that were listed last */
    HF_ARRAY(hf_stray) strays; /* and those among them that are no row's */
    json_t *keyless;           /* of all pages so far; see keyless.h */
    hf_arena arena;
} hf_sweep;

/* Lists the next good many documents. After a failure, it can only be reset. */
hf_status hf_sweep_next(hf_sweep *sweep, hf_error *err);
/* Frees what it holds, here and on the server. It then starts from the first document. */
void hf_sweep_reset(hf_sweep *sweep);

#endif
