/*
 * Putting blocks into a file, one after another. Queued blocks are encoded, compressed, encrypted
 * and checksummed on all threads, and learn their place in order, on the owner's thread.
 */
#ifndef HF_HFILE_WRITE_BLOCK_WRITER_H
#define HF_HFILE_WRITE_BLOCK_WRITER_H

#include "core/base/pipeline.h"
#include "core/hfile/encoding/encoding.h"
#include "core/hfile/format/block.h"
#include "core/hfile/format/index.h"
#include "core/io/io.h"

typedef struct {
    /* The owner sets these, and zeroes the rest, before hf_block_writer_start. */
    hf_output *output; /* NULL to count the bytes only */
    hf_block_format format;
    hf_cell_layout layout;
    hf_checksum_type checksum;
    uint32_t bytes_per_checksum;
    /* Says where a queued block went. It may put blocks, which follow that one. */
    hf_status (*placed)(void *owner, int label, const hf_index_entry *entry, hf_error *err);
    void *owner;

    /* The owner appends the open block's content, after `open_start`. Data is in plain form. */
    hf_buffer *content;
    size_t open_start;

    uint64_t size;         /* of all that has been placed */
    uint64_t uncompressed; /* the same, with payloads unpacked and without checksums */

    hf_pipeline *pipeline;
    struct hf_block_run *run;
    hf_bytes unwritten;
    int64_t previous[HF_BLOCK_TYPE_COUNT];
    hf_block_scratch scratch;
    hf_buffer packed;
} hf_block_writer;

hf_status hf_block_writer_start(hf_block_writer *blocks, hf_context *context, hf_error *err);

/* Ends the open block. `label` and `key` come back through `placed`; `content` may change. */
hf_status hf_block_writer_queue(hf_block_writer *blocks, hf_block_type type, int label,
                                hf_bytes key, hf_error *err);
/* Places every queued block. None may be queued afterwards. */
hf_status hf_block_writer_drain(hf_block_writer *blocks, hf_error *err);

/*
 * These two write at once, so they serve `placed` and what follows the drain. The first takes the
 * payload out of a buffer, which it checks and empties, and sets the entry's offset and size.
 */
hf_status hf_block_writer_put(hf_index_entry *entry, hf_block_writer *blocks, hf_block_type type,
                              hf_buffer *payload, hf_error *err);
hf_status hf_block_writer_put_bytes(hf_block_writer *blocks, hf_bytes bytes, hf_error *err);

/* Frees the output too. */
void hf_block_writer_release(hf_block_writer *blocks);

#endif
