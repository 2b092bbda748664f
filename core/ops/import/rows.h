/* Turning a chunk of delimited lines into the sorter's records. Safe on any thread. */
#ifndef HF_OPS_IMPORT_ROWS_H
#define HF_OPS_IMPORT_ROWS_H

#include <jansson.h>

#include "core/ops/import/options.h"
#include "core/rows/arrow/builder.h"
#include "core/text/chunks.h"
#include "core/text/record_field.h"

typedef struct {
    const hf_import_options *options;
    hf_columns columns;
    hf_bytes *names;   /* of the header that gave the columns, if one did */
    hf_naming naming;  /* as they were read */
    json_t *positions; /* with JSON lines, the number of each name's field; otherwise NULL */
    bool *is_untold;   /* with those, by field: the first lines do not show its type */
    const hf_bytes *field_names; /* for messages, if the fields are those of a table; or NULL */

    /* With naming.for_query, lines become records of these, which the uses fill in this order. */
    const hf_arrow_column *table;
    const hf_field_use **table_uses;
    size_t table_width;
    hf_arrow_sizes *sizes;
    const char **numbered; /* where options->columns lies, to be given c1,c2,... if it is NULL */
} hf_row_rules;

#define HF_LIST_EVERY_FIELD                                                                        \
    "list every field in --columns, with - for one to skip, or end the list with ..."

/* What one file's first lines have settled. */
typedef struct {
    hf_dialect dialect;
    int64_t lines_above; /* its data */
    hf_bytes header;     /* skipped wherever it recurs, as when files have been concatenated */
    size_t first_field;  /* 1 if an index comes before the fields that the columns are for */
    bool is_padded;      /* empty fields may follow those */
    const char *advice;  /* for a line with the wrong number of fields, or NULL */
} hf_row_layout;

typedef struct {
    hf_bytes name, value;
} hf_named_field;

/* One thread's; {0} at first. */
typedef struct {
    hf_splitter splitter;
    const hf_bytes *fields; /* the line's, without an index or padding */
    size_t count;
    hf_buffer row, value, tags;

    hf_buffer json_text;
    json_t *record;
    HF_ARRAY(hf_bytes) own_fields;       /* of a line that no splitter has cut */
    HF_ARRAY(hf_named_field) new_fields; /* that the rules have no position for */
    HF_ARRAY(hf_value) values;
    hf_arena arena;
} hf_row_parser;

/* Its line numbers count from the chunk's first. */
typedef struct {
    hf_buffer text;
    hf_row_layout layout;
    bool ends_file; /* no data follows it */
    size_t parsed;  /* bytes of the text */
    int64_t lines_read;

    hf_buffer records, rejects;
    hf_arrow_builder batch; /* in place of the records, for a query */
    hf_import_counts counts;
} hf_row_chunk;

/*
 * Parses on from chunk->parsed, and replaces the records, rejects and counts. A long row key in
 * many columns can make far more than it reads, so it stops after a few MiB of records: call again
 * until all the text is parsed.
 */
hf_status hf_rows_parse(hf_row_chunk *chunk, hf_row_parser *parser, const hf_row_rules *rules,
                        hf_error *err);
/* Appends the records of the parser's fields. After a failure, some may have been appended. */
hf_status hf_rows_add_cells(hf_buffer *records, hf_row_parser *parser, const hf_row_rules *rules,
                            hf_error *err);
/* Counts the lines of a short text that are bad, and the others. */
hf_status hf_rows_try(uint64_t *good, uint64_t *bad, hf_bytes text, const hf_row_layout *layout,
                      const hf_row_rules *rules, hf_error *err);
/*
 * As in ImportTsv, a line may lack its last values, but not all fields after the first. A bare list
 * of keys can still be counted.
 */
size_t hf_rows_fewest_fields(const hf_row_rules *rules);
/* From a header's names. */
hf_status hf_rules_name_columns(hf_row_rules *rules, const hf_bytes *names, size_t count,
                                hf_arena *arena, hf_error *err);
void hf_row_parser_release(hf_row_parser *parser);
void hf_row_chunk_release(hf_row_chunk *chunk);

static inline hf_parse_options hf_rules_parse_options(const hf_row_rules *rules)
{
    return (hf_parse_options){rules->options->time_unit, rules->options->date_order, false};
}

/* A spreadsheet's guard comes off where `export` may have put it on. */
static inline hf_bytes hf_field_text(hf_bytes field, const hf_row_rules *rules)
{
    return rules->columns.has_nulls && !rules->positions && !rules->field_names &&
                   !rules->options->as_is
               ? hf_without_guard(field)
               : field;
}

/* ---- query_fields.c: lines as the records of a query's table ---- */

/* Once the rules have their columns. */
hf_status hf_rules_make_table(hf_row_rules *rules, hf_arena *arena, hf_error *err);
/* Appends the parser's fields, or nothing. */
hf_status hf_rows_add_record(hf_arrow_builder *batch, hf_row_parser *parser,
                             const hf_row_rules *rules, hf_error *err);

/* ---- json_lines.c: an object on each line, whose members are its fields ---- */

bool hf_starts_json_record(hf_bytes text);
/* For text that does not: fails if it is JSON in another form, or JSON lines below a title. */
hf_status hf_refuse_other_json(hf_bytes text, int64_t lines_above, hf_error *err);
/* Gives the rules the columns that these first lines and the catalog name. */
hf_status hf_json_name_columns(hf_row_rules *rules, hf_bytes text, hf_arena *arena, hf_error *err);
/* Sets the parser's fields and new fields from the line that its splitter has taken. */
hf_status hf_json_take_fields(hf_row_parser *parser, const hf_row_rules *rules, hf_error *err);
/* For one of those new fields, where there can be none. */
hf_status hf_refuse_new_field(hf_bytes name, hf_error *err);
/* Fails if that line has no string for a field whose column has got no type. */
hf_status hf_json_check_untold(const hf_row_parser *parser, hf_bytes name, hf_bytes value,
                               hf_error *err);

/* ---- fields.c ---- */

/*
 * What Java's Long.parseLong takes, or else a date. Never negative. A field that has two readings,
 * of which an option can choose one, gives HF_EUSAGE.
 */
hf_status hf_field_parse_time(int64_t *time, hf_bytes field, hf_time_form form,
                              const hf_import_options *options, hf_error *err);
/* Appends a TTL tag, unless the field is empty or 0. */
hf_status hf_field_parse_ttl(hf_buffer *tags, hf_bytes field, hf_error *err);

/* Passes a status through. What would be a usage error in an option is the data's fault here. */
static inline hf_status hf_as_bad_field(hf_status status, hf_error *err)
{
    return status == HF_EUSAGE ? (err->status = HF_EDATA) : status;
}

#endif
