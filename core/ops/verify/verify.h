/* Checking paths of any layout: every file whole, then what the loader or a table makes of them. */
#ifndef HF_OPS_VERIFY_VERIFY_H
#define HF_OPS_VERIFY_VERIFY_H

#include "core/ops/verify/state/request.h"

/* Faults of the data are findings. It fails only if it cannot run. Progress goes to the context. */
hf_status hf_verify(hf_report **out, hf_context *context, const hf_verify_request *request,
                    hf_error *err);

/*
 * Checks share number `part` (from 0) of the files, and appends a line of JSON for each. A file
 * that has a line in known_summaries is not checked again, unless it has changed.
 */
hf_status hf_verify_part(hf_buffer *out, hf_context *context, const hf_verify_request *request,
                         size_t part, size_t part_count, hf_error *err);

#endif
