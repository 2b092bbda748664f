/*
 * Records on their way between machines. A frame is a big-endian u32 region, a u32 length and a
 * payload: a CRC-64 of the known columns and of the rest, then records packed as in a sorted run.
 */
#ifndef HF_OPS_IMPORT_SHUFFLE_H
#define HF_OPS_IMPORT_SHUFFLE_H

#include "core/ops/import/reader.h"
#include "core/schema/splits.h"

#define HF_FRAME_HEAD_SIZE 8
/* The region of a frame that holds something else. */
#define HF_NO_REGION UINT32_MAX

static inline void hf_store_frame_head(uint8_t *frame, uint32_t region, size_t payload_size)
{
    hf_store_be32(frame, region);
    hf_store_be32(frame + 4, (uint32_t)payload_size);
}

/* Set the first four fields, and the rest to zero. */
typedef struct {
    const hf_splits *splits;
    const hf_known_columns *known;
    hf_record_sink *emit; /* is lent whole frames */
    void *state;

    hf_buffer *waiting; /* records, for each region */
    size_t waiting_size;
    hf_buffer frame;
} hf_shuffler;

/* An hf_record_sink whose state is the shuffler. */
hf_status hf_shuffler_add(hf_bytes records, void *state, hf_error *err);
hf_status hf_shuffler_flush(hf_shuffler *shuffler, hf_error *err);
void hf_shuffler_release(hf_shuffler *shuffler);

/* Passes on the records of one region from the frames in a file or "-"; others are passed over. */
hf_status hf_shuffle_read(hf_context *context, const char *path, size_t region,
                          const hf_known_columns *known, hf_record_sink *sink, void *state,
                          hf_error *err);

#endif
