/* Borrowed byte strings, and big-endian integers at any alignment. */
#ifndef HF_BASE_BYTES_H
#define HF_BASE_BYTES_H

#include <endian.h>
#include <string.h>

#include <hfsh/hfsh.h>

#define HF_COUNT(array) (sizeof(array) / sizeof((array)[0]))
/* The end of an array that may be NULL when empty: C does not define NULL + 0. */
#define HF_PAST(items, count) ((count) ? (items) + (count) : (items))
#define HF_MIN(a, b) ((a) < (b) ? (a) : (b))
#define HF_MAX(a, b) ((a) > (b) ? (a) : (b))
#define HF_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define HF_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
/* An invariant that static analysis cannot see. UBSan checks it. */
#define HF_ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())
#define HF_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define HF_ALWAYS_INLINE inline __attribute__((always_inline))

#define HF_KIB ((size_t)1 << 10)
#define HF_MIB ((size_t)1 << 20)

/* Buffers and arenas keep this many spare bytes at their end, for whole-vector loads and stores. */
#define HF_SLACK 64

#define HF_NO_BYTES ((hf_bytes){NULL, 0})
#define HF_LITERAL(text) ((hf_bytes){(const uint8_t *)(text), sizeof(text) - 1})

static inline hf_bytes hf_bytes_at(const void *ptr, size_t len)
{
    return (hf_bytes){ptr, len};
}

static inline hf_bytes hf_bytes_of(const char *text)
{
    return hf_bytes_at(text, strlen(text));
}

/* What follows the first `count` bytes, which must exist. */
static inline hf_bytes hf_bytes_after(hf_bytes bytes, size_t count)
{
    return count ? hf_bytes_at(bytes.ptr + count, bytes.len - count) : bytes;
}

static inline bool hf_bytes_equal(hf_bytes a, hf_bytes b)
{
    HF_ASSUME((a.ptr || a.len == 0) && (b.ptr || b.len == 0));
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool hf_bytes_starts_with(hf_bytes bytes, hf_bytes prefix)
{
    return bytes.len >= prefix.len && hf_bytes_equal(hf_bytes_at(bytes.ptr, prefix.len), prefix);
}

/* Copies, and returns the end of the copy. Unlike memcpy, it takes an empty NULL source. */
static inline uint8_t *hf_bytes_put(uint8_t *to, hf_bytes bytes)
{
    HF_ASSUME(bytes.ptr || bytes.len == 0);
    if (bytes.len)
        memcpy(to, bytes.ptr, bytes.len);
    return to + bytes.len;
}

#define HF_DEFINE_BIG_ENDIAN(bits)                                                                 \
    static inline uint##bits##_t hf_load_be##bits(const uint8_t *from)                             \
    {                                                                                              \
        uint##bits##_t value;                                                                      \
        memcpy(&value, from, sizeof value);                                                        \
        return be##bits##toh(value);                                                               \
    }                                                                                              \
    static inline void hf_store_be##bits(uint8_t *to, uint##bits##_t value)                        \
    {                                                                                              \
        value = htobe##bits(value);                                                                \
        memcpy(to, &value, sizeof value);                                                          \
    }
HF_DEFINE_BIG_ENDIAN(16)
HF_DEFINE_BIG_ENDIAN(32)
HF_DEFINE_BIG_ENDIAN(64)

/* How many leading bytes agree. Inline and by words, as keys are too short to repay a call. */
static HF_ALWAYS_INLINE size_t hf_bytes_common(hf_bytes a, hf_bytes b)
{
    size_t limit = HF_MIN(a.len, b.len);
    size_t at = 0;
    if (limit < 8) {
        if (limit >= 4 && hf_load_be32(a.ptr) == hf_load_be32(b.ptr))
            at = 4;
        while (at < limit && a.ptr[at] == b.ptr[at])
            at++;
        return at;
    }
    /* The last word overlaps the one before it. */
    for (size_t last = limit - 8;; at = HF_MIN(at + 8, last)) {
        uint64_t difference = hf_load_be64(a.ptr + at) ^ hf_load_be64(b.ptr + at);
        if (difference)
            return at + (size_t)__builtin_clzll(difference) / 8;
        if (at == last)
            return limit;
    }
}

/* hf_bytes_equal for inner loops. */
static HF_ALWAYS_INLINE bool hf_bytes_same(hf_bytes a, hf_bytes b)
{
    return a.len == b.len && hf_bytes_common(a, b) == a.len;
}

/* Unsigned order, in which a prefix comes first. */
static inline int hf_bytes_compare(hf_bytes a, hf_bytes b)
{
    size_t common = hf_bytes_common(a, b);
    if (common < a.len && common < b.len)
        return a.ptr[common] < b.ptr[common] ? -1 : 1;
    return (a.len > b.len) - (a.len < b.len);
}

#endif
