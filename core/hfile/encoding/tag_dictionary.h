/* Tag compression: each tag's body (type and data) is a word of the block's dictionary. */
#ifndef HF_HFILE_ENCODING_TAG_DICTIONARY_H
#define HF_HFILE_ENCODING_TAG_DICTIONARY_H

#include "core/base/lru_dictionary.h"

#define HF_TAG_SLOTS 127

/* It borrows the bodies. */
typedef struct {
    hf_lru_dictionary bodies;
    hf_lru_slot room[HF_TAG_SLOTS];
} hf_tag_dictionary;

static inline void hf_tag_dictionary_begin(hf_tag_dictionary *dictionary)
{
    dictionary->bodies = (hf_lru_dictionary){HF_TAG_SLOTS, .slots.items = dictionary->room};
}

/* Reads tags until they fill `size` bytes. False if they cannot. Both sides must be padded. */
bool hf_tags_expand(uint8_t *to, size_t size, hf_tag_dictionary *dictionary, hf_wire *stored);
/* Returns the end of what it wrote, which exceeds well-formed tags by at most one byte in 128. */
uint8_t *hf_tags_compress(uint8_t *to, hf_tag_dictionary *dictionary, hf_bytes tags);

#endif
