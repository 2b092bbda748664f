/* The telling parts of HBase's messages, indexed so that a text is read once for all of them. */
#ifndef HF_OPS_EXPLAIN_PATTERNS_H
#define HF_OPS_EXPLAIN_PATTERNS_H

#include "core/base/array.h"
#include "core/findings/messages.h"

#define HF_PATTERN_BUCKETS 16384

typedef struct {
    const hf_message_set *set;
    hf_bytes text;
    uint16_t next; /* in its bucket, from 1 */
} hf_pattern;

/* {0} is empty. */
typedef struct {
    HF_ARRAY(hf_pattern) list;
    uint16_t buckets[HF_PATTERN_BUCKETS]; /* by the first four bytes; from 1 */
} hf_patterns;

typedef struct {
    const hf_message_set *set; /* NULL if nothing matches */
    size_t length;             /* up to the first "...", which may stand for other messages */
} hf_match;

hf_status hf_patterns_build(hf_patterns *patterns, hf_error *err);
/* The pattern that says most of how the text starts, in any letter case; of equals, the first. */
hf_match hf_patterns_match(const hf_patterns *patterns, hf_bytes text);
void hf_patterns_release(hf_patterns *patterns);

#endif
