/* Decoding a data block when what the file says of its codec and its cells is lost, or is wrong. */
#ifndef HF_HFILE_SALVAGE_GUESS_H
#define HF_HFILE_SALVAGE_GUESS_H

#include "core/hfile/read/reader.h"

/* The codec and the layout that are tried first. Each block that needs others corrects them. */
typedef struct {
    hf_block_format format;
    hf_cell_layout layout;
    bool layout_is_declared; /* by a sound file info, and so far not contradicted */
    hf_read_scratch scratch;
} hf_block_guess;

/* Gives the whole block, or fails as the first attempt did. */
hf_status hf_guess_cells(hf_batch *batch, hf_block_guess *guess, const hf_block *block,
                         hf_bytes stored, hf_error *err);

#endif
