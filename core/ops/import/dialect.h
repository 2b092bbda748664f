/*
 * Which separator a file has, and which line is its header. Each usual separator is tried on the
 * first lines. One that fits is taken, and two that fit are an error.
 */
#ifndef HF_OPS_IMPORT_DIALECT_H
#define HF_OPS_IMPORT_DIALECT_H

#include "core/ops/import/sample.h"

/* Both leave the sample in the dialect that was settled. `skipped` lines lie above the text. */
hf_status hf_dialect_from_header(hf_sample *sample, size_t *header, hf_bytes text, int64_t skipped,
                                 const hf_row_rules *rules, hf_error *err);
/* *advice, in the arena, is for lines that will then have the wrong number of fields. */
hf_status hf_dialect_from_columns(hf_sample *sample, const char **advice, hf_bytes text,
                                  const hf_row_rules *rules, hf_arena *arena, hf_error *err);

#endif
