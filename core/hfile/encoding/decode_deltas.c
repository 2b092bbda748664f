/*
 * Cells under PREFIX, DIFF and FAST_DIFF; delta_format.h has the records. No key is put together
 * whole. A field that is stored in one piece is borrowed from the payload, one that repeats from
 * the previous cell, and only one that is partly shared is copied.
 */
#include "core/base/padded.h"
#include "core/hfile/encoding/decoding.h"
#include "core/hfile/encoding/delta_format.h"
#include "core/hfile/encoding/tag_dictionary.h"

/*
 * Unlike an hf_wire, this tests no bound on small reads: `at` may pass `end` by less than the
 * payload's slack, and is held against it before every run of bytes and after every record.
 */
typedef struct {
    const uint8_t *at, *end;
    const uint8_t *record; /* where the one in hand starts */
    hf_decoding *decoding;
} scanner;

/* Five bytes at most. A longer number comes out larger than any block. */
static HF_ALWAYS_INLINE uint64_t read_number(scanner *in)
{
    uint64_t value = *in->at++;
    if (value < 0x80)
        return value;
    value &= 0x7F;
    for (unsigned shift = 7; shift < 35; shift += 7) {
        uint8_t byte = *in->at++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
    return (uint64_t)1 << 35;
}

static HF_ALWAYS_INLINE hf_status fail_key(const scanner *in)
{
    return hf_decoding_fail(in->decoding, "cell.key", in->record,
                            "has a key whose parts do not add up");
}

static HF_ALWAYS_INLINE hf_status read_bytes(hf_bytes *bytes, scanner *in, uint64_t count)
{
    if (HF_UNLIKELY((int64_t)count > in->end - in->at))
        return hf_decoding_fail(in->decoding, "cell.length", in->record,
                                "runs past the end of the block");
    *bytes = hf_bytes_at(in->at, (size_t)count);
    in->at += count;
    return HF_OK;
}

/* Makes the field its own first `kept` bytes, and then as many stored ones as bring it to `size`.
 */
static HF_ALWAYS_INLINE hf_status read_field(hf_bytes *field, scanner *in, size_t kept,
                                             uint64_t size)
{
    if (HF_UNLIKELY(kept > size || kept > field->len))
        return fail_key(in);
    hf_bytes rest;
    HF_TRY(read_bytes(&rest, in, size - kept));
    if (kept == 0) {
        *field = rest;
        return HF_OK;
    }
    field->len = (size_t)size;
    if (rest.len == 0)
        return HF_OK;
    uint8_t *to;
    HF_TRY(hf_decoding_take_room(&to, in->decoding, field->len));
    hf_put_padded(hf_put_padded(to, hf_bytes_at(field->ptr, kept)), rest);
    field->ptr = to;
    return HF_OK;
}

/* `common` is less than two bytes and the previous row. */
static HF_ALWAYS_INLINE hf_status read_row(hf_bytes *row, scanner *in, size_t common)
{
    size_t size = row->len;
    if (common == 0)
        size = hf_load_be16(in->at);
    else if (common == 1)
        size = (size & 0xFF00) | *in->at;
    in->at += common < 2 ? 2 - common : 0;
    return read_field(row, in, common < 2 ? 0 : common - 2, size);
}

/* `kept` counts the shared bytes from the family's length on. */
static HF_ALWAYS_INLINE hf_status read_family(hf_bytes *family, scanner *in, size_t kept)
{
    size_t size = kept ? family->len : *in->at++;
    return read_field(family, in, kept - (kept > 0), size);
}

/* Turns the previous key's row, family and qualifier into those of a key of `key_size` bytes. */
static HF_ALWAYS_INLINE hf_status read_names(hf_key *key, scanner *in, uint64_t key_size,
                                             uint64_t common, bool family_stored)
{
    size_t row_end = 2 + key->row.len, kept = 0;
    if (common < row_end) {
        HF_TRY(read_row(&key->row, in, (size_t)common));
        if (family_stored)
            HF_TRY(read_family(&key->family, in, 0));
    } else if (HF_UNLIKELY(common <= row_end + key->family.len)) {
        /* The family changes within a row, as no store file's does. */
        HF_TRY(read_family(&key->family, in, (size_t)common - row_end));
    } else {
        kept = (size_t)(common - row_end - 1 - key->family.len);
    }
    size_t others = HF_KEY_OVERHEAD + key->row.len + key->family.len;
    if (HF_UNLIKELY(key_size < others))
        return fail_key(in);
    return read_field(&key->qualifier, in, kept, key_size - others);
}

/* Keeps up to seven leading bytes of the previous timestamp. */
static HF_ALWAYS_INLINE void read_time_suffix(int64_t *timestamp, scanner *in, unsigned kept)
{
    uint64_t high = (uint64_t)*timestamp & ~(UINT64_MAX >> 8 * kept);
    *timestamp = (int64_t)(high | hf_load_be64(in->at) >> 8 * kept);
    in->at += 8 - kept;
}

/* The shared bytes reach past the new qualifier's place in the old key, so join the two keys. */
static hf_status read_shifted_key(hf_key *key, scanner *in, uint64_t key_size, size_t common)
{
    hf_bytes rest;
    uint8_t *to;
    HF_TRY(read_bytes(&rest, in, key_size - common));
    HF_TRY(hf_decoding_take_room(&to, in->decoding, HF_MAX((size_t)key_size, hf_key_size(key))));
    hf_key_store(to, key);
    hf_bytes_put(to + common, rest);
    return hf_key_parse(key, hf_bytes_at(to, (size_t)key_size)) ? HF_OK : fail_key(in);
}

static HF_ALWAYS_INLINE hf_status read_prefix_record(hf_cell *cell, scanner *in, bool first)
{
    uint64_t key_size = read_number(in), value_size = read_number(in), common = read_number(in);
    key_size += common;
    size_t previous_size = hf_key_size(&cell->key);
    if (HF_UNLIKELY(common > (first ? 0 : previous_size) || key_size < HF_KEY_OVERHEAD))
        return fail_key(in);
    uint64_t names_end = key_size - HF_KEY_SUFFIX_SIZE;
    if (HF_UNLIKELY(key_size != previous_size &&
                    common > HF_MIN(names_end, previous_size - HF_KEY_SUFFIX_SIZE))) {
        /* Copies keep the caller's variables in registers. */
        scanner moved = *in;
        hf_key key = cell->key;
        HF_TRY(read_shifted_key(&key, &moved, key_size, (size_t)common));
        *in = moved;
        cell->key = key;
    } else {
        HF_TRY(read_names(&cell->key, in, key_size, HF_MIN(common, names_end), true));
        unsigned kept = common > names_end ? (unsigned)(common - names_end) : 0;
        if (kept < 8)
            read_time_suffix(&cell->key.timestamp, in, kept);
        if (kept < HF_KEY_SUFFIX_SIZE)
            cell->key.type = *in->at++;
    }
    return read_bytes(&cell->value, in, value_size);
}

static HF_ALWAYS_INLINE hf_status read_diff_record(hf_cell *cell, scanner *in, bool first)
{
    if (first)
        HF_TRY(read_family(&cell->key.family, in, 0));
    unsigned flags = *in->at++;
    uint64_t key_size = flags & HF_DIFF_SAME_KEY_LENGTH ? hf_key_size(&cell->key) : read_number(in);
    uint64_t value_size = flags & HF_DIFF_SAME_VALUE_LENGTH ? cell->value.len : read_number(in);
    uint64_t common = read_number(in);
    if (HF_UNLIKELY(first && common))
        return fail_key(in);
    HF_TRY(read_names(&cell->key, in, key_size, common, false));

    unsigned width = (flags >> HF_DIFF_TIME_WIDTH_SHIFT & 7) + 1;
    uint64_t number = __builtin_bswap64(hf_load_be64(in->at)) & UINT64_MAX >> (64 - 8 * width);
    in->at += width;
    if (flags & HF_DIFF_TIME_NEGATIVE)
        number = -number;
    if (flags & HF_DIFF_TIME_IS_DIFFERENCE)
        number = (uint64_t)cell->key.timestamp - number;
    cell->key.timestamp = (int64_t)number;
    if (!(flags & HF_DIFF_SAME_TYPE))
        cell->key.type = *in->at++;
    return read_bytes(&cell->value, in, value_size);
}

static HF_ALWAYS_INLINE hf_status read_fast_diff_record(hf_cell *cell, scanner *in, bool first)
{
    unsigned flags = *in->at++;
    uint64_t key_size =
        flags & HF_FAST_DIFF_SAME_KEY_LENGTH ? hf_key_size(&cell->key) : read_number(in);
    uint64_t value_size =
        flags & HF_FAST_DIFF_SAME_VALUE_LENGTH ? cell->value.len : read_number(in);
    uint64_t common = read_number(in);
    if (HF_UNLIKELY(first && (flags || common)))
        return fail_key(in);
    HF_TRY(read_names(&cell->key, in, key_size, common, first));
    read_time_suffix(&cell->key.timestamp, in, flags & HF_FAST_DIFF_SHARED_TIME_MASK);
    if (!(flags & HF_FAST_DIFF_SAME_TYPE))
        cell->key.type = *in->at++;
    if (!(flags & HF_FAST_DIFF_SAME_VALUE))
        return read_bytes(&cell->value, in, value_size);
    if (HF_UNLIKELY(value_size != cell->value.len))
        return hf_decoding_fail(in->decoding, "cell.length", in->record,
                                "repeats the previous value with another length");
    return HF_OK;
}

static HF_ALWAYS_INLINE hf_status read_tags(hf_bytes *tags, scanner *in,
                                            hf_tag_dictionary *dictionary)
{
    if (*in->at == 0) {
        *tags = hf_bytes_at(in->at++, 0);
        return HF_OK;
    }
    uint64_t size = read_number(in);
    if (!dictionary || in->at > in->end)
        return read_bytes(tags, in, size);
    if (size <= UINT16_MAX) {
        uint8_t *to;
        HF_TRY(hf_decoding_take_room(&to, in->decoding, (size_t)size));
        hf_wire wire = {in->at, (size_t)(in->end - in->at), false};
        if (hf_tags_expand(to, (size_t)size, dictionary, &wire)) {
            *tags = hf_bytes_at(to, (size_t)size);
            in->at = wire.at;
            return HF_OK;
        }
    }
    return hf_decoding_fail(in->decoding, "cell.tags", in->record,
                            "has compressed tags that cannot be rebuilt");
}

static HF_ALWAYS_INLINE uint64_t read_seqid(scanner *in)
{
    if (*in->at < 0x80)
        return *in->at++;
    hf_wire wire = {in->at, HF_VARINT_MAX, false};
    uint64_t seqid = (uint64_t)hf_wire_vlong(&wire);
    in->at = wire.at;
    return seqid;
}

/* Turns the previous cell into the next. */
static HF_ALWAYS_INLINE hf_status read_cell(hf_cell *cell, scanner *in, hf_cell_layout layout,
                                            hf_tag_dictionary *dictionary, bool first)
{
    in->record = in->at;
    if (layout.encoding == HF_ENCODING_FAST_DIFF)
        HF_TRY(read_fast_diff_record(cell, in, first));
    else if (layout.encoding == HF_ENCODING_DIFF)
        HF_TRY(read_diff_record(cell, in, first));
    else
        HF_TRY(read_prefix_record(cell, in, first));
    if (layout.tags)
        HF_TRY(read_tags(&cell->tags, in, dictionary));
    if (layout.seqids)
        cell->seqid = read_seqid(in);
    hf_bytes nothing;
    return read_bytes(&nothing, in, 0);
}

static HF_ALWAYS_INLINE hf_status decode_cells(hf_decoding *decoding, hf_bytes records,
                                               hf_encoding encoding)
{
    hf_cell_layout layout = *decoding->layout;
    layout.encoding = encoding;
    hf_tag_dictionary dictionary;
    hf_tag_dictionary_begin(&dictionary);
    hf_tag_dictionary *tags = layout.compressed_tags ? &dictionary : NULL;
    hf_decoder *decoder = decoding->decoder;
    scanner in = {.at = records.ptr, .end = records.ptr + records.len, .decoding = decoding};
    hf_bytes none = {records.ptr, 0};
    hf_cell cell = {{none, none, none, 0, 0}, none, none, 0};

    HF_TRY(read_cell(&cell, &in, layout, tags, true));
    for (size_t count = 0;;) {
        if (HF_UNLIKELY(count == decoding->granted))
            HF_TRY(hf_decoding_grant_cells(decoding));
        /* Field by field, so that the cell can stay in registers. */
        hf_cell *to = &decoder->cells.items[count];
        to->key.row = cell.key.row;
        to->key.family = cell.key.family;
        to->key.qualifier = cell.key.qualifier;
        to->key.timestamp = cell.key.timestamp;
        to->key.type = cell.key.type;
        to->value = cell.value;
        to->tags = cell.tags;
        to->seqid = cell.seqid;
        decoder->cells.count = ++count;
        decoder->expanded += cell.key.row.len + cell.key.qualifier.len + cell.value.len;
        if (in.at == in.end)
            return HF_OK;
        HF_TRY(read_cell(&cell, &in, layout, tags, false));
    }
}

hf_status hf_decode_deltas(hf_decoding *decoding, hf_bytes records)
{
    if (records.len == 0)
        return HF_OK;
    /* A constant argument gives each encoding a loop of its own. */
    if (decoding->layout->encoding == HF_ENCODING_FAST_DIFF)
        return decode_cells(decoding, records, HF_ENCODING_FAST_DIFF);
    if (decoding->layout->encoding == HF_ENCODING_DIFF)
        return decode_cells(decoding, records, HF_ENCODING_DIFF);
    return decode_cells(decoding, records, HF_ENCODING_PREFIX);
}
