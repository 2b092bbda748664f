#include "core/text/print_line.h"

#include <pthread.h>

hf_escapes hf_plain_escapes[HF_FIELD_FORMS];
struct hf_small_number hf_small_numbers[HF_SMALL_NUMBERS];

/* It escapes more than the vectors look for, so it goes byte by byte. */
static hf_escapes tag_escapes;

void hf_field_escapes_init(hf_escapes escapes[HF_FIELD_FORMS], uint8_t special,
                           const char *special_text, const char *backslash)
{
    hf_escapes_init(&escapes[HF_FIELD_TEXT], special);
    hf_escapes_set(&escapes[HF_FIELD_TEXT], special, special_text);
    hf_escapes_set(&escapes[HF_FIELD_TEXT], '\\', backslash);
    escapes[HF_FIELD_STORED] = escapes[HF_FIELD_TEXT];
    for (unsigned byte = 0; byte < 256; byte++) {
        if (hf_is_plain_byte((uint8_t)byte))
            continue;
        uint8_t text[HF_LONGEST_ESCAPE + 1] = {0};
        hf_store_escape(text + strlen(backslash) - 1, (uint8_t)byte);
        hf_bytes_put(text, hf_bytes_of(backslash));
        hf_escapes_set(&escapes[HF_FIELD_STORED], (uint8_t)byte, (const char *)text);
    }
}

static void build_tag_escapes(void)
{
    tag_escapes = hf_plain_escapes[HF_FIELD_STORED];
    tag_escapes.escaper = hf_escapers()[0];
    for (const char *special = "],;|\""; *special; special++) {
        char text[] = "\\xHH";
        hf_store_escape((uint8_t *)text, (uint8_t)*special);
        hf_escapes_set(&tag_escapes, (uint8_t)*special, text);
    }
}

static void build_tables(void)
{
    hf_field_escapes_init(hf_plain_escapes, '\\', "\\", "\\");
    build_tag_escapes();
    for (hf_format format = 0; format < HF_FORMAT_COUNT; format++) {
        if (hf_printers[format]->prepare)
            hf_printers[format]->prepare();
    }
    for (size_t i = 0; i < HF_SMALL_NUMBERS; i++) {
        uint8_t digits[HF_DECIMAL_MAX] = {0};
        hf_small_numbers[i].length = (uint8_t)(hf_store_unsigned_decimal(digits, i) - digits);
        memcpy(hf_small_numbers[i].digits, digits, sizeof hf_small_numbers[i].digits);
    }
}

uint8_t *hf_put_tag_data(uint8_t *to, hf_bytes data)
{
    return tag_escapes.escaper(to, data, &tag_escapes);
}

uint8_t *hf_put_tag_field(uint8_t *to, const hf_formatter *formatter, uint8_t separator,
                          hf_bytes tags)
{
    if (!formatter->style->tag_field)
        return to;
    *to++ = separator;
    for (hf_tag tag; hf_tags_next(&tag, &tags);) {
        to = HF_PUT(hf_put_number(HF_PUT(to, "["), tag.type), ":");
        to = HF_PUT(hf_put_tag_data(to, tag.data), "]");
    }
    return to;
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
static void append_line_of_text(hf_buffer *out, hf_formatter *formatter, const hf_cell *cell)
{
    const hf_cell_style *style = formatter->style;
    const hf_printer *printer = hf_printers[style->format];
    hf_buffer *text = &formatter->text;
    text->len = 0;
    formatter->decoded_as = decode_value(text, style, cell);
    formatter->value_length = cell->value.len;
    formatter->decoded.len = text->len;
    bool replaces_value = formatter->decoded_as != HF_VALUE_BYTES && !printer->keeps_stored_value;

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
    uint8_t *to = hf_start_line(out, &shown, formatter->decoded.len);
    if (to)
        hf_end_line(out, printer->loops->put_text(to, formatter, &shown));
}

static size_t append_lines_of_text(hf_buffer *out, hf_formatter *formatter, const hf_cell *cells,
                                   size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (hf_has_malformed_tags(&cells[i]))
            return i;
        append_line_of_text(out, formatter, &cells[i]);
    }
    return count;
}

static hf_line_loop *choose_loop(const hf_cell_style *style, const hf_batch *batch)
{
    if (style->utf8 || style->typed_count || style->raw_keys || !batch->padded)
        return append_lines_of_text;
#ifdef HF_WIDE_VECTORS
    if (hf_has_wide_vectors())
        return hf_printers[style->format]->loops->by_32;
#endif
    return hf_printers[style->format]->loops->by_16;
}

hf_status hf_format_batch(hf_buffer *out, const hf_cell_style *style, const hf_batch *batch,
                          hf_error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, build_tables);

    hf_formatter formatter = {.style = style, .stamp_type = -1};
    if (style->widths)
        formatter.widths = *style->widths;
    size_t done = choose_loop(style, batch)(out, &formatter, batch->cells, batch->count);

    hf_status status = hf_buffer_check(formatter.text.failed ? &formatter.text : out, err);
    hf_buffer_release(&formatter.text);
    if (status == HF_OK && done < batch->count)
        status =
            hf_fail_at(err, HF_EDATA, "cell.tags", batch->offset, "the tags of %s are malformed",
                       hf_show_key(&batch->cells[done].key).text);
    return hf_in_file(status, batch->path, err);
}
