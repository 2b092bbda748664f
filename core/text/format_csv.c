/*
 * row,family,qualifier,timestamp,type,value under a header of those words (RFC 4180), and perhaps
 * a field of tags.
 *
 * A first byte that would start a formula is escaped, but not that of a plain negative number.
 */
#include "core/base/number.h"
#include "core/io/lines.h"
#include "core/text/dump_line.h"
#include "core/text/print_line.h"
#include "core/text/record_field.h"

/* ---- Printing ---- */

static hf_escapes escapes[HF_FIELD_FORMS];

static void prepare(void)
{
    hf_field_escapes_init(escapes, '"', "\"\"", "\\");
}

static uint8_t *make_stamp(uint8_t *to, hf_formatter *formatter, const hf_key *key)
{
    (void)formatter;
    to = HF_PUT(hf_store_decimal(HF_PUT(to, ","), key->timestamp), ",");
    return HF_PUT(hf_store_type(to, key->type), ",");
}

static uint8_t *put_csv_field(uint8_t *to, hf_bytes field, hf_field_form form, bool is_number)
{
    /* Where the decimal mark is a comma, spreadsheets cut fields at semicolons. */
    bool quoted = false;
    for (size_t i = 0; i < field.len; i++)
        quoted |= field.ptr[i] == ',' || field.ptr[i] == '"' || field.ptr[i] == ';';
    if (quoted)
        *to++ = '"';
    if (!is_number && hf_starts_formula(field)) {
        to = hf_store_escape(to, field.ptr[0]);
        field = hf_bytes_after(field, 1);
    }
    to = hf_vector_escape(to, field, &escapes[form], hf_copy_16);
    return quoted ? HF_PUT(to, "\"") : to;
}

static uint8_t *put_line(uint8_t *to, hf_formatter *formatter, const hf_cell *cell,
                         hf_field_form form, hf_vector_copy *copy)
{
    (void)copy;
    const hf_key *key = &cell->key;
    to = HF_PUT(put_csv_field(to, key->row, form, false), ",");
    to = HF_PUT(put_csv_field(to, key->family, form, false), ",");
    to = hf_put_stamp(put_csv_field(to, key->qualifier, form, false), formatter, key, make_stamp);
    bool is_number = form == HF_FIELD_TEXT && formatter->is_number;
    to = put_csv_field(to, cell->value, form, is_number);
    return cell->tags.len ? hf_put_tag_field(to, formatter, ',', cell->tags) : to;
}

HF_DEFINE_LINE_LOOPS(loops, put_line);

const hf_printer hf_csv_printer = {.prepare = prepare, .loops = &loops, .header = HF_CSV_HEADER};

/* ---- Parsing ---- */

static const char *const field_names[] = {"row",       "family", "qualifier",
                                          "timestamp", "type",   "value"};

/* Reads a header's names, in any order. HF_END if the line is no header. */
static hf_status parse_header(hf_dump_layout *layout, const hf_splitter *header, hf_error *err)
{
    hf_dump_layout found = {.family = layout->family, .tags = SIZE_MAX};
    unsigned seen = 0;
    const hf_bytes *stray = NULL;
    for (size_t i = 0; i < HF_MIN(header->count, HF_MAX_FIELDS); i++) {
        const hf_bytes *name = &header->fields.items[i];
        size_t field = 0;
        while (field < HF_DUMP_FIELDS && !hf_field_is(*name, hf_bytes_of(field_names[field])))
            field++;
        if (field < HF_DUMP_FIELDS && !(seen >> field & 1)) {
            seen |= 1U << field;
            found.positions[field] = i;
            found.count = i + 1;
        } else if (found.tags == SIZE_MAX && hf_field_is(*name, HF_LITERAL("tags"))) {
            found.tags = i;
        } else if (hf_line_trim(*name).len > 0) {
            stray = name;
        }
    }
    if (seen != (1U << HF_DUMP_FIELDS) - 1)
        return HF_END;
    if (stray)
        return hf_fail_fix(err, HF_EDATA,
                           "remove that column: a dump has only " HF_CSV_HEADER ",tags",
                           "the header also names \"%s\"", hf_show(*stray).text);
    *layout = found;
    return HF_OK;
}

/* Lines with one field filled, such as Excel's "sep=;", are a title. */
static bool next_named_line(hf_splitter *splitter)
{
    hf_error ignored;
    while (hf_splitter_next(splitter, &ignored) == HF_OK) {
        bool is_filled = hf_format_of_line(splitter->line) != HF_NO_FORMAT;
        for (size_t i = 1; i < HF_MIN(splitter->count, HF_MAX_FIELDS); i++)
            is_filled |= splitter->fields.items[i].len > 0;
        if (is_filled)
            return true;
    }
    return false;
}

/* A spreadsheet may save the file with another separator or order, which the header then shows. */
static hf_status read_header(hf_dump_layout *layout, hf_splitter *splitter, hf_bytes text,
                             hf_error *err)
{
    *layout = (hf_dump_layout){layout->family, {0, 1, 2, 3, 4, 5}, HF_DUMP_FIELDS, SIZE_MAX};
    hf_status status = HF_END;
    for (const char *separator = ",;\t|"; *separator && status == HF_END; separator++) {
        hf_splitter_start(splitter, text,
                          (hf_dialect){.separator = (uint8_t)*separator, .quoted = true});
        if (next_named_line(splitter))
            status = parse_header(layout, splitter, err);
    }
    return status;
}

/* A dump's header has no name for the tags, so they are sought wherever it has none. */
static size_t find_csv_tags(const hf_splitter *line, const hf_dump_layout *layout)
{
    if (layout->tags != SIZE_MAX || line->count <= HF_DUMP_FIELDS)
        return layout->tags;
    for (size_t at = 0; at < HF_MIN(line->count, HF_MAX_FIELDS); at++) {
        bool named = false;
        for (size_t i = 0; i < HF_DUMP_FIELDS; i++)
            named |= layout->positions[i] == at;
        if (!named && hf_field_starts_with(line->fields.items[at], '['))
            return at;
    }
    return SIZE_MAX;
}

static hf_status parse_line(hf_cell *cell, hf_buffer *storage, const hf_splitter *line,
                            const hf_dump_layout *layout, hf_error *err)
{
    const size_t *positions = layout->positions;
    size_t tags_at = find_csv_tags(line, layout);
    if (!hf_dump_has_fields(line, layout->count, positions[HF_DUMP_TYPE], positions[HF_DUMP_VALUE],
                            tags_at))
        return hf_fail_fix(err, HF_EDATA,
                           "a line is " HF_CSV_HEADER ", with a field in quotes if it holds a "
                           "comma; hfsh import reads other tables",
                           "the line has %s, not %zu", hf_show_amount(line->count, "field").text,
                           layout->count);
    hf_bytes fields[HF_DUMP_FIELDS];
    for (size_t i = 0; i < HF_DUMP_FIELDS; i++)
        fields[i] = hf_dump_field_at(line, positions[i]);
    return hf_dump_parse_fields(cell, storage, fields, hf_dump_field_at(line, tags_at), err);
}

const hf_parser hf_csv_parser = {
    .dialect = {.separator = ',', .quoted = true},
    .line_start = HF_CSV_HEADER,
    .line_part = ",Put,",
    .read_header = read_header,
    .parse_line = parse_line,
};
