/* Each compression library behind one interface, without Hadoop's framing. */
#ifndef HF_CODEC_ENGINES_H
#define HF_CODEC_ENGINES_H

#include "core/codec/compression.h"

typedef struct {
    /* Fills at most *size bytes, and sets *size to their count. */
    hf_status (*expand)(uint8_t *to, size_t *size, hf_codec *codec, hf_bytes dictionary,
                        hf_bytes stored, hf_error *err);
    /* Appends. */
    hf_status (*shrink)(hf_buffer *out, hf_codec *codec, hf_bytes dictionary, hf_bytes plain,
                        hf_error *err);
} hf_engine;

extern const hf_engine hf_gzip_engine, hf_fast_gzip_engine, hf_zstd_engine;
extern const hf_engine hf_snappy_engine, hf_lz4_engine, hf_bzip2_engine;
#if HF_WITH_LZO
extern const hf_engine hf_lzo_engine;
#endif

void hf_gzip_release(hf_codec *codec);
void hf_zstd_release(hf_codec *codec);

#define HF_MALFORMED_STREAM "the stream is malformed, or longer than declared"

static inline hf_status hf_fail_expand(hf_error *err, const char *why)
{
    return hf_fail_at(err, HF_EDATA, "block.compression", -1, "%s", why);
}

static inline hf_status hf_fail_shrink(hf_error *err, const char *library)
{
    return hf_fail(err, HF_EIO, "%s could not compress a block", library);
}

#endif
