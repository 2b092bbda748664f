/* The fields of a dump, and the two formats that are nothing but fields. */
#include "core/text/dump_line.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/cell/tags.h"
#include "core/io/lines.h"

#define TSV_FIELDS 5

static const char *const field_names[] = {"row",       "family", "qualifier",
                                          "timestamp", "type",   "value"};

hf_status hf_dump_parse_bytes(hf_bytes *bytes, hf_buffer *storage, hf_bytes text, const char *what,
                              hf_error *err)
{
    size_t start = storage->len;
    hf_status status = hf_unescape(storage, text, err);
    if (status < 0)
        hf_error_prefix(err, "in the %s", what);
    *bytes = hf_bytes_at(storage->ptr + start, storage->len - start);
    return status;
}

bool hf_dump_is_timestamp(int64_t *timestamp, hf_bytes text)
{
    if (hf_parse_i64(timestamp, text))
        return true;
    bool latest = hf_bytes_equal(text, HF_LITERAL("LATEST_TIMESTAMP"));
    *timestamp = latest ? INT64_MAX : INT64_MIN;
    return latest || hf_bytes_equal(text, HF_LITERAL("OLDEST_TIMESTAMP"));
}

hf_status hf_dump_parse_timestamp(int64_t *timestamp, hf_bytes text, hf_error *err)
{
    if (hf_parse_whole(timestamp, text) || hf_dump_is_timestamp(timestamp, hf_line_trim(text)))
        return HF_OK;
    bool rounded = text.len > 2 &&
                   (memmem(text.ptr, text.len, "E+", 2) || memmem(text.ptr, text.len, "e+", 2));
    return hf_fail_fix(err, HF_EDATA,
                       rounded ? "a spreadsheet has rounded it: start again from the original, and "
                                 "open that column as text"
                               : "write it as digits alone; hfsh time turns a date into them",
                       "the timestamp \"%s\" is not a whole number of 64 bits", hf_show(text).text);
}

hf_status hf_dump_parse_type(uint8_t *type, hf_bytes text, hf_error *err)
{
    if ((hf_type_parse(type, text) || hf_type_parse(type, hf_line_trim(text))) &&
        (*type == HF_TYPE_PUT || hf_type_is_marker(*type)))
        return HF_OK;
    return hf_fail_fix(err, HF_EDATA,
                       "write Put, Delete, DeleteColumn, DeleteFamily or DeleteFamilyVersion",
                       "\"%s\" is not a type of cell", hf_show(text).text);
}

hf_status hf_dump_parse_tag(hf_cell *cell, hf_buffer *storage, int64_t type, hf_bytes text,
                            hf_error *err)
{
    /* HBase prints a type as a signed byte. */
    if (type < INT8_MIN || type > UINT8_MAX)
        return hf_fail(err, HF_EDATA, "a tag's type must be from 0 to 255");
    size_t start = storage->len;
    hf_bytes data;
    hf_tags_append(storage, (uint8_t)type, HF_NO_BYTES);
    HF_TRY(hf_dump_parse_bytes(&data, storage, text, "tag", err));
    hf_store_be16(storage->ptr + start, (uint16_t)(data.len + 1));
    cell->tags =
        hf_bytes_at(storage->ptr + start - cell->tags.len, cell->tags.len + storage->len - start);
    if (cell->tags.len > HF_MAX_TAGS_LENGTH)
        return hf_fail(err, HF_EDATA, "the tags exceed HBase's limit of %d bytes",
                       HF_MAX_TAGS_LENGTH);
    return HF_OK;
}

static bool starts_with_byte(hf_bytes field, uint8_t byte)
{
    return field.len > 0 && field.ptr[0] == byte;
}

/* Takes [TYPE:DATA] off the text. */
static bool take_tag(int64_t *type, hf_bytes *data, hf_bytes *text)
{
    if (!starts_with_byte(*text, '['))
        return false;
    const uint8_t *end = memchr(text->ptr, ']', text->len);
    const uint8_t *colon = end ? memchr(text->ptr, ':', (size_t)(end - text->ptr)) : NULL;
    if (!colon || !hf_parse_i64(type, hf_bytes_at(text->ptr + 1, (size_t)(colon - text->ptr) - 1)))
        return false;
    *data = hf_bytes_at(colon + 1, (size_t)(end - colon) - 1);
    *text = hf_bytes_after(*text, (size_t)(end - text->ptr) + 1);
    return true;
}

static hf_status parse_tag_field(hf_cell *cell, hf_buffer *storage, hf_bytes field, hf_error *err)
{
    int64_t type;
    hf_bytes data, rest = field;
    while (take_tag(&type, &data, &rest))
        HF_TRY(hf_dump_parse_tag(cell, storage, type, data, err));
    if (rest.len > 0)
        return hf_fail_fix(err, HF_EDATA,
                           "check that the line is whole; a separator within a value is written "
                           "as \\xHH, and ] within a tag as \\x5D",
                           "the tags \"%s\" are not in the form [TYPE:DATA]", hf_show(field).text);
    return HF_OK;
}

static hf_status parse_fields(hf_cell *cell, hf_buffer *storage, const hf_bytes *fields,
                              hf_bytes tags, hf_error *err)
{
    hf_key *key = &cell->key;
    if (hf_field_is(fields[HF_DUMP_TIMESTAMP], HF_LITERAL("timestamp")) &&
        hf_field_is(fields[HF_DUMP_TYPE], HF_LITERAL("type")))
        return HF_END;
    if (starts_with_byte(fields[HF_DUMP_TIMESTAMP], ' ') &&
        starts_with_byte(fields[HF_DUMP_TYPE], ' '))
        return hf_fail_fix(err, HF_EDATA,
                           "remove them, since they would be stored in the names and values",
                           "a space follows each separator");
    if (starts_with_byte(fields[HF_DUMP_TYPE], '"'))
        return hf_fail_fix(err, HF_EDATA,
                           "save the file without them, or edit a dump in --format csv",
                           "the fields are in quotes");
    HF_TRY(hf_dump_parse_timestamp(&key->timestamp, fields[HF_DUMP_TIMESTAMP], err));
    HF_TRY(hf_dump_parse_type(&key->type, fields[HF_DUMP_TYPE], err));
    HF_TRY(hf_dump_parse_bytes(&key->row, storage, fields[HF_DUMP_ROW], "row", err));
    HF_TRY(hf_dump_parse_bytes(&key->family, storage, fields[HF_DUMP_FAMILY], "family", err));
    HF_TRY(
        hf_dump_parse_bytes(&key->qualifier, storage, fields[HF_DUMP_QUALIFIER], "qualifier", err));
    HF_TRY(hf_dump_parse_bytes(&cell->value, storage, fields[HF_DUMP_VALUE], "value", err));
    return tags.len ? parse_tag_field(cell, storage, tags, err) : HF_OK;
}

static hf_bytes field_at(const hf_splitter *line, size_t position)
{
    return position < HF_MIN(line->count, HF_MAX_FIELDS) ? line->fields.items[position]
                                                         : HF_NO_BYTES;
}

/* Spreadsheets pad rows with empty fields, and editors drop the separator before a marker's. */
static bool has_fields(const hf_splitter *line, size_t wanted, size_t type_at, size_t value_at,
                       size_t tags_at)
{
    uint8_t type;
    if (line->count + 1 == wanted && value_at == line->count)
        return hf_type_parse(&type, line->fields.items[type_at]) && hf_type_is_marker(type);
    if (line->count < wanted || line->count > HF_MAX_FIELDS)
        return false;
    for (size_t i = wanted; i < line->count; i++) {
        if (line->fields.items[i].len > 0 && i != tags_at)
            return false;
    }
    return true;
}

/* A dump ends its lines with LF. Excel adds a CR, and also puts quotes around commas. */
static bool has_spreadsheet_quotes(const hf_splitter *line)
{
    bool has_cr = line->line.ptr[line->line.len] == '\r';
    for (size_t i = 0; i < HF_MIN(line->count, TSV_FIELDS); i++) {
        hf_bytes field = line->fields.items[i];
        if (HF_UNLIKELY(starts_with_byte(field, '"')) &&
            (hf_field_has_doubled_quotes(field) ||
             (has_cr && hf_field_has_quotes(field) && hf_text_holds(field, ","))))
            return true;
    }
    return false;
}

hf_status hf_dump_parse_tsv(hf_cell *cell, hf_buffer *storage, const hf_splitter *line,
                            hf_error *err)
{
    size_t tags_at = starts_with_byte(field_at(line, TSV_FIELDS), '[') ? TSV_FIELDS : SIZE_MAX;
    if (!has_fields(line, TSV_FIELDS, 3, 4, tags_at))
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
    hf_bytes fields[HF_DUMP_FIELDS] = {field_at(line, 0),
                                       hf_bytes_at(column.ptr, family),
                                       hf_bytes_after(column, family + (colon != NULL)),
                                       field_at(line, 2),
                                       field_at(line, 3),
                                       field_at(line, 4)};
    hf_status status = parse_fields(cell, storage, fields, field_at(line, tags_at), err);
    if (status == HF_OK && !colon)
        return hf_fail_fix(err, HF_EDATA,
                           "write family:qualifier, or family: for an empty qualifier",
                           "the column \"%s\" has no colon", hf_show(column).text);
    return status;
}

hf_status hf_csv_layout_parse(hf_csv_layout *layout, const hf_splitter *header, hf_error *err)
{
    hf_csv_layout found = {.tags = SIZE_MAX};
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

/* A dump's header has no name for the tags, so they are sought wherever it has none. */
static size_t find_csv_tags(const hf_splitter *line, const hf_csv_layout *layout)
{
    if (layout->tags != SIZE_MAX || line->count <= HF_DUMP_FIELDS)
        return layout->tags;
    for (size_t at = 0; at < HF_MIN(line->count, HF_MAX_FIELDS); at++) {
        bool named = false;
        for (size_t i = 0; i < HF_DUMP_FIELDS; i++)
            named |= layout->positions[i] == at;
        if (!named && starts_with_byte(line->fields.items[at], '['))
            return at;
    }
    return SIZE_MAX;
}

hf_status hf_dump_parse_csv(hf_cell *cell, hf_buffer *storage, const hf_splitter *line,
                            const hf_csv_layout *layout, hf_error *err)
{
    const size_t *positions = layout->positions;
    size_t tags_at = find_csv_tags(line, layout);
    if (!has_fields(line, layout->count, positions[HF_DUMP_TYPE], positions[HF_DUMP_VALUE],
                    tags_at))
        return hf_fail_fix(err, HF_EDATA,
                           "a line is " HF_CSV_HEADER ", with a field in quotes if it holds a "
                           "comma; hfsh import reads other tables",
                           "the line has %s, not %zu", hf_show_amount(line->count, "field").text,
                           layout->count);
    hf_bytes fields[HF_DUMP_FIELDS];
    for (size_t i = 0; i < HF_DUMP_FIELDS; i++)
        fields[i] = field_at(line, positions[i]);
    return parse_fields(cell, storage, fields, field_at(line, tags_at), err);
}
