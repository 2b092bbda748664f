#include "core/hfile/encoding/tag_dictionary.h"

#define NEW_BODY 0xFF

static void add(hf_tag_dictionary *dictionary, hf_bytes body)
{
    size_t slot = 0;
    if (dictionary->count < HF_TAG_SLOTS) {
        slot = dictionary->count++;
    } else {
        for (size_t i = 1; i < HF_TAG_SLOTS; i++)
            slot = dictionary->last_used[i] < dictionary->last_used[slot] ? i : slot;
    }
    dictionary->bodies[slot] = body;
    dictionary->last_used[slot] = dictionary->clock++;
}

bool hf_tags_expand(uint8_t *to, size_t size, hf_tag_dictionary *dictionary, hf_wire *stored)
{
    while (size > 0) {
        hf_bytes body;
        size_t first = hf_wire_u8(stored);
        if (first == NEW_BODY) {
            body = hf_wire_delimited(stored);
            add(dictionary, body);
        } else {
            size_t slot = first << 8 | hf_wire_u8(stored);
            if (slot >= dictionary->count)
                return false;
            body = dictionary->bodies[slot];
            dictionary->last_used[slot] = dictionary->clock++;
        }
        if (stored->failed || body.len > UINT16_MAX || 2 + body.len > size)
            return false;
        hf_store_be16(to, (uint16_t)body.len);
        to = hf_bytes_put(to + 2, body);
        size -= 2 + body.len;
    }
    return true;
}

uint8_t *hf_tags_compress(uint8_t *to, hf_tag_dictionary *dictionary, hf_bytes tags)
{
    for (hf_wire wire = hf_wire_over(tags); wire.left > 0;) {
        hf_bytes body = hf_wire_bytes(&wire, hf_wire_u16(&wire));
        size_t slot = 0;
        while (slot < dictionary->count && !hf_bytes_equal(dictionary->bodies[slot], body))
            slot++;
        if (slot < dictionary->count) {
            dictionary->last_used[slot] = dictionary->clock++;
            hf_store_be16(to, (uint16_t)slot);
            to += 2;
        } else {
            add(dictionary, body);
            *to++ = NEW_BODY;
            to = hf_bytes_put(hf_store_uvar(to, body.len), body);
        }
    }
    return to;
}
