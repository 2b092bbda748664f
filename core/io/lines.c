#include "core/io/lines.h"

#include "core/base/text.h"

#define NO_BREAK_SPACE HF_LITERAL("\xC2\xA0")

bool hf_lines_next(hf_bytes *line, hf_lines *lines)
{
    hf_bytes rest = lines->rest;
    if (rest.len == 0)
        return false;
    size_t length = 0;
    while (length < rest.len && rest.ptr[length] != '\n' && rest.ptr[length] != '\r')
        length++;
    *line = hf_bytes_at(rest.ptr, length);
    rest = hf_bytes_after(rest, length);
    size_t ending = hf_bytes_starts_with(rest, HF_LITERAL("\r\n")) ? 2 : HF_MIN(rest.len, 1);
    lines->rest = hf_bytes_after(rest, ending);
    lines->number++;
    return true;
}

const char *hf_lines_join(hf_bytes text, hf_arena *arena)
{
    uint8_t *joined = hf_arena_bytes(arena, text.len + 1), *end = joined;
    if (!joined)
        return NULL;
    hf_lines lines = {.rest = text};
    for (hf_bytes line; hf_lines_next(&line, &lines); *end++ = '\n') {
        hf_bytes_put(end, line);
        end += line.len;
    }
    end[end > joined ? -1 : 0] = '\0';
    return (const char *)joined;
}

int64_t hf_line_number(const char *text, const char *at)
{
    int64_t number = 1;
    for (; text < at; text++)
        number += *text == '\n';
    return number;
}

hf_bytes hf_with_plain_spaces(hf_bytes text, hf_arena *arena)
{
    if (!hf_find_text(text, NO_BREAK_SPACE))
        return text;
    uint8_t *plain = hf_arena_bytes(arena, text.len);
    size_t length = 0;
    while (plain && text.len) {
        bool is_space = hf_bytes_starts_with(text, NO_BREAK_SPACE);
        plain[length++] = is_space ? ' ' : text.ptr[0];
        text = hf_bytes_after(text, is_space ? NO_BREAK_SPACE.len : 1);
    }
    return hf_bytes_at(plain, length);
}

hf_bytes hf_line_without_comment(hf_bytes line)
{
    uint8_t quote = 0;
    for (size_t i = 0; i < line.len; i++) {
        if (!quote && line.ptr[i] == '#')
            return hf_bytes_at(line.ptr, i);
        if (line.ptr[i] == quote)
            quote = 0;
        else if (!quote && (line.ptr[i] == '\'' || line.ptr[i] == '"'))
            quote = line.ptr[i];
    }
    return line;
}

static bool is_blank(uint8_t byte)
{
    return byte == ' ' || byte == '\t';
}

hf_bytes hf_line_trim(hf_bytes line)
{
    while (line.len && is_blank(line.ptr[0]))
        line = hf_bytes_after(line, 1);
    while (line.len && is_blank(line.ptr[line.len - 1]))
        line.len--;
    return line;
}
