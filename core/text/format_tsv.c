/*
 * row TAB family:qualifier TAB timestamp TAB Type TAB value, and perhaps a field of tags.
 *
 * A colon in the family is escaped, so the first colon ends it.
 */
#include "core/base/text.h"
#include "core/text/dump_line.h"
#include "core/text/print_line.h"

#define TSV_FIELDS 5

/* ---- Printing ---- */

static hf_escapes family_escapes[HF_FIELD_FORMS];

static void prepare(void)
{
    hf_field_escapes_init(family_escapes, ':', "\\x3A", "\\");
}

static uint8_t *make_stamp(uint8_t *to, hf_formatter *formatter, const hf_key *key)
{
    (void)formatter;
    to = HF_PUT(hf_store_decimal(HF_PUT(to, "\t"), key->timestamp), "\t");
    return HF_PUT(hf_store_type(to, key->type), "\t");
}

/* Such a field is refused when it is read, as the work of a spreadsheet. */
static HF_ALWAYS_INLINE uint8_t *put_tsv_field(uint8_t *to, hf_bytes field, hf_field_form form,
                                               hf_vector_copy *copy)
{
    if (HF_UNLIKELY(field.len && field.ptr[0] == '"') && hf_field_has_doubled_quotes(field)) {
        to = hf_store_escape(to, '"');
        field = hf_bytes_after(field, 1);
    }
    return hf_vector_escape(to, field, &hf_plain_escapes[form], copy);
}

static HF_ALWAYS_INLINE uint8_t *put_line(uint8_t *to, hf_formatter *formatter, const hf_cell *cell,
                                          hf_field_form form, hf_vector_copy *copy)
{
    const hf_key *key = &cell->key;
    to = HF_PUT(put_tsv_field(to, key->row, form, copy), "\t");
    to = HF_PUT(hf_vector_escape(to, key->family, &family_escapes[form], copy), ":");
    to = hf_put_stamp(hf_vector_escape(to, key->qualifier, &hf_plain_escapes[form], copy),
                      formatter, key, make_stamp);
    to = put_tsv_field(to, cell->value, form, copy);
    return HF_UNLIKELY(cell->tags.len) ? hf_put_tag_field(to, formatter, '\t', cell->tags) : to;
}

HF_DEFINE_LINE_LOOPS(loops, put_line);

const hf_printer hf_tsv_printer = {.prepare = prepare, .loops = &loops};

/* ---- Parsing ---- */

/* A dump ends its lines with LF. Excel adds a CR, and also puts quotes around commas. */
static bool has_spreadsheet_quotes(const hf_splitter *line)
{
    bool has_cr = line->line.ptr[line->line.len] == '\r';
    for (size_t i = 0; i < HF_MIN(line->count, TSV_FIELDS); i++) {
        hf_bytes field = line->fields.items[i];
        if (HF_UNLIKELY(hf_field_starts_with(field, '"')) &&
            (hf_field_has_doubled_quotes(field) ||
             (has_cr && hf_field_has_quotes(field) && hf_text_holds(field, ","))))
            return true;
    }
    return false;
}

static hf_status parse_line(hf_cell *cell, hf_buffer *storage, const hf_splitter *line,
                            const hf_dump_layout *layout, hf_error *err)
{
    (void)layout;
    size_t tags_at =
        hf_field_starts_with(hf_dump_field_at(line, TSV_FIELDS), '[') ? TSV_FIELDS : SIZE_MAX;
    if (!hf_dump_has_fields(line, TSV_FIELDS, 3, 4, tags_at))
        return hf_fail_fix(err, HF_EDATA,
                           "a line is row, family:qualifier, timestamp, type and value with tabs "
                           "between them, and a tab within one is \\x09; hfsh import reads other "
                           "tables",
                           "the line has %s, not %d", hf_show_amount(line->count, "field").text,
                           TSV_FIELDS);
    if (has_spreadsheet_quotes(line))
        return hf_fail_fix(err, HF_EDATA,
                           "if a spreadsheet added them, edit a dump in --format csv instead; if "
                           "they are data, write the first as \\x22",
                           "a field is in quotes");
    hf_bytes column = line->fields.items[1];
    const uint8_t *colon = memchr(column.ptr, ':', column.len);
    size_t family = colon ? (size_t)(colon - column.ptr) : column.len;
    hf_bytes fields[HF_DUMP_FIELDS] = {hf_dump_field_at(line, 0),
                                       hf_bytes_at(column.ptr, family),
                                       hf_bytes_after(column, family + (colon != NULL)),
                                       hf_dump_field_at(line, 2),
                                       hf_dump_field_at(line, 3),
                                       hf_dump_field_at(line, 4)};
    hf_status status =
        hf_dump_parse_fields(cell, storage, fields, hf_dump_field_at(line, tags_at), err);
    if (status == HF_OK && !colon)
        return hf_fail_fix(err, HF_EDATA,
                           "write family:qualifier, or family: for an empty qualifier",
                           "the column \"%s\" has no colon", hf_show(column).text);
    return status;
}

const hf_parser hf_tsv_parser = {
    .dialect = {.separator = '\t'},
    .line_part = "\tPut\t",
    .parse_line = parse_line,
};
