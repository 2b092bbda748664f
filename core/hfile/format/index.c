#include "core/hfile/format/index.h"

#include <inttypes.h>

/* An entry's offset and size. */
#define POINTER_SIZE 12

#define fail_malformed(err, ...) hf_fail_at(err, HF_EDATA, "index.malformed", -1, __VA_ARGS__)

hf_status hf_index_parse_root(hf_index *index, hf_wire *wire, uint32_t count, hf_error *err)
{
    index->count = 0;
    if (count > wire->left / (POINTER_SIZE + 1))
        return fail_malformed(err, "an index root of %zu bytes cannot hold %" PRIu32 " entries",
                              wire->left, count);
    HF_TRY(HF_ARRAY_RESERVE(index, count, err));
    while (index->count < count) {
        hf_index_entry entry;
        entry.offset = hf_wire_u64(wire);
        entry.size = hf_wire_u32(wire);
        entry.key = hf_wire_vbytes(wire);
        if (wire->failed)
            return fail_malformed(err, "the index root ends within entry %zu of %" PRIu32,
                                  index->count + 1, count);
        index->items[index->count++] = entry;
    }
    return HF_OK;
}

hf_status hf_index_parse_node(hf_index *index, hf_bytes payload, hf_error *err)
{
    index->count = 0;
    hf_wire entries = hf_wire_over(payload);
    uint32_t count = hf_wire_u32(&entries);
    hf_wire starts = hf_wire_over(hf_wire_bytes(&entries, ((uint64_t)count + 1) * 4));
    if (entries.failed || count == 0 || count > entries.left / POINTER_SIZE)
        return fail_malformed(err, "an index block of %zu bytes claims %" PRIu32 " entries",
                              payload.len, count);
    HF_TRY(HF_ARRAY_RESERVE(index, count, err));
    uint64_t start = hf_wire_u32(&starts);
    if (start != 0)
        return fail_malformed(err, "an index block's first entry is not at its start");
    while (index->count < count) {
        uint64_t end = hf_wire_u32(&starts);
        hf_index_entry entry;
        entry.offset = hf_wire_u64(&entries);
        entry.size = hf_wire_u32(&entries);
        /* An end before the start wraps around, and so fails too. */
        entry.key = hf_wire_bytes(&entries, end - start - POINTER_SIZE);
        if (entries.failed)
            return fail_malformed(err, "entry %zu of an index block has impossible bounds",
                                  index->count + 1);
        index->items[index->count++] = entry;
        start = end;
    }
    return HF_OK;
}

bool hf_mid_key_parse(hf_mid_key *mid_key, hf_wire *wire)
{
    if (wire->left < POINTER_SIZE + 4)
        return false;
    mid_key->leaf_offset = hf_wire_u64(wire);
    mid_key->leaf_size = hf_wire_u32(wire);
    mid_key->entry = hf_wire_u32(wire);
    return true;
}

void hf_index_append_root(hf_buffer *out, const hf_index_entry *entries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        hf_buffer_append_u64(out, entries[i].offset);
        hf_buffer_append_u32(out, entries[i].size);
        hf_buffer_append_vlong(out, (int64_t)entries[i].key.len);
        hf_buffer_append(out, entries[i].key);
    }
}

void hf_index_append_node(hf_buffer *out, const hf_index_entry *entries, size_t count)
{
    hf_buffer_append_u32(out, (uint32_t)count);
    size_t start = 0;
    for (size_t i = 0; i < count; i++) {
        hf_buffer_append_u32(out, (uint32_t)start);
        start += POINTER_SIZE + entries[i].key.len;
    }
    hf_buffer_append_u32(out, (uint32_t)start);
    for (size_t i = 0; i < count; i++) {
        hf_buffer_append_u64(out, entries[i].offset);
        hf_buffer_append_u32(out, entries[i].size);
        hf_buffer_append(out, entries[i].key);
    }
}

void hf_mid_key_append(hf_buffer *out, const hf_mid_key *mid_key)
{
    hf_buffer_append_u64(out, mid_key->leaf_offset);
    hf_buffer_append_u32(out, mid_key->leaf_size);
    hf_buffer_append_u32(out, mid_key->entry);
}

bool hf_stored_key_row(hf_bytes *row, hf_order order, hf_bytes stored)
{
    if (order == HF_ORDER_RAW) {
        *row = stored;
        return true;
    }
    size_t length = stored.len >= 2 ? hf_load_be16(stored.ptr) : SIZE_MAX;
    if (length > HF_MAX_ROW_LENGTH || length > stored.len - 2)
        return false;
    *row = hf_bytes_at(stored.ptr + 2, length);
    return true;
}

bool hf_stored_key_parse(hf_key *key, hf_order order, hf_bytes stored)
{
    if (order == HF_ORDER_RAW) {
        *key = (hf_key){.row = stored, .type = HF_TYPE_PUT};
        return true;
    }
    if (order == HF_ORDER_UNKNOWN && stored.len >= 2 &&
        hf_load_be16(stored.ptr) == stored.len - 2) {
        *key = hf_key_first_of_row(hf_bytes_after(stored, 2));
        return true;
    }
    return hf_key_parse(key, stored);
}

hf_status hf_index_search(size_t *count, const hf_index *index, hf_order order,
                          const hf_key *target, hf_error *err)
{
    size_t low = 0;
    size_t high = index->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        hf_key key;
        if (!hf_stored_key_parse(&key, order, index->items[middle].key))
            return fail_malformed(err, "index entry %zu holds %s, which is not a key", middle + 1,
                                  hf_show(index->items[middle].key).text);
        int sign = order == HF_ORDER_RAW ? hf_bytes_compare(key.row, target->row)
                                         : hf_key_compare_by(order, &key, target);
        if (sign <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    *count = low;
    return HF_OK;
}
