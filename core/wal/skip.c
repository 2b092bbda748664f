/* Passing over the entries of a log without dictionaries that have none of the wanted rows. */
#include "core/wal/decoder.h"

#define LONGEST_SEQUENCE_ID 8
#define CELL_LENGTHS 12

/* Each of these gives what follows, or NULL. */

static HF_ALWAYS_INLINE const uint8_t *after_number(const uint8_t *at, const uint8_t *end)
{
    while (at < end && *at >= 0x80)
        at++;
    return at < end ? at + 1 : NULL;
}

static HF_ALWAYS_INLINE const uint8_t *after_short_bytes(const uint8_t *at, const uint8_t *end)
{
    return at < end && *at != 0 && *at < 0x80 && *at < end - at ? at + 1 + *at : NULL;
}

/* The number of cells, if it takes one byte; otherwise 0. */
static HF_ALWAYS_INLINE unsigned count_in_key(const uint8_t *at, const uint8_t *end)
{
    if (*at != HF_WAL_KEY_REGION || !(at = after_short_bytes(at + 1, end)) || at == end ||
        *at != HF_WAL_KEY_TABLE || !(at = after_short_bytes(at + 1, end)) || at == end ||
        *at != HF_WAL_KEY_SEQUENCE_ID)
        return 0;
    unsigned count = 0;
    while (at && at < end) {
        const uint8_t *value = at + 1;
        unsigned tag = *at, type = tag & 7;
        at = tag >= 0x80 ? NULL
             : type == 0 ? after_number(value, end)
             : type == 2 ? after_short_bytes(value, end)
                         : NULL;
        if (at && type == 0 &&
            at - value > (tag == HF_WAL_KEY_SEQUENCE_ID ? LONGEST_SEQUENCE_ID : HF_VARINT_MAX))
            return 0;
        if (at && tag == HF_WAL_KEY_CELL_COUNT)
            count = *value < 0x80 ? *value : 0;
    }
    return at ? count : 0;
}

static HF_ALWAYS_INLINE const uint8_t *after_unwanted_cell(const uint8_t *at, const uint8_t *end,
                                                           hf_row_range wanted)
{
    if (end - at < CELL_LENGTHS)
        return NULL;
    uint64_t size = hf_load_be32(at), key_size = hf_load_be32(at + 4);
    uint64_t untagged = 8 + key_size + hf_load_be32(at + 8);
    hf_key key;
    if (size > (uint64_t)(end - at) - 4 ||
        (size != untagged &&
         (size < untagged + 2 || size != untagged + 2 + hf_load_be16(at + 4 + untagged))) ||
        !hf_key_parse(&key, hf_bytes_at(at + CELL_LENGTHS, key_size)) ||
        (key.type != HF_TYPE_PUT && !hf_type_is_marker(key.type)) ||
        hf_bytes_equal(key.family, HF_WAL_MARKER_FAMILY))
        return NULL;
    bool is_wanted = hf_bytes_compare(key.row, wanted.start) >= 0 &&
                     (!wanted.stop.len || hf_bytes_compare(key.row, wanted.stop) < 0);
    return is_wanted ? NULL : at + 4 + size;
}

size_t hf_wal_skip(hf_bytes input, hf_row_range wanted)
{
    if (input.len == 0)
        return 0;
    const uint8_t *entry = input.ptr, *end = input.ptr + input.len;
    for (;;) {
        const uint8_t *at = after_short_bytes(entry, end);
        unsigned count = at ? count_in_key(entry + 1, at) : 0;
        for (unsigned i = 0; at && i < count; i++)
            at = after_unwanted_cell(at, end, wanted);
        if (!at || count == 0)
            return (size_t)(entry - input.ptr);
        entry = at;
    }
}
