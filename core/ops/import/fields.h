/* The fields of a line that are no values: its time and its TTL. A bad one gives HF_EDATA. */
#ifndef HF_OPS_IMPORT_FIELDS_H
#define HF_OPS_IMPORT_FIELDS_H

#include "core/ops/import/options.h"

/*
 * What Java's Long.parseLong takes, or else a date. Never negative. A field that has two readings,
 * of which an option can choose one, gives HF_EUSAGE.
 */
hf_status hf_field_parse_time(int64_t *time, hf_bytes field, hf_time_form form,
                              const hf_import_options *options, hf_error *err);
/* Appends a TTL tag, unless the field is empty or 0. */
hf_status hf_field_parse_ttl(hf_buffer *tags, hf_bytes field, hf_error *err);

/* Passes a status through. What would be a usage error in an option is the data's fault here. */
static inline hf_status hf_as_bad_field(hf_status status, hf_error *err)
{
    return status == HF_EUSAGE ? (err->status = HF_EDATA) : status;
}

#endif
