/* The answer to a query as bytes, such as text, made by row range on all threads. */
#ifndef HF_VIEW_RENDER_H
#define HF_VIEW_RENDER_H

#include "core/view/read.h"

typedef struct {
    /* On any thread: appends what the cells become. */
    hf_status (*render)(hf_buffer *out, const hf_batch *batch, void *owner, hf_error *err);
    /* On the caller's thread, in key order. */
    hf_status (*emit)(hf_bytes rendered, uint64_t cell_count, void *owner, hf_error *err);
} hf_render_plan;

/* The cells are those of hf_dataset_read. What comes before a failure is emitted first. */
hf_status hf_dataset_render(const hf_dataset *dataset, const hf_query *query,
                            const hf_render_plan *plan, void *owner, hf_error *err);

#endif
