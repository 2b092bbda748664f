/* The encodings' names and ids, and the frame around each one's cells. */
#include "core/hfile/encoding/encoding.h"

#include "core/base/number.h"
#include "core/hfile/encoding/decoding.h"
#include "core/hfile/encoding/delta_format.h"

#define CELLS_PER_GRANT 256
#define ROOM_PER_GRANT (16 * HF_KIB)

static const struct {
    const char *name;
    uint16_t id;
} encodings[] = {
    [HF_ENCODING_NONE] = {"NONE", 0},
    [HF_ENCODING_PREFIX] = {"PREFIX", 2},
    [HF_ENCODING_DIFF] = {"DIFF", 3},
    [HF_ENCODING_FAST_DIFF] = {"FAST_DIFF", 4},
    [HF_ENCODING_ROW_INDEX_V1] = {"ROW_INDEX_V1", 7},
    [HF_ENCODING_PREFIX_TREE] = {"PREFIX_TREE", 6},
};

const char *const hf_encoding_names[] = {"NONE",      "PREFIX",       "DIFF",
                                         "FAST_DIFF", "ROW_INDEX_V1", NULL};

const char *hf_encoding_name(hf_encoding encoding)
{
    return encodings[encoding].name;
}

uint16_t hf_encoding_id(hf_encoding encoding)
{
    return encodings[encoding].id;
}

bool hf_encoding_from_name(hf_encoding *encoding, hf_bytes name)
{
    for (size_t i = 0; i < HF_COUNT(encodings); i++) {
        if (hf_bytes_equal(name, hf_bytes_of(encodings[i].name))) {
            *encoding = (hf_encoding)i;
            return true;
        }
    }
    return false;
}

bool hf_encoding_from_payload(hf_encoding *encoding, hf_bytes payload)
{
    for (size_t i = HF_ENCODING_PREFIX; i < HF_COUNT(encodings) && payload.len >= 2; i++) {
        if (hf_load_be16(payload.ptr) == encodings[i].id) {
            *encoding = (hf_encoding)i;
            return true;
        }
    }
    return false;
}

static hf_status fail_limit(const hf_decoding *decoding)
{
    hf_error_set(decoding->err, HF_ELIMIT, "block.expansion", -1,
                 "the block's cells expand beyond the limit of %s",
                 hf_show_size(decoding->limit).text);
    hf_error_advise(decoding->err, "if the file is intact, raise --max-block-size");
    return HF_ELIMIT;
}

hf_status hf_decoding_grant_cells(hf_decoding *decoding)
{
    size_t more = HF_MIN(decoding->allowance / sizeof(hf_cell), CELLS_PER_GRANT);
    if (more == 0)
        return fail_limit(decoding);
    HF_TRY(HF_ARRAY_RESERVE(&decoding->decoder->cells, decoding->granted + more, decoding->err));
    decoding->allowance -= more * sizeof(hf_cell);
    decoding->granted += more;
    return HF_OK;
}

hf_status hf_decoding_grant_room(hf_decoding *decoding, size_t size)
{
    if (size > decoding->allowance)
        return fail_limit(decoding);
    size = HF_MAX(size, HF_MIN(decoding->allowance / 2, ROOM_PER_GRANT));
    if (!(decoding->room = hf_arena_bytes(&decoding->decoder->rebuilt, size + HF_SLACK)))
        return hf_fail_memory(decoding->err);
    decoding->room_end = decoding->room + size;
    decoding->allowance -= size;
    return HF_OK;
}

void hf_decoding_blame(hf_decoding *decoding, const char *id, const uint8_t *at, const char *what)
{
    hf_error_set(decoding->err, HF_EDATA, id, -1, "cell %zu of the block (at byte %zu of %zu) %s",
                 decoding->decoder->cells.count + 1, (size_t)(at - decoding->payload.ptr),
                 decoding->payload.len, what);
}

static hf_status fail_frame(hf_error *err, hf_encoding encoding, const char *what)
{
    return hf_fail_at(err, HF_EDATA, "block.encoding", -1, "the %s block %s",
                      hf_encoding_name(encoding), what);
}

/* ROW_INDEX_V1 is u16 id, cells, i32 rows, an i32 offset for each, and the cells' i32 size. */
static hf_status split_row_index(hf_bytes *cells, hf_bytes *offsets, hf_bytes payload,
                                 hf_error *err)
{
    if (payload.len >= 10) {
        hf_wire wire = hf_wire_over(hf_bytes_at(payload.ptr + 2, payload.len - 6));
        *cells = hf_wire_bytes(&wire, hf_load_be32(payload.ptr + payload.len - 4));
        *offsets = hf_wire_bytes(&wire, (uint64_t)hf_wire_u32(&wire) * 4);
        if (!wire.failed && wire.left == 0)
            return HF_OK;
    }
    return fail_frame(err, HF_ENCODING_ROW_INDEX_V1, "has sizes that do not add up");
}

static hf_status decode(hf_decoding *decoding)
{
    hf_encoding encoding = decoding->layout->encoding, found;
    hf_bytes payload = decoding->payload;
    if (encoding == HF_ENCODING_NONE)
        return hf_decode_plain(decoding, payload);
    if (!hf_encoding_from_payload(&found, payload))
        return fail_frame(decoding->err, encoding, "does not start with an encoding's id");
    if (found != encoding)
        return hf_fail_at(decoding->err, HF_EDATA, "block.encoding", -1,
                          "the block is encoded as %s, but the file info says %s",
                          hf_encoding_name(found), hf_encoding_name(encoding));
    if (encoding == HF_ENCODING_PREFIX_TREE)
        return hf_decode_prefix_tree(decoding, hf_bytes_after(payload, 2));
    if (encoding == HF_ENCODING_ROW_INDEX_V1) {
        hf_bytes cells, offsets;
        HF_TRY(split_row_index(&cells, &offsets, payload, decoding->err));
        return hf_decode_plain(decoding, cells);
    }
    if (payload.len < HF_DELTA_HEADER_SIZE)
        return fail_frame(decoding->err, encoding, "ends inside its header");
    return hf_decode_deltas(decoding, hf_bytes_after(payload, HF_DELTA_HEADER_SIZE));
}

hf_status hf_decode_block(hf_batch *batch, hf_decoder *decoder, const hf_cell_layout *layout,
                          hf_bytes payload, size_t limit, hf_error *err)
{
    if (decoder->rebuilt.failed)
        hf_arena_release(&decoder->rebuilt);
    hf_arena_reset(&decoder->rebuilt);
    decoder->cells.count = decoder->expanded = 0;
    hf_decoding decoding = {.decoder = decoder,
                            .layout = layout,
                            .payload = payload,
                            .limit = limit,
                            .allowance = limit,
                            .err = err};
    hf_status status = decode(&decoding);
    if (status == HF_ELIMIT || decoder->expanded > limit) {
        status = fail_limit(&decoding);
        decoder->cells.count = decoder->expanded = 0;
    }
    *batch = (hf_batch){.cells = decoder->cells.items,
                        .count = decoder->cells.count,
                        .offset = -1,
                        .padded = true,
                        .known = decoding.known};
    return status;
}

void hf_decoder_release(hf_decoder *decoder)
{
    free(decoder->cells.items);
    hf_arena_release(&decoder->rebuilt);
    *decoder = (hf_decoder){0};
}

static hf_status check_row_index(hf_bytes payload, const hf_batch *batch, hf_error *err)
{
    hf_bytes cells, offsets;
    HF_TRY(split_row_index(&cells, &offsets, payload, err));
    hf_wire wire = hf_wire_over(offsets);
    for (size_t i = 0; i < batch->count; i++) {
        hf_bytes row = batch->cells[i].key.row;
        if (i > 0 && hf_bytes_equal(row, batch->cells[i - 1].key.row))
            continue;
        /* Two lengths and the row's own precede the row. */
        if (hf_wire_u32(&wire) != (size_t)(row.ptr - cells.ptr) - 10 || wire.failed)
            return hf_fail_at(err, HF_EDATA, "block.row_index", -1,
                              "the block's row index does not point at row %s", hf_show(row).text);
    }
    if (wire.left > 0)
        return hf_fail_at(err, HF_EDATA, "block.row_index", -1,
                          "the block's row index has more entries than the block has rows");
    return HF_OK;
}

static hf_status check_plain_size(const hf_cell_layout *layout, hf_bytes payload,
                                  const hf_batch *batch, hf_error *err)
{
    size_t size = 0;
    for (size_t i = 0; i < batch->count; i++)
        size += hf_plain_cell_size(&batch->cells[i], layout);
    size_t declared = hf_load_be32(payload.ptr + 2);
    if (declared == size)
        return HF_OK;
    return hf_fail_at(err, HF_EDATA, "block.plain_size", -1,
                      "the block's cells take %zu bytes unencoded, but it declares %zu", size,
                      declared);
}

hf_status hf_check_block_summary(const hf_cell_layout *layout, hf_bytes payload,
                                 const hf_batch *batch, hf_error *err)
{
    if (batch->count == 0 || layout->raw_keys || layout->encoding == HF_ENCODING_NONE ||
        layout->encoding == HF_ENCODING_PREFIX_TREE)
        return HF_OK;
    if (layout->encoding == HF_ENCODING_ROW_INDEX_V1)
        return check_row_index(payload, batch, err);
    return check_plain_size(layout, payload, batch, err);
}
