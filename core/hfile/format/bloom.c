/*
 *   meta        i32 3, i64 bytes, i32 hashes, i32 hash type, i64 keys, i64 most keys, i32 chunks,
 *               vbytes comparator, and a root index of the chunks
 *   version 1   i32 1, i32 bytes, i32 hashes, i32 hash type, i32 keys
 */
#include "core/hfile/format/bloom.h"

#include <inttypes.h>

#define UNCHUNKED_VERSION 1
#define CHUNKED_VERSION 3

const char *const hf_bloom_names[] = {"NONE", "ROW", "ROWCOL", "ROWPREFIX_FIXED_LENGTH", NULL};

bool hf_bloom_kind_from_name(hf_bloom_kind *kind, hf_bytes name)
{
    for (size_t i = 0; hf_bloom_names[i]; i++) {
        if (hf_bytes_equal(name, hf_bytes_of(hf_bloom_names[i]))) {
            *kind = (hf_bloom_kind)i;
            return true;
        }
    }
    return false;
}

#define fail_meta(err, ...) hf_fail_at(err, HF_EDATA, "bloom.meta", -1, __VA_ARGS__)

static hf_status parse_chunks(hf_bloom *bloom, hf_wire *wire, uint32_t count, hf_arena *arena,
                              hf_error *err)
{
    hf_index index = {0};
    hf_status status = hf_index_parse_root(&index, wire, count, err);
    if (status == HF_EDATA) {
        hf_error_prefix(err, "the bloom filter's list of chunks");
        err->id = "bloom.meta";
    }
    if (status == HF_OK && !(bloom->chunks = hf_arena_array(arena, count, sizeof *bloom->chunks)))
        status = hf_fail_memory(err);
    for (size_t i = 0; status == HF_OK && i < index.count; i++)
        bloom->chunks[bloom->chunk_count++] = index.items[i];
    free(index.items);
    return status;
}

hf_status hf_bloom_parse(hf_bloom *bloom, hf_bytes payload, hf_arena *arena, hf_error *err)
{
    *bloom = (hf_bloom){.kind = bloom->kind, .prefix_length = bloom->prefix_length};
    hf_wire wire = hf_wire_over(payload);
    uint32_t version = hf_wire_u32(&wire);
    bloom->is_ribbon = version == HF_RIBBON_VERSION;
    if (bloom->is_ribbon)
        return HF_OK;
    if (version != UNCHUNKED_VERSION && version != CHUNKED_VERSION)
        return fail_meta(err, "the bloom filter has the unknown version %" PRIu32, version);
    bloom->unchunked = version == UNCHUNKED_VERSION;
    bloom->total_bytes = bloom->unchunked ? hf_wire_u32(&wire) : hf_wire_u64(&wire);
    uint32_t hash_count = hf_wire_u32(&wire), hash_type = hf_wire_u32(&wire), chunk_count = 0;
    bloom->key_count = bloom->unchunked ? hf_wire_u32(&wire) : hf_wire_u64(&wire);
    if (!bloom->unchunked) {
        bloom->max_keys = hf_wire_u64(&wire);
        chunk_count = hf_wire_u32(&wire);
        bloom->comparator = hf_wire_vbytes(&wire);
    }
    if (wire.failed)
        return fail_meta(err, "the bloom filter's description ends early");
    if (hash_type > HF_HASH_MURMUR3)
        return fail_meta(err, "the bloom filter has the unknown hash type %" PRIu32, hash_type);
    if (hash_count > HF_BLOOM_MAX_HASHES)
        return fail_meta(err, "the bloom filter claims %" PRIu32 " hashes for a key", hash_count);
    bloom->hash_count = hash_count;
    bloom->hash_type = (hf_bloom_hash_type)hash_type;
    return bloom->unchunked ? HF_OK : parse_chunks(bloom, &wire, chunk_count, arena, err);
}

void hf_bloom_serialize(hf_buffer *out, const hf_bloom *bloom)
{
    hf_buffer_append_u32(out, CHUNKED_VERSION);
    hf_buffer_append_u64(out, bloom->total_bytes);
    hf_buffer_append_u32(out, bloom->hash_count);
    hf_buffer_append_u32(out, bloom->hash_type);
    hf_buffer_append_u64(out, bloom->key_count);
    hf_buffer_append_u64(out, bloom->max_keys);
    hf_buffer_append_u32(out, (uint32_t)bloom->chunk_count);
    hf_buffer_append_vlong(out, (int64_t)bloom->comparator.len);
    hf_buffer_append(out, bloom->comparator);
    hf_index_append_root(out, bloom->chunks, bloom->chunk_count);
}

hf_bytes hf_bloom_key(hf_buffer *scratch, const hf_bloom *bloom, const hf_key *key)
{
    if (bloom->kind == HF_BLOOM_ROW_PREFIX)
        return hf_bytes_at(key->row.ptr, HF_MIN(key->row.len, bloom->prefix_length));
    if (bloom->kind != HF_BLOOM_ROWCOL)
        return key->row;
    if (bloom->unchunked) {
        hf_buffer_set(scratch, key->row);
        hf_buffer_append(scratch, key->qualifier);
        return hf_buffer_bytes(scratch);
    }
    hf_key column = hf_key_first_of_row(key->row);
    column.qualifier = key->qualifier;
    scratch->len = 0;
    hf_key_append(scratch, &column);
    return hf_buffer_bytes(scratch);
}

int hf_bloom_key_compare(const hf_bloom *bloom, hf_order order, hf_bytes a, hf_bytes b)
{
    hf_key one, other;
    if (bloom->kind == HF_BLOOM_ROWCOL && !bloom->unchunked && hf_key_parse(&one, a) &&
        hf_key_parse(&other, b))
        return hf_key_compare_by(order, &one, &other);
    return hf_bytes_compare(a, b);
}

const hf_bloom_chunk *hf_bloom_find_chunk(const hf_bloom *bloom, hf_order order, hf_bytes key)
{
    size_t low = 0, high = bloom->chunk_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (hf_bloom_key_compare(bloom, order, bloom->chunks[middle].key, key) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &bloom->chunks[low - 1] : NULL;
}

/* A key's bits: Java's abs((first + i * step) % bits), where the sum wraps as a signed int. */
typedef struct {
    uint32_t hash, step, bit_count;
} probe;

static inline probe probe_for(const hf_bloom *bloom, size_t size, hf_bytes key)
{
    uint32_t hash = hf_bloom_hash(bloom->hash_type, key, 0);
    return (probe){hash, hf_bloom_hash(bloom->hash_type, key, hash),
                   (uint32_t)HF_MIN(size, UINT32_MAX / 8) * 8};
}

static inline uint32_t next_position(probe *at)
{
    uint32_t magnitude = (int32_t)at->hash < 0 ? 0 - at->hash : at->hash;
    uint32_t mask = at->bit_count - 1;
    at->hash += at->step;
    return at->bit_count & mask ? magnitude % at->bit_count : magnitude & mask;
}

bool hf_bloom_test(const hf_bloom *bloom, hf_bytes bits, hf_bytes key)
{
    if (bits.len == 0)
        return false;
    probe at = probe_for(bloom, bits.len, key);
    unsigned all = 1;
    for (uint32_t left = bloom->hash_count; left > 0; left--) {
        uint32_t position = next_position(&at);
        all &= (unsigned)bits.ptr[position / 8] >> position % 8;
    }
    return all;
}

void hf_bloom_set(const hf_bloom *bloom, uint8_t *bits, size_t size, hf_bytes key)
{
    probe at = probe_for(bloom, size, key);
    for (uint32_t left = bloom->hash_count; left > 0; left--) {
        uint32_t position = next_position(&at);
        bits[position / 8] |= (uint8_t)(1u << position % 8);
    }
}
