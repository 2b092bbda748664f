/* Asking a bloom filter about keys that come in order, so that each chunk is read once. */
#ifndef HF_OPS_VERIFY_FILE_BLOOM_PROBE_H
#define HF_OPS_VERIFY_FILE_BLOOM_PROBE_H

#include "core/hfile/read/reader.h"

/* What one thread keeps; {0} is ready. */
typedef struct {
    const hf_reader *reader;
    const hf_bloom *bloom; /* NULL while there is nothing to ask */
    uint64_t owner;
    const hf_bloom_chunk *chunk;
    hf_bytes bits; /* empty if the chunk cannot be read */
    hf_buffer key;
    hf_read_scratch scratch;
    hf_error failure; /* the first since hf_bloom_probe_aim, or a status of HF_OK */
} hf_bloom_probe;

/* A chunk is kept while `owner` stays the same. It is not 0, and no two files share one. */
void hf_bloom_probe_aim(hf_bloom_probe *probe, const hf_reader *reader, const hf_bloom *bloom,
                        uint64_t owner);
/* True only if HBase would take the key for absent. LAST_BLOOM_KEY is not asked. */
bool hf_bloom_probe_misses(hf_bloom_probe *probe, const hf_key *key);
void hf_bloom_probe_release(hf_bloom_probe *probe);

#endif
