/* Telling from keys that are out of order how they were sorted instead. */
#ifndef HF_OPS_VERIFY_FILE_ORDER_MISTAKE_H
#define HF_OPS_VERIFY_FILE_ORDER_MISTAKE_H

#include "core/cell/cell.h"

/* The more telling come first. */
typedef enum {
    HF_MISTAKE_NUMERIC,
    HF_MISTAKE_UTF16,
    HF_MISTAKE_CASE_BLIND,
    HF_MISTAKE_JOINED,
    HF_MISTAKE_SIGNED,
    HF_MISTAKE_LITTLE_ENDIAN,
    HF_MISTAKE_UNSORTED, /* would explain any pair */
} hf_mistake;

#define HF_MISTAKE_COUNT (HF_MISTAKE_UNSORTED + 1)

/* Each adds a vote for every mistake that would explain why `first` precedes `second`. */
void hf_vote_on_rows(uint64_t *votes, const hf_key *first, const hf_key *second);
void hf_vote_on_names(uint64_t *votes, hf_bytes first, hf_bytes second);

/* The most telling mistake that explains nearly every pair. */
hf_mistake hf_prevailing_mistake(const uint64_t *votes);
const char *hf_mistake_phrase(hf_mistake mistake, bool of_rows);

#endif
