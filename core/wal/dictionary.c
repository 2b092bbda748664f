#include "core/wal/dictionary.h"

static hf_status add(hf_lru_dictionary *dictionary, hf_bytes word, hf_error *err)
{
    if (dictionary->slots.count < dictionary->size)
        HF_TRY(HF_ARRAY_RESERVE(&dictionary->slots, dictionary->slots.count + 1, err));
    hf_lru_slot *slot = hf_lru_next_slot(dictionary);
    if (word.len > slot->len) {
        uint8_t *room = realloc((void *)slot->ptr, word.len);
        if (!room)
            return hf_fail_memory(err);
        slot->ptr = room;
    }
    hf_bytes_put((uint8_t *)slot->ptr, word);
    slot->len = (uint32_t)word.len;
    return HF_OK;
}

hf_status hf_wal_dictionary_use(hf_bytes *bytes, hf_lru_dictionary *dictionary, hf_lru_word word,
                                hf_error *err)
{
    if (word.slot < 0) {
        *bytes = word.literal;
        return word.literal.len ? add(dictionary, word.literal, err) : HF_OK;
    }
    if ((size_t)word.slot >= dictionary->slots.count)
        return hf_fail(err, HF_EDATA, "it uses word %d of a dictionary of %zu", word.slot,
                       dictionary->slots.count);
    *bytes = hf_lru_use(dictionary, (uint16_t)word.slot);
    return HF_OK;
}

void hf_wal_dictionary_release(hf_lru_dictionary *dictionary)
{
    for (size_t i = 0; i < dictionary->slots.count; i++)
        free((void *)dictionary->slots.items[i].ptr);
    free(dictionary->slots.items);
    *dictionary = (hf_lru_dictionary){.size = dictionary->size};
}
