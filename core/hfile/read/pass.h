/* One pass over the blocks of a file: what the cursor and the parallel scan have in common. */
#ifndef HF_HFILE_READ_PASS_H
#define HF_HFILE_READ_PASS_H

#include "core/hfile/read/scan.h"
#include "core/hfile/read/seek.h"

/* What a pass has met, for holding the trailer to it; {0} at the start of a file. */
typedef struct {
    bool any_data;
    uint64_t first_data_offset, last_data_offset;
} hf_data_span;

typedef struct {
    hf_walk walk;
    bool whole; /* it covers the file, so the trailer must agree with it */
    hf_data_span span;
} hf_pass;

/* Release pass->walk afterwards, even after a failure. */
hf_status hf_pass_begin(hf_pass *pass, const hf_reader *reader, const hf_cursor_options *options,
                        hf_error *err);
/* The next block of any type, within the limit, or HF_END. */
hf_status hf_pass_next(hf_block *block, hf_pass *pass, const hf_reader *reader, hf_error *err);

/*
 * Verifies a block and decodes its cells, if it has any. It adds their number to *cell_count, and
 * then drops those outside the selection. A failure leaves the cells before it in the batch.
 */
hf_status hf_pass_decode(hf_batch *batch, uint64_t *cell_count, const hf_reader *reader,
                         const hf_selection *selection, const hf_block *block, hf_bytes stored,
                         hf_read_scratch *scratch, hf_error *err);

/* After a whole pass: whether the trailer told the truth. */
hf_status hf_pass_check_trailer(const hf_reader *reader, const hf_data_span *span,
                                uint64_t cell_count, hf_error *err);

#endif
