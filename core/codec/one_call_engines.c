/* LZ4, bzip2 and LZO, whose libraries do each direction in one call. */
#include "core/codec/engines.h"

#include <bzlib.h>
#include <lz4.h>
#include <stdlib.h>

static hf_status lz4_expand(uint8_t *to, size_t *size, hf_codec *codec, hf_bytes dictionary,
                            hf_bytes stored, hf_error *err)
{
    (void)codec, (void)dictionary;
    int result =
        LZ4_decompress_safe((const char *)stored.ptr, (char *)to, (int)stored.len, (int)*size);
    if (result < 0)
        return hf_fail_expand(err, HF_MALFORMED_STREAM);
    *size = (size_t)result;
    return HF_OK;
}

static hf_status lz4_shrink(hf_buffer *out, hf_codec *codec, hf_bytes dictionary, hf_bytes plain,
                            hf_error *err)
{
    (void)codec, (void)dictionary;
    int bound = LZ4_compressBound((int)plain.len);
    char *to = (char *)hf_buffer_reserve(out, (size_t)bound);
    if (!to)
        return hf_fail_memory(err);
    int size = LZ4_compress_default((const char *)plain.ptr, to, (int)plain.len, bound);
    if (size <= 0)
        return hf_fail_shrink(err, "LZ4");
    out->len += (size_t)size;
    return HF_OK;
}

const hf_engine hf_lz4_engine = {lz4_expand, lz4_shrink};

static hf_status bzip2_expand(uint8_t *to, size_t *size, hf_codec *codec, hf_bytes dictionary,
                              hf_bytes stored, hf_error *err)
{
    (void)codec, (void)dictionary;
    unsigned length = (unsigned)*size;
    int result = BZ2_bzBuffToBuffDecompress((char *)to, &length, (char *)stored.ptr,
                                            (unsigned)stored.len, 0, 0);
    if (result != BZ_OK)
        return result == BZ_MEM_ERROR ? hf_fail_memory(err)
                                      : hf_fail_expand(err, HF_MALFORMED_STREAM);
    *size = length;
    return HF_OK;
}

static hf_status bzip2_shrink(hf_buffer *out, hf_codec *codec, hf_bytes dictionary, hf_bytes plain,
                              hf_error *err)
{
    (void)codec, (void)dictionary;
    unsigned size = (unsigned)(plain.len + plain.len / 100 + 601); /* the library's own bound */
    char *to = (char *)hf_buffer_reserve(out, size);
    if (!to)
        return hf_fail_memory(err);
    char *from = plain.len ? (char *)plain.ptr : to; /* NULL is refused, even with no bytes */
    int result = BZ2_bzBuffToBuffCompress(to, &size, from, (unsigned)plain.len, 9, 0, 0);
    if (result != BZ_OK)
        return result == BZ_MEM_ERROR ? hf_fail_memory(err) : hf_fail_shrink(err, "bzip2");
    out->len += size;
    return HF_OK;
}

const hf_engine hf_bzip2_engine = {bzip2_expand, bzip2_shrink};

#if HF_WITH_LZO
#include <lzo/lzo1x.h>

static hf_status lzo_expand(uint8_t *to, size_t *size, hf_codec *codec, hf_bytes dictionary,
                            hf_bytes stored, hf_error *err)
{
    (void)codec, (void)dictionary;
    lzo_uint length = *size;
    if (lzo1x_decompress_safe(stored.ptr, stored.len, to, &length, NULL) != LZO_E_OK)
        return hf_fail_expand(err, HF_MALFORMED_STREAM);
    *size = length;
    return HF_OK;
}

static hf_status lzo_shrink(hf_buffer *out, hf_codec *codec, hf_bytes dictionary, hf_bytes plain,
                            hf_error *err)
{
    (void)dictionary;
    if (!codec->lzo_memory && !(codec->lzo_memory = malloc(LZO1X_1_MEM_COMPRESS)))
        return hf_fail_memory(err);
    lzo_uint size = plain.len + plain.len / 16 + 67; /* the library's own bound */
    uint8_t *to = hf_buffer_reserve(out, size);
    if (!to)
        return hf_fail_memory(err);
    if (lzo_init() != LZO_E_OK ||
        lzo1x_1_compress(plain.ptr, plain.len, to, &size, codec->lzo_memory) != LZO_E_OK)
        return hf_fail_shrink(err, "LZO");
    out->len += size;
    return HF_OK;
}

const hf_engine hf_lzo_engine = {lzo_expand, lzo_shrink};
#endif
