/* Copying and comparing short fields in whole words, where HF_SLACK spare bytes follow them. */
#ifndef HF_BASE_PADDED_H
#define HF_BASE_PADDED_H

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "core/base/bytes.h"

#define HF_SHORT_FIELD 32

/* As hf_bytes_put, with slack after both ends. The source's slack may overlap the target. */
static HF_ALWAYS_INLINE uint8_t *hf_put_padded(uint8_t *to, hf_bytes bytes)
{
    if (bytes.len - 1 >= HF_SHORT_FIELD)
        return hf_bytes_put(to, bytes);
    /* Unlike an array, these stay in registers. */
    typedef uint8_t half __attribute__((vector_size(HF_SHORT_FIELD / 2)));
    half low, high;
    memcpy(&low, bytes.ptr, sizeof low);
    memcpy(&high, bytes.ptr + sizeof low, sizeof high);
    memcpy(to, &low, sizeof low);
    memcpy(to + sizeof low, &high, sizeof high);
    return to + bytes.len;
}

#ifdef __SSE2__
#define HF_STRIDE 16

/* How many of the first HF_STRIDE bytes agree. */
static HF_ALWAYS_INLINE size_t hf_common_in_stride(const uint8_t *a, const uint8_t *b)
{
    __m128i equal =
        _mm_cmpeq_epi8(_mm_loadu_si128((const void *)a), _mm_loadu_si128((const void *)b));
    return (unsigned)__builtin_ctz(~(unsigned)_mm_movemask_epi8(equal));
}
#else
#define HF_STRIDE 8

static HF_ALWAYS_INLINE size_t hf_common_in_stride(const uint8_t *a, const uint8_t *b)
{
    uint64_t difference = hf_load_be64(a) ^ hf_load_be64(b);
    return difference ? (size_t)__builtin_clzll(difference) / 8 : HF_STRIDE;
}
#endif

/* How many bytes agree, which may be more than the limit. */
static HF_ALWAYS_INLINE size_t hf_agreeing_padded(const uint8_t *a, const uint8_t *b, size_t limit)
{
    if (HF_UNLIKELY(limit == 0))
        return 0; /* an empty field may be NULL */
    size_t agreed = hf_common_in_stride(a, b);
    for (size_t at = HF_STRIDE; agreed == at && at < limit; at += HF_STRIDE)
        agreed = at + hf_common_in_stride(a + at, b + at);
    return agreed;
}

/* These three are as hf_bytes_common, _equal and _compare. */
static HF_ALWAYS_INLINE size_t hf_common_padded(hf_bytes a, hf_bytes b)
{
    size_t limit = HF_MIN(a.len, b.len), agreed = hf_agreeing_padded(a.ptr, b.ptr, limit);
    return HF_MIN(agreed, limit);
}

static HF_ALWAYS_INLINE bool hf_equal_padded(hf_bytes a, hf_bytes b)
{
    return a.len == b.len && hf_agreeing_padded(a.ptr, b.ptr, a.len) >= a.len;
}

static HF_ALWAYS_INLINE int hf_compare_padded(hf_bytes a, hf_bytes b)
{
    size_t limit = HF_MIN(a.len, b.len), agreed = hf_agreeing_padded(a.ptr, b.ptr, limit);
    if (agreed < limit)
        return a.ptr[agreed] - b.ptr[agreed];
    return a.len == b.len ? 0 : a.len < b.len ? -1 : 1;
}

#endif
