/* Recognising one number, text or moment stored in two ways: "42" and an 8-byte 42, say. */
#ifndef HF_CELL_REPRESENTATIONS_H
#define HF_CELL_REPRESENTATIONS_H

#include "core/base/bytes.h"

/* Static phrases such as "text" and "an 8-byte integer"; both NULL if the two really differ. */
typedef struct {
    const char *a, *b;
} hf_representations;

hf_representations hf_value_representations(hf_bytes a, hf_bytes b);
hf_representations hf_timestamp_representations(int64_t a, int64_t b);
/* "milliseconds", "an inverted compact date" and so on. */
const char *hf_timestamp_kind_phrase(int64_t timestamp);

#endif
