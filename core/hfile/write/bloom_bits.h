/*
 * Setting a bloom chunk's bits on all threads. For short cells, that would be nearly half the work
 * of the one thread that appends them.
 */
#ifndef HF_HFILE_WRITE_BLOOM_BITS_H
#define HF_HFILE_WRITE_BLOOM_BITS_H

#include "core/base/pipeline.h"
#include "core/hfile/format/bloom.h"

/* Start from the first three. It must not move once it has been given a key. */
typedef struct {
    hf_context *context;
    hf_bloom bloom; /* for its hashes */
    size_t size;

    uint8_t *bits;  /* during a call */
    hf_buffer keys; /* that no job has yet, each after its length */
    hf_pipeline *pipeline;
} hf_bloom_bits;

/* The chunk may move between calls. It has all its keys only after hf_bloom_bits_finish. */
hf_status hf_bloom_bits_add(hf_bloom_bits *setter, uint8_t *chunk, hf_bytes key, hf_error *err);
hf_status hf_bloom_bits_finish(hf_bloom_bits *setter, uint8_t *chunk, hf_error *err);
void hf_bloom_bits_release(hf_bloom_bits *setter);

void hf_bloom_bits_or(uint8_t *restrict to, const uint8_t *restrict from, size_t size);

#endif
