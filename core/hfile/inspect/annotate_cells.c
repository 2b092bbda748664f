/* Naming the bytes of cells. They have been decoded already, which gives the omitted lengths. */
#include <inttypes.h>

#include "core/cell/tags.h"
#include "core/hfile/encoding/delta_format.h"
#include "core/hfile/inspect/annotate.h"

#define TIMESTAMP_SIZE 8
#define NEW_TAG 0xFF

static uint64_t name_uvar(hf_annotator *annotator, const char *what)
{
    uint64_t value = hf_wire_uvar(&annotator->wire);
    hf_annotator_name(annotator, "%s %" PRIu64, what, value);
    return value;
}

static void name_fixed(hf_annotator *annotator, const char *what, size_t size, uint64_t value)
{
    hf_wire_bytes(&annotator->wire, size);
    hf_annotator_name(annotator, "%s %" PRIu64, what, value);
}

static void name_timestamp(hf_annotator *annotator, const hf_key *key, size_t size, const char *how)
{
    hf_wire_bytes(&annotator->wire, size);
    hf_annotator_name(annotator, "timestamp %" PRId64 "%s", key->timestamp, how);
}

static void name_type(hf_annotator *annotator, const hf_key *key)
{
    const char *name = hf_type_name(key->type);
    hf_wire_u8(&annotator->wire);
    hf_annotator_name(annotator, "type %s", name ? name : "unknown");
}

static void annotate_whole_key(hf_annotator *annotator, const hf_key *key)
{
    name_fixed(annotator, "row length", 2, key->row.len);
    hf_annotator_text(annotator, "row", key->row.len);
    name_fixed(annotator, "family length", 1, key->family.len);
    hf_annotator_text(annotator, "family", key->family.len);
    hf_annotator_text(annotator, "qualifier", key->qualifier.len);
    name_timestamp(annotator, key, TIMESTAMP_SIZE, "");
    name_type(annotator, key);
}

static void annotate_plain(hf_annotator *annotator, const hf_cell_layout *layout,
                           const hf_cell *cell)
{
    const hf_key *key = &cell->key;
    name_fixed(annotator, "key length", 4, layout->raw_keys ? key->row.len : hf_key_size(key));
    name_fixed(annotator, "value length", 4, cell->value.len);
    if (layout->raw_keys)
        hf_annotator_text(annotator, "key", key->row.len);
    else
        annotate_whole_key(annotator, key);
    hf_annotator_text(annotator, "value", cell->value.len);
    if (layout->tags) {
        name_fixed(annotator, "tags length", 2, cell->tags.len);
        hf_annotator_text(annotator, "tags", cell->tags.len);
    }
}

static void annotate_prefix(hf_annotator *annotator, const hf_cell *cell)
{
    uint64_t rest = name_uvar(annotator, "new key bytes");
    name_uvar(annotator, "value length");
    name_uvar(annotator, "key bytes kept");
    hf_annotator_text(annotator, "rest of the key", (size_t)rest);
    hf_annotator_text(annotator, "value", cell->value.len);
}

/* The flags, the lengths and the middle of the key, which DIFF and FAST_DIFF have alike. */
static uint8_t annotate_diff_start(hf_annotator *annotator, const hf_key *key,
                                   uint8_t same_key_size, uint8_t same_value_size, bool whole_key)
{
    uint8_t flags = hf_wire_u8(&annotator->wire);
    hf_annotator_name(annotator, "flags");
    if (!(flags & same_key_size))
        name_uvar(annotator, "key length");
    if (!(flags & same_value_size))
        name_uvar(annotator, "value length");
    size_t kept = (size_t)name_uvar(annotator, "key bytes kept");
    size_t row_end = 2 + key->row.len;
    if (whole_key)
        annotate_whole_key(annotator, key);
    else if (kept < row_end)
        hf_annotator_text(annotator, "rest of the row, and the qualifier",
                          row_end - kept + key->qualifier.len);
    else
        hf_annotator_text(annotator, "rest of the qualifier",
                          row_end + 1 + key->family.len + key->qualifier.len - kept);
    return flags;
}

static void annotate_diff(hf_annotator *annotator, const hf_cell *cell)
{
    uint8_t flags = annotate_diff_start(annotator, &cell->key, HF_DIFF_SAME_KEY_LENGTH,
                                        HF_DIFF_SAME_VALUE_LENGTH, false);
    name_timestamp(annotator, &cell->key, (flags >> HF_DIFF_TIME_WIDTH_SHIFT & 7u) + 1,
                   flags & HF_DIFF_TIME_IS_DIFFERENCE ? ", as a difference" : ", low byte first");
    if (!(flags & HF_DIFF_SAME_TYPE))
        name_type(annotator, &cell->key);
    hf_annotator_text(annotator, "value", cell->value.len);
}

static void annotate_fast_diff(hf_annotator *annotator, const hf_cell *cell, bool first)
{
    uint8_t flags = annotate_diff_start(annotator, &cell->key, HF_FAST_DIFF_SAME_KEY_LENGTH,
                                        HF_FAST_DIFF_SAME_VALUE_LENGTH, first);
    if (!first)
        name_timestamp(annotator, &cell->key,
                       TIMESTAMP_SIZE - (flags & HF_FAST_DIFF_SHARED_TIME_MASK),
                       ", its last bytes");
    if (!first && !(flags & HF_FAST_DIFF_SAME_TYPE))
        name_type(annotator, &cell->key);
    if (!(flags & HF_FAST_DIFF_SAME_VALUE))
        hf_annotator_text(annotator, "value", cell->value.len);
}

static void annotate_encoded_tags(hf_annotator *annotator, hf_bytes tags, bool compressed)
{
    name_uvar(annotator, "tags length");
    if (!compressed) {
        hf_annotator_text(annotator, "tags", tags.len);
        return;
    }
    hf_tag tag;
    while (hf_tags_next(&tag, &tags)) {
        bool is_new = hf_wire_u8(&annotator->wire) == NEW_TAG;
        hf_wire_bytes(&annotator->wire, is_new ? hf_wire_uvar(&annotator->wire) : 1);
        hf_annotator_name(annotator, "%s tag of type %u: %s", is_new ? "new" : "known", tag.type,
                          hf_show(tag.data).text);
    }
}

static void annotate_cell(hf_annotator *annotator, const hf_cell_layout *layout,
                          const hf_cell *cell, bool first)
{
    hf_encoding encoding = layout->encoding;
    if (encoding == HF_ENCODING_PREFIX)
        annotate_prefix(annotator, cell);
    else if (encoding == HF_ENCODING_DIFF)
        annotate_diff(annotator, cell);
    else if (encoding == HF_ENCODING_FAST_DIFF)
        annotate_fast_diff(annotator, cell, first);
    else
        annotate_plain(annotator, layout, cell);
    if (layout->tags && encoding != HF_ENCODING_NONE && encoding != HF_ENCODING_ROW_INDEX_V1)
        annotate_encoded_tags(annotator, cell->tags, layout->compressed_tags);
    if (layout->seqids) {
        if (layout->skip_seqids && encoding == HF_ENCODING_NONE)
            hf_wire_u8(&annotator->wire);
        else
            hf_wire_vlong(&annotator->wire);
        hf_annotator_name(annotator, "sequence id %" PRIu64, cell->seqid);
    }
}

void hf_annotate_cells(hf_annotator *annotator, const hf_cell_layout *layout, const hf_batch *cells)
{
    hf_wire *wire = &annotator->wire;
    hf_encoding encoding = layout->encoding;
    if (cells->count == 0)
        return;
    if (encoding != HF_ENCODING_NONE) {
        hf_wire_u16(wire);
        hf_annotator_name(annotator, "encoding %s", hf_encoding_name(encoding));
    }
    if (encoding == HF_ENCODING_PREFIX_TREE)
        return;
    if (encoding != HF_ENCODING_NONE && encoding != HF_ENCODING_ROW_INDEX_V1) {
        uint32_t plain_size = hf_wire_u32(wire);
        hf_annotator_name(annotator, "size as plain cells %" PRIu32, plain_size);
    }
    if (encoding == HF_ENCODING_DIFF) {
        name_fixed(annotator, "family length", 1, cells->cells[0].key.family.len);
        hf_annotator_text(annotator, "family", cells->cells[0].key.family.len);
    }
    for (size_t i = 0; i < cells->count && annotator->status == HF_OK; i++) {
        const hf_key *key = &cells->cells[i].key;
        hf_annotator_head(annotator, "cell %zu: %s", i + 1,
                          layout->raw_keys ? hf_show(key->row).text : hf_show_key(key).text);
        annotate_cell(annotator, layout, &cells->cells[i], i == 0);
    }
    if (encoding == HF_ENCODING_ROW_INDEX_V1 && wire->left >= 8) {
        hf_annotator_head(annotator, "row index");
        uint32_t rows = hf_wire_u32(wire);
        hf_annotator_name(annotator, "rows %" PRIu32, rows);
        hf_wire_bytes(wire, wire->left - 4);
        hf_annotator_name(annotator, "where each row starts");
        uint32_t size = hf_wire_u32(wire);
        hf_annotator_name(annotator, "size of the cells %" PRIu32, size);
    }
}
