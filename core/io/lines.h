/* The lines of a small text file that someone saved or pasted. */
#ifndef HF_IO_LINES_H
#define HF_IO_LINES_H

#include "core/base/arena.h"

/* Start from {.rest = text}. */
typedef struct {
    hf_bytes rest;
    int64_t number; /* of the line that was taken last */
} hf_lines;

/* Takes the next line, without its LF, CR or CRLF. */
bool hf_lines_next(hf_bytes *line, hf_lines *lines);

/* The text as a C string with LF between its lines, or NULL if the arena fails. */
const char *hf_lines_join(hf_bytes text, hf_arena *arena);
/* The line of such a string that `at` lies in. */
int64_t hf_line_number(const char *text, const char *at);

/* What was pasted from a web page may hold no-break spaces. Empty if the arena fails. */
hf_bytes hf_with_plain_spaces(hf_bytes text, hf_arena *arena);

/* Up to the first # outside quotes. */
hf_bytes hf_line_without_comment(hf_bytes line);
/* Without blanks at either end. */
hf_bytes hf_line_trim(hf_bytes line);

/* Passes a status through, naming the line in a failure. */
static inline hf_status hf_in_line(hf_status status, int64_t number, hf_error *err)
{
    if (status < 0)
        err->line = number;
    return status;
}

#endif
