/* The three hashes of HBase's bloom filters, with Java's quirks. */
#include "core/hfile/format/bloom.h"

static inline uint32_t load_le32(const uint8_t *from)
{
    uint32_t value;
    memcpy(&value, from, sizeof value);
    return le32toh(value);
}

static inline uint32_t rotate(uint32_t value, unsigned bits)
{
    return value << bits | value >> (32 - bits);
}

static uint32_t murmur2(hf_bytes key, uint32_t seed)
{
    const uint32_t multiplier = 0x5BD1E995;
    uint32_t hash = seed ^ (uint32_t)key.len;
    size_t at = 0;
    for (; at + 4 <= key.len; at += 4) {
        uint32_t word = load_le32(key.ptr + at) * multiplier;
        hash = hash * multiplier ^ (word ^ word >> 24) * multiplier;
    }
    if (at < key.len) {
        /* Unlike the original, Java extends the sign of these last bytes. */
        for (unsigned shift = 0; at < key.len; at++, shift += 8)
            hash ^= ((key.ptr[at] ^ 0x80u) - 0x80u) << shift;
        hash *= multiplier;
    }
    hash = (hash ^ hash >> 13) * multiplier;
    return hash ^ hash >> 15;
}

static inline uint32_t murmur3_scramble(uint32_t word)
{
    return rotate(word * 0xCC9E2D51, 15) * 0x1B873593;
}

static uint32_t murmur3(hf_bytes key, uint32_t seed)
{
    uint32_t hash = seed;
    size_t at = 0;
    for (; at + 4 <= key.len; at += 4)
        hash = rotate(hash ^ murmur3_scramble(load_le32(key.ptr + at)), 13) * 5 + 0xE6546B64;
    uint32_t tail = 0;
    for (unsigned shift = 0; at < key.len; at++, shift += 8)
        tail |= (uint32_t)key.ptr[at] << shift;
    hash ^= murmur3_scramble(tail) ^ (uint32_t)key.len;
    hash = (hash ^ hash >> 16) * 0x85EBCA6B;
    hash = (hash ^ hash >> 13) * 0xC2B2AE35;
    return hash ^ hash >> 16;
}

/* lookup3's hashlittle. Each step of its two rounds works on the three words in rotation. */
static uint32_t jenkins(hf_bytes key, uint32_t seed)
{
    static const uint8_t mix_shifts[] = {4, 6, 8, 16, 19, 4};
    static const uint8_t final_shifts[] = {14, 11, 25, 16, 4, 14, 24};
    uint32_t start = 0xDEADBEEF + (uint32_t)key.len + seed;
    uint32_t words[3] = {start, start, start};
    if (key.len == 0)
        return start;
    for (; key.len > 12; key = hf_bytes_after(key, 12)) {
        for (size_t i = 0; i < 3; i++)
            words[i] += load_le32(key.ptr + 4 * i);
        for (size_t i = 0; i < HF_COUNT(mix_shifts); i++) {
            uint32_t *before = &words[(i + 2) % 3];
            words[i % 3] = (words[i % 3] - *before) ^ rotate(*before, mix_shifts[i]);
            *before += words[(i + 1) % 3];
        }
    }
    for (size_t i = 0; i < key.len; i++)
        words[i / 4] += (uint32_t)key.ptr[i] << (i % 4 * 8);
    for (size_t i = 0; i < HF_COUNT(final_shifts); i++) {
        uint32_t before = words[(i + 1) % 3];
        words[(i + 2) % 3] = (words[(i + 2) % 3] ^ before) - rotate(before, final_shifts[i]);
    }
    return words[2];
}

uint32_t hf_bloom_hash(hf_bloom_hash_type type, hf_bytes key, uint32_t seed)
{
    if (type == HF_HASH_MURMUR)
        return murmur2(key, seed);
    return type == HF_HASH_MURMUR3 ? murmur3(key, seed) : jenkins(key, seed);
}
