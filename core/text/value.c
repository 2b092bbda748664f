#include "core/text/value.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/names.h"
#include "core/base/number.h"
#include "core/base/wire.h"
#include "core/io/lines.h"

#define LONGEST_DOUBLE_TEXT 400
/* A spreadsheet saves a longer number rounded, as 1.23457E+11. */
#define MOST_UNROUNDED_DIGITS 11

const char *const hf_value_type_names[] = {"bytes", "long", "int", "double", "hex", "text", NULL};

hf_status hf_typed_column_parse(hf_typed_column *typed, const char *text, hf_arena *arena,
                                hf_error *err)
{
    const char *equals = strrchr(text, '=');
    if (!equals)
        return hf_fail_fix(err, HF_EUSAGE, "write FAMILY:QUALIFIER=TYPE, such as info:count=long",
                           "\"%s\" names no type", hf_show(hf_bytes_of(text)).text);
    int type;
    HF_TRY(hf_name_choose(&type, hf_value_type_names, "type", equals + 1, err));
    typed->type = (hf_value_type)type;
    return hf_column_parse_typed(&typed->column, hf_bytes_at(text, (size_t)(equals - text)), arena,
                                 err);
}

hf_value_type hf_value_type_of(const hf_typed_column *typed, size_t count, const hf_key *key)
{
    const hf_typed_column *best = NULL;
    for (size_t i = 0; i < count; i++)
        if (hf_column_holds(&typed[i].column, key) &&
            (!best || best->column.whole_family || !typed[i].column.whole_family))
            best = &typed[i];
    return best ? best->type : HF_VALUE_BYTES;
}

static void print_integer(hf_buffer *out, int64_t value)
{
    uint8_t *room = hf_buffer_reserve(out, HF_DECIMAL_MAX);
    if (room)
        out->len += (size_t)(hf_store_decimal(room, value) - room);
}

/* The fewest digits that read back as the same number, and Java's names for the rest. */
static void print_double(hf_buffer *out, uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    if (!isfinite(value)) {
        hf_buffer_append_text(out, isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity");
        return;
    }
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    hf_buffer_append_text(out, text);
}

bool hf_value_print(hf_buffer *out, hf_value_type type, hf_bytes value)
{
    if (hf_value_type_is_number(type) && value.len != (type == HF_VALUE_INT ? 4 : 8))
        return false;
    switch (type) {
    case HF_VALUE_BYTES:
        hf_escape(out, value);
        break;
    case HF_VALUE_LONG:
        print_integer(out, (int64_t)hf_load_be64(value.ptr));
        break;
    case HF_VALUE_INT:
        print_integer(out, (int32_t)hf_load_be32(value.ptr));
        break;
    case HF_VALUE_DOUBLE:
        print_double(out, hf_load_be64(value.ptr));
        break;
    case HF_VALUE_HEX:
        hf_hex(out, value);
        break;
    case HF_VALUE_TEXT:
        hf_escape_utf8(out, value);
        break;
    }
    return true;
}

static size_t count_digits(hf_bytes text)
{
    size_t count = 0;
    while (count < text.len && isdigit(text.ptr[count]))
        count++;
    return count;
}

bool hf_parse_whole(int64_t *value, hf_bytes text)
{
    if (hf_parse_i64(value, text))
        return true;
    text = hf_line_trim(text);
    size_t sign = text.len > 0 && (text.ptr[0] == '-' || text.ptr[0] == '+');
    size_t before = count_digits(hf_bytes_after(text, sign));
    hf_bytes rest = hf_bytes_after(text, sign + before);
    rest = hf_bytes_after(rest, hf_bytes_starts_with(rest, HF_LITERAL(".")));
    size_t after = count_digits(rest);
    uint64_t shift = 0;
    /* 1.000 may be a thousand. */
    if (after < rest.len ? (rest.ptr[after] | 0x20) != 'e' ||
                               !hf_parse_u64(&shift, hf_bytes_after(rest, after + 1))
                         : after == 3 && before <= 3 && text.ptr[sign] != '0')
        return false;
    if (before == 0 || shift > HF_DECIMAL_MAX ||
        (shift > after && before + shift > MOST_UNROUNDED_DIGITS) ||
        !hf_parse_i64(value, hf_bytes_at(text.ptr, sign + before)))
        return false;
    for (size_t i = 0; i < HF_MAX(shift, after); i++) {
        int digit = i < after ? rest.ptr[i] - '0' : 0;
        if (i >= shift
                ? digit != 0
                : __builtin_mul_overflow(*value, 10, value) ||
                      __builtin_add_overflow(*value, text.ptr[0] == '-' ? -digit : digit, value))
            return false;
    }
    return true;
}

static hf_status parse_integer(hf_buffer *out, hf_value_type type, hf_bytes text, hf_error *err)
{
    int64_t value;
    if (!hf_parse_whole(&value, text) || (type == HF_VALUE_INT && value != (int32_t)value))
        return hf_fail_fix(err, HF_EDATA, "write digits alone, without separators or a fraction",
                           "\"%s\" is no whole number that fits %s", hf_show(text).text,
                           type == HF_VALUE_INT ? "an int" : "a long");
    if (type == HF_VALUE_INT)
        hf_buffer_append_u32(out, (uint32_t)value);
    else
        hf_buffer_append_u64(out, (uint64_t)value);
    return hf_buffer_check(out, err);
}

static hf_status parse_double(hf_buffer *out, hf_bytes text, hf_error *err)
{
    char copy[LONGEST_DOUBLE_TEXT + 1] = "";
    if (text.len < sizeof copy)
        hf_bytes_put((uint8_t *)copy, text);
    char *end;
    errno = 0;
    double value = strtod(copy, &end);
    if (end == copy || (size_t)(end - copy) != text.len || (errno == ERANGE && isinf(value)))
        return hf_fail_fix(err, HF_EDATA, "write it with a decimal point and no separators",
                           "\"%s\" is no number that fits a double", hf_show(text).text);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    hf_buffer_append_u64(out, bits);
    return hf_buffer_check(out, err);
}

hf_status hf_value_parse(hf_buffer *out, hf_value_type type, hf_bytes text, hf_error *err)
{
    switch (type) {
    case HF_VALUE_LONG:
    case HF_VALUE_INT:
        return parse_integer(out, type, text, err);
    case HF_VALUE_DOUBLE:
        return parse_double(out, hf_line_trim(text), err);
    case HF_VALUE_HEX:
        return hf_unhex(out, text, err);
    case HF_VALUE_TEXT:
        hf_buffer_append(out, text);
        return hf_buffer_check(out, err);
    default:
        return hf_unescape(out, text, err);
    }
}
