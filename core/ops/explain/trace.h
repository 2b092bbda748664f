/* Cutting a log into traces: a record, with its exception, that one's causes and their frames. */
#ifndef HF_OPS_EXPLAIN_TRACE_H
#define HF_OPS_EXPLAIN_TRACE_H

#include "core/base/array.h"
#include "core/base/buffer.h"
#include "core/base/text.h"
#include "core/findings/messages.h"

typedef enum {
    HF_LEVEL_DEBUG,
    HF_LEVEL_INFO,
    HF_LEVEL_WARN,
    HF_LEVEL_ERROR, /* also of what no logger wrote */
} hf_log_level;

/* The words of a line, or those between two of its frames if a trace was pasted as one line. */
typedef struct {
    size_t start; /* in the trace's text */
    uint64_t line;
} hf_trace_part;

/* {0} is empty. */
typedef struct {
    hf_buffer text;   /* the parts, each with a space after it */
    hf_buffer frames; /* a line each */
    HF_ARRAY(hf_trace_part) parts;
    size_t cause_part, cause_frames; /* where the innermost exception starts in those two */
    hf_log_level level;
    bool has_exception;
    size_t suppressed_indent; /* of the "Suppressed:" whose lines are being passed over, or 0 */
} hf_trace;

/* Undoes in place what pasting does to spaces: no-break spaces, runs of them, colours, and the
 * escapes of JSON and syslog. One space stays for each of the indent's. */
hf_bytes hf_plain_line(hf_buffer *line);
/* Whether a plain line is the first of another trace. */
bool hf_trace_ends_before(const hf_trace *trace, hf_bytes line);
hf_status hf_trace_add(hf_trace *trace, hf_bytes line, uint64_t number, hf_error *err);
/* Empties it, and keeps its memory. */
void hf_trace_clear(hf_trace *trace);
void hf_trace_release(hf_trace *trace);

/* The index of the part that holds an offset of the text. */
size_t hf_trace_part_at(const hf_trace *trace, size_t offset);
hf_bytes hf_trace_part_text(const hf_trace *trace, size_t part);
/* Whether a word is the simple name of an exception's class. */
bool hf_is_exception_name(hf_bytes word);

/* Of ASCII alone, whatever the locale. */
static inline bool hf_is_word_byte(uint8_t byte)
{
    return (uint8_t)((byte | 0x20) - 'a') < 26 || (uint8_t)(byte - '0') < 10;
}

/* ---- context.c ---- */

/* The finding that a message of `id`, at an offset of the trace's text, stands for there. NULL if
 * it is harmless there. */
const char *hf_id_in_context(const char *id, const hf_trace *trace, size_t offset);
/* The finding that the innermost exception's frames point to, or NULL. */
const char *hf_id_of_frames(const hf_trace *trace);

/* ---- fragment.c ---- */

#define HF_LONGEST_FRAGMENT 1024

/* The set with the message that the text is a piece of, or that it starts or ends in the middle
 * of. NULL if the words are too few or too ordinary, or fit two findings' messages equally. */
const hf_message_set *hf_messages_with_fragment(hf_bytes text);

#endif
