/* What HBase says of each finding. */
#ifndef HF_FINDINGS_MESSAGES_H
#define HF_FINDINGS_MESSAGES_H

#include "core/findings/findings.h"

typedef enum {
    HF_CAUSE,       /* why something failed */
    HF_CONSEQUENCE, /* a failure that may have a cause elsewhere in the text */
    HF_NOTICE,      /* what HBase says as it goes on */
} hf_role;

typedef enum {
    HF_BLAMES_NEITHER,
    HF_BLAMES_FILE,    /* it calls a file's bytes damaged */
    HF_BLAMES_OUTSIDE, /* a sound file fails to be read like this */
} hf_blame;

/* `messages` has a line for each, the likeliest first: "the message|a telling part|another".
 * A message without parts is its own, and parts without a message are not shown.
 * "..." stands for any text, and in a part "*" for any without a space.
 * A part starts with a word, and has no wildcard in its first four bytes. */
typedef struct {
    const char *id; /* NULL for what a healthy run says */
    hf_role role;
    hf_blame blame;
    const char *messages;
} hf_message_set;

/* The last has NULL messages. Of two consequences, the earlier is nearer to the cause. */
extern const hf_message_set hf_message_sets[];

/* NULL if the finding has none. */
const hf_message_set *hf_message_set_of(const char *id);
/* Its set's messages, or NULL. */
const char *hf_messages_of(const hf_finding_kind *kind);
/* These take the next one off *rest, which starts as a set's messages. False at the end. */
bool hf_next_message(hf_bytes *message, const char **rest);
bool hf_next_telling_part(hf_bytes *part, const char **rest);
/* The likeliest, or no bytes. */
hf_bytes hf_first_message(const hf_finding_kind *kind);

#endif
