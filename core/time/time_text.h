/* Taking typed times apart. Each function consumes from the front of *text. */
#ifndef HF_TIME_TIME_TEXT_H
#define HF_TIME_TIME_TEXT_H

#include <strings.h>

#include "core/base/bytes.h"

static inline bool hf_time_text_at_digit(hf_bytes text)
{
    return text.len > 0 && text.ptr[0] >= '0' && text.ptr[0] <= '9';
}

/* In any letter case. */
static inline bool hf_time_text_take(hf_bytes *text, const char *literal)
{
    /* An import reads a date in every line, and nearly every try fails at the first byte. */
    if (text->len == 0 || (text->ptr[0] | 0x20) != ((uint8_t)literal[0] | 0x20))
        return false;
    size_t length = strlen(literal);
    if (text->len < length || strncasecmp((const char *)text->ptr, literal, length) != 0)
        return false;
    *text = hf_bytes_after(*text, length);
    return true;
}

static inline bool hf_time_text_take_any(hf_bytes *text, const char *const *literals)
{
    for (; *literals; literals++)
        if (hf_time_text_take(text, *literals))
            return true;
    return false;
}

/* With the no-break spaces of spreadsheets and of Java's own formats. True if there were any. */
static inline bool hf_time_text_take_spaces(hf_bytes *text)
{
    static const char *const spaces[] = {" ", "\t", "\r", "\n", "\u00A0", "\u202F", NULL};
    size_t before = text->len;
    while (text->len > 0 && text->ptr[0] == ' ')
        *text = hf_bytes_after(*text, 1);
    while (text->len > 0 && (text->ptr[0] <= ' ' || text->ptr[0] >= 0x80) &&
           hf_time_text_take_any(text, spaces))
        continue;
    return text->len < before;
}

/* A hyphen, or the minus sign or dash that a document makes of one. */
static inline bool hf_time_text_take_minus(hf_bytes *text)
{
    static const char *const signs[] = {"-", "\u2212", "\u2013", NULL};
    return hf_time_text_take_any(text, signs);
}

static inline hf_bytes hf_time_text_take_digits(hf_bytes *text)
{
    hf_bytes digits = {text->ptr, 0};
    for (; hf_time_text_at_digit(*text); digits.len++)
        *text = hf_bytes_after(*text, 1);
    return digits;
}

static inline hf_bytes hf_time_text_take_word(hf_bytes *text)
{
    hf_bytes word = {text->ptr, 0};
    for (; text->len > 0 && (text->ptr[0] | 0x20) >= 'a' && (text->ptr[0] | 0x20) <= 'z';
         word.len++)
        *text = hf_bytes_after(*text, 1);
    return word;
}

/* Whether the word is `name`, or its first `shortest` letters or more. */
static inline bool hf_time_word_begins(hf_bytes word, const char *name, size_t shortest)
{
    return word.len >= shortest && word.len <= strlen(name) &&
           strncasecmp((const char *)word.ptr, name, word.len) == 0;
}

static inline bool hf_time_word_is(hf_bytes word, const char *name)
{
    return hf_time_word_begins(word, name, strlen(name));
}

#endif
