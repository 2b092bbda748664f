/* One batch of actions, and seeing it through: retries, halving, and the reply to every item. */
#ifndef HF_OPS_SYNC_BULK_REQUEST_H
#define HF_OPS_SYNC_BULK_REQUEST_H

#include "core/base/array.h"
#include "core/ops/sync/index.h"

typedef enum {
    HF_ACTION_PENDING,
    HF_ACTION_DONE,
    HF_ACTION_NEEDLESS, /* there was no such document to delete */
    HF_ACTION_REFUSED,
} hf_action_state;

typedef struct {
    hf_bytes row, id;   /* the row is empty for a document that stands for none */
    size_t start, size; /* of its lines */
    bool deletes;
    hf_action_state state;
    const char *refusal;
} hf_action;

/* {0} is an empty one. */
typedef struct {
    HF_ARRAY(hf_action) actions;
    hf_buffer lines;
    hf_arena arena;
    bool closed_mapping; /* that took hf_mapping_close */
} hf_action_batch;

/* What lasts from one batch to the next. Start from {.server = ..., .index = ...}. */
typedef struct {
    hf_server *server;
    const hf_index_facts *index;
    bool may_close_mapping;
    size_t size_limit; /* learnt from a 413, or 0 */
    hf_buffer body;    /* the caller's to release */
} hf_bulk_sender;

/* With HF_OK, no action is pending. A cancellation stops only the waits between tries. */
hf_status hf_bulk_send(hf_bulk_sender *sender, hf_action_batch *batch, hf_error *err);

#endif
