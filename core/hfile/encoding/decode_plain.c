/*
 * Cells without an encoding:
 *
 *     i32 key length, i32 value length, key, value, [u16 tags length, tags], [vlong sequence id]
 *
 * Each cell's place depends on the lengths of the one before, so that chain of loads sets the pace.
 * The slack after the payload lets a length be read before its own bound is tested.
 */
#include "core/base/difference.h"
#include "core/base/wire.h"
#include "core/cell/order.h"
#include "core/hfile/encoding/decoding.h"

typedef enum {
    SOUND,
    PAST_END,
    BAD_KEY,
} verdict;

static HF_ALWAYS_INLINE verdict decode_cell(hf_cell *restrict cell, const uint8_t **position,
                                            const uint8_t *end, hf_cell_layout layout)
{
    const uint8_t *at = *position;
    uint64_t lengths = hf_load_be64(at);
    uint64_t key_size = lengths >> 32, value_size = (uint32_t)lengths;
    if (HF_UNLIKELY(8 + key_size + value_size + (layout.tags ? 2 : 0) + (layout.seqids ? 1 : 0) >
                    (uint64_t)(end - at)))
        return PAST_END;
    hf_bytes key = hf_bytes_at(at + 8, (size_t)key_size);
    if (layout.raw_keys)
        cell->key = (hf_key){key, {at, 0}, {at, 0}, 0, HF_TYPE_PUT};
    else if (HF_UNLIKELY(!hf_key_parse(&cell->key, key)))
        return BAD_KEY;
    cell->value = hf_bytes_at(key.ptr + key.len, (size_t)value_size);
    at = cell->value.ptr + value_size;

    /* Branches keep the usual empty tags and one-byte id out of the chain. */
    cell->tags = hf_bytes_at(at, 0);
    if (layout.tags) {
        size_t size = hf_load_be16(at);
        at += 2;
        if (HF_UNLIKELY(size)) {
            if (HF_UNLIKELY(size + (layout.seqids ? 1 : 0) > (size_t)(end - at)))
                return PAST_END;
            cell->tags = hf_bytes_at(at, size);
            at += size;
        }
    }
    cell->seqid = 0;
    if (layout.seqids && HF_UNLIKELY(*at) && !layout.skip_seqids) {
        hf_wire wire = {at, (size_t)(end - at), false};
        cell->seqid = (uint64_t)hf_wire_vlong(&wire);
        if (HF_UNLIKELY(wire.failed))
            return PAST_END;
        at = wire.at;
    } else if (layout.seqids) {
        at++;
    }
    *position = at;
    return SOUND;
}

/* A stored key without its timestamp and type. */
static HF_ALWAYS_INLINE hf_bytes stem_of(const hf_cell *cell)
{
    const uint8_t *start = cell->key.row.ptr - 2;
    return hf_bytes_at(start, (size_t)(cell->value.ptr - start) - 9);
}

/* Unless it is in one of the two lengths, the first difference between stems settles it. */
static HF_ALWAYS_INLINE bool stems_ascend(hf_bytes before, hf_bytes stem, size_t row_size)
{
    size_t shorter = HF_MIN(before.len, stem.len);
    size_t common = hf_first_difference(before.ptr, stem.ptr, shorter);
    return common < shorter && common >= 2 && common != 2 + row_size &&
           before.ptr[common] < stem.ptr[common];
}

static __attribute__((noinline)) hf_batch_checks
check_cell(hf_batch_checks known, const hf_cell *first, const hf_cell *cell)
{
    return hf_check_next_cell(known, cell == first ? NULL : &cell[-1].key, cell);
}

/* Stops after the cell that leaves nothing known. */
static HF_ALWAYS_INLINE verdict decode_and_check(hf_cell **next, const uint8_t **at,
                                                 const uint8_t *end, hf_cell_layout layout,
                                                 hf_decoding *decoding)
{
    const hf_cell *last = decoding->decoder->cells.items + decoding->granted;
    for (hf_bytes before = {*at, 0}; *at < end && *next < last;) {
        hf_cell *cell = *next;
        verdict found = decode_cell(cell, at, end, layout);
        if (HF_UNLIKELY(found != SOUND))
            return found;
        ++*next;
        hf_bytes stem = stem_of(cell);
        if (HF_UNLIKELY(!hf_cell_is_plain(cell) ||
                        !stems_ascend(before, stem, cell->key.row.len)) &&
            !(decoding->known = check_cell(decoding->known, decoding->decoder->cells.items, cell)))
            break;
        before = stem;
    }
    return SOUND;
}

static HF_ALWAYS_INLINE hf_status decode_cells(hf_decoding *decoding, hf_bytes cells, bool tags,
                                               bool seqids, bool raw_keys)
{
    const hf_cell_layout layout = {
        .tags = tags,
        .seqids = seqids,
        .skip_seqids =
            decoding->layout->skip_seqids && decoding->layout->encoding == HF_ENCODING_NONE,
        .raw_keys = raw_keys,
    };
    hf_decoder *decoder = decoding->decoder;
    const uint8_t *at = cells.ptr, *end = at + cells.len;
    verdict found = SOUND;
    decoding->known = decoder->checks_cells && !raw_keys ? HF_BATCH_PLAIN : HF_BATCH_UNCHECKED;
    while (at < end && found == SOUND) {
        HF_TRY(hf_decoding_grant_cells(decoding));
        hf_cell *cell = decoder->cells.items + decoder->cells.count;
        const hf_cell *last = decoder->cells.items + decoding->granted;
        if (decoding->known != HF_BATCH_UNCHECKED)
            found = decode_and_check(&cell, &at, end, layout, decoding);
        while (found == SOUND && at < end && cell < last &&
               (found = decode_cell(cell, &at, end, layout)) == SOUND)
            cell++;
        decoder->cells.count = (size_t)(cell - decoder->cells.items);
    }
    if (found == PAST_END)
        return hf_decoding_fail(decoding, "cell.length", at, "runs past the end of the block");
    if (found == BAD_KEY)
        return hf_decoding_fail(decoding, "cell.key", at, "has a key whose parts do not add up");
    return HF_OK;
}

hf_status hf_decode_plain(hf_decoding *decoding, hf_bytes cells)
{
    const hf_cell_layout *layout = decoding->layout;
    if (cells.len == 0)
        return HF_OK;
    /* Constant arguments give each common layout a loop of its own. */
    if (layout->raw_keys || (layout->tags && !layout->seqids))
        return decode_cells(decoding, cells, layout->tags, layout->seqids, layout->raw_keys);
    if (layout->tags)
        return decode_cells(decoding, cells, true, true, false);
    if (layout->seqids)
        return decode_cells(decoding, cells, false, true, false);
    return decode_cells(decoding, cells, false, false, false);
}
