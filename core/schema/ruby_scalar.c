/* The part of the reader of Ruby that takes strings, numbers and names. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "core/schema/ruby.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

void hf_ruby_set_expecting(hf_ruby *reader, const char *what, hf_error *err)
{
    const char *at = reader->at;
    if (!*at || strcmp(at, "\\") == 0) {
        reader->awaited = (char)(reader->outer_closer ? reader->outer_closer : '\n');
        hf_error_set(err, HF_EDATA, NULL, -1, "expected %s, but the text ends", what);
        return;
    }
    hf_error_set(err, HF_EDATA, NULL, -1, "expected %s at \"%s\"", what,
                 hf_show_within(hf_bytes_at(at, strcspn(at, "\n")), 30).text);
    if (hf_starts_with(at, "\xE2\x80"))
        hf_error_advise(err, "write plain ' quotes; a word processor may have curled them");
}

/* ---- Strings ---- */

/* Takes up to `most` digits, and gives their count. */
static size_t take_digits(unsigned long *value, const char **at, int base, size_t most)
{
    char digits[8] = "";
    size_t count = 0;
    for (; count < most && **at && strchr(base == 8 ? "01234567" : HEX_DIGITS, **at); ++*at)
        digits[count++] = **at;
    *value = strtoul(digits, NULL, base);
    return count;
}

static bool append_code_point(hf_buffer *out, unsigned long point)
{
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    size_t tail = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    hf_buffer_append_byte(out, (uint8_t)(leads[tail] | point >> (6 * tail)));
    while (tail-- > 0)
        hf_buffer_append_byte(out, (uint8_t)(0x80 | (point >> (6 * tail) & 0x3F)));
    return point <= 0x10FFFF && (point < 0xD800 || point > 0xDFFF);
}

/* What follows the u: four digits, or numbers between braces. */
static bool read_code_points(hf_buffer *out, const char **at)
{
    unsigned long point;
    if (**at != '{')
        return take_digits(&point, at, 16, 4) == 4 && append_code_point(out, point);
    for (++*at; *at += strspn(*at, " \t"), **at != '}';)
        if (!take_digits(&point, at, 16, 6) || isxdigit((uint8_t)(*at)[0]) ||
            !append_code_point(out, point))
            return false;
    ++*at;
    return true;
}

/* *at is past the backslash. */
static hf_status read_escape(hf_buffer *out, const char **at, hf_error *err)
{
    static const char letters[] = "abefnrstv", meanings[] = "\a\b\033\f\n\r \t\v";
    unsigned long value;
    if (!take_digits(&value, at, 8, 3)) {
        char letter = *(*at)++;
        const char *known = strchr(letters, letter);
        value = (uint8_t)(known ? meanings[known - letters] : letter);
        if (letter == '\n')
            return HF_OK;
        if (letter == 'u')
            return read_code_points(out, at)
                       ? HF_OK
                       : hf_fail(err, HF_EDATA, "\\u needs the four hex digits of a character");
        if (letter == 'x' && !take_digits(&value, at, 16, 2))
            return hf_fail(err, HF_EDATA, "\\x needs hex digits");
        if (strchr("cCM", letter))
            return hf_fail_fix(err, HF_EDATA, "write the byte as \\xHH", "\\%c is not supported",
                               letter);
    }
    hf_buffer_append_byte(out, (uint8_t)value);
    return HF_OK;
}

/* "#{code}", "#$global" or "#@variable". */
static bool interpolates(const char *at)
{
    if (at[0] != '#' || !at[1] || !strchr("{$@", at[1]))
        return false;
    uint8_t next = (uint8_t)at[2];
    return at[1] == '{' || isalpha(next) || next == '_' || next == '@' || next >= 0x80 ||
           (at[1] == '$' && next && strchr(DIGITS "~*$?!/\\;,.=:<>&`'+-\"", next));
}

static hf_status fail_unclosed(hf_ruby *reader, char quote, hf_error *err)
{
    reader->awaited = quote;
    return hf_fail(err, HF_EDATA, "the closing %c is missing", quote);
}

/* '\x00' is four characters, and only "\x00" is a byte. */
static hf_status read_string(hf_buffer *out, hf_ruby *reader, hf_error *err)
{
    const char *at = reader->at;
    char quote = *at++;
    while (*at != quote) {
        if (!*at || (*at == '\\' && !at[1]))
            return fail_unclosed(reader, quote, err);
        if (quote == '"' && interpolates(at))
            return hf_ruby_fail_code(hf_bytes_at(at, strcspn(at, "\"\n")), err);
        char character = *at++;
        if (quote == '"' && character == '\\') {
            HF_TRY(read_escape(out, &at, err));
            continue;
        }
        if (character == '\\' && (*at == '\\' || *at == '\''))
            character = *at++;
        hf_buffer_append_byte(out, (uint8_t)character);
    }
    reader->at = at + 1;
    return HF_OK;
}

/* Strings that follow one another are one. */
static hf_status read_strings(hf_buffer *out, hf_ruby *reader, hf_error *err)
{
    for (const char *next = reader->at; *next == '\'' || *next == '"';
         next = hf_ruby_after_blanks(reader->at)) {
        reader->at = next;
        HF_TRY(read_string(out, reader, err));
    }
    return HF_OK;
}

/* Only what follows a quote tells whether it closes the text. */
static hf_status read_printed_string(hf_buffer *out, hf_ruby *reader, hf_error *err)
{
    const char *start = reader->at + 1;
    for (const char *quote = start; (quote = strchr(quote, '\'')) != NULL; quote++) {
        const char *next = hf_ruby_after_blanks(quote + 1);
        if (strchr(",}]", *next) || hf_starts_with(next, "=>")) {
            hf_buffer_append(out, hf_bytes_at(start, (size_t)(quote - start)));
            reader->at = quote + 1;
            return HF_OK;
        }
    }
    return fail_unclosed(reader, '\'', err);
}

/* ---- Numbers ---- */

/* An underscore may stand between two digits. */
static void copy_digits(hf_buffer *out, const char **at, const char *digits)
{
    for (size_t count; (count = strspn(*at, digits)) > 0;) {
        hf_buffer_append(out, hf_bytes_at(*at, count));
        *at += count;
        *at += **at == '_' && (*at)[1] && strchr(digits, (*at)[1]);
    }
}

/* As to_s: the fewest digits that read back, and at least one after the point. */
static hf_status spell_float(hf_buffer *number, hf_error *err)
{
    double value = strtod(hf_buffer_text(number), NULL);
    if (value >= 1e16 || (value != 0 && value < 1e-300))
        return hf_fail_fix(err, HF_EDATA, "put the text to store in quotes",
                           "a float as far from 1 as %s is not supported",
                           hf_show_within(hf_buffer_bytes(number), 40).text);
    char text[32];
    int decimals = 0;
    for (; decimals < 17; decimals++) {
        snprintf(text, sizeof text, "%.*e", decimals, value);
        if (strtod(text, NULL) == value)
            break;
    }
    int exponent = (int)strtol(text + strcspn(text, "e") + 1, NULL, 10);
    number->len = 0;
    if (exponent < -4)
        hf_buffer_printf(number, "%.*e", HF_MAX(decimals, 1), value);
    else
        hf_buffer_printf(number, "%.*f", HF_MAX(decimals - exponent, 1), value);
    return HF_OK;
}

static hf_status read_decimal(hf_buffer *out, hf_ruby_kind *kind, const char **at, hf_error *err)
{
    copy_digits(out, at, DIGITS);
    size_t whole = out->len;
    if (**at == '.' && isdigit((uint8_t)(*at)[1])) {
        hf_buffer_append_byte(out, '.');
        ++*at;
        copy_digits(out, at, DIGITS);
    }
    if (**at == 'e' || **at == 'E') {
        size_t length = (*at)[1] == '+' || (*at)[1] == '-' ? 2 : 1;
        if (isdigit((uint8_t)(*at)[length])) {
            hf_buffer_append(out, hf_bytes_at(*at, length));
            *at += length;
            copy_digits(out, at, DIGITS);
        }
    }
    *kind = out->len == whole ? HF_RUBY_INTEGER : HF_RUBY_FLOAT;
    return out->len == whole ? HF_OK : spell_float(out, err);
}

/* 0x1F, 0b11, 0d19, and octal after 0o or just a 0. False if there is no such long. */
static bool read_with_base(hf_buffer *out, const char **at)
{
    int letter = tolower((uint8_t)(*at)[1]);
    int base = letter == 'x' ? 16 : letter == 'b' ? 2 : letter == 'd' ? 10 : 8;
    *at += base != 8 || letter == 'o' ? 2 : 0;
    copy_digits(out, at, HEX_DIGITS);
    char *end;
    errno = 0;
    long long value = strtoll(hf_buffer_text(out), &end, base);
    bool is_sound = out->len && !*end && errno == 0;
    out->len = 0;
    hf_buffer_printf(out, "%lld", value);
    return is_sound;
}

static hf_status read_number(hf_buffer *out, hf_ruby_kind *kind, hf_ruby *reader, hf_error *err)
{
    const char *start = reader->at, *at = start;
    bool is_sound = true;
    *kind = HF_RUBY_INTEGER;
    if (at[0] == '0' && at[1] && strchr(DIGITS "_xXbBoOdD", at[1]))
        is_sound = read_with_base(out, &at);
    else
        HF_TRY(read_decimal(out, kind, &at, err));
    for (; isalnum((uint8_t)*at) || *at == '_'; at++)
        is_sound = false;
    if (!is_sound)
        return hf_fail_fix(err, HF_EDATA, "put text in quotes; a leading 0 makes a number octal",
                           "%s is no number that Ruby reads and a Java long holds",
                           hf_show_within(hf_bytes_at(start, (size_t)(at - start)), 40).text);
    reader->at = at;
    return HF_OK;
}

/* ---- Names ---- */

static const struct {
    const char *name;
    hf_ruby_kind kind;
    const char *text;
} constants[] = {
    {"true", HF_RUBY_BOOLEAN, "true"},
    {"false", HF_RUBY_BOOLEAN, "false"},
    {"nil", HF_RUBY_NIL, ""},
    {"Long::MAX_VALUE", HF_RUBY_INTEGER, "9223372036854775807"},
    {"JLong::MAX_VALUE", HF_RUBY_INTEGER, "9223372036854775807"},
    {"HConstants::LATEST_TIMESTAMP", HF_RUBY_INTEGER, "9223372036854775807"},
    {"Integer::MAX_VALUE", HF_RUBY_INTEGER, "2147483647"},
    {"JInteger::MAX_VALUE", HF_RUBY_INTEGER, "2147483647"},
    {"HConstants::ALL_VERSIONS", HF_RUBY_INTEGER, "2147483647"},
    {"HConstants::FOREVER", HF_RUBY_INTEGER, "2147483647"},
    {"ENDROW", HF_RUBY_NAME, "STOPROW"},
    {"ENDKEY", HF_RUBY_NAME, "STOPROW"},
    {"STARTKEY", HF_RUBY_NAME, "STARTROW"},
};

static size_t name_length(const char *at, bool as_printed)
{
    size_t length = 0;
    for (;;) {
        char next = at[length];
        if (next == ':' && at[length + 1] == ':')
            length += 2;
        else if (isalnum((uint8_t)next) || (next && strchr(as_printed ? "_.$-" : "_.", next)))
            length++;
        else
            return length;
    }
}

static hf_bytes without_package(hf_bytes name)
{
    static const char *const packages[] = {"java.lang.", "org.apache.hadoop.hbase.util.",
                                           "org.apache.hadoop.hbase."};
    for (size_t i = 0; i < HF_COUNT(packages); i++)
        if (hf_bytes_starts_with(name, hf_bytes_of(packages[i])))
            return hf_bytes_after(name, strlen(packages[i]));
    return name;
}

static hf_status read_name(hf_buffer *out, hf_ruby_kind *kind, hf_ruby *reader, hf_error *err)
{
    *kind = *reader->at == ':' ? HF_RUBY_SYMBOL : HF_RUBY_NAME;
    const char *start = reader->at + (*kind == HF_RUBY_SYMBOL);
    if (!isalpha((uint8_t)*start) && *start != '_')
        return hf_ruby_fail_expecting(reader, "a quoted string or a number", err);
    hf_bytes whole = hf_bytes_at(start, name_length(start, reader->as_printed));
    hf_bytes name = without_package(whole);
    reader->at = start + whole.len;
    for (size_t i = 0; *kind == HF_RUBY_NAME && i < HF_COUNT(constants); i++) {
        if (hf_bytes_equal(name, hf_bytes_of(constants[i].name))) {
            *kind = constants[i].kind;
            hf_buffer_append_text(out, constants[i].text);
            return HF_OK;
        }
    }
    if (!reader->as_printed && *reader->at != '(' &&
        (hf_text_holds(whole, ".") || hf_text_holds(whole, "::")))
        return hf_ruby_fail_code(whole, err);
    hf_buffer_append(out, *reader->at == '(' ? name : whole);
    return HF_OK;
}

hf_status hf_ruby_scalar(hf_ruby_value *value, hf_ruby *reader, hf_error *err)
{
    char first = *reader->at;
    hf_buffer text = {0};
    value->kind = HF_RUBY_STRING;
    hf_status status = first == '\'' && reader->as_printed ? read_printed_string(&text, reader, err)
                       : first == '\'' || first == '"'     ? read_strings(&text, reader, err)
                       : isdigit((uint8_t)first) ? read_number(&text, &value->kind, reader, err)
                                                 : read_name(&text, &value->kind, reader, err);
    if (status == HF_OK)
        status = hf_buffer_check(&text, err);
    if (status == HF_OK)
        value->text = hf_arena_copy(reader->arena, hf_buffer_bytes(&text));
    hf_buffer_release(&text);
    return status < 0 ? status : hf_arena_check(reader->arena, err);
}
