#include "core/base/json.h"

#include <ctype.h>
#include <errno.h>

#include "core/base/escape.h"

/* jansson takes up to 230 bytes for each, so a long line is counted before it is parsed. */
bool hf_json_has_more_values(hf_bytes text, size_t most)
{
    size_t values = 0, depth = 0;
    for (size_t at = 0; text.len > most && values <= most && at < text.len; at++) {
        uint8_t byte = text.ptr[at];
        bool opens = byte == '{' || byte == '[';
        values += opens || byte == ',';
        depth += opens;
        if ((byte == '}' || byte == ']') && depth-- <= 1)
            break;
        while (byte == '"' && ++at < text.len && text.ptr[at] != '"')
            at += text.ptr[at] == '\\';
    }
    return values > most;
}

typedef struct {
    hf_bytes rest;
    bool lacked_memory;
} reading;

/* jansson clears errno at each number, so a piece ends wherever digits begin or end. */
static size_t next_piece(void *into, size_t room, void *state)
{
    reading *from = state;
    hf_bytes *rest = &from->rest;
    from->lacked_memory |= errno == ENOMEM;
    if (from->lacked_memory || rest->len == 0)
        return 0;
    size_t size = 0, most = HF_MIN(room, rest->len);
    while (size < most && !isdigit(rest->ptr[size]) == !isdigit(rest->ptr[0]))
        size++;
    hf_bytes_put(into, hf_bytes_at(rest->ptr, size));
    *rest = hf_bytes_after(*rest, size);
    return size;
}

/* jansson reports few of its failed allocations, and its lexer even goes on without the byte. */
hf_status hf_json_parse(json_t **out, hf_bytes text, size_t flags, json_error_t *fault,
                        hf_error *err)
{
    reading from = {.rest = text};
    errno = 0;
    *out = json_load_callback(next_piece, &from, flags, fault);
    if (!from.lacked_memory && errno != ENOMEM)
        return HF_OK;
    json_decref(*out);
    *out = NULL;
    return hf_fail_memory(err);
}

static json_t *escaped(void (*escape)(hf_buffer *, hf_bytes), hf_bytes bytes)
{
    hf_buffer text = {0};
    escape(&text, bytes);
    json_t *string = text.failed ? NULL : json_string(hf_buffer_text(&text));
    hf_buffer_release(&text);
    return string;
}

json_t *hf_json_of_bytes(hf_bytes bytes)
{
    return escaped(hf_escape, bytes);
}

json_t *hf_json_of_text(const char *text)
{
    hf_bytes bytes = hf_bytes_of(text);
    return hf_utf8_valid(bytes) ? json_string(text) : escaped(hf_escape_controls, bytes);
}
