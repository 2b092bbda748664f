/* Merging more overlapping inputs than fit in memory. */
#ifndef HF_SORT_PASSES_H
#define HF_SORT_PASSES_H

#include "core/base/context.h"
#include "core/cell/merge.h"

/*
 * As hf_cursor_merge, with the same cells, ties, origins and checks of order. The open inputs of
 * all such merges share most of context->memory, and what does not fit waits in a temporary file.
 */
hf_status hf_cursor_merge_in_passes(hf_cursor **out, hf_context *context, const hf_merge_plan *plan,
                                    hf_error *err);

#endif
