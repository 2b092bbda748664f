#include "core/text/dump_line.h"

#include "core/base/number.h"
#include "core/cell/tags.h"
#include "core/io/lines.h"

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

/* Takes [TYPE:DATA] off the text. */
static bool take_tag(int64_t *type, hf_bytes *data, hf_bytes *text)
{
    if (!hf_field_starts_with(*text, '['))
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

hf_status hf_dump_parse_fields(hf_cell *cell, hf_buffer *storage, const hf_bytes *fields,
                               hf_bytes tags, hf_error *err)
{
    hf_key *key = &cell->key;
    if (hf_field_is(fields[HF_DUMP_TIMESTAMP], HF_LITERAL("timestamp")) &&
        hf_field_is(fields[HF_DUMP_TYPE], HF_LITERAL("type")))
        return HF_END;
    if (hf_field_starts_with(fields[HF_DUMP_TIMESTAMP], ' ') &&
        hf_field_starts_with(fields[HF_DUMP_TYPE], ' '))
        return hf_fail_fix(err, HF_EDATA,
                           "remove them, since they would be stored in the names and values",
                           "a space follows each separator");
    if (hf_field_starts_with(fields[HF_DUMP_TYPE], '"'))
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
