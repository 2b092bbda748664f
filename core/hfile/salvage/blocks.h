/* Finding and decoding the blocks of a damaged file. */
#ifndef HF_HFILE_SALVAGE_BLOCKS_H
#define HF_HFILE_SALVAGE_BLOCKS_H

#include "core/hfile/format/walk.h"
#include "core/hfile/read/reader.h"

/* ---- guess.c ---- */

/* Decoding a data block when what the file says of its codec and its cells is lost, or is wrong. */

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

/* ---- resync.c ---- */

/* Telling a damaged file's own blocks from those of an HFile that one of its values holds. */

/*
 * What the file's own blocks have shown so far. A header gives the offset of the block before it as
 * written, and so two blocks in a row give their origin: where their file starts, if nothing is
 * missing or added before them. Start from HF_NO_BLOCKS_YET.
 */
typedef struct {
    int64_t origin;
    /* The last data block's offset as written, or less; -1 before the first. */
    int64_t last_written;
    uint64_t sound_end;   /* of the last sound block */
    uint64_t damaged_end; /* of the last damaged block, as its header claims */
    /* Of the last run that was taken for the file's own without showing an origin. */
    uint64_t lone_end;
} hf_own_blocks;

#define HF_NO_BLOCKS_YET ((hf_own_blocks){.last_written = -1})

/* Judges the block at the walk's offset, which stays. If it is the file's own, sets the origin. */
hf_status hf_is_own_block(bool *own, hf_own_blocks *known, hf_walk *walk, hf_error *err);
/* As hf_walk_resync, but on to a sound block of the file's own. *met says if there was any other.
 */
hf_status hf_resync_to_own_block(bool *met, hf_own_blocks *known, hf_walk *walk, hf_error *err);

#endif
