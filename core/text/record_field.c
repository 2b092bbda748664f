#include "core/text/record_field.h"

#include <ctype.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "core/base/number.h"
#include "core/text/splitter.h"

/* After its minus sign, such as -1.5 or -2E-7. */
static bool is_plain_number(hf_bytes field)
{
    size_t at = 1, points = 0;
    while (at < field.len && (isdigit(field.ptr[at]) || (field.ptr[at] == '.' && !points++)))
        at++;
    int64_t exponent;
    return at > 1 + points && points < 2 &&
           (at == field.len || ((field.ptr[at] | 0x20) == 'e' &&
                                hf_parse_i64(&exponent, hf_bytes_after(field, at + 1))));
}

bool hf_starts_formula(hf_bytes text)
{
    uint8_t first = text.len ? text.ptr[0] : 0;
    return first == '=' || first == '+' || first == '@' || first == '\t' || first == '\r' ||
           (first == '-' && !is_plain_number(text));
}

bool hf_names_totals(hf_bytes field)
{
    field.len -= field.len > 0 && field.ptr[field.len - 1] == ':';
    return field.len > 0 && !isdigit(field.ptr[field.len - 1]) &&
           hf_field_is_among(field, "total,totals,sum,grand total,summe,gesamt,合计,总计,合計");
}

#define VECTOR_SIZE 16
typedef uint8_t vector __attribute__((vector_size(VECTOR_SIZE)));

/* Each of the bytes, in no order, and zeros. A copy of a varying size would be a call. */
static inline vector short_text(hf_bytes text)
{
    typedef uint64_t words __attribute__((vector_size(VECTOR_SIZE)));
    const uint8_t *end = text.ptr + text.len;
    return (vector)(text.len >= 8 ? (words){hf_load_be64(text.ptr), hf_load_be64(end - 8)}
                    : text.len >= 4
                        ? (words){hf_load_be32(text.ptr), hf_load_be32(end - 4)}
                        : (words){(unsigned)text.ptr[0] << 8 | end[-1], text.ptr[text.len / 2]});
}

/* Where the decimal mark is a comma, spreadsheets cut fields at semicolons. */
static HF_ALWAYS_INLINE bool needs_quotes(hf_bytes text, uint8_t separator)
{
    uint8_t quote = separator == '\t' ? '\t' : '"', semicolon = separator == '\t' ? '\t' : ';';
    vector marks = {0};
    for (size_t at = 0; at < text.len; at += VECTOR_SIZE) {
        vector bytes = {0};
        if (text.len >= VECTOR_SIZE)
            memcpy(&bytes, text.ptr + HF_MIN(at, text.len - VECTOR_SIZE), VECTOR_SIZE);
        else
            bytes = short_text(text);
        marks |= (vector)((bytes == separator) | (bytes == quote) | (bytes == semicolon) |
                          (bytes == '\n') | (bytes == '\r'));
    }
    uint64_t halves[2];
    memcpy(halves, &marks, sizeof halves);
    return text.len == 0 || text.ptr[0] == '"' || (halves[0] | halves[1]);
}

/* A bit for each quote among so many bytes. */
static inline unsigned find_quotes(vector bytes)
{
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)(bytes == '"'));
#else
    unsigned quotes = 0;
    for (unsigned i = 0; i < VECTOR_SIZE; i++)
        quotes |= (unsigned)(bytes[i] == '"') << i;
    return quotes;
#endif
}

/* A copy runs to just after the next quote, and that is then written again. */
static uint8_t *put_doubling_quotes(uint8_t *to, hf_bytes text)
{
    uint8_t tail[3 * VECTOR_SIZE] = {0};
    for (ptrdiff_t left = (ptrdiff_t)text.len;; left -= VECTOR_SIZE, text.ptr += VECTOR_SIZE) {
        if (left <= 0)
            return to + left;
        /* Nothing past the text may be read. */
        if (left < 2 * VECTOR_SIZE && text.len) {
            hf_bytes_put(tail, hf_bytes_at(text.ptr, (size_t)left));
            text = hf_bytes_at(tail, 0);
        }
        vector bytes;
        memcpy(&bytes, text.ptr, VECTOR_SIZE);
        memcpy(to, &bytes, VECTOR_SIZE);
        for (unsigned quotes = find_quotes(bytes); quotes; quotes &= quotes - 1) {
            size_t place = (unsigned)__builtin_ctz(quotes);
            memcpy(++to + place, text.ptr + place, VECTOR_SIZE);
        }
        to += VECTOR_SIZE;
    }
}

void hf_append_text_field(hf_buffer *out, hf_bytes text, uint8_t separator)
{
    /* With a constant, the vectors to compare with need not be made. */
    bool is_quoted = separator == ',' ? needs_quotes(text, ',') : needs_quotes(text, separator);
    uint8_t *to = hf_buffer_reserve(out, (1 + is_quoted) * text.len + 3);
    if (!to)
        return;
    *to = '"', to += is_quoted;
    *to = '\'', to += hf_needs_guard(text);
    to = is_quoted ? put_doubling_quotes(to, text) : hf_bytes_put(to, text);
    *to = '"', to += is_quoted;
    out->len = (size_t)(to - out->ptr);
}
