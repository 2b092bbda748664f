/* What a format's printer is made of. Its loops are the inner loops of every dump. */
#ifndef HF_TEXT_PRINT_LINE_H
#define HF_TEXT_PRINT_LINE_H

#include "core/base/number.h"
#include "core/cell/tags.h"
#include "core/text/format.h"
#include "core/text/vector_escape.h"

/* What a line can take besides its escaped fields, and for each byte of its tags. */
#define HF_LINE_OVERHEAD 2048
#define HF_TEXT_PER_TAG_BYTE 16
#define HF_STAMP_CAPACITY 96
#define HF_SMALL_NUMBERS 1000

#define HF_PUT(to, literal) hf_bytes_put(to, HF_LITERAL(literal))

/* Even in the wide loops, compilers would turn a memcpy or memset into vectors of half this. */
typedef uint8_t hf_line_vector __attribute__((vector_size(32), aligned(1), may_alias));

/* A cell's fields are stored bytes, or text that --utf8 or --as has made. Its tags stay stored. */
typedef enum {
    HF_FIELD_STORED,
    HF_FIELD_TEXT,
} hf_field_form;

#define HF_FIELD_FORMS 2

/* Code that knows a table to be in this library needs no register for its address. */
#define HF_HIDDEN __attribute__((visibility("hidden")))

/* Bytes in \xHH form, and nothing else. */
HF_HIDDEN extern hf_escapes hf_plain_escapes[HF_FIELD_FORMS];
/* The same, but for one more special byte, and with each backslash written as given. */
void hf_field_escapes_init(hf_escapes escapes[HF_FIELD_FORMS], uint8_t special,
                           const char *special_text, const char *backslash);

HF_HIDDEN extern struct hf_small_number {
    uint8_t digits[3], length;
} hf_small_numbers[HF_SMALL_NUMBERS];

/* A timestamp and a type as a format prints them. */
typedef struct {
    uint8_t *text;
    size_t length;
    int64_t time;
    int type; /* -1 at first */
} hf_stamp;

typedef struct {
    const hf_cell_style *style;
    hf_table_widths widths;

    /* Cells often share the timestamp and type of one of the last two. */
    hf_stamp stamp, older_stamp;
    uint8_t stamp_texts[2][HF_STAMP_CAPACITY + HF_SLACK];
    /* The last real time that a table spelt out, which an inverted timestamp often repeats. */
    int64_t real_time;
    hf_bytes real_time_text; /* in stamp_texts */

    /* Of a cell that was turned into text first. */
    hf_buffer text;
    size_t value_length;
    hf_bytes decoded;
    bool is_decoded, is_number;
    hf_bytes members; /* more for a line of JSON, each after a comma */
} hf_formatter;

/* Writes the key's stamp, and returns its end. */
typedef uint8_t *hf_stamp_maker(uint8_t *to, hf_formatter *formatter, const hf_key *key);

static HF_ALWAYS_INLINE bool hf_stamp_is_of(const hf_stamp *stamp, const hf_key *key)
{
    return key->timestamp == stamp->time && key->type == stamp->type;
}

void hf_change_stamp(hf_formatter *formatter, const hf_key *key, hf_stamp_maker *make_stamp);

static HF_ALWAYS_INLINE uint8_t *hf_put_stamp(uint8_t *to, hf_formatter *formatter,
                                              const hf_key *key, hf_stamp_maker *make_stamp)
{
    const hf_stamp *stamp = &formatter->stamp;
    if (HF_UNLIKELY(!hf_stamp_is_of(stamp, key)))
        hf_change_stamp(formatter, key, make_stamp);
    const hf_line_vector *text = (const hf_line_vector *)stamp->text;
    size_t length = stamp->length;
    hf_line_vector *vectors = (hf_line_vector *)to;
    vectors[0] = text[0];
    vectors[1] = text[1];
    if (HF_UNLIKELY(length > 2 * sizeof *text))
        vectors[2] = text[2];
    return to + length;
}

static HF_ALWAYS_INLINE uint8_t *hf_put_number(uint8_t *to, uint64_t number)
{
    if (HF_UNLIKELY(number >= HF_SMALL_NUMBERS))
        return hf_store_decimal(to, (int64_t)number);
    memcpy(to, &hf_small_numbers[number], sizeof hf_small_numbers[number]);
    return to + hf_small_numbers[number].length;
}

/* Also escapes whatever could end a tag, or make a spreadsheet cut or quote the field. */
uint8_t *hf_put_tag_data(uint8_t *to, hf_bytes data);
/* If the style asks for it: the separator, and [TYPE:DATA] for each tag. */
uint8_t *hf_put_tag_field(uint8_t *to, const hf_formatter *formatter, uint8_t separator,
                          hf_bytes tags);

static HF_ALWAYS_INLINE bool hf_has_malformed_tags(const hf_cell *cell)
{
    return HF_UNLIKELY(cell->tags.len) && !hf_tags_well_formed(cell->tags);
}

/* NULL if memory is lacking. */
static HF_ALWAYS_INLINE uint8_t *hf_start_line(hf_buffer *out, const hf_cell *cell, size_t decoded)
{
    size_t fields = hf_key_size(&cell->key) + cell->value.len + decoded;
    return hf_buffer_reserve(out, HF_LINE_OVERHEAD + HF_LONGEST_ESCAPE * fields +
                                      HF_TEXT_PER_TAG_BYTE * cell->tags.len);
}

static HF_ALWAYS_INLINE void hf_end_line(hf_buffer *out, uint8_t *end)
{
    /* A scan's text is too large for a core's own cache. */
    __builtin_prefetch(end + HF_LINE_OVERHEAD / 2, 1);
    __builtin_prefetch(end + HF_LINE_OVERHEAD / 2 + 64, 1);
    *end++ = '\n';
    out->len = (size_t)(end - out->ptr);
}

/* For stored, padded cells. Returns how many came before malformed tags. */
typedef size_t hf_line_loop(hf_buffer *out, hf_formatter *formatter, const hf_cell *cells,
                            size_t count);

struct hf_line_loops {
    hf_line_loop *by_16, *by_32;
    uint8_t *(*put_text)(uint8_t *to, hf_formatter *formatter, const hf_cell *cell);
};

/* These are macros so that each loop has put_line inlined, with constants for its last two. */
#define HF_DEFINE_LINE_LOOP(name, put_line, copy)                                                  \
    static size_t name(hf_buffer *out, hf_formatter *formatter, const hf_cell *cells,              \
                       size_t count)                                                               \
    {                                                                                              \
        for (size_t i = 0; i < count; i++) {                                                       \
            if (hf_has_malformed_tags(&cells[i]))                                                  \
                return i;                                                                          \
            uint8_t *to = hf_start_line(out, &cells[i], 0);                                        \
            if (to)                                                                                \
                hf_end_line(out, put_line(to, formatter, &cells[i], HF_FIELD_STORED, copy));       \
        }                                                                                          \
        return count;                                                                              \
    }

#ifdef HF_WIDE_VECTORS
#define HF_DEFINE_WIDE_LINE_LOOP(name, put_line)                                                   \
    HF_WIDE_VECTORS HF_DEFINE_LINE_LOOP(name, put_line, hf_copy_32)
#else
#define HF_DEFINE_WIDE_LINE_LOOP(name, put_line) HF_DEFINE_LINE_LOOP(name, put_line, hf_copy_16)
#endif

/*
 * Defines a struct hf_line_loops from the function that writes one line, without its end:
 *
 *   uint8_t *put_line(uint8_t *to, hf_formatter *formatter, const hf_cell *cell,
 *                     hf_field_form form, hf_vector_copy *copy)
 */
#define HF_DEFINE_LINE_LOOPS(name, put_line)                                                       \
    HF_DEFINE_LINE_LOOP(name##_by_16, put_line, hf_copy_16)                                        \
    HF_DEFINE_WIDE_LINE_LOOP(name##_by_32, put_line)                                               \
    static uint8_t *name##_put_text(uint8_t *to, hf_formatter *formatter, const hf_cell *cell)     \
    {                                                                                              \
        return put_line(to, formatter, cell, HF_FIELD_TEXT, hf_copy_16);                           \
    }                                                                                              \
    static const struct hf_line_loops name = {name##_by_16, name##_by_32, name##_put_text}

#endif
