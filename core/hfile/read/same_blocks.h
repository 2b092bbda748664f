/* One pass over two files that may be copies of each other, which decodes only the first. */
#ifndef HF_HFILE_READ_SAME_BLOCKS_H
#define HF_HFILE_READ_SAME_BLOCKS_H

#include "core/hfile/read/reader.h"

/*
 * Gives `take` the cells of each block that the rows lie in, for as long as the other file has the
 * same bytes there, and would read them alike. HF_END once it has not. NULL is the file itself.
 */
hf_status hf_read_same_blocks(const hf_reader *reader, const hf_reader *other, hf_row_range rows,
                              hf_batch_rewrite *take, void *state, hf_error *err);

#endif
