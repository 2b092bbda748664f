/*
 * Whether the fields of an index take the values that are sent. The engine does not refuse a number
 * for a field of text, nor a fraction for an integer: it converts them, and searches go wrong.
 */
#ifndef HF_OPS_SYNC_FIELD_TYPES_H
#define HF_OPS_SYNC_FIELD_TYPES_H

#include "core/ops/sync/document.h"
#include "core/ops/sync/index.h"

/* HF_EUSAGE for the first field that does not. `is_own` is as from hf_mapping_is_own. */
hf_status hf_field_types_check(const hf_index_facts *index, bool is_own,
                               const hf_document_shape *shape, hf_error *err);

#endif
