/* Knowing a message by a piece that lacks its telling part. */
#ifndef HF_OPS_EXPLAIN_FRAGMENT_H
#define HF_OPS_EXPLAIN_FRAGMENT_H

#include "core/findings/messages.h"

#define HF_LONGEST_FRAGMENT 1024

/* The set with the message that the text is a piece of, or that it starts or ends in the middle
 * of. NULL if the words are too few or too ordinary, or fit two findings' messages equally. */
const hf_message_set *hf_messages_with_fragment(hf_bytes text);

#endif
