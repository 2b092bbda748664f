/* Building the data index as its blocks are placed, by HBase's rules for keys and levels. */
#ifndef HF_HFILE_WRITE_INDEX_BUILDER_H
#define HF_HFILE_WRITE_INDEX_BUILDER_H

#include "core/hfile/write/block_writer.h"

/* Start from {.blocks = ..., .block_size = ...}. */
typedef struct {
    hf_block_writer *blocks;
    size_t block_size;

    hf_index leaf, root; /* the open leaf; the leaves that have been written */
    size_t leaf_size;    /* of the open leaf's entries, as stored */
    hf_arena leaf_keys, root_keys;
    HF_ARRAY(size_t) leaf_counts;
    uint64_t entry_count, payload_size;
    hf_buffer payload;
} hf_index_builder;

/*
 * Replaces `out` with the index key of a block that starts with `first`: a short key that is after
 * `before`, the last key of the block before it. Without that, it is `first` itself.
 */
void hf_index_key_between(hf_buffer *out, const hf_key *before, const hf_key *first);

/* Takes each data block in turn, and writes the leaf after it if one is due. */
hf_status hf_index_builder_add(hf_index_builder *builder, const hf_index_entry *entry, bool last,
                               hf_error *err);
/* Writes the levels above the leaves, and sets the trailer's fields about them. */
hf_status hf_index_builder_finish(hf_trailer *trailer, hf_index_builder *builder, hf_error *err);
void hf_index_builder_release(hf_index_builder *builder);

#endif
