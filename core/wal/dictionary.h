/* A dictionary of a compressed log. It outlasts the entries, so it keeps copies of its words. */
#ifndef HF_WAL_DICTIONARY_H
#define HF_WAL_DICTIONARY_H

#include "core/base/lru_dictionary.h"

/* The word's bytes, until the dictionary's next use. HF_EDATA for a slot that was never filled. */
hf_status hf_wal_dictionary_use(hf_bytes *bytes, hf_lru_dictionary *dictionary, hf_lru_word word,
                                hf_error *err);
void hf_wal_dictionary_release(hf_lru_dictionary *dictionary);

#endif
