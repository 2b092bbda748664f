/*
 * Text that reads without a fault, but is likely to mean something else. Each check fails with the
 * option for each reading. None applies under --as-is.
 */
#ifndef HF_OPS_IMPORT_AMBIGUITY_H
#define HF_OPS_IMPORT_AMBIGUITY_H

#include "core/ops/import/sample.h"

/* A title, a header, spaces after separators, serial dates. The sample starts with the data. */
hf_status hf_check_first_lines(const hf_sample *sample, const hf_row_layout *layout,
                               const hf_row_rules *rules, hf_error *err);
/* These two give HF_EUSAGE, to tell them from a line that is just bad. */
hf_status hf_check_quotes(const hf_bytes *fields, size_t count, const hf_columns *columns,
                          uint8_t separator, hf_error *err);
hf_status hf_check_last_line(hf_bytes field, hf_error *err);

#endif
