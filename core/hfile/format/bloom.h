/*
 * Bloom filters: their keys, hashes, bits and meta block. To look a cell up, make its key with
 * hf_bloom_key, find the chunk with hf_bloom_find_chunk, read that block and ask hf_bloom_test.
 */
#ifndef HF_HFILE_FORMAT_BLOOM_H
#define HF_HFILE_FORMAT_BLOOM_H

#include "core/hfile/format/index.h"

/* The delete-family filter is of kind ROW. */
typedef enum {
    HF_BLOOM_NONE,
    HF_BLOOM_ROW,
    HF_BLOOM_ROWCOL,
    HF_BLOOM_ROW_PREFIX,
} hf_bloom_kind;

/* HBase's names, by hf_bloom_kind; ends with NULL. */
extern const char *const hf_bloom_names[];

/* From file info's BLOOM_FILTER_TYPE, exactly as HBase spells it. */
bool hf_bloom_kind_from_name(hf_bloom_kind *kind, hf_bytes name);

/* As a meta block holds them. */
typedef enum {
    HF_HASH_JENKINS = 0,
    HF_HASH_MURMUR = 1,
    HF_HASH_MURMUR3 = 2,
} hf_bloom_hash_type;

uint32_t hf_bloom_hash(hf_bloom_hash_type type, hf_bytes key, uint32_t seed);

#define HF_BLOOM_MAX_HASHES 1024
#define HF_RIBBON_VERSION 101

/* Its key is the first that the chunk holds. */
typedef hf_index_entry hf_bloom_chunk;

typedef struct {
    /* From file info, so parsing leaves these two alone. */
    hf_bloom_kind kind;
    uint32_t prefix_length;

    bool is_ribbon; /* a filter of another design, of which nothing more is read */
    bool unchunked; /* version 1: no chunks, and the bits are the meta block BLOOM_FILTER_DATA */
    uint32_t hash_count;
    hf_bloom_hash_type hash_type;
    uint64_t total_bytes, key_count, max_keys; /* max_keys is 0 in version 1 */
    hf_bytes comparator;
    hf_bloom_chunk *chunks;
    size_t chunk_count;
} hf_bloom;

/*
 * Takes the payload of a bloom meta block, or of version 1's BLOOM_FILTER_META. The filter borrows
 * from it and from the arena. A malformed one is HF_EDATA, "bloom.meta", without an offset.
 */
hf_status hf_bloom_parse(hf_bloom *bloom, hf_bytes payload, hf_arena *arena, hf_error *err);
void hf_bloom_serialize(hf_buffer *out, const hf_bloom *bloom);

/*
 * The bytes that stand for a cell in the filter. They lie in the cell's row or, for ROWCOL, replace
 * the content of `scratch`: ask hf_buffer_check afterwards.
 */
hf_bytes hf_bloom_key(hf_buffer *scratch, const hf_bloom *bloom, const hf_key *key);
/* The order of such keys, which is also that of first keys and LAST_BLOOM_KEY. */
int hf_bloom_key_compare(const hf_bloom *bloom, hf_order order, hf_bytes a, hf_bytes b);
/* The last chunk whose first key is not after the key. NULL means that the key is absent. */
const hf_bloom_chunk *hf_bloom_find_chunk(const hf_bloom *bloom, hf_order order, hf_bytes key);

/* `bits` is a chunk's payload. False means that the key is absent. */
bool hf_bloom_test(const hf_bloom *bloom, hf_bytes bits, hf_bytes key);
void hf_bloom_set(const hf_bloom *bloom, uint8_t *bits, size_t size, hf_bytes key);

#endif
