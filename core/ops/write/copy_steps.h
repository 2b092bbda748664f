/* The steps that keep a copy's meaning when leaving the cells as they are would not. */
#ifndef HF_OPS_WRITE_COPY_STEPS_H
#define HF_OPS_WRITE_COPY_STEPS_H

#include "core/ops/write/copy.h"

/* Between the steps, Puts that the source does not show have these types, and so lose any tie. */
enum {
    HF_TYPE_UNSHOWN_PUT = 3, /* it lost a tie, or has expired */
    HF_TYPE_MASKED_PUT = 2,
};

/* Judges the cells as the source would, selects and changes them. Only rows stay in order. */
hf_status hf_copy_change_cells(hf_cursor **out, hf_cursor *input, hf_copy *copy, hf_error *err);
/* Sorts each row, and drops the markers that would now hide a cell, with the Puts that they masked.
 */
hf_status hf_copy_settle_rows(hf_cursor **out, hf_cursor *input, hf_copy *copy, hf_context *context,
                              hf_error *err);

/*
 * Fails where what a dump has deleted hangs on the order of writing, and the dump lacks the
 * sequence ids or the schema to tell.
 */
hf_status hf_copy_check_dump(hf_cursor **out, hf_cursor *input, const hf_copy *copy, hf_error *err);

#endif
