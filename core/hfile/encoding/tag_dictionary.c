#include "core/hfile/encoding/tag_dictionary.h"

#include "core/base/padded.h"

static void add(hf_tag_dictionary *dictionary, hf_bytes body)
{
    hf_lru_slot *slot = hf_lru_next_slot(&dictionary->bodies);
    slot->ptr = body.ptr;
    slot->len = (uint32_t)body.len;
}

bool hf_tags_expand(uint8_t *to, size_t size, hf_tag_dictionary *dictionary, hf_wire *stored)
{
    while (size > 0) {
        hf_lru_word word = hf_lru_word_read(stored);
        hf_bytes body = word.literal;
        if (word.slot < 0)
            add(dictionary, body);
        else if ((size_t)word.slot < dictionary->bodies.slots.count)
            body = hf_lru_use(&dictionary->bodies, (uint16_t)word.slot);
        else
            return false;
        if (stored->failed || body.len > UINT16_MAX || 2 + body.len > size)
            return false;
        hf_store_be16(to, (uint16_t)body.len);
        to = hf_put_padded(to + 2, body);
        size -= 2 + body.len;
    }
    return true;
}

uint8_t *hf_tags_compress(uint8_t *to, hf_tag_dictionary *dictionary, hf_bytes tags)
{
    for (hf_wire wire = hf_wire_over(tags); wire.left > 0;) {
        hf_bytes body = hf_wire_bytes(&wire, hf_wire_u16(&wire));
        const hf_lru_slot *known = dictionary->room;
        size_t slot = 0, count = dictionary->bodies.slots.count;
        while (slot < count && !hf_bytes_equal(hf_bytes_at(known[slot].ptr, known[slot].len), body))
            slot++;
        if (slot < count) {
            hf_lru_use(&dictionary->bodies, (uint16_t)slot);
            hf_store_be16(to, (uint16_t)slot);
            to += 2;
        } else {
            add(dictionary, body);
            *to++ = HF_LRU_NEW_WORD;
            to = hf_bytes_put(hf_store_uvar(to, body.len), body);
        }
    }
    return to;
}
