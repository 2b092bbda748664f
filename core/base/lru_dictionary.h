/*
 * HBase's LRUDictionary, which compresses tags and logs. A word is stored as FF, uvar length, bytes
 * when it is new, and as its u16 slot when it is known. A full dictionary reuses the least recently
 * used slot. The room for the slots, and the bytes of the words, belong to its user.
 */
#ifndef HF_BASE_LRU_DICTIONARY_H
#define HF_BASE_LRU_DICTIONARY_H

#include "core/base/array.h"
#include "core/base/wire.h"

#define HF_LRU_NEW_WORD 0xFF

typedef struct {
    hf_bytes literal;
    int slot; /* -1 for a literal */
} hf_lru_word;

typedef struct {
    const uint8_t *ptr;
    uint32_t len;
    uint16_t older, newer; /* a ring, in which the oldest follows the newest */
} hf_lru_slot;

/* Start from {.size = ...}. */
typedef struct {
    size_t size;
    HF_ARRAY(hf_lru_slot) slots;
    uint16_t newest;
} hf_lru_dictionary;

/* Only reads: a word whose entry turns out to be cut short has then changed nothing. */
static HF_ALWAYS_INLINE hf_lru_word hf_lru_word_read(hf_wire *wire)
{
    uint8_t first = hf_wire_u8(wire);
    if (first == HF_LRU_NEW_WORD)
        return (hf_lru_word){hf_wire_delimited(wire), -1};
    return (hf_lru_word){HF_NO_BYTES, first << 8 | hf_wire_u8(wire)};
}

static inline void hf_lru_link_as_newest(hf_lru_dictionary *dictionary, uint16_t slot)
{
    hf_lru_slot *slots = dictionary->slots.items;
    uint16_t oldest = slots[dictionary->newest].newer;
    slots[slot].older = dictionary->newest;
    slots[slot].newer = oldest;
    slots[dictionary->newest].newer = slot;
    slots[oldest].older = slot;
}

/* The word in a slot below slots.count, which becomes the most recently used. */
static HF_ALWAYS_INLINE hf_bytes hf_lru_use(hf_lru_dictionary *dictionary, uint16_t slot)
{
    hf_lru_slot *slots = dictionary->slots.items;
    if (slot != dictionary->newest && slots[slot].older != dictionary->newest) {
        slots[slots[slot].older].newer = slots[slot].newer;
        slots[slots[slot].newer].older = slots[slot].older;
        hf_lru_link_as_newest(dictionary, slot);
    }
    dictionary->newest = slot;
    return hf_bytes_at(slots[slot].ptr, slots[slot].len);
}

/* The slot for a new word: an empty one, for which there must be room, or else the oldest. */
static inline hf_lru_slot *hf_lru_next_slot(hf_lru_dictionary *dictionary)
{
    hf_lru_slot *slots = dictionary->slots.items;
    if (dictionary->slots.count < dictionary->size) {
        uint16_t slot = (uint16_t)dictionary->slots.count++;
        slots[slot] = (hf_lru_slot){0};
        hf_lru_link_as_newest(dictionary, slot);
    }
    dictionary->newest = slots[dictionary->newest].newer;
    return &slots[dictionary->newest];
}

#endif
