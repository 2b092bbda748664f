#include "core/hfile/write/bloom_builder.h"

#include <math.h>

#include "core/hfile/format/comparator.h"

#define ERROR_RATE 0.01F
#define FOLDABLE_SIZE 128

void hf_bloom_builder_init(hf_bloom_builder *builder, hf_context *context, hf_bloom_kind kind,
                           uint32_t prefix_length, size_t chunk_size, hf_order order)
{
    chunk_size = (chunk_size + FOLDABLE_SIZE - 1) / FOLDABLE_SIZE * FOLDABLE_SIZE;
    /* A ROWCOL filter is asked twice for each read. The mix of floats and doubles is Java's. */
    double rate =
        kind == HF_BLOOM_ROWCOL ? (float)(1 - sqrt((double)(1 - ERROR_RATE))) : ERROR_RATE;
    double bits = 8.0 * (double)chunk_size;
    double ideal_keys = trunc(bits * (M_LN2 * M_LN2 / -log(rate)));
    double hashes = ceil(M_LN2 * floor(bits / ideal_keys));
    *builder = (hf_bloom_builder){
        .bloom = {.kind = kind,
                  .prefix_length = prefix_length,
                  .hash_count = (uint32_t)hashes,
                  .hash_type = HF_HASH_MURMUR},
        .chunk_size = chunk_size,
        .chunk_capacity = (size_t)(-bits / hashes * log(1 - exp(log(rate) / hashes))),
    };
    builder->setter = (hf_bloom_bits){context, builder->bloom, .size = chunk_size};
    if (kind == HF_BLOOM_ROWCOL)
        builder->bloom.comparator =
            hf_bytes_of(order == HF_ORDER_META ? HF_META_COMPARATOR : HF_CELL_COMPARATOR);
}

static uint8_t *open_bits(const hf_bloom_builder *builder)
{
    return builder->bits.ptr + builder->bits.len - builder->chunk_size;
}

static hf_status open_chunk(hf_bloom_builder *builder, hf_bytes first_key, hf_error *err)
{
    hf_bloom_chunk chunk = {.key = hf_arena_copy(&builder->first_keys, first_key)};
    HF_TRY(hf_arena_check(&builder->first_keys, err));
    if (!hf_buffer_extend(&builder->bits, builder->chunk_size))
        return hf_fail_memory(err);
    memset(open_bits(builder), 0, builder->chunk_size);
    return HF_ARRAY_PUSH(&builder->chunks, chunk, err);
}

hf_status hf_bloom_builder_close(hf_bloom_builder *builder, hf_error *err)
{
    if (builder->open_count == 0)
        return HF_OK;
    uint8_t *bits = open_bits(builder);
    HF_TRY(hf_bloom_bits_finish(&builder->setter, bits, err));
    size_t size = builder->chunk_size, capacity = builder->chunk_capacity;
    for (; size % 2 == 0 && capacity > 2 * builder->open_count; size /= 2, capacity /= 2)
        hf_bloom_bits_or(bits, bits + size / 2, size / 2);
    builder->bits.len -= builder->chunk_size - size;
    builder->chunks.items[builder->bloom.chunk_count++].size = (uint32_t)size;
    builder->bloom.total_bytes += size;
    builder->bloom.key_count += builder->open_count;
    builder->bloom.max_keys += capacity;
    builder->open_count = 0;
    return HF_OK;
}

hf_status hf_bloom_builder_add(hf_bloom_builder *builder, const hf_key *key, hf_error *err)
{
    hf_bytes bytes = builder->bloom.kind == HF_BLOOM_ROW
                         ? key->row
                         : hf_bloom_key(&builder->scratch, &builder->bloom, key);
    HF_TRY(hf_buffer_check(&builder->scratch, err));
    if (builder->chunks.count > 0 &&
        hf_bytes_compare(bytes, hf_buffer_bytes(&builder->last_key)) == 0)
        return HF_OK;
    if (builder->open_count == 0)
        HF_TRY(open_chunk(builder, bytes, err));
    HF_TRY(hf_bloom_bits_add(&builder->setter, open_bits(builder), bytes, err));
    if (++builder->open_count == builder->chunk_capacity)
        HF_TRY(hf_bloom_builder_close(builder, err));
    hf_buffer_set(&builder->last_key, bytes);
    return hf_buffer_check(&builder->last_key, err);
}

bool hf_bloom_builder_take(hf_bytes *bits, hf_bloom_builder *builder)
{
    if (builder->taken < builder->bloom.chunk_count) {
        *bits = hf_bytes_at(builder->bits.ptr + builder->taken_size,
                            builder->chunks.items[builder->taken++].size);
        builder->taken_size += bits->len;
        return true;
    }
    if (builder->taken_size > 0) {
        builder->bits.len -= builder->taken_size;
        memmove(builder->bits.ptr, builder->bits.ptr + builder->taken_size, builder->bits.len);
        builder->taken_size = 0;
    }
    return false;
}

void hf_bloom_builder_place(hf_bloom_builder *builder, uint64_t offset, uint32_t size)
{
    hf_bloom_chunk *chunk = &builder->chunks.items[builder->placed++];
    chunk->offset = offset;
    chunk->size = size;
}

void hf_bloom_builder_serialize(hf_buffer *out, const hf_bloom_builder *builder)
{
    hf_bloom bloom = builder->bloom;
    bloom.chunks = builder->chunks.items;
    hf_bloom_serialize(out, &bloom);
}

void hf_bloom_builder_release(hf_bloom_builder *builder)
{
    hf_bloom_bits_release(&builder->setter);
    hf_buffer_release(&builder->bits);
    hf_buffer_release(&builder->last_key);
    hf_buffer_release(&builder->scratch);
    hf_arena_release(&builder->first_keys);
    free(builder->chunks.items);
}
