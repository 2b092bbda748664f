#include "core/ops/verify/file/bloom_probe.h"

void hf_bloom_probe_aim(hf_bloom_probe *probe, const hf_reader *reader, const hf_bloom *bloom,
                        uint64_t owner)
{
    /* A chunk that failed is read again, so that no run depends on what its thread did before. */
    if (probe->owner != owner || probe->bits.len == 0) {
        probe->chunk = NULL;
        probe->bits = HF_NO_BYTES;
    }
    probe->reader = reader;
    probe->bloom = bloom && bloom->kind != HF_BLOOM_NONE ? bloom : NULL;
    probe->owner = owner;
    probe->failure.status = HF_OK;
}

static void read_bits(hf_bloom_probe *probe)
{
    hf_error error;
    hf_status status;
    if (probe->chunk) {
        hf_index_entry entry = {probe->chunk->offset, probe->chunk->size, HF_NO_BYTES};
        hf_block block;
        status = hf_reader_block(&probe->bits, &block, probe->reader, &entry, HF_BLOCK_BLOOM_CHUNK,
                                 &probe->scratch, &error);
    } else {
        status = hf_reader_meta_block(&probe->bits, probe->reader, HF_LITERAL("BLOOM_FILTER_DATA"),
                                      &probe->scratch, &error);
    }
    if (status != HF_OK)
        probe->bits = HF_NO_BYTES;
    if (status < 0 && probe->failure.status == HF_OK)
        probe->failure = error;
}

static bool chunk_holds(const hf_bloom_probe *probe, hf_bytes key)
{
    const hf_bloom *bloom = probe->bloom;
    const hf_bloom_chunk *chunk = probe->chunk;
    if (!chunk)
        return false;
    bool is_last = chunk + 1 == bloom->chunks + bloom->chunk_count;
    if (bloom->kind != HF_BLOOM_ROWCOL)
        return hf_bytes_compare(chunk->key, key) <= 0 &&
               (is_last || hf_bytes_compare(key, chunk[1].key) < 0);
    hf_order order = probe->reader->order;
    return hf_bloom_key_compare(bloom, order, chunk->key, key) <= 0 &&
           (is_last || hf_bloom_key_compare(bloom, order, key, chunk[1].key) < 0);
}

bool hf_bloom_probe_misses(hf_bloom_probe *probe, const hf_key *key)
{
    const hf_bloom *bloom = probe->bloom;
    hf_bytes bloom_key = hf_bloom_key(&probe->key, bloom, key);
    if (probe->key.failed) {
        hf_buffer_check(&probe->key, &probe->failure);
        return false;
    }
    if (bloom->unchunked) {
        if (probe->bits.len == 0)
            read_bits(probe);
        if (probe->bits.len == 0)
            probe->bloom = NULL;
    } else if (!chunk_holds(probe, bloom_key)) {
        const hf_bloom_chunk *chunk = hf_bloom_find_chunk(bloom, probe->reader->order, bloom_key);
        if (!chunk)
            return true;
        if (chunk != probe->chunk) {
            probe->chunk = chunk;
            read_bits(probe);
        }
    }
    return probe->bits.len > 0 && !hf_bloom_test(bloom, probe->bits, bloom_key);
}

void hf_bloom_probe_release(hf_bloom_probe *probe)
{
    hf_buffer_release(&probe->key);
    hf_read_scratch_release(&probe->scratch);
}
