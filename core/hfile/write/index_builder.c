#include "core/hfile/write/index_builder.h"

/* Without these two, long keys would add levels for ever. */
#define MIN_ENTRIES 16
#define MAX_LEVELS 16

#define ENTRY_OVERHEAD 12 /* the offset and the size */
#define NODE_OVERHEAD 8   /* the count, and the last element of the secondary index */

void hf_index_key_between(hf_buffer *out, const hf_key *before, const hf_key *first)
{
    out->len = 0;
    if (!before || hf_key_same_column(before, first) || hf_key_compare(before, first) > 0 ||
        !hf_bytes_equal(before->family, first->family)) {
        hf_key_append(out, first);
        return;
    }
    /* Cut the first field that differs after its first differing byte, and then lower that. */
    hf_key key = hf_key_first_of_row(first->row);
    hf_bytes lower = before->row, *field = &key.row;
    size_t field_start = 2;
    if (hf_bytes_equal(before->row, first->row)) {
        key.family = first->family;
        key.qualifier = first->qualifier;
        lower = before->qualifier;
        field = &key.qualifier;
        field_start = 3 + key.row.len + key.family.len;
    }
    size_t common = hf_bytes_common(lower, *field);
    field->len = common + 1;
    hf_key_append(out, &key);
    if (!out->failed)
        out->ptr[field_start + common] = common < lower.len ? (uint8_t)(lower.ptr[common] + 1) : 0;
}

static size_t size_in_root(const hf_index_entry *entry)
{
    uint8_t length[HF_VARINT_MAX];
    return ENTRY_OVERHEAD + (size_t)(hf_store_vlong(length, (int64_t)entry->key.len) - length) +
           entry->key.len;
}

static hf_status put_payload(hf_index_entry *entry, hf_index_builder *builder, hf_block_type type,
                             hf_error *err)
{
    builder->payload_size += builder->payload.len;
    return hf_block_writer_put(entry, builder->blocks, type, &builder->payload, err);
}

static hf_status write_leaf(hf_index_builder *builder, hf_error *err)
{
    hf_index_entry entry = {.key = hf_arena_copy(&builder->root_keys, builder->leaf.items[0].key)};
    HF_TRY(hf_arena_check(&builder->root_keys, err));
    hf_index_append_node(&builder->payload, builder->leaf.items, builder->leaf.count);
    HF_TRY(put_payload(&entry, builder, HF_BLOCK_LEAF_INDEX, err));
    HF_TRY(HF_ARRAY_PUSH(&builder->root, entry, err));
    HF_TRY(HF_ARRAY_PUSH(&builder->leaf_counts, builder->leaf.count, err));
    builder->leaf.count = builder->leaf_size = 0;
    hf_arena_reset(&builder->leaf_keys);
    return HF_OK;
}

hf_status hf_index_builder_add(hf_index_builder *builder, const hf_index_entry *entry, bool last,
                               hf_error *err)
{
    hf_index_entry copy = *entry;
    copy.key = hf_arena_copy(&builder->leaf_keys, entry->key);
    HF_TRY(hf_arena_check(&builder->leaf_keys, err));
    HF_TRY(HF_ARRAY_PUSH(&builder->leaf, copy, err));
    builder->leaf_size += 4 + ENTRY_OVERHEAD + copy.key.len;
    builder->entry_count++;
    /* At the end, a leaf that would be the only one becomes the root instead. */
    bool due =
        last ? builder->root.count > 0 : NODE_OVERHEAD + builder->leaf_size >= builder->block_size;
    return due ? write_leaf(builder, err) : HF_OK;
}

static hf_mid_key find_mid_key(const hf_index_builder *builder)
{
    uint64_t position = (builder->entry_count - 1) / 2;
    size_t leaf = 0;
    while (position >= builder->leaf_counts.items[leaf])
        position -= builder->leaf_counts.items[leaf++];
    return (hf_mid_key){builder->root.items[leaf].offset, builder->root.items[leaf].size,
                        (uint32_t)position};
}

static bool root_is_too_large(const hf_index_builder *builder)
{
    size_t size = 0;
    for (size_t i = 0; i < builder->root.count; i++)
        size += size_in_root(&builder->root.items[i]);
    return size > builder->block_size && builder->root.count > MIN_ENTRIES;
}

/* Writes the root's entries as intermediate blocks, whose own entries replace them. */
static hf_status push_root_down(hf_index_builder *builder, hf_error *err)
{
    hf_index_entry *entries = builder->root.items;
    size_t parents = 0, start = 0, size = 0;
    for (size_t i = 0; i < builder->root.count; i++) {
        size += size_in_root(&entries[i]);
        if (i + 1 < builder->root.count && (i < MIN_ENTRIES || size < builder->block_size))
            continue;
        hf_index_entry parent = {.key = entries[start].key};
        hf_index_append_node(&builder->payload, entries + start, i + 1 - start);
        HF_TRY(put_payload(&parent, builder, HF_BLOCK_INTERMEDIATE_INDEX, err));
        entries[parents++] = parent;
        start = i + 1;
        size = 0;
    }
    builder->root.count = parents;
    return HF_OK;
}

hf_status hf_index_builder_finish(hf_trailer *trailer, hf_index_builder *builder, hf_error *err)
{
    bool has_leaves = builder->root.count > 0;
    const hf_index *root = has_leaves ? &builder->root : &builder->leaf;
    hf_mid_key mid_key = has_leaves ? find_mid_key(builder) : (hf_mid_key){0};
    trailer->index_levels = has_leaves ? 2 : 1;
    for (; trailer->index_levels < MAX_LEVELS && root_is_too_large(builder);
         trailer->index_levels++)
        HF_TRY(push_root_down(builder, err));

    hf_index_append_root(&builder->payload, root->items, root->count);
    if (has_leaves)
        hf_mid_key_append(&builder->payload, &mid_key);
    hf_index_entry entry;
    HF_TRY(put_payload(&entry, builder, HF_BLOCK_ROOT_INDEX, err));
    trailer->load_on_open_offset = entry.offset;
    trailer->root_count = (uint32_t)root->count;
    trailer->data_index_size = builder->payload_size;
    return HF_OK;
}

void hf_index_builder_release(hf_index_builder *builder)
{
    free(builder->leaf.items);
    free(builder->root.items);
    free(builder->leaf_counts.items);
    hf_arena_release(&builder->leaf_keys);
    hf_arena_release(&builder->root_keys);
    hf_buffer_release(&builder->payload);
}
