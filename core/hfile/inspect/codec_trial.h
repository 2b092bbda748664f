/* The size and speed that cells would have under each codec and encoding, from a sample of them. */
#ifndef HF_HFILE_INSPECT_CODEC_TRIAL_H
#define HF_HFILE_INSPECT_CODEC_TRIAL_H

#include "core/codec/compression.h"
#include "core/hfile/encoding/encoding.h"

typedef struct {
    hf_compression compression;
    bool fast;
    hf_encoding encoding;
    uint64_t size;                  /* of the data blocks, scaled up from the sample */
    double write_speed, read_speed; /* bytes of plain cells for a second of one core */
} hf_codec_trial;

typedef struct {
    uint64_t plain_size, sample_size;
    HF_ARRAY(hf_codec_trial) trials; /* by codec, then encoding; the caller frees the items */
} hf_codec_trials;

/* Reads the cursor to its end, and samples blocks evenly from it. The caller keeps the cursor. */
hf_status hf_try_codecs(hf_codec_trials *result, hf_context *context, hf_cursor *cursor,
                        hf_error *err);

#endif
