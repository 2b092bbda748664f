/* Plain cells to each encoding's payload, byte for byte as HBase makes it. */
#include "core/base/padded.h"
#include "core/hfile/encoding/decoding.h"
#include "core/hfile/encoding/delta_format.h"
#include "core/hfile/encoding/tag_dictionary.h"

typedef struct {
    hf_bytes key, value, tags;
    hf_bytes seqid; /* as stored */
} plain_cell;

static HF_ALWAYS_INLINE const uint8_t *read_cell(plain_cell *cell, const uint8_t *at,
                                                 hf_cell_layout layout)
{
    cell->key = hf_bytes_at(at + 8, hf_load_be32(at));
    cell->value = hf_bytes_at(cell->key.ptr + cell->key.len, hf_load_be32(at + 4));
    at = cell->value.ptr + cell->value.len;
    cell->tags = layout.tags ? hf_bytes_at(at + 2, hf_load_be16(at)) : hf_bytes_at(at, 0);
    cell->seqid = hf_bytes_at(cell->tags.ptr + cell->tags.len, layout.seqids);
    if (layout.seqids && HF_UNLIKELY(cell->seqid.ptr[0] >= 0x80)) {
        hf_wire wire = {cell->seqid.ptr, HF_VARINT_MAX, false};
        hf_wire_vlong(&wire);
        cell->seqid.len = HF_VARINT_MAX - wire.left;
    }
    return cell->seqid.ptr + cell->seqid.len;
}

static HF_ALWAYS_INLINE hf_bytes row_of(hf_bytes key)
{
    return hf_bytes_at(key.ptr + 2, hf_load_be16(key.ptr));
}

/* A key without its timestamp and type. */
static HF_ALWAYS_INLINE hf_bytes stem_of(hf_bytes key)
{
    return hf_bytes_at(key.ptr, key.len - HF_KEY_SUFFIX_SIZE);
}

static HF_ALWAYS_INLINE uint64_t timestamp_of(hf_bytes key)
{
    return hf_load_be64(key.ptr + key.len - HF_KEY_SUFFIX_SIZE);
}

static HF_ALWAYS_INLINE uint8_t type_of(hf_bytes key)
{
    return key.ptr[key.len - 1];
}

/* Writes `common` and the middle of the key. */
static HF_ALWAYS_INLINE uint8_t *put_middle(uint8_t *to, hf_bytes key, const plain_cell *previous)
{
    hf_bytes stem = stem_of(key);
    size_t common = previous ? hf_common_padded(stem, stem_of(previous->key)) : 0;
    size_t row_end = 2 + row_of(key).len;
    to = hf_store_uvar(to, common);
    if (common >= row_end)
        return hf_put_padded(to, hf_bytes_after(stem, common));
    to = hf_put_padded(to, hf_bytes_at(key.ptr + common, row_end - common));
    return hf_put_padded(to, hf_bytes_after(stem, row_end + 1 + key.ptr[row_end]));
}

static HF_ALWAYS_INLINE uint8_t *put_prefix_record(uint8_t *to, const plain_cell *cell,
                                                   const plain_cell *previous)
{
    hf_bytes key = cell->key;
    size_t common = 0;
    if (previous && previous->key.len == key.len)
        common = hf_common_padded(key, previous->key);
    else if (previous)
        common = hf_common_padded(stem_of(key), stem_of(previous->key));
    to = hf_store_uvar(hf_store_uvar(to, key.len - common), cell->value.len);
    to = hf_put_padded(hf_store_uvar(to, common), hf_bytes_after(key, common));
    return hf_put_padded(to, cell->value);
}

static HF_ALWAYS_INLINE uint64_t magnitude_of(uint64_t number)
{
    return (int64_t)number < 0 ? 0 - number : number;
}

static HF_ALWAYS_INLINE unsigned width_of(uint64_t number)
{
    return 8 - (unsigned)__builtin_clzll(magnitude_of(number) | 1) / 8;
}

static HF_ALWAYS_INLINE uint8_t *put_diff_record(uint8_t *to, const plain_cell *cell,
                                                 const plain_cell *previous)
{
    hf_bytes key = cell->key;
    uint64_t number = timestamp_of(key);
    unsigned flags = 0;
    if (previous) {
        flags |= previous->key.len == key.len ? HF_DIFF_SAME_KEY_LENGTH : 0;
        flags |= previous->value.len == cell->value.len ? HF_DIFF_SAME_VALUE_LENGTH : 0;
        flags |= type_of(previous->key) == type_of(key) ? HF_DIFF_SAME_TYPE : 0;
        uint64_t difference = timestamp_of(previous->key) - number;
        if (width_of(difference) < width_of(number)) {
            flags |= HF_DIFF_TIME_IS_DIFFERENCE;
            number = difference;
        }
    } else {
        const uint8_t *family = key.ptr + 2 + row_of(key).len;
        to = hf_bytes_put(to, hf_bytes_at(family, 1 + (size_t)*family));
    }
    unsigned width = width_of(number);
    flags |= (width - 1) << HF_DIFF_TIME_WIDTH_SHIFT;
    flags |= (int64_t)number < 0 ? HF_DIFF_TIME_NEGATIVE : 0;
    *to++ = (uint8_t)flags;
    if (!(flags & HF_DIFF_SAME_KEY_LENGTH))
        to = hf_store_uvar(to, key.len);
    if (!(flags & HF_DIFF_SAME_VALUE_LENGTH))
        to = hf_store_uvar(to, cell->value.len);
    to = put_middle(to, key, previous);
    hf_store_be64(to, __builtin_bswap64(magnitude_of(number)));
    to += width;
    if (!(flags & HF_DIFF_SAME_TYPE))
        *to++ = type_of(key);
    return hf_put_padded(to, cell->value);
}

static HF_ALWAYS_INLINE uint8_t *put_fast_diff_record(uint8_t *to, const plain_cell *cell,
                                                      const plain_cell *previous)
{
    hf_bytes key = cell->key;
    if (!previous) {
        *to++ = 0;
        return put_prefix_record(to, cell, NULL);
    }
    uint64_t timestamp = timestamp_of(key);
    unsigned shared = (unsigned)__builtin_clzll((timestamp ^ timestamp_of(previous->key)) | 1) / 8;
    unsigned flags = shared;
    flags |= previous->key.len == key.len ? HF_FAST_DIFF_SAME_KEY_LENGTH : 0;
    flags |= previous->value.len == cell->value.len ? HF_FAST_DIFF_SAME_VALUE_LENGTH : 0;
    flags |= type_of(previous->key) == type_of(key) ? HF_FAST_DIFF_SAME_TYPE : 0;
    flags |= hf_equal_padded(previous->value, cell->value) ? HF_FAST_DIFF_SAME_VALUE : 0;
    *to++ = (uint8_t)flags;
    if (!(flags & HF_FAST_DIFF_SAME_KEY_LENGTH))
        to = hf_store_uvar(to, key.len);
    if (!(flags & HF_FAST_DIFF_SAME_VALUE_LENGTH))
        to = hf_store_uvar(to, cell->value.len);
    to = put_middle(to, key, previous);
    hf_store_be64(to, timestamp << 8 * shared);
    to += 8 - shared;
    if (!(flags & HF_FAST_DIFF_SAME_TYPE))
        *to++ = type_of(key);
    return flags & HF_FAST_DIFF_SAME_VALUE ? to : hf_put_padded(to, cell->value);
}

static HF_ALWAYS_INLINE uint8_t *put_cell(uint8_t *to, const plain_cell *cell,
                                          const plain_cell *previous, hf_cell_layout layout,
                                          hf_tag_dictionary *dictionary)
{
    if (layout.encoding == HF_ENCODING_FAST_DIFF)
        to = put_fast_diff_record(to, cell, previous);
    else if (layout.encoding == HF_ENCODING_DIFF)
        to = put_diff_record(to, cell, previous);
    else
        to = put_prefix_record(to, cell, previous);
    if (layout.tags)
        to = hf_store_uvar(to, cell->tags.len);
    if (HF_UNLIKELY(cell->tags.len))
        to = layout.compressed_tags ? hf_tags_compress(to, dictionary, cell->tags)
                                    : hf_bytes_put(to, cell->tags);
    memcpy(to, cell->seqid.ptr, HF_VARINT_MAX);
    return to + cell->seqid.len;
}

static HF_ALWAYS_INLINE uint8_t *put_cells(uint8_t *to, hf_cell_layout layout, hf_bytes plain,
                                           hf_encoding encoding)
{
    layout.encoding = encoding;
    hf_tag_dictionary dictionary;
    hf_tag_dictionary_begin(&dictionary);
    plain_cell previous, cell;
    const uint8_t *at = read_cell(&previous, plain.ptr, layout);
    to = put_cell(to, &previous, NULL, layout, &dictionary);
    for (; at < plain.ptr + plain.len; previous = cell) {
        at = read_cell(&cell, at, layout);
        to = put_cell(to, &cell, &previous, layout, &dictionary);
    }
    return to;
}

static uint8_t *put_row_index(uint8_t *to, hf_cell_layout layout, hf_bytes plain)
{
    uint8_t *count = hf_bytes_put(to, plain);
    to = count + 4;
    hf_bytes row = HF_NO_BYTES;
    for (const uint8_t *at = plain.ptr; at < plain.ptr + plain.len;) {
        plain_cell cell;
        uint32_t offset = (uint32_t)(at - plain.ptr);
        at = read_cell(&cell, at, layout);
        if (offset > 0 && hf_equal_padded(row, row_of(cell.key)))
            continue;
        row = row_of(cell.key);
        hf_store_be32(to, offset);
        to += 4;
    }
    hf_store_be32(count, (uint32_t)(to - count) / 4 - 1);
    hf_store_be32(to, (uint32_t)plain.len);
    return to + 4;
}

static uint8_t *put_payload(uint8_t *to, hf_cell_layout layout, hf_bytes plain)
{
    if (layout.encoding == HF_ENCODING_NONE)
        return hf_bytes_put(to, plain);
    hf_store_be16(to, hf_encoding_id(layout.encoding));
    if (layout.encoding == HF_ENCODING_ROW_INDEX_V1)
        return put_row_index(to + 2, layout, plain);
    hf_store_be32(to + 2, (uint32_t)plain.len);
    to += HF_DELTA_HEADER_SIZE;
    /* A constant argument gives each encoding a loop of its own. */
    if (layout.encoding == HF_ENCODING_FAST_DIFF)
        return put_cells(to, layout, plain, HF_ENCODING_FAST_DIFF);
    if (layout.encoding == HF_ENCODING_DIFF)
        return put_cells(to, layout, plain, HF_ENCODING_DIFF);
    return put_cells(to, layout, plain, HF_ENCODING_PREFIX);
}

hf_status hf_encode_block(hf_buffer *out, const hf_cell_layout *layout, hf_bytes plain,
                          hf_error *err)
{
    /* The worst case is ROW_INDEX_V1's: ten bytes, and four more for each cell of twenty. */
    uint8_t *to = hf_buffer_reserve(out, plain.len + plain.len / 4 + 16);
    if (!to)
        return hf_fail_memory(err);
    out->len += (size_t)(put_payload(to, *layout, plain) - to);
    return HF_OK;
}
