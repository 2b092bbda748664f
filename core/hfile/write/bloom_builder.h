/* Building a chunked bloom filter from keys in order, with HBase's sizes and folding. */
#ifndef HF_HFILE_WRITE_BLOOM_BUILDER_H
#define HF_HFILE_WRITE_BLOOM_BUILDER_H

#include "core/hfile/write/bloom_bits.h"

typedef struct {
    hf_bloom bloom;                    /* the totals are those of the closed chunks */
    size_t chunk_size, chunk_capacity; /* bytes and keys, before folding */

    hf_buffer bits;       /* the closed chunks that have not been taken, then the open one */
    size_t open_count;    /* keys in the open chunk; with none, it has no bits yet */
    hf_bloom_bits setter; /* of the open chunk */
    hf_index chunks;      /* until a chunk is placed, its size is that of its bits */
    size_t taken, taken_size, placed;
    hf_buffer last_key, scratch;
    hf_arena first_keys;
} hf_bloom_builder;

/* With HF_BLOOM_NONE it must be given no key. */
void hf_bloom_builder_init(hf_bloom_builder *builder, hf_context *context, hf_bloom_kind kind,
                           uint32_t prefix_length, size_t chunk_size, hf_order order);
/* A cell whose bloom key is the previous one's changes nothing. */
hf_status hf_bloom_builder_add(hf_bloom_builder *builder, const hf_key *key, hf_error *err);
/* Closes a chunk that is partly filled, after the last key. */
hf_status hf_bloom_builder_close(hf_bloom_builder *builder, hf_error *err);

/* Lends the next closed chunk. Call it until it gives false, before adding another key. */
bool hf_bloom_builder_take(hf_bytes *bits, hf_bloom_builder *builder);
/* Says where the chunks that were taken have been stored, one by one. */
void hf_bloom_builder_place(hf_bloom_builder *builder, uint64_t offset, uint32_t size);
/* Appends the meta block's payload, once every chunk has been placed. */
void hf_bloom_builder_serialize(hf_buffer *out, const hf_bloom_builder *builder);
void hf_bloom_builder_release(hf_bloom_builder *builder);

#endif
