/*
 * The inner loop of every dump: copying bytes while escaping some of them. Vectors
 * find the few bytes that need it, and a table has their escapes.
 */
#ifndef HF_TEXT_VECTOR_ESCAPE_H
#define HF_TEXT_VECTOR_ESCAPE_H

#include "core/base/bytes.h"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

/* The longest escape of a byte: \\xHH in JSON. */
#define HF_LONGEST_ESCAPE 5

typedef struct hf_escapes hf_escapes;

/*
 * Writes the bytes escaped, and returns the end. It may read HF_SLACK bytes past them, and
 * write as many past the end.
 */
typedef uint8_t *hf_escaper(uint8_t *to, hf_bytes bytes, const hf_escapes *escapes);

struct hf_escapes {
    struct {
        uint8_t text[7];
        uint8_t length;
    } bytes[256];
    /* Printable ASCII must stand for itself, but for the backslash and this. */
    uint8_t special[32];
    /* Constants, which load faster than a compiler rebuilds them after each call. */
    uint8_t backslash[32], least_plain[32];
    hf_escaper *escaper;
};

/* Starts a table in which every byte is itself. */
void hf_escapes_init(hf_escapes *escapes, uint8_t special);
void hf_escapes_set(hf_escapes *escapes, uint8_t byte, const char *text);

/* Those that this processor can run: the plain one first, the fastest last, and then NULL. */
hf_escaper *const *hf_escapers(void);

/* Copies one vector, and returns how many of its first bytes are sure to need no escape. */
typedef size_t hf_vector_copy(uint8_t *to, const uint8_t *from, const hf_escapes *escapes);

static inline size_t hf_copy_16(uint8_t *to, const uint8_t *from, const hf_escapes *escapes)
{
#if defined(__x86_64__)
    __m128i bytes = _mm_loadu_si128((const void *)from);
    _mm_storeu_si128((void *)to, bytes);
    /* Adding 1 makes 0x7F negative, so one signed comparison finds all that is not printable. */
    __m128i marks = _mm_cmplt_epi8(_mm_add_epi8(bytes, _mm_set1_epi8(1)), _mm_set1_epi8(0x21));
    marks = _mm_or_si128(marks, _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\')));
    marks =
        _mm_or_si128(marks, _mm_cmpeq_epi8(bytes, _mm_loadu_si128((const void *)escapes->special)));
    return (size_t)__builtin_ctz((unsigned)_mm_movemask_epi8(marks) | 1u << 16);
#elif defined(__aarch64__)
    uint8x16_t bytes = vld1q_u8(from);
    vst1q_u8(to, bytes);
    uint8x16_t marks = vcgeq_u8(vsubq_u8(bytes, vdupq_n_u8(0x20)), vdupq_n_u8(0x7F - 0x20));
    marks = vorrq_u8(marks, vceqq_u8(bytes, vdupq_n_u8('\\')));
    marks = vorrq_u8(marks, vceqq_u8(bytes, vld1q_u8(escapes->special)));
    uint64_t nibbles =
        vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(marks), 4)), 0);
    return nibbles ? (size_t)__builtin_ctzll(nibbles) / 4 : 16;
#else
    (void)to, (void)from, (void)escapes;
    return 0;
#endif
}

#ifdef __x86_64__
/* Code that is marked so may run only if hf_has_wide_vectors(). */
#define HF_WIDE_VECTORS __attribute__((target("avx2,bmi")))

static inline bool hf_has_wide_vectors(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi");
}

HF_WIDE_VECTORS static inline size_t hf_copy_32(uint8_t *to, const uint8_t *from,
                                                const hf_escapes *escapes)
{
    __m256i bytes = _mm256_loadu_si256((const void *)from);
    _mm256_storeu_si256((void *)to, bytes);
    __m256i marks = _mm256_cmpgt_epi8(_mm256_loadu_si256((const void *)escapes->least_plain),
                                      _mm256_sub_epi8(bytes, _mm256_set1_epi8(-1)));
    marks = _mm256_or_si256(
        marks, _mm256_cmpeq_epi8(bytes, _mm256_loadu_si256((const void *)escapes->backslash)));
    marks = _mm256_or_si256(
        marks, _mm256_cmpeq_epi8(bytes, _mm256_loadu_si256((const void *)escapes->special)));
    return _tzcnt_u32((unsigned)_mm256_movemask_epi8(marks));
}
#endif

/* As hf_escaper. Most fields are short and plain, and those take one vector and no call. */
static HF_ALWAYS_INLINE uint8_t *hf_vector_escape(uint8_t *to, hf_bytes bytes,
                                                  const hf_escapes *escapes, hf_vector_copy *copy)
{
    if (HF_UNLIKELY(bytes.len == 0))
        return to;
    size_t plain = copy(to, bytes.ptr, escapes);
    if (HF_UNLIKELY(plain < bytes.len))
        return escapes->escaper(to + plain, hf_bytes_at(bytes.ptr + plain, bytes.len - plain),
                                escapes);
    return to + bytes.len;
}

#endif
