#include "core/cell/representations.h"

#include <stdlib.h>

#include "core/base/number.h"
#include "core/time/timestamp.h"

#define LONGEST_NUMBER 32

static const hf_representations unrelated = {NULL, NULL};

/* ---- Values. Each test is of one direction, and gives the kinds of `a` and `b`. ---- */

static const char *integer_kind(int64_t *number, hf_bytes value)
{
    switch (value.len) {
    case 8:
        *number = (int64_t)hf_load_be64(value.ptr);
        return "an 8-byte integer";
    case 4:
        *number = (int32_t)hf_load_be32(value.ptr);
        return "a 4-byte integer";
    case 2:
        *number = (int16_t)hf_load_be16(value.ptr);
        return "a 2-byte integer";
    default:
        return NULL;
    }
}

static hf_representations as_integers(hf_bytes a, hf_bytes b)
{
    int64_t from_a, from_b;
    const char *kind_b = integer_kind(&from_b, b);
    if (!kind_b)
        return unrelated;
    if (hf_parse_i64(&from_a, a) && from_a == from_b)
        return (hf_representations){"text", kind_b};
    const char *kind_a = integer_kind(&from_a, a);
    return kind_a && from_a == from_b ? (hf_representations){kind_a, kind_b} : unrelated;
}

static bool parse_decimal(double *number, hf_bytes value)
{
    char text[LONGEST_NUMBER + 1] = {0};
    if (value.len == 0 || value.len > LONGEST_NUMBER)
        return false;
    memcpy(text, value.ptr, value.len);
    char *end;
    *number = strtod(text, &end);
    return strspn(text, "0123456789+-.eE") == value.len && end == text + value.len;
}

static hf_representations as_fractions(hf_bytes a, hf_bytes b)
{
    double number;
    if ((b.len != 8 && b.len != 4) || !parse_decimal(&number, a))
        return unrelated;
    if (b.len == 8) {
        uint64_t bits;
        memcpy(&bits, &number, sizeof bits);
        return bits == hf_load_be64(b.ptr) ? (hf_representations){"text", "an 8-byte double"}
                                           : unrelated;
    }
    float narrow = (float)number;
    uint32_t bits;
    memcpy(&bits, &narrow, sizeof bits);
    return bits == hf_load_be32(b.ptr) ? (hf_representations){"text", "a 4-byte float"} : unrelated;
}

static hf_representations as_booleans(hf_bytes a, hf_bytes b)
{
    bool same = b.len == 1 && ((b.ptr[0] == 0xFF && hf_bytes_equal(a, HF_LITERAL("true"))) ||
                               (b.ptr[0] == 0 && hf_bytes_equal(a, HF_LITERAL("false"))));
    return same ? (hf_representations){"text", "a 1-byte boolean"} : unrelated;
}

static hf_representations as_hex(hf_bytes a, hf_bytes b)
{
    if (b.len < 2 || a.len != 2 * b.len)
        return unrelated;
    for (size_t i = 0; i < b.len; i++) {
        if (hf_hex_pair(hf_bytes_after(a, 2 * i)) != b.ptr[i])
            return unrelated;
    }
    return (hf_representations){"hex text", "bytes"};
}

static bool is_space(uint8_t byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

static hf_representations as_wrapped_text(hf_bytes a, hf_bytes b)
{
    if (a.len == b.len + 2 && (a.ptr[0] == '"' || a.ptr[0] == '\'') &&
        a.ptr[a.len - 1] == a.ptr[0] && hf_bytes_starts_with(hf_bytes_after(a, 1), b))
        return (hf_representations){"quoted text", "bare text"};
    while (a.len > b.len && is_space(a.ptr[a.len - 1]))
        a.len--;
    while (a.len > b.len && is_space(a.ptr[0]))
        a = hf_bytes_after(a, 1);
    return hf_bytes_equal(a, b)
               ? (hf_representations){"text with white space around it", "bare text"}
               : unrelated;
}

hf_representations hf_value_representations(hf_bytes a, hf_bytes b)
{
    static hf_representations (*const tests[])(hf_bytes, hf_bytes) = {
        as_integers, as_fractions, as_booleans, as_hex, as_wrapped_text,
    };
    if (hf_bytes_equal(a, b))
        return unrelated;
    for (size_t i = 0; i < HF_COUNT(tests); i++) {
        hf_representations representations = tests[i](a, b);
        if (representations.a)
            return representations;
        representations = tests[i](b, a);
        if (representations.a)
            return (hf_representations){representations.b, representations.a};
    }
    return unrelated;
}

/* ---- Timestamps ---- */

const char *hf_timestamp_kind_phrase(int64_t timestamp)
{
    static const char *const inverted[HF_TIME_UNIT_COUNT] = {
        [HF_TIME_MS] = "inverted milliseconds",         [HF_TIME_S] = "inverted seconds",
        [HF_TIME_US] = "inverted microseconds",         [HF_TIME_NS] = "inverted nanoseconds",
        [HF_TIME_COMPACT] = "an inverted compact date",
    };
    hf_timestamp_class class = hf_timestamp_classify(timestamp);
    if (class.kind != HF_TIMESTAMP_DATE)
        return class.inverted ? "an inverted number" : "a plain number";
    if (class.inverted)
        return inverted[class.unit];
    return class.unit == HF_TIME_COMPACT ? "a compact date" : hf_time_unit_words[class.unit];
}

/* Whether `fine` rounds down to `coarse`. */
static bool converts_to(hf_timestamp_class fine, hf_timestamp_class coarse)
{
    int64_t converted;
    return fine.kind == HF_TIMESTAMP_DATE && coarse.kind == HF_TIMESTAMP_DATE &&
           hf_time_convert(&converted, fine.time, fine.unit, coarse.unit) &&
           converted == coarse.time;
}

hf_representations hf_timestamp_representations(int64_t a, int64_t b)
{
    hf_timestamp_class of_a = hf_timestamp_classify(a);
    hf_timestamp_class of_b = hf_timestamp_classify(b);
    bool same_time = of_a.time == of_b.time || converts_to(of_a, of_b) || converts_to(of_b, of_a);
    return a != b && same_time
               ? (hf_representations){hf_timestamp_kind_phrase(a), hf_timestamp_kind_phrase(b)}
               : unrelated;
}
