#include "core/hfile/write/bloom_bits.h"

#define KEYS_A_JOB (128 * HF_KIB)
#define MOST_JOBS 3
/* Each job fills a chunk of its own, which pays only up to HBase's usual size. */
#define LARGEST_SHARED_CHUNK (128 * HF_KIB)

typedef struct {
    hf_buffer keys, bits;
} job;

static void set_all(uint8_t *bits, const hf_bloom_bits *setter, hf_buffer *keys)
{
    for (size_t at = 0, length; at < keys->len; at += 4 + length) {
        length = hf_load_be32(keys->ptr + at);
        hf_bloom_set(&setter->bloom, bits, setter->size, hf_bytes_at(keys->ptr + at + 4, length));
    }
    keys->len = 0;
}

static hf_status run_job(void *data, void *scratch, void *owner, hf_error *err)
{
    job *own = data;
    const hf_bloom_bits *setter = owner;
    (void)scratch;
    own->bits.len = 0;
    if (!hf_buffer_extend(&own->bits, setter->size))
        return hf_fail_memory(err);
    set_all(memset(own->bits.ptr, 0, setter->size), setter, &own->keys);
    return HF_OK;
}

void hf_bloom_bits_or(uint8_t *restrict to, const uint8_t *restrict from, size_t size)
{
    size_t at = 0;
    for (; at + 8 <= size; at += 8)
        hf_store_be64(to + at, hf_load_be64(to + at) | hf_load_be64(from + at));
    for (; at < size; at++)
        to[at] |= from[at];
}

static hf_status fold_job(void *data, void *owner, hf_error *err)
{
    const job *own = data;
    (void)err;
    hf_bloom_bits_or(((hf_bloom_bits *)owner)->bits, own->bits.ptr, own->bits.len);
    return HF_OK;
}

static void release_job(void *data)
{
    hf_buffer_release(&((job *)data)->keys);
    hf_buffer_release(&((job *)data)->bits);
}

static hf_status submit(hf_bloom_bits *setter, hf_error *err)
{
    static const hf_pipeline_plan plan = {.job_size = sizeof(job),
                                          .run = run_job,
                                          .fold = fold_job,
                                          .release_job = release_job,
                                          .max_bytes = MOST_JOBS * KEYS_A_JOB};
    if (!setter->pipeline)
        HF_TRY(hf_pipeline_create(&setter->pipeline, setter->context, &plan, setter, err));
    job *next;
    HF_TRY(hf_pipeline_claim((void **)&next, setter->pipeline, err));
    hf_buffer spare = next->keys;
    next->keys = setter->keys;
    setter->keys = spare;
    hf_pipeline_submit(setter->pipeline, KEYS_A_JOB);
    return HF_OK;
}

hf_status hf_bloom_bits_add(hf_bloom_bits *setter, uint8_t *chunk, hf_bytes key, hf_error *err)
{
    if (setter->context->threads == 1 || setter->size > LARGEST_SHARED_CHUNK) {
        hf_bloom_set(&setter->bloom, chunk, setter->size, key);
        return HF_OK;
    }
    uint8_t *to = hf_buffer_extend(&setter->keys, 4 + key.len);
    if (!to)
        return hf_fail_memory(err);
    hf_store_be32(to, (uint32_t)key.len);
    hf_bytes_put(to + 4, key);
    if (setter->keys.len < KEYS_A_JOB)
        return HF_OK;
    setter->bits = chunk;
    return submit(setter, err);
}

hf_status hf_bloom_bits_finish(hf_bloom_bits *setter, uint8_t *chunk, hf_error *err)
{
    setter->bits = chunk;
    set_all(chunk, setter, &setter->keys);
    return setter->pipeline ? hf_pipeline_drain(setter->pipeline, err) : HF_OK;
}

void hf_bloom_bits_release(hf_bloom_bits *setter)
{
    hf_pipeline_free(setter->pipeline);
    hf_buffer_release(&setter->keys);
}
