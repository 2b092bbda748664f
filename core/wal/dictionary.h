/*
 * A dictionary of a compressed log. A word is stored as FF, uvar length, bytes when it is new, and
 * as its u16 slot when it is known. A full dictionary reuses the least recently used slot.
 */
#ifndef HF_WAL_DICTIONARY_H
#define HF_WAL_DICTIONARY_H

#include "core/base/array.h"
#include "core/base/wire.h"

typedef struct {
    hf_bytes literal;
    int slot; /* -1 for a literal */
} hf_wal_word;

typedef struct {
    uint8_t *ptr;
    uint32_t len;
    uint16_t older, newer; /* a ring, in which the oldest follows the newest */
} hf_wal_slot;

/* Start from {.size = ...}. */
typedef struct {
    size_t size;
    HF_ARRAY(hf_wal_slot) slots;
    uint16_t newest;
} hf_wal_dictionary;

/* Only reads: a word whose entry turns out to be cut short has then changed nothing. */
static inline hf_wal_word hf_wal_word_read(hf_wire *wire)
{
    uint8_t first = hf_wire_u8(wire);
    if (first == 0xFF)
        return (hf_wal_word){hf_wire_delimited(wire), -1};
    return (hf_wal_word){HF_NO_BYTES, first << 8 | hf_wire_u8(wire)};
}

/* The word's bytes, until the dictionary's next use. HF_EDATA for a slot that was never filled. */
hf_status hf_wal_dictionary_use(hf_bytes *bytes, hf_wal_dictionary *dictionary, hf_wal_word word,
                                hf_error *err);
void hf_wal_dictionary_release(hf_wal_dictionary *dictionary);

#endif
