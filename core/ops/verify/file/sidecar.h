/*
 * The .NAME.crc file that Hadoop keeps beside a local file, and holds every read of it to:
 * "crc\0", an i32 chunk size, and a big-endian CRC-32 for each chunk.
 */
#ifndef HF_OPS_VERIFY_FILE_SIDECAR_H
#define HF_OPS_VERIFY_FILE_SIDECAR_H

#include "core/io/io.h"

typedef struct {
    hf_source *source; /* NULL if there is none that Hadoop would use */
    uint32_t chunk_size;
} hf_sidecar;

/* Chunks that differ from the sidecar, or that it lacks. */
typedef struct {
    uint64_t count;
    uint64_t first, end; /* the first one's start and the last one's end */
} hf_stale_chunks;

/* Free sidecar->source afterwards. */
hf_status hf_sidecar_open(hf_sidecar *sidecar, hf_context *context, const char *path,
                          hf_error *err);
/* Checks the chunks that start in [start, end). `scratch` is any buffer. */
hf_status hf_sidecar_check(hf_stale_chunks *stale, const hf_sidecar *sidecar, hf_source *file,
                           uint64_t start, uint64_t end, hf_buffer *scratch, hf_error *err);

#endif
