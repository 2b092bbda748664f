/* Telling a damaged file's own blocks from those of an HFile that one of its values holds. */
#ifndef HF_HFILE_SALVAGE_RESYNC_H
#define HF_HFILE_SALVAGE_RESYNC_H

#include "core/hfile/format/walk.h"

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
