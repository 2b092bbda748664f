#include "core/text/format.h"

#include <ctype.h>

#include <pthread.h>

#include "core/base/number.h"
#include "core/cell/tags.h"
#include "core/text/splitter.h"
#include "core/text/vector_escape.h"
#include "core/time/timestamp.h"

/* What a line can take besides its escaped fields, and for each byte of its tags. */
#define LINE_OVERHEAD 1024
#define TEXT_PER_TAG_BYTE 16
#define STAMP_CAPACITY 96
#define NEXT_TAG HF_LITERAL("]: [Tag type : ")

#define PUT(to, literal) hf_bytes_put(to, HF_LITERAL(literal))

const char *const hf_format_names[] = {"hbase", "tsv", "csv", "jsonl", "table", NULL};

struct escape_sets {
    hf_escapes plain, family, csv, json;
};

/* For stored bytes, and for fields that --utf8 or --as has already turned into text. */
static struct escape_sets for_bytes, for_text;
/* In a field of tags. It escapes more than the vectors look for, so it goes byte by byte. */
static hf_escapes for_tags;

static struct {
    uint8_t digits[3], length;
} small_numbers[1000];

static void build_escapes(struct escape_sets *escape_sets, bool escapes)
{
    hf_escapes_init(&escape_sets->plain, '\\');
    hf_escapes_init(&escape_sets->family, ':');
    hf_escapes_init(&escape_sets->csv, '"');
    hf_escapes_init(&escape_sets->json, '"');
    hf_escapes_set(&escape_sets->family, ':', "\\x3A");
    hf_escapes_set(&escape_sets->csv, '"', "\"\"");
    hf_escapes_set(&escape_sets->json, '"', "\\\"");
    hf_escapes_set(&escape_sets->json, '\\', "\\\\");
    for (unsigned value = 0; escapes && value < 256; value++) {
        uint8_t byte = (uint8_t)value;
        char text[] = "\\\\xHH";
        if (hf_is_plain_byte(byte))
            continue;
        hf_store_escape((uint8_t *)text + 1, byte);
        hf_escapes_set(&escape_sets->json, byte, text);
        hf_escapes_set(&escape_sets->plain, byte, text + 1);
        hf_escapes_set(&escape_sets->family, byte, text + 1);
        hf_escapes_set(&escape_sets->csv, byte, text + 1);
    }
}

/* No spreadsheet has a reason to cut or quote the field. */
static void build_tag_escapes(void)
{
    for_tags = for_bytes.plain;
    for_tags.escaper = hf_escapers()[0];
    for (const char *special = "],;|\""; *special; special++) {
        char text[] = "\\xHH";
        hf_store_escape((uint8_t *)text, (uint8_t)*special);
        hf_escapes_set(&for_tags, (uint8_t)*special, text);
    }
}

static void build_tables(void)
{
    build_escapes(&for_bytes, true);
    build_tag_escapes();
    build_escapes(&for_text, false);
    for (size_t i = 0; i < HF_COUNT(small_numbers); i++) {
        uint8_t digits[HF_DECIMAL_MAX] = {0};
        small_numbers[i].length = (uint8_t)(hf_store_unsigned_decimal(digits, i) - digits);
        memcpy(small_numbers[i].digits, digits, sizeof small_numbers[i].digits);
    }
}

struct formatter {
    const hf_cell_style *style;
    hf_table_widths widths;

    /* The text of the last timestamp and type, which the next cell often shares. */
    uint8_t stamp[STAMP_CAPACITY];
    size_t stamp_length;
    int64_t stamp_time;
    int stamp_type;

    /* Of a cell that was turned into text first. */
    hf_buffer text;
    size_t value_length;
    hf_bytes decoded;
    hf_value_type decoded_as;
};

/* Ends a table's field that starts at `start`: with spaces if its width is known, else a tab. */
static HF_ALWAYS_INLINE uint8_t *end_field(uint8_t *to, const uint8_t *start, size_t width)
{
    if (width == 0)
        return PUT(to, "\t");
    size_t spaces = width - HF_MIN((size_t)(to - start), width - HF_TABLE_GAP);
    memset(to, ' ', 8);
    if (spaces > 8)
        memset(to, ' ', spaces);
    return to + spaces;
}

static void make_stamp(struct formatter *formatter, const hf_key *key)
{
    uint8_t *to = formatter->stamp;
    switch (formatter->style->format) {
    case HF_FORMAT_HBASE:
        to = PUT(formatter->style->raw_keys ? to : hf_store_key_ending(to, key), "/vlen=");
        break;
    case HF_FORMAT_TSV:
        to = PUT(hf_store_decimal(PUT(to, "\t"), key->timestamp), "\t");
        to = PUT(hf_store_type(to, key->type), "\t");
        break;
    case HF_FORMAT_CSV:
        to = PUT(hf_store_decimal(PUT(to, ","), key->timestamp), ",");
        to = PUT(hf_store_type(to, key->type), ",");
        break;
    case HF_FORMAT_JSONL:
        to = hf_store_decimal(PUT(to, "\",\"timestamp\":\""), key->timestamp);
        to = PUT(hf_store_type(PUT(to, "\",\"type\":\""), key->type), "\",\"value\":\"");
        break;
    case HF_FORMAT_TABLE: {
        uint8_t *meaning = PUT(hf_store_decimal(to, key->timestamp), " ");
        to = hf_store_timestamp_meaning(meaning, key->timestamp);
        to = end_field(to == meaning ? to - 1 : to, formatter->stamp, formatter->widths.stamp);
        break;
    }
    }
    formatter->stamp_length = (size_t)(to - formatter->stamp);
    formatter->stamp_time = key->timestamp;
    formatter->stamp_type = key->type;
}

static HF_ALWAYS_INLINE uint8_t *put_stamp(uint8_t *to, struct formatter *formatter,
                                           const hf_key *key)
{
    if (HF_UNLIKELY(key->timestamp != formatter->stamp_time || key->type != formatter->stamp_type))
        make_stamp(formatter, key);
    memcpy(to, formatter->stamp, 32);
    if (formatter->stamp_length > 32)
        memcpy(to + 32, formatter->stamp + 32, STAMP_CAPACITY - 32);
    return to + formatter->stamp_length;
}

static HF_ALWAYS_INLINE uint8_t *put_number(uint8_t *to, uint64_t number)
{
    if (HF_UNLIKELY(number >= HF_COUNT(small_numbers)))
        return hf_store_decimal(to, (int64_t)number);
    memcpy(to, &small_numbers[number], sizeof small_numbers[number]);
    return to + small_numbers[number].length;
}

static uint8_t *put_hbase_tags(uint8_t *to, hf_bytes tags)
{
    hf_tag tag;
    for (uint64_t index = 0; hf_tags_next(&tag, &tags); index++) {
        to = PUT(put_number(PUT(to, " T["), index), "]: [Tag type : ");
        to = PUT(hf_store_decimal(to, (int8_t)tag.type), ", value : ");
        /* HBase's own text for such data would read back as two tags. */
        bool ambiguous = tag.data.len > NEXT_TAG.len &&
                         memmem(tag.data.ptr, tag.data.len, NEXT_TAG.ptr, NEXT_TAG.len);
        to = ambiguous ? for_tags.escaper(to, tag.data, &for_tags)
                       : hf_vector_escape(to, tag.data, &for_bytes.plain, hf_copy_16);
        to = PUT(to, "]");
    }
    return to;
}

static uint8_t *put_tag_field(uint8_t *to, const struct formatter *formatter, uint8_t separator,
                              hf_bytes tags)
{
    if (!formatter->style->tag_field)
        return to;
    *to++ = separator;
    for (hf_tag tag; hf_tags_next(&tag, &tags);) {
        to = PUT(put_number(PUT(to, "["), tag.type), ":");
        to = PUT(for_tags.escaper(to, tag.data, &for_tags), "]");
    }
    return to;
}

static HF_ALWAYS_INLINE uint8_t *put_hbase(uint8_t *to, struct formatter *formatter,
                                           const hf_cell *cell,
                                           const struct escape_sets *escape_sets,
                                           hf_vector_copy *copy)
{
    const hf_key *key = &cell->key;
    to = hf_vector_escape(PUT(to, "K: "), key->row, &escape_sets->plain, copy);
    *to = '/';
    to += escape_sets == &for_bytes || !formatter->style->raw_keys;
    if (key->family.len)
        to = PUT(hf_vector_escape(to, key->family, &escape_sets->plain, copy), ":");
    to = put_stamp(hf_vector_escape(to, key->qualifier, &escape_sets->plain, copy), formatter, key);
    to = put_number(to, escape_sets == &for_text ? formatter->value_length : cell->value.len);
    to = put_number(PUT(to, "/seqid="), cell->seqid);
    if (HF_UNLIKELY(formatter->style->keys_only))
        return to;
    to = hf_vector_escape(PUT(to, " V: "), cell->value, &escape_sets->plain, copy);
    return HF_UNLIKELY(cell->tags.len) ? put_hbase_tags(to, cell->tags) : to;
}

/* Such a field is refused when it is read, as the work of a spreadsheet. */
static HF_ALWAYS_INLINE uint8_t *put_tsv_field(uint8_t *to, hf_bytes field,
                                               const struct escape_sets *escape_sets,
                                               hf_vector_copy *copy)
{
    if (HF_UNLIKELY(field.len && field.ptr[0] == '"') && hf_field_has_doubled_quotes(field)) {
        to = hf_store_escape(to, '"');
        field = hf_bytes_after(field, 1);
    }
    return hf_vector_escape(to, field, &escape_sets->plain, copy);
}

static HF_ALWAYS_INLINE uint8_t *put_tsv(uint8_t *to, struct formatter *formatter,
                                         const hf_cell *cell, const struct escape_sets *escape_sets,
                                         hf_vector_copy *copy)
{
    const hf_key *key = &cell->key;
    to = PUT(put_tsv_field(to, key->row, escape_sets, copy), "\t");
    to = PUT(hf_vector_escape(to, key->family, &escape_sets->family, copy), ":");
    to = put_stamp(hf_vector_escape(to, key->qualifier, &escape_sets->plain, copy), formatter, key);
    to = put_tsv_field(to, cell->value, escape_sets, copy);
    return HF_UNLIKELY(cell->tags.len) ? put_tag_field(to, formatter, '\t', cell->tags) : to;
}

/* After a table's value: what is not plain about the cell. */
static uint8_t *put_remarks(uint8_t *to, const hf_cell *cell)
{
    if (cell->key.type != HF_TYPE_PUT)
        to = PUT(hf_store_type(PUT(to, "<"), cell->key.type), ">");
    hf_tag tag;
    for (hf_bytes tags = cell->tags; hf_tags_next(&tag, &tags);) {
        if (tag.type == HF_TAG_TTL && tag.data.len == 8) {
            hf_shown ttl = hf_show_duration((int64_t)hf_load_be64(tag.data.ptr));
            to = PUT(hf_bytes_put(PUT(to, " <TTL "), hf_bytes_of(ttl.text)), ">");
        } else {
            to = PUT(put_number(PUT(to, " <tag "), tag.type), ">");
        }
    }
    return to;
}

static HF_ALWAYS_INLINE uint8_t *put_table(uint8_t *to, struct formatter *formatter,
                                           const hf_cell *cell,
                                           const struct escape_sets *escape_sets,
                                           hf_vector_copy *copy)
{
    const hf_key *key = &cell->key;
    uint8_t *column = end_field(hf_vector_escape(to, key->row, &escape_sets->plain, copy), to,
                                formatter->widths.row);
    to = PUT(hf_vector_escape(column, key->family, &escape_sets->family, copy), ":");
    to = end_field(hf_vector_escape(to, key->qualifier, &escape_sets->plain, copy), column,
                   formatter->widths.column);
    to = hf_vector_escape(put_stamp(to, formatter, key), cell->value, &escape_sets->plain, copy);
    if (HF_UNLIKELY(cell->tags.len || key->type != HF_TYPE_PUT))
        return put_remarks(to, cell);
    while (cell->value.len == 0 && to[-1] == ' ')
        to--;
    return to;
}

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

static uint8_t *put_csv_field(uint8_t *to, hf_bytes field, const struct escape_sets *escape_sets,
                              bool is_number)
{
    /* Where the decimal mark is a comma, spreadsheets cut fields at semicolons. */
    bool quoted = false;
    for (size_t i = 0; i < field.len; i++)
        quoted |= field.ptr[i] == ',' || field.ptr[i] == '"' || field.ptr[i] == ';';
    if (quoted)
        *to++ = '"';
    uint8_t first = field.len && !is_number ? field.ptr[0] : 0;
    if (first == '=' || first == '+' || (first == '-' && !is_plain_number(field)) || first == '@') {
        to = hf_store_escape(to, first);
        field = hf_bytes_after(field, 1);
    }
    to = hf_vector_escape(to, field, &escape_sets->csv, hf_copy_16);
    return quoted ? PUT(to, "\"") : to;
}

static uint8_t *put_csv(uint8_t *to, struct formatter *formatter, const hf_cell *cell,
                        const struct escape_sets *escape_sets)
{
    const hf_key *key = &cell->key;
    to = PUT(put_csv_field(to, key->row, escape_sets, false), ",");
    to = PUT(put_csv_field(to, key->family, escape_sets, false), ",");
    to = put_stamp(put_csv_field(to, key->qualifier, escape_sets, false), formatter, key);
    to =
        put_csv_field(to, cell->value, escape_sets, hf_value_type_is_number(formatter->decoded_as));
    return cell->tags.len ? put_tag_field(to, formatter, ',', cell->tags) : to;
}

static HF_ALWAYS_INLINE uint8_t *put_jsonl(uint8_t *to, struct formatter *formatter,
                                           const hf_cell *cell,
                                           const struct escape_sets *escape_sets,
                                           hf_vector_copy *copy)
{
    const hf_key *key = &cell->key;
    to = hf_vector_escape(PUT(to, "{\"row\":\""), key->row, &escape_sets->json, copy);
    to = hf_vector_escape(PUT(to, "\",\"family\":\""), key->family, &escape_sets->json, copy);
    to = hf_vector_escape(PUT(to, "\",\"qualifier\":\""), key->qualifier, &escape_sets->json, copy);
    to = hf_vector_escape(put_stamp(to, formatter, key), cell->value, &escape_sets->json, copy);
    if (formatter->decoded_as != HF_VALUE_BYTES)
        to = hf_vector_escape(PUT(to, "\",\"decoded\":\""), formatter->decoded, &escape_sets->json,
                              copy);
    to = PUT(put_number(PUT(to, "\",\"seqid\":\""), cell->seqid), "\"");
    if (cell->tags.len) {
        to = PUT(to, ",\"tags\":[");
        hf_tag tag;
        for (hf_bytes tags = cell->tags; hf_tags_next(&tag, &tags);) {
            to = PUT(put_number(PUT(to, "{\"type\":"), tag.type), ",\"value\":\"");
            to = PUT(hf_vector_escape(to, tag.data, &for_bytes.json, hf_copy_16), "\"}");
            *to++ = tags.len ? ',' : ']';
        }
    }
    return PUT(to, "}");
}

static HF_ALWAYS_INLINE void append_line(hf_buffer *out, struct formatter *formatter,
                                         hf_format format, const hf_cell *cell,
                                         const struct escape_sets *escape_sets,
                                         hf_vector_copy *copy)
{
    size_t fields = hf_key_size(&cell->key) + cell->value.len +
                    (escape_sets == &for_text ? formatter->decoded.len : 0);
    uint8_t *to = hf_buffer_reserve(out, LINE_OVERHEAD + HF_LONGEST_ESCAPE * fields +
                                             TEXT_PER_TAG_BYTE * cell->tags.len);
    if (!to)
        return;
    if (format == HF_FORMAT_HBASE)
        to = put_hbase(to, formatter, cell, escape_sets, copy);
    else if (format == HF_FORMAT_CSV)
        to = put_csv(to, formatter, cell, escape_sets);
    else if (format == HF_FORMAT_JSONL)
        to = put_jsonl(to, formatter, cell, escape_sets, copy);
    else if (format == HF_FORMAT_TABLE)
        to = put_table(to, formatter, cell, escape_sets, copy);
    else
        to = put_tsv(to, formatter, cell, escape_sets, copy);
    *to++ = '\n';
    out->len = (size_t)(to - out->ptr);
}

void hf_format_name(hf_buffer *out, const hf_cell_style *style, hf_bytes name)
{
    if (style->utf8)
        hf_escape_utf8(out, name);
    else
        hf_escape(out, name);
}

/* Appends the value if --as gives it a type that it fits, and returns that type. */
static hf_value_type decode_value(hf_buffer *out, const hf_cell_style *style, const hf_cell *cell)
{
    hf_value_type type = hf_value_type_of(style->typed, style->typed_count, &cell->key);
    return type != HF_VALUE_BYTES && hf_value_print(out, type, cell->value) ? type : HF_VALUE_BYTES;
}

void hf_format_value(hf_buffer *out, const hf_cell_style *style, const hf_cell *cell)
{
    if (decode_value(out, style, cell) == HF_VALUE_BYTES)
        hf_format_name(out, style, cell->value);
}

/* The slower way, for --utf8, --as, raw keys and cells without slack: text comes first. */
static void append_line_of_text(hf_buffer *out, struct formatter *formatter, const hf_cell *cell)
{
    const hf_cell_style *style = formatter->style;
    hf_buffer *text = &formatter->text;
    text->len = 0;
    formatter->decoded_as = decode_value(text, style, cell);
    formatter->value_length = cell->value.len;
    formatter->decoded.len = text->len;
    bool replaces_value =
        formatter->decoded_as != HF_VALUE_BYTES && style->format != HF_FORMAT_JSONL;

    hf_cell shown = *cell;
    hf_bytes *fields[] = {&formatter->decoded,  &shown.key.row, &shown.key.family,
                          &shown.key.qualifier, &shown.value,   &shown.tags};
    if (replaces_value)
        shown.value.len = 0;
    for (size_t i = 1; i + 1 < HF_COUNT(fields); i++) {
        size_t start = text->len;
        hf_format_name(text, style, *fields[i]);
        fields[i]->len = text->len - start;
    }
    hf_buffer_append(text, cell->tags);
    if (text->failed)
        return;
    const uint8_t *at = text->ptr;
    for (size_t i = 0; i < HF_COUNT(fields); i++) {
        fields[i]->ptr = at;
        at += fields[i]->len;
    }
    if (replaces_value)
        shown.value = formatter->decoded;
    append_line(out, formatter, style->format, &shown, &for_text, hf_copy_16);
}

/* Without `copy`, it takes the slower way. Returns how many cells came before malformed tags. */
static HF_ALWAYS_INLINE size_t append_lines(hf_buffer *out, struct formatter *formatter,
                                            hf_format format, const hf_batch *batch,
                                            hf_vector_copy *copy)
{
    /* A local copy, which the bytes written cannot alias, stays in registers. */
    const hf_cell *cells = batch->cells;
    size_t count = batch->count;
    for (size_t i = 0; i < count; i++) {
        if (HF_UNLIKELY(cells[i].tags.len) && !hf_tags_well_formed(cells[i].tags))
            return i;
        if (copy)
            append_line(out, formatter, format, &cells[i], &for_bytes, copy);
        else
            append_line_of_text(out, formatter, &cells[i]);
    }
    return count;
}

#ifdef HF_WIDE_VECTORS
/* Constant arguments give the commonest formats a loop each. */
HF_WIDE_VECTORS static size_t append_lines_by_32(hf_buffer *out, struct formatter *formatter,
                                                 const hf_batch *batch)
{
    hf_format format = formatter->style->format;
    if (format == HF_FORMAT_HBASE)
        return append_lines(out, formatter, HF_FORMAT_HBASE, batch, hf_copy_32);
    if (format == HF_FORMAT_TSV)
        return append_lines(out, formatter, HF_FORMAT_TSV, batch, hf_copy_32);
    if (format == HF_FORMAT_TABLE)
        return append_lines(out, formatter, HF_FORMAT_TABLE, batch, hf_copy_32);
    return append_lines(out, formatter, format, batch, hf_copy_32);
}
#endif

hf_status hf_format_batch(hf_buffer *out, const hf_cell_style *style, const hf_batch *batch,
                          hf_error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, build_tables);

    struct formatter formatter = {.style = style, .stamp_type = -1};
    if (style->widths)
        formatter.widths = *style->widths;
    size_t done;
    if (style->utf8 || style->typed_count || style->raw_keys || !batch->padded)
        done = append_lines(out, &formatter, style->format, batch, NULL);
#ifdef HF_WIDE_VECTORS
    else if (hf_has_wide_vectors())
        done = append_lines_by_32(out, &formatter, batch);
#endif
    else
        done = append_lines(out, &formatter, style->format, batch, hf_copy_16);

    hf_status status = hf_buffer_check(formatter.text.failed ? &formatter.text : out, err);
    hf_buffer_release(&formatter.text);
    if (status == HF_OK && done < batch->count)
        status =
            hf_fail_at(err, HF_EDATA, "cell.tags", batch->offset, "the tags of %s are malformed",
                       hf_show_key(&batch->cells[done].key).text);
    return hf_in_file(status, batch->path, err);
}
