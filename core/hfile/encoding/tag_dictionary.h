/*
 * Tag compression. A tag's body (type and data) is stored as FF, uvar length, body when it is new,
 * and as its u16 slot when it is known. A full dictionary reuses the least recently used slot.
 */
#ifndef HF_HFILE_ENCODING_TAG_DICTIONARY_H
#define HF_HFILE_ENCODING_TAG_DICTIONARY_H

#include "core/base/wire.h"

#define HF_TAG_SLOTS 127

/* One for each block, with `count` and `clock` 0. It borrows the bodies. */
typedef struct {
    size_t count;
    uint32_t clock;
    uint32_t last_used[HF_TAG_SLOTS];
    hf_bytes bodies[HF_TAG_SLOTS];
} hf_tag_dictionary;

/* Reads tags until they fill `size` bytes. False if they cannot. */
bool hf_tags_expand(uint8_t *to, size_t size, hf_tag_dictionary *dictionary, hf_wire *stored);
/* Returns the end of what it wrote, which exceeds well-formed tags by at most one byte in 128. */
uint8_t *hf_tags_compress(uint8_t *to, hf_tag_dictionary *dictionary, hf_bytes tags);

#endif
