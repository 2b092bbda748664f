/*
 * PREFIX_TREE, which HBase wrote from 0.96 to 1.x. A header gives the sizes of seven sections and
 * the widths of the big-endian fields in them. The rows are a trie, walked here in preorder:
 *
 *     node = uvar token length, token, uvar children, a next byte for each, uvar cells,
 *            an array for each field of the cells, and the distance to each child
 *
 * A family, qualifier or tags field is an offset into a reversed trie of
 * (uvar token length, token, offset of the parent), whose root is at 0.
 */
#include "core/base/wire.h"
#include "core/hfile/encoding/decoding.h"

enum section {
    ROWS,
    FAMILIES,
    QUALIFIERS,
    TAGS,
    TIMESTAMPS,
    SEQIDS,
    VALUES,
    SECTION_COUNT
};

/* A node's arrays, in their order. */
enum field {
    FAMILY,
    QUALIFIER,
    CELL_TAGS,
    TIMESTAMP,
    SEQID,
    TYPE,
    VALUE_START,
    VALUE_SIZE,
    FIELD_COUNT
};

/* A section of numbers, each stored as its distance from the least. */
typedef struct {
    uint64_t least, width;
} number_table;

typedef struct {
    size_t offset;
    size_t row_size; /* with the node's token */
    hf_bytes next_bytes;
    hf_wire distances;
} open_node;

typedef struct {
    hf_decoding *decoding;
    hf_bytes sections[SECTION_COUNT];
    uint64_t widths[FIELD_COUNT], child_width;
    number_table timestamps, seqids;
    uint8_t only_type;
    size_t unvisited; /* bytes of the rows section; a node reached twice would exhaust them */
    hf_buffer row;
    HF_ARRAY(open_node) path;
} tree;

static hf_status fail_tree(const tree *trie, const char *what)
{
    return hf_fail_at(trie->decoding->err, HF_EDATA, "block.encoding", -1,
                      "the PREFIX_TREE block has %s", what);
}

static uint64_t read_fixed(hf_wire *wire, uint64_t width)
{
    hf_bytes bytes = hf_wire_bytes(wire, width);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.len; i++)
        value = value << 8 | bytes.ptr[i];
    return value;
}

static uint64_t read_width(hf_wire *wire)
{
    uint64_t width = hf_wire_uvar(wire);
    wire->failed |= width > 8;
    return width;
}

static hf_wire wire_at(hf_bytes section, uint64_t offset)
{
    hf_wire wire = hf_wire_over(section);
    hf_wire_bytes(&wire, offset);
    return wire;
}

static hf_status read_header(tree *trie, hf_bytes body)
{
    hf_wire wire = hf_wire_over(body);
    uint64_t version = hf_wire_uvar(&wire);
    hf_wire sections = wire_at(body, hf_wire_uvar(&wire));
    hf_wire_uvar(&wire); /* the plain size */
    hf_wire_u8(&wire);
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        trie->sections[i] = hf_wire_bytes(&sections, hf_wire_uvar(&wire));
    }
    trie->child_width = read_width(&wire);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        trie->widths[i] = i == TYPE ? 0 : read_width(&wire);
    for (size_t i = 0; i < 4; i++)
        hf_wire_uvar(&wire); /* the depth, and the longest row, qualifier and tags */
    trie->timestamps.least = hf_wire_uvar(&wire);
    trie->timestamps.width = read_width(&wire);
    trie->seqids.least = hf_wire_uvar(&wire);
    trie->seqids.width = read_width(&wire);
    trie->widths[TYPE] = hf_wire_u8(&wire) ? 0 : 1;
    trie->only_type = hf_wire_u8(&wire);
    trie->unvisited = trie->sections[ROWS].len;
    return version != 0 || wire.failed || sections.failed ? fail_tree(trie, "a malformed header")
                                                          : HF_OK;
}

/* Steps from a node of a reversed trie to its parent, which always precedes it. */
static bool climb(hf_bytes *token, uint64_t *offset, hf_bytes section, uint64_t width)
{
    hf_wire wire = wire_at(section, *offset);
    *token = hf_wire_delimited(&wire);
    if (*offset == 0)
        return !wire.failed;
    uint64_t parent = read_fixed(&wire, width);
    bool sound = !wire.failed && parent < *offset && token->len > 0;
    *offset = parent;
    return sound;
}

static hf_status read_name(hf_bytes *name, tree *trie, hf_bytes section, uint64_t offset,
                           uint64_t width)
{
    *name = hf_bytes_at(trie->decoding->payload.ptr, 0);
    if (section.len == 0)
        return HF_OK;
    hf_bytes token;
    size_t size = 0;
    for (uint64_t at = offset, more = true; more; size += token.len) {
        more = at != 0;
        if (!climb(&token, &at, section, width) || token.len > section.len - size)
            return fail_tree(trie, "a broken chain of names");
    }
    uint8_t *to;
    HF_TRY(hf_decoding_take_room(&to, trie->decoding, size));
    *name = hf_bytes_at(to, size);
    while (size > 0 && climb(&token, &offset, section, width)) {
        size -= token.len;
        hf_bytes_put(to + size, token);
    }
    return HF_OK;
}

static bool look_up(uint64_t *number, number_table table, hf_bytes section, uint64_t index,
                    uint64_t index_width)
{
    *number = table.least;
    if (index_width == 0)
        return true;
    hf_wire wire = wire_at(section, HF_MIN(index, UINT32_MAX) * table.width);
    *number += read_fixed(&wire, table.width);
    return !wire.failed;
}

static hf_status read_cell(hf_cell *cell, tree *trie, hf_wire arrays[FIELD_COUNT])
{
    const hf_bytes *sections = trie->sections;
    const uint64_t *widths = trie->widths;
    uint64_t fields[FIELD_COUNT], timestamp;
    for (size_t i = 0; i < FIELD_COUNT; i++)
        fields[i] = read_fixed(&arrays[i], widths[i]);
    HF_TRY(read_name(&cell->key.family, trie, sections[FAMILIES], fields[FAMILY], widths[FAMILY]));
    HF_TRY(read_name(&cell->key.qualifier, trie, sections[QUALIFIERS], fields[QUALIFIER],
                     widths[QUALIFIER]));
    HF_TRY(read_name(&cell->tags, trie, sections[TAGS], fields[CELL_TAGS], widths[CELL_TAGS]));
    hf_wire value = wire_at(sections[VALUES], fields[VALUE_START]);
    cell->value = hf_wire_bytes(&value, fields[VALUE_SIZE]);
    if (value.failed || cell->key.family.len > UINT8_MAX ||
        !look_up(&timestamp, trie->timestamps, sections[TIMESTAMPS], fields[TIMESTAMP],
                 widths[TIMESTAMP]) ||
        !look_up(&cell->seqid, trie->seqids, sections[SEQIDS], fields[SEQID], widths[SEQID]))
        return fail_tree(trie, "a cell that points outside its sections");
    cell->key.timestamp = (int64_t)timestamp;
    cell->key.type = widths[TYPE] ? (uint8_t)fields[TYPE] : trie->only_type;
    return HF_OK;
}

static hf_status read_cells(tree *trie, hf_wire arrays[FIELD_COUNT], uint64_t count)
{
    hf_decoding *decoding = trie->decoding;
    hf_decoder *decoder = decoding->decoder;
    uint8_t *row;
    HF_TRY(hf_decoding_take_room(&row, decoding, trie->row.len));
    hf_bytes_put(row, hf_buffer_bytes(&trie->row));
    for (; count > 0; count--, decoder->cells.count++) {
        if (decoder->cells.count == decoding->granted)
            HF_TRY(hf_decoding_grant_cells(decoding));
        hf_cell *cell = &decoder->cells.items[decoder->cells.count];
        cell->key.row = hf_bytes_at(row, trie->row.len);
        HF_TRY(read_cell(cell, trie, arrays));
        decoder->expanded += cell->key.row.len + cell->key.qualifier.len + cell->value.len;
    }
    return HF_OK;
}

/* Yields the node's cells, and puts it on the path. trie->row holds the bytes that lead to it. */
static hf_status enter_node(tree *trie, uint64_t offset)
{
    hf_wire wire = wire_at(trie->sections[ROWS], offset);
    size_t left = wire.left;
    hf_buffer_append(&trie->row, hf_wire_delimited(&wire));
    HF_TRY(hf_buffer_check(&trie->row, trie->decoding->err));
    open_node node = {.offset = (size_t)offset, .row_size = trie->row.len};
    node.next_bytes = hf_wire_delimited(&wire);
    uint64_t count = hf_wire_uvar(&wire);
    hf_wire arrays[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++)
        arrays[i] = hf_wire_over(hf_wire_bytes(&wire, count * trie->widths[i]));
    node.distances = hf_wire_over(hf_wire_bytes(&wire, node.next_bytes.len * trie->child_width));
    if (wire.failed || count > left - wire.left || left - wire.left > trie->unvisited ||
        node.row_size > UINT16_MAX)
        return fail_tree(trie, "a malformed trie of rows");
    trie->unvisited -= left - wire.left;
    if (count > 0)
        HF_TRY(read_cells(trie, arrays, count));
    return HF_ARRAY_PUSH(&trie->path, node, trie->decoding->err);
}

static hf_status walk(tree *trie, hf_bytes body)
{
    HF_TRY(read_header(trie, body));
    HF_TRY(enter_node(trie, 0));
    while (trie->path.count > 0) {
        open_node *node = &trie->path.items[trie->path.count - 1];
        if (node->next_bytes.len == 0) {
            trie->path.count--;
            continue;
        }
        trie->row.len = node->row_size;
        hf_buffer_append_byte(&trie->row, node->next_bytes.ptr[0]);
        node->next_bytes = hf_bytes_after(node->next_bytes, 1);
        HF_TRY(enter_node(trie, node->offset + read_fixed(&node->distances, trie->child_width)));
    }
    return HF_OK;
}

hf_status hf_decode_prefix_tree(hf_decoding *decoding, hf_bytes body)
{
    tree trie = {.decoding = decoding};
    hf_status status = walk(&trie, body);
    hf_buffer_release(&trie.row);
    free(trie.path.items);
    return status;
}
