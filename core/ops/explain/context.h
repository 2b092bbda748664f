/* What the rest of a trace says of a message that has several causes, or of an unknown one. */
#ifndef HF_OPS_EXPLAIN_CONTEXT_H
#define HF_OPS_EXPLAIN_CONTEXT_H

#include "core/ops/explain/trace.h"

/* The finding that a message of `id`, at an offset of the trace's text, stands for there. NULL if
 * it is harmless there. */
const char *hf_id_in_context(const char *id, const hf_trace *trace, size_t offset);
/* The finding that the innermost exception's frames point to, or NULL. */
const char *hf_id_of_frames(const hf_trace *trace);

#endif
