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

void hf_change_stamp(hf_formatter *formatter, const hf_key *key, hf_stamp_maker *make_stamp)
{
    hf_stamp stamp = formatter->older_stamp;
    formatter->older_stamp = formatter->stamp;
    if (!hf_stamp_is_of(&stamp, key))
        stamp =
            (hf_stamp){stamp.text, (size_t)(make_stamp(stamp.text, formatter, key) - stamp.text),
                       key->timestamp, key->type};
    formatter->stamp = stamp;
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

void hf_format_qualifier(hf_buffer *out, const hf_cell_style *style, const hf_key *key)
{
    const hf_field *field = hf_catalog_column(style->catalog, key);
    hf_format_name(out, style, key->qualifier);
    if (!field || hf_bytes_equal(field->name, key->qualifier) ||
        hf_type_is_family_marker(key->type))
        return;
    hf_buffer_append_text(out, " (");
    hf_escape_utf8(out, field->name);
    hf_buffer_append_byte(out, ')');
}

hf_status hf_format_row(hf_buffer *out, const hf_cell_style *style, hf_bytes row,
                        hf_print_form form, hf_error *err)
{
    hf_value values[HF_MOST_KEY_PARTS];
    hf_arena arena = {0};
    hf_status status =
        style->catalog ? hf_key_decode(values, style->catalog, row, &arena, err) : HF_END;
    if (status == HF_OK)
        hf_key_append_parts(out, style->catalog, values, style->catalog->key_count, form);
    else
        hf_format_name(out, style, row);
    hf_arena_release(&arena);
    return status < 0 ? status : HF_OK;
}

/* Appends the value if it has a type. HF_END if it has none, or does not fit that of --as. */
static hf_status decode_value(hf_value_type *type, hf_buffer *out, const hf_cell_style *style,
                              const hf_cell *cell, hf_error *err)
{
    const hf_typed_column *typed = hf_typed_column_of(style->typed, style->typed_count, &cell->key);
    const hf_field *field = hf_catalog_column(style->catalog, &cell->key);
    if (typed) {
        *type = typed->type;
        return *type != HF_VALUE_BYTES && hf_value_print(out, *type, cell->value) ? HF_OK : HF_END;
    }
    if (!field || style->keeps_values || cell->key.type != HF_TYPE_PUT || hf_is_mob_reference(cell))
        return HF_END;
    hf_arena arena = {0};
    hf_value value;
    *type = field->coding.is_array ? HF_VALUE_TEXT : field->coding.type;
    hf_status status = hf_field_decode(&value, field, cell->value, cell->key.row, &arena, err);
    if (status == HF_OK)
        hf_value_append(out, &field->coding, &value, HF_PRINT_SHOWN);
    hf_arena_release(&arena);
    return status;
}

hf_status hf_format_value(hf_buffer *out, const hf_cell_style *style, const hf_cell *cell,
                          hf_error *err)
{
    hf_value_type type;
    hf_status status = decode_value(&type, out, style, cell, err);
    if (status != HF_OK)
        hf_format_name(out, style, cell->value);
    return status < 0 ? status : HF_OK;
}

static hf_status append_members(hf_buffer *out, const hf_cell_style *style, const hf_key *key,
                                hf_error *err)
{
    const hf_field *field = hf_catalog_column(style->catalog, key);
    if (field && !hf_type_is_family_marker(key->type)) {
        hf_buffer_append_text(out, ",\"name\":");
        hf_json_quote(out, field->name);
    }
    hf_buffer_append_text(out, ",\"key\":");
    return hf_format_row(out, style, key->row, HF_PRINT_JSON, err);
}

/* Gives each field the length of its text, which lies in formatter->text in this order. */
static hf_status make_texts(hf_cell *shown, hf_formatter *formatter, const hf_cell_style *style,
                            hf_error *err)
{
    hf_buffer *text = &formatter->text;
    hf_cell cell = *shown;
    hf_value_type type = HF_VALUE_BYTES;
    text->len = 0;
    hf_status status = decode_value(&type, text, style, &cell, err);
    HF_TRY(status);
    formatter->is_decoded = status == HF_OK;
    formatter->is_number = status == HF_OK && hf_value_type_is_number(type);
    formatter->value_length = cell.value.len;
    formatter->decoded.len = text->len;

    bool keeps_stored = hf_printers[style->format]->keeps_stored_value;
    hf_cell_style names = *style;
    names.catalog = keeps_stored ? NULL : style->catalog;
    size_t start = text->len;
    HF_TRY(hf_format_row(text, &names, cell.key.row, HF_PRINT_WORD, err));
    shown->key.row.len = text->len - start, start = text->len;
    hf_format_name(text, style, cell.key.family);
    shown->key.family.len = text->len - start, start = text->len;
    hf_format_qualifier(text, &names, &cell.key);
    shown->key.qualifier.len = text->len - start, start = text->len;
    if (keeps_stored || !formatter->is_decoded)
        hf_format_name(text, style, cell.value);
    shown->value.len = text->len - start, start = text->len;
    if (keeps_stored && style->catalog)
        HF_TRY(append_members(text, style, &cell.key, err));
    formatter->members.len = text->len - start;
    hf_buffer_append(text, cell.tags);
    return hf_buffer_check(text, err);
}

/* The slower way, for --utf8, types, raw keys and cells without slack: text comes first. */
static hf_status append_line_of_text(hf_buffer *out, hf_formatter *formatter, const hf_cell *cell,
                                     hf_error *err)
{
    hf_cell_style style = *formatter->style;
    const hf_printer *printer = hf_printers[style.format];
    /* A local index keeps rows of its own in the table's regions. */
    if (style.catalog && style.catalog->is_from_phoenix &&
        hf_bytes_starts_with(cell->key.family, HF_PHOENIX_INDEX_FAMILY))
        style.catalog = NULL;
    hf_cell shown = *cell;
    HF_TRY(make_texts(&shown, formatter, &style, err));
    hf_bytes *fields[] = {&formatter->decoded,  &shown.key.row, &shown.key.family,
                          &shown.key.qualifier, &shown.value,   &formatter->members,
                          &shown.tags};
    const uint8_t *at = formatter->text.ptr;
    for (size_t i = 0; i < HF_COUNT(fields); i++) {
        fields[i]->ptr = at;
        at += fields[i]->len;
    }
    if (formatter->is_decoded && !printer->keeps_stored_value)
        shown.value = formatter->decoded;
    uint8_t *to = hf_start_line(out, &shown, formatter->decoded.len + formatter->members.len);
    if (to)
        hf_end_line(out, printer->loops->put_text(to, formatter, &shown));
    return HF_OK;
}

static hf_line_loop *choose_loop(const hf_cell_style *style)
{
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

    hf_formatter formatter = {.style = style};
    formatter.stamp = (hf_stamp){formatter.stamp_texts[0], .type = -1};
    formatter.older_stamp = (hf_stamp){formatter.stamp_texts[1], .type = -1};
    if (style->widths)
        formatter.widths = *style->widths;
    size_t done = 0;
    hf_status status = HF_OK;
    if (style->utf8 || style->typed_count || style->catalog || style->raw_keys || !batch->padded) {
        while (status == HF_OK && done < batch->count &&
               !hf_has_malformed_tags(&batch->cells[done]))
            status = append_line_of_text(out, &formatter, &batch->cells[done++], err);
    } else {
        done = choose_loop(style)(out, &formatter, batch->cells, batch->count);
    }
    if (status == HF_OK)
        status = hf_buffer_check(out, err);
    hf_buffer_release(&formatter.text);
    if (status == HF_OK && done < batch->count)
        status =
            hf_fail_at(err, HF_EDATA, "cell.tags", batch->offset, "the tags of %s are malformed",
                       hf_show_key(&batch->cells[done].key).text);
    return hf_in_file(status, batch->path, err);
}
