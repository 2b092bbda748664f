#include "core/wal/dictionary.h"

static void link_as_newest(hf_wal_dictionary *dictionary, uint16_t slot)
{
    hf_wal_slot *slots = dictionary->slots.items;
    uint16_t oldest = slots[dictionary->newest].newer;
    slots[slot].older = dictionary->newest;
    slots[slot].newer = oldest;
    slots[dictionary->newest].newer = slot;
    slots[oldest].older = slot;
    dictionary->newest = slot;
}

static void touch(hf_wal_dictionary *dictionary, uint16_t slot)
{
    hf_wal_slot *slots = dictionary->slots.items;
    if (slot == dictionary->newest)
        return;
    slots[slots[slot].older].newer = slots[slot].newer;
    slots[slots[slot].newer].older = slots[slot].older;
    link_as_newest(dictionary, slot);
}

static hf_status add(hf_wal_dictionary *dictionary, hf_bytes word, hf_error *err)
{
    if (dictionary->slots.count < dictionary->size) {
        HF_TRY(HF_ARRAY_PUSH(&dictionary->slots, (hf_wal_slot){0}, err));
        link_as_newest(dictionary, (uint16_t)(dictionary->slots.count - 1));
    } else {
        dictionary->newest = dictionary->slots.items[dictionary->newest].newer;
    }
    hf_wal_slot *slot = &dictionary->slots.items[dictionary->newest];
    if (word.len > slot->len) {
        uint8_t *room = realloc(slot->ptr, word.len);
        if (!room)
            return hf_fail_memory(err);
        slot->ptr = room;
    }
    hf_bytes_put(slot->ptr, word);
    slot->len = (uint32_t)word.len;
    return HF_OK;
}

hf_status hf_wal_dictionary_use(hf_bytes *bytes, hf_wal_dictionary *dictionary, hf_wal_word word,
                                hf_error *err)
{
    if (word.slot < 0) {
        *bytes = word.literal;
        return word.literal.len ? add(dictionary, word.literal, err) : HF_OK;
    }
    if ((size_t)word.slot >= dictionary->slots.count)
        return hf_fail(err, HF_EDATA, "it uses word %d of a dictionary of %zu", word.slot,
                       dictionary->slots.count);
    touch(dictionary, (uint16_t)word.slot);
    const hf_wal_slot *slot = &dictionary->slots.items[word.slot];
    *bytes = hf_bytes_at(slot->ptr, slot->len);
    return HF_OK;
}

void hf_wal_dictionary_release(hf_wal_dictionary *dictionary)
{
    for (size_t i = 0; i < dictionary->slots.count; i++)
        free(dictionary->slots.items[i].ptr);
    free(dictionary->slots.items);
    *dictionary = (hf_wal_dictionary){.size = dictionary->size};
}
