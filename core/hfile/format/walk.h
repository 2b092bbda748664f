/* Stepping from block to block by their headers, as HBase's scanner does. It needs no trailer. */
#ifndef HF_HFILE_FORMAT_WALK_H
#define HF_HFILE_FORMAT_WALK_H

#include "core/hfile/format/block.h"
#include "core/io/io.h"

/* The bytes last read from one source; {0} holds none, and releasing `bytes` ends it. */
typedef struct {
    hf_buffer bytes;
    uint64_t offset;
} hf_window;

/*
 * Lends a range of the file, with HF_SLACK readable bytes after it. Unless the window holds it
 * already, it is read together with up to `ahead` further bytes.
 */
hf_status hf_window_view(hf_bytes *view, hf_window *window, hf_source *source, uint64_t offset,
                         size_t size, size_t ahead, hf_error *err);

/* Start from hf_reader_walk, or from {source, format, offset, end}. */
typedef struct {
    hf_source *source;
    const hf_block_format *format;
    uint64_t offset, end;
    const hf_block *listed; /* version 1 has no headers, so its index lists the blocks */
    size_t listed_count;
    size_t ahead; /* bytes to read with each header, which pays when blocks are small */
    hf_window window;
} hf_walk;

/* Reads the header at walk->offset and steps past its block, or returns HF_END at walk->end. */
hf_status hf_walk_next(hf_block *block, hf_walk *walk, hf_error *err);
/* Lends a block's stored bytes, within the limit, until the next call. It does not verify them. */
hf_status hf_walk_read(hf_bytes *stored, hf_walk *walk, const hf_block *block, hf_error *err);
/*
 * After hf_walk_next has failed: moves on to the next place that holds a magic and a consistent
 * header, or to the end. A value can hold such bytes too, so verify what is found.
 */
hf_status hf_walk_resync(hf_walk *walk, hf_error *err);
void hf_walk_release(hf_walk *walk);

#endif
