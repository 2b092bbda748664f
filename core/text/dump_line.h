/* What a format's parser is, and the parts that parsers share. */
#ifndef HF_TEXT_DUMP_LINE_H
#define HF_TEXT_DUMP_LINE_H

#include "core/text/format.h"
#include "core/text/splitter.h"

/* In the order of HF_CSV_HEADER. */
enum {
    HF_DUMP_ROW,
    HF_DUMP_FAMILY,
    HF_DUMP_QUALIFIER,
    HF_DUMP_TIMESTAMP,
    HF_DUMP_TYPE,
    HF_DUMP_VALUE,
    HF_DUMP_FIELDS
};

/* What is known of a text before its lines are parsed. */
typedef struct {
    hf_bytes family; /* as in hf_dump_options */
    /* From read_header: where a line has each field. */
    size_t positions[HF_DUMP_FIELDS];
    size_t count;
    size_t tags; /* SIZE_MAX unless the header names that column */
} hf_dump_layout;

/*
 * It has either parse_line or take_cell. The cell comes in zeroed. Its bytes are appended to
 * `storage`, which has room for as many as the text has, so that they never move.
 */
struct hf_parser {
    hf_dialect dialect;
    /* A line that starts so, or holds that, is plainly in this format. One may be NULL. */
    const char *line_start, *line_part;
    /*
     * Or NULL. Splits the first chunk up to the end of its header, in the dialect that then holds
     * for the rest. HF_END if it has none.
     */
    hf_status (*read_header)(hf_dump_layout *layout, hf_splitter *splitter, hf_bytes text,
                             hf_error *err);
    /* HF_END means that the line rightly holds no cell. */
    hf_status (*parse_line)(hf_cell *cell, hf_buffer *storage, const hf_splitter *line,
                            const hf_dump_layout *layout, hf_error *err);
    /*
     * For cells that may span lines. Takes the next off the text; HF_END if none is left. After a
     * failure, the text starts at that cell.
     */
    hf_status (*take_cell)(hf_cell *cell, hf_buffer *storage, hf_bytes *text, hf_error *err);
};

/* The format that a line is plainly in, or HF_NO_FORMAT. */
hf_format hf_format_of_line(hf_bytes line);

/* `what` names the field in an error. */
hf_status hf_dump_parse_bytes(hf_bytes *bytes, hf_buffer *storage, hf_bytes text, const char *what,
                              hf_error *err);
bool hf_dump_is_timestamp(int64_t *timestamp, hf_bytes text);
hf_status hf_dump_parse_timestamp(int64_t *timestamp, hf_bytes text, hf_error *err);
hf_status hf_dump_parse_type(uint8_t *type, hf_bytes text, hf_error *err);
/* Appends a tag to those that cell->tags has at the end of the storage. */
hf_status hf_dump_parse_tag(hf_cell *cell, hf_buffer *storage, int64_t type, hf_bytes text,
                            hf_error *err);
/* Takes HF_DUMP_FIELDS fields, and one of tags that may be empty. HF_END for a header. */
hf_status hf_dump_parse_fields(hf_cell *cell, hf_buffer *storage, const hf_bytes *fields,
                               hf_bytes tags, hf_error *err);

static inline bool hf_field_starts_with(hf_bytes field, uint8_t byte)
{
    return field.len > 0 && field.ptr[0] == byte;
}

static inline hf_bytes hf_dump_field_at(const hf_splitter *line, size_t position)
{
    return position < HF_MIN(line->count, HF_MAX_FIELDS) ? line->fields.items[position]
                                                         : HF_NO_BYTES;
}

/* Spreadsheets pad rows with empty fields, and editors drop the separator before a marker's. */
static inline bool hf_dump_has_fields(const hf_splitter *line, size_t wanted, size_t type_at,
                                      size_t value_at, size_t tags_at)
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

#endif
