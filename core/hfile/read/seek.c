#include "core/hfile/read/seek.h"

#include <inttypes.h>

#include "core/base/number.h"
#include "core/hfile/format/comparator.h"

#define LARGEST_KEPT_NODE HF_MIB

/* Not reader->order, which is HF_ORDER_RAW for plain keys even under a foreign comparator. */
static bool is_searchable(const hf_reader *reader)
{
    return hf_comparator_order(reader->comparator) != HF_ORDER_UNKNOWN;
}

/* Without a sane number of levels a scan still works, and the root is the likeliest to be alone. */
static unsigned levels_of(const hf_reader *reader)
{
    return hf_trailer_has_levels(&reader->trailer) ? reader->trailer.index_levels : 1;
}

/* Reads the index block that an entry of this level points at. Its keys lie in the scratch. */
static hf_status read_child(hf_index *child, const hf_reader *reader, hf_index_entry entry,
                            unsigned level, hf_read_scratch *scratch, hf_error *err)
{
    hf_block_type type = level == 2 ? HF_BLOCK_LEAF_INDEX : HF_BLOCK_INTERMEDIATE_INDEX;
    hf_bytes payload;
    hf_block block;
    HF_TRY(hf_reader_block(&payload, &block, reader, &entry, type, scratch, err));
    return hf_reader_blame(hf_index_parse_node(child, payload, err), reader, entry.offset, err);
}

/* Where a key belongs among the data blocks. */
typedef struct {
    bool before_all;
    uint64_t offset, size; /* otherwise, the last block whose index key is not after it */
    bool at_start;         /* no cell of that block has an earlier row */
} position;

static hf_status descend(position *found, hf_index_node *node, const hf_reader *reader,
                         hf_key target, hf_error *err)
{
    const hf_index *index = &reader->root;
    uint64_t holder = reader->trailer.load_on_open_offset;
    for (unsigned level = levels_of(reader);; level--) {
        size_t count;
        HF_TRY(hf_reader_blame(hf_index_search(&count, index, reader->order, &target, err), reader,
                               holder, err));
        *found = (position){.before_all = count == 0 && index == &reader->root};
        if (found->before_all)
            return HF_OK;
        hf_index_entry entry = index->items[count > 0 ? count - 1 : 0];
        if (level == 1) {
            hf_key key;
            found->offset = entry.offset;
            found->size = entry.size;
            found->at_start = hf_stored_key_parse(&key, reader->order, entry.key) &&
                              hf_bytes_equal(key.row, target.row);
            return HF_OK;
        }
        if (!node->index.items || node->level != level || node->offset != entry.offset) {
            node->level = 0;
            HF_TRY(read_child(&node->index, reader, entry, level, &node->scratch, err));
        }
        node->level = level;
        node->offset = entry.offset;
        index = &node->index;
        holder = entry.offset;
    }
}

static hf_status find_key(position *found, hf_index_node *node, const hf_reader *reader,
                          hf_key target, hf_error *err)
{
    hf_status status = descend(found, node, reader, target, err);
    if (status < 0 || found->before_all)
        return status;

    /* A wrong entry must not pass for an absent row. */
    hf_walk walk = hf_reader_walk(reader, found->offset);
    hf_block block;
    status = hf_walk_next(&block, &walk, err);
    hf_walk_release(&walk);
    if (status == HF_END || (status == HF_OK && !hf_block_holds_cells(block.type)))
        status = hf_fail_at(err, HF_EDATA, "index.offset", -1,
                            "the index points at offset %" PRIu64 ", where there is no data block",
                            found->offset);
    if (status == HF_OK)
        found->size = block.size;
    return hf_reader_blame(status, reader, reader->trailer.load_on_open_offset, err);
}

static hf_index_node *take_node(const hf_reader *reader)
{
    hf_index_node *node = atomic_exchange(&((hf_reader *)reader)->last_node, NULL);
    return node ? node : calloc(1, sizeof *node);
}

/* Only a large file's is kept, since thousands of small ones may be open. */
static void give_back_node(const hf_reader *reader, hf_index_node *node)
{
    size_t size = node->scratch.stored.capacity + node->scratch.unpacking.plain.capacity;
    if (node->level > 0 && size <= HF_MIN(LARGEST_KEPT_NODE, reader->size / 16))
        node = atomic_exchange(&((hf_reader *)reader)->last_node, node);
    hf_index_node_free(node);
}

hf_status hf_reader_locate(hf_extent *extent, const hf_reader *reader, hf_row_range rows,
                           hf_error *err)
{
    hf_key from = hf_key_first_of_row(rows.start);
    return hf_reader_locate_from(extent, reader, rows.start.len > 0 ? &from : NULL, rows.stop, err);
}

hf_status hf_reader_locate_from(hf_extent *extent, const hf_reader *reader, const hf_key *from,
                                hf_bytes stop, hf_error *err)
{
    *extent = (hf_extent){0, reader->trailer.load_on_open_offset};
    if (!is_searchable(reader))
        return HF_OK;
    HF_TRY(hf_reader_check_root(reader, err));
    position found;
    hf_index_node *node = take_node(reader);
    if (!node)
        return hf_fail_memory(err);
    hf_status status = from ? find_key(&found, node, reader, *from, err) : HF_OK;
    if (from && status == HF_OK)
        extent->start = found.offset;
    if (stop.len > 0 && status == HF_OK)
        status = find_key(&found, node, reader, hf_key_first_of_row(stop), err);
    if (stop.len > 0 && status == HF_OK)
        extent->end = HF_MAX(extent->start, found.offset + (found.at_start ? 0 : found.size));
    give_back_node(reader, node);
    return status;
}

typedef struct {
    const hf_reader *reader;
    hf_index_visitor *visit;
    void *state;
    uint64_t reached[HF_MAX_INDEX_LEVELS + 1]; /* the end of the last block read, by level */
    size_t held;                               /* the payloads on the way down from the root */
} index_walk;

static hf_status check_descent(index_walk *walk, const hf_index_entry *entry, unsigned level,
                               hf_error *err)
{
    size_t limit = walk->reader->context->max_block_size;
    if (entry->offset < walk->reached[level])
        return hf_fail_at(err, HF_EDATA, "index.offset", -1,
                          "an index entry points back to offset %" PRIu64, entry->offset);
    if (walk->held > limit)
        return hf_fail_at(err, HF_ELIMIT, "block.limit", -1,
                          "one path through the index takes more than the limit of %s",
                          hf_show_size(limit).text);
    walk->reached[level] = entry->offset + entry->size;
    return HF_OK;
}

static hf_status visit_node(index_walk *walk, const hf_index *node, unsigned level, uint64_t holder,
                            hf_error *err)
{
    hf_read_scratch scratch = {0};
    hf_index child = {0};
    hf_status status = hf_context_check(walk->reader->context, err);
    for (size_t i = 0; i < node->count && status == HF_OK; i++) {
        const hf_index_entry *entry = &node->items[i];
        status = walk->visit(entry, level, holder, walk->state, err);
        if (status != HF_OK || level == 1)
            continue;
        status = hf_reader_blame(check_descent(walk, entry, level, err), walk->reader, holder, err);
        if (status == HF_OK)
            status = read_child(&child, walk->reader, *entry, level, &scratch, err);
        size_t size = HF_MAX(entry->size, scratch.unpacking.plain.len);
        walk->held += size;
        if (status == HF_OK)
            status = visit_node(walk, &child, level - 1, entry->offset, err);
        walk->held -= size;
    }
    free(child.items);
    hf_read_scratch_release(&scratch);
    return status;
}

hf_status hf_reader_visit_index(const hf_reader *reader, hf_index_visitor *visit, void *state,
                                hf_error *err)
{
    index_walk walk = {.reader = reader, .visit = visit, .state = state};
    HF_TRY(visit_node(&walk, &reader->root, levels_of(reader), reader->trailer.load_on_open_offset,
                      err));
    return HF_OK;
}

static hf_status copy_key(hf_key *key, const hf_reader *reader, const hf_index *index, size_t entry,
                          hf_arena *arena, hf_error *err)
{
    if (entry >= index->count || !hf_stored_key_parse(key, reader->order, index->items[entry].key))
        return hf_fail_at(err, HF_EDATA, "index.malformed", -1, "the index has no valid mid-key");
    *key = hf_key_copy(arena, key);
    return hf_arena_check(arena, err);
}

hf_status hf_reader_mid_key(hf_key *key, const hf_reader *reader, hf_arena *arena, hf_error *err)
{
    if (reader->root.count == 0)
        return HF_END;
    hf_status status;
    if (reader->has_mid_key && levels_of(reader) > 1) {
        hf_read_scratch scratch = {0};
        hf_index leaf = {0};
        hf_index_entry entry = {reader->mid_key.leaf_offset, reader->mid_key.leaf_size, {0}};
        status = read_child(&leaf, reader, entry, 2, &scratch, err);
        if (status == HF_OK)
            status = copy_key(key, reader, &leaf, reader->mid_key.entry, arena, err);
        free(leaf.items);
        hf_read_scratch_release(&scratch);
    } else {
        status = copy_key(key, reader, &reader->root, reader->root.count / 2, arena, err);
    }
    return hf_reader_blame(status, reader, reader->trailer.load_on_open_offset, err);
}

typedef struct {
    hf_row_list *rows;
    hf_arena *arena;
    hf_order order;
    uint64_t spacing, patience, next_offset;
    hf_bytes last_row;
} row_cutter;

static hf_status cut_at_entry(const hf_index_entry *entry, unsigned level, uint64_t holder,
                              void *state, hf_error *err)
{
    (void)holder;
    row_cutter *cutter = state;
    hf_key key;
    if (level > 1 || entry->offset < cutter->next_offset ||
        !hf_stored_key_parse(&key, cutter->order, entry->key) || key.row.len == 0 ||
        (cutter->last_row.len > 0 && hf_row_compare(cutter->order, key.row, cutter->last_row) <= 0))
        return HF_OK;
    /* Between two rows, an index has a key without a family. */
    if (key.family.len > 0 && entry->offset - cutter->next_offset < cutter->patience)
        return HF_OK;
    cutter->last_row = hf_arena_copy(cutter->arena, key.row);
    cutter->next_offset = entry->offset + cutter->spacing;
    HF_TRY(hf_arena_check(cutter->arena, err));
    return HF_ARRAY_PUSH(cutter->rows, cutter->last_row, err);
}

hf_status hf_reader_cut_rows(hf_row_list *rows, const hf_reader *reader, uint64_t spacing,
                             uint64_t patience, hf_arena *arena, hf_error *err)
{
    if (!is_searchable(reader) || reader->trailer.load_on_open_offset <= spacing)
        return HF_OK;
    row_cutter cutter = {rows, arena, reader->order, spacing, patience, spacing, HF_NO_BYTES};
    return hf_reader_visit_index(reader, cut_at_entry, &cutter, err);
}

static hf_status filter_holds(bool *present, const hf_reader *reader, const hf_bloom *bloom,
                              hf_bytes key, hf_read_scratch *scratch, hf_error *err)
{
    hf_bytes bits;
    if (bloom->unchunked) {
        hf_status status =
            hf_reader_meta_block(&bits, reader, HF_LITERAL(HF_VERSION_1_BLOOM_DATA), scratch, err);
        *present = status != HF_OK || hf_bloom_test(bloom, bits, key);
        return status < 0 ? status : HF_OK;
    }
    const hf_bloom_chunk *chunk = hf_bloom_find_chunk(bloom, reader->order, key);
    *present = false;
    if (!chunk)
        return HF_OK;
    hf_block block;
    HF_TRY(hf_reader_block(&bits, &block, reader, chunk, HF_BLOCK_BLOOM_CHUNK, scratch, err));
    *present = hf_bloom_test(bloom, bits, key);
    return HF_OK;
}

static hf_status probe_one(bool *present, const hf_reader *reader, const hf_bloom *bloom,
                           const hf_key *key, hf_read_scratch *scratch, hf_error *err)
{
    hf_buffer storage = {0};
    hf_bytes bloom_key = hf_bloom_key(&storage, bloom, key);
    hf_status status = hf_buffer_check(&storage, err);
    hf_bytes last;
    *present = status < 0 || bloom != &reader->bloom ||
               !hf_file_info_get(&last, &reader->info, HF_INFO_LAST_BLOOM_KEY) ||
               hf_bloom_key_compare(bloom, reader->order, bloom_key, last) <= 0;
    if (status == HF_OK && *present)
        status = filter_holds(present, reader, bloom, bloom_key, scratch, err);
    hf_buffer_release(&storage);
    return status;
}

hf_status hf_reader_probe(bool *present, const hf_reader *reader, const hf_bloom *bloom,
                          const hf_key *key, hf_read_scratch *scratch, hf_error *err)
{
    *present = true;
    if (bloom->kind == HF_BLOOM_NONE)
        return HF_OK;
    HF_TRY(probe_one(present, reader, bloom, key, scratch, err));
    if (*present || bloom->kind != HF_BLOOM_ROWCOL)
        return HF_OK;
    /* A family's delete marker has no qualifier, and concerns every column. */
    hf_key of_family = hf_key_first_of_row(key->row);
    return probe_one(present, reader, bloom, &of_family, scratch, err);
}
