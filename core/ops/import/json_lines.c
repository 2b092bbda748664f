#include "core/base/json.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/io/lines.h"
#include "core/ops/import/rows.h"

#define SAMPLED_SIZE (256 * HF_KIB)
#define LEAST_ROUNDED_DIGITS 16
#define MOST_TITLE_LINES 10

bool hf_starts_json_record(hf_bytes text)
{
    text = hf_line_trim(text);
    return hf_bytes_starts_with(text, HF_LITERAL("{")) &&
           hf_bytes_starts_with(hf_line_trim(hf_bytes_after(text, 1)), HF_LITERAL("\""));
}

static bool starts_object(hf_bytes text)
{
    return hf_bytes_starts_with(text, HF_LITERAL("{")) &&
           hf_bytes_starts_with(hf_bytes_trim(hf_bytes_after(text, 1)), HF_LITERAL("\""));
}

hf_status hf_refuse_other_json(hf_bytes text, int64_t lines_above, hf_error *err)
{
    hf_bytes start = hf_bytes_trim(text);
    if (starts_object(start))
        return hf_fail_fix(err, HF_EDATA, "put each on one line, with `jq -c .`",
                           "the JSON objects take several lines");
    if (hf_bytes_starts_with(start, HF_LITERAL("[")) &&
        starts_object(hf_bytes_trim(hf_bytes_after(start, 1))))
        return hf_fail_fix(err, HF_EDATA, "put each object on its own line, with `jq -c '.[]'`",
                           "this is a JSON array, not JSON lines");
    hf_lines lines = {.rest = text};
    hf_bytes line;
    for (int64_t count = 0; count <= MOST_TITLE_LINES && hf_lines_next(&line, &lines); count++) {
        if (hf_starts_json_record(line)) {
            hf_error_set(err, HF_EDATA, NULL, -1, "text stands above the JSON lines");
            hf_error_advise(err, "remove it, or add --skip-lines %jd",
                            (intmax_t)(lines_above + count));
            return HF_EDATA;
        }
    }
    return HF_OK;
}

/* Numbers become strings, since the library would round them to doubles and drop final zeros. */
static void quote_numbers(hf_buffer *out, hf_bytes line)
{
    size_t copied = 0;
    for (size_t at = 0; at < line.len; at++) {
        if (line.ptr[at] == '"') {
            while (++at < line.len && line.ptr[at] != '"')
                at += line.ptr[at] == '\\';
        } else if (line.ptr[at] == '-' || isdigit(line.ptr[at])) {
            size_t length = strspn((const char *)line.ptr + at, "+-.0123456789Ee");
            hf_buffer_append(out, hf_bytes_at(line.ptr + copied, at - copied));
            hf_buffer_append_byte(out, '"');
            hf_buffer_append(out, hf_bytes_at(line.ptr + at, length));
            hf_buffer_append_byte(out, '"');
            copied = at + length;
            at = copied - 1;
        }
    }
    hf_buffer_append(out, hf_bytes_after(line, copied));
}

static hf_status parse_record(hf_row_parser *parser, hf_error *err)
{
    hf_buffer *text = &parser->json_text;
    text->len = 0;
    json_decref(parser->record);
    parser->record = NULL;
    if (hf_json_has_more_values(parser->splitter.line, HF_MAX_FIELDS))
        return hf_fail_fix(err, HF_EDATA, "write one record on each line, as `jq -c` does",
                           "the line has more than %d fields", HF_MAX_FIELDS);
    quote_numbers(text, parser->splitter.line);
    HF_TRY(hf_buffer_check(text, err));
    json_error_t fault;
    HF_TRY(hf_json_parse(&parser->record, hf_buffer_bytes(text),
                         JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL, &fault, err));
    if (json_is_object(parser->record))
        return HF_OK;
    return hf_fail_fix(err, HF_EDATA, "write one whole object on each line, as `jq -c` does",
                       "the line is no JSON object: %s",
                       parser->record ? "it is an array" : hf_show(hf_bytes_of(fault.text)).text);
}

/* Fields need HF_SLACK. No string is longer than it was in the line, so the buffer never moves. */
static hf_status value_of(hf_bytes *value, hf_buffer *room, json_t *member, hf_bytes name,
                          hf_error *err)
{
    if (json_is_array(member) || json_is_object(member))
        return hf_fail_fix(err, HF_EDATA, "give it as a string, to store its text",
                           "\"%s\" is an array or an object", hf_show(name).text);
    hf_bytes text = json_is_boolean(member)
                        ? hf_bytes_of(json_is_true(member) ? "true" : "false")
                        : hf_bytes_at(json_string_value(member), json_string_length(member));
    hf_buffer_append(room, text);
    *value = json_is_string(member) && text.len == 0
                 ? hf_bytes_at(hf_quoted_empty, 0)
                 : hf_bytes_after(hf_buffer_bytes(room), room->len - text.len);
    return HF_OK;
}

hf_status hf_refuse_new_field(hf_bytes name, hf_error *err)
{
    return hf_fail_fix(err, HF_EUSAGE,
                       "put it in the first line too, as null if it has no value there",
                       "none of the first lines has \"%s\"", hf_show(name).text);
}

static hf_status parse_with_numbers(json_t **record, const hf_row_parser *parser, hf_error *err)
{
    return hf_json_parse(record, parser->splitter.line, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL,
                         NULL, err);
}

hf_status hf_json_check_untold(const hf_row_parser *parser, hf_bytes name, hf_bytes value,
                               hf_error *err)
{
    if (value.len == 0 || !strchr("-0123456789tf", value.ptr[0]))
        return HF_OK;
    json_t *record;
    HF_TRY(parse_with_numbers(&record, parser, err));
    const json_t *member = json_object_get(record, (const char *)name.ptr);
    bool is_typed = json_is_number(member) || json_is_boolean(member);
    json_decref(record);
    return is_typed ? hf_fail_fix(err, HF_EUSAGE,
                                  "give its type with --catalog, or store all as text with --as-is",
                                  "\"%s\" is no string, but the first lines do not show its type",
                                  hf_show(name).text)
                    : HF_OK;
}

/* A double rounds whole numbers above 2^53, such as ids, and nobody has asked for one. */
static hf_status check_unrounded(const hf_columns *columns, size_t position, hf_named_field field,
                                 hf_error *err)
{
    int64_t number;
    if (field.value.len < LEAST_ROUNDED_DIGITS || !hf_parse_i64(&number, field.value) ||
        ((double)number < 0x1p63 && (int64_t)(double)number == number))
        return HF_OK;
    for (size_t i = 0; i < columns->use_count; i++) {
        if (columns->uses[i].field == position && columns->uses[i].type == HF_VALUE_DOUBLE &&
            !columns->uses[i].has_stated_type)
            return hf_fail_fix(err, HF_EUSAGE,
                               "give its type with --catalog, or store all as text with --as-is",
                               "\"%s\" is a double by the first lines, which would round %s",
                               hf_show(field.name).text, hf_show(field.value).text);
    }
    return HF_OK;
}

hf_status hf_json_take_fields(hf_row_parser *parser, const hf_row_rules *rules, hf_error *err)
{
    size_t count = rules->columns.field_count;
    HF_TRY(parse_record(parser, err));
    HF_TRY(HF_ARRAY_RESERVE(&parser->own_fields, count, err));
    hf_bytes *fields = parser->own_fields.items;
    for (size_t i = 0; i < count; i++)
        fields[i] = HF_NO_BYTES;
    parser->fields = fields;
    parser->count = count;
    parser->new_fields.count = parser->json_text.len = 0;
    const char *key;
    json_t *member;
    json_object_foreach(parser->record, key, member)
    {
        hf_named_field field = {.name = hf_bytes_of(key)};
        HF_TRY(value_of(&field.value, &parser->json_text, member, field.name, err));
        json_t *position = json_object_get(rules->positions, key);
        if (position && rules->is_untold[json_integer_value(position)])
            HF_TRY(hf_json_check_untold(parser, field.name, field.value, err));
        if (position)
            HF_TRY(
                check_unrounded(&rules->columns, (size_t)json_integer_value(position), field, err));
        if (position)
            fields[json_integer_value(position)] = field.value;
        else
            HF_TRY(HF_ARRAY_PUSH(&parser->new_fields, field, err));
    }
    return HF_OK;
}

typedef HF_ARRAY(hf_bytes) name_list;

static hf_status add_name(name_list *names, hf_row_rules *rules, hf_bytes name, hf_arena *arena,
                          hf_error *err)
{
    const char *key = hf_arena_printf(arena, "%.*s", (int)name.len, (const char *)name.ptr);
    HF_TRY(hf_arena_check(arena, err));
    if (json_object_set_new(rules->positions, key, json_integer((json_int_t)names->count)) != 0)
        return hf_fail_memory(err);
    return HF_ARRAY_PUSH(names, hf_bytes_of(key), err);
}

/* HF_END after the sample, which begins at `start`. */
static hf_status next_sampled(hf_splitter *line, const uint8_t *start, hf_error *err)
{
    hf_status status =
        (size_t)(line->rest.ptr - start) < SAMPLED_SIZE ? hf_splitter_next(line, err) : HF_END;
    return status < 0 && !hf_is_fatal(status) ? HF_END : status;
}

/* A bad line is met again, and told of, when the data is read. */
static hf_status add_sampled_names(name_list *names, hf_row_rules *rules, hf_row_parser *parser,
                                   hf_arena *arena, hf_error *err)
{
    hf_splitter *line = &parser->splitter;
    const uint8_t *start = line->rest.ptr;
    hf_status status;
    while ((status = next_sampled(line, start, err)) == HF_OK) {
        status = parse_record(parser, err);
        if (status < 0 && (line->number == 1 || hf_is_fatal(status)))
            return status;
        const char *key;
        json_t *member;
        json_object_foreach(parser->record, key, member)
        {
            if (!json_object_get(rules->positions, key))
                HF_TRY(add_name(names, rules, hf_bytes_of(key), arena, err));
        }
    }
    return status < 0 ? status : HF_OK;
}

static hf_status add_catalog_names(name_list *names, hf_row_rules *rules, hf_arena *arena,
                                   hf_error *err)
{
    const hf_catalog *catalog = rules->options->naming.catalog;
    bool *is_named = hf_arena_array(arena, catalog->field_count, sizeof *is_named);
    if (!is_named)
        return hf_fail_memory(err);
    for (size_t i = 0; i < names->count; i++) {
        hf_column column = hf_column_parse(names->items[i]);
        const hf_field *field = hf_catalog_field(catalog, names->items[i]);
        if (!field && !column.whole_family)
            field = hf_catalog_column(
                catalog, &(hf_key){.family = column.family, .qualifier = column.qualifier});
        if (field)
            is_named[field - catalog->fields] = true;
    }
    for (size_t i = 0; i < catalog->field_count; i++) {
        if (!is_named[i] && !catalog->fields[i].is_key)
            HF_TRY(add_name(names, rules, catalog->fields[i].name, arena, err));
    }
    return HF_OK;
}

enum {
    SEEN_WHOLE = 1,
    SEEN_REAL = 2,
    SEEN_BOOLEAN = 4,
    SEEN_TEXT = 8
};

/* `typed` is the member with numbers as numbers. A whole one beyond 64 bits stays text. */
static uint8_t kind_of(const json_t *member, const json_t *typed)
{
    const char *text = json_string_value(member);
    int64_t ignored;
    if (!json_is_number(typed))
        return json_is_boolean(member) ? SEEN_BOOLEAN : SEEN_TEXT;
    if (strpbrk(text, ".Ee"))
        return SEEN_REAL;
    return hf_parse_i64(&ignored, hf_bytes_of(text)) ? SEEN_WHOLE : SEEN_TEXT;
}

static hf_status note_kinds(uint8_t *seen, const hf_row_rules *rules, hf_row_parser *parser,
                            hf_error *err)
{
    json_t *typed, *member;
    const char *key;
    HF_TRY(hf_only_fatal(parse_record(parser, err)));
    HF_TRY(parse_with_numbers(&typed, parser, err));
    json_object_foreach(parser->record, key, member)
    {
        json_t *position = json_object_get(rules->positions, key);
        if (position && !json_is_null(member))
            seen[json_integer_value(position)] |= kind_of(member, json_object_get(typed, key));
    }
    json_decref(typed);
    return HF_OK;
}

/* A column has one type, or no reader could tell its values apart. Mixed kinds are text. */
static hf_status sample_types(hf_row_rules *rules, size_t count, hf_row_parser *parser,
                              hf_arena *arena, hf_error *err)
{
    uint8_t *seen = hf_arena_array(arena, count, sizeof *seen);
    hf_value_type *types = hf_arena_array(arena, count, sizeof *types);
    rules->is_untold = hf_arena_array(arena, count, sizeof *rules->is_untold);
    if (!seen || !types || !rules->is_untold)
        return hf_fail_memory(err);
    hf_splitter *line = &parser->splitter;
    const uint8_t *start = line->rest.ptr;
    hf_status status = HF_OK;
    while (!rules->options->as_is && (status = next_sampled(line, start, err)) == HF_OK)
        HF_TRY(note_kinds(seen, rules, parser, err));
    HF_TRY(status);
    for (size_t i = 0; i < count; i++) {
        types[i] = seen[i] == SEEN_WHOLE                  ? HF_VALUE_LONG
                   : (seen[i] & ~SEEN_WHOLE) == SEEN_REAL ? HF_VALUE_DOUBLE
                   : seen[i] == SEEN_BOOLEAN              ? HF_VALUE_BOOLEAN
                                                          : HF_VALUE_TEXT;
        rules->is_untold[i] = !seen[i] && !rules->options->as_is;
    }
    rules->naming.types = types;
    rules->naming.type_count = count;
    return HF_OK;
}

/* Only a column that has no type by other means needs one from its values. */
static void settle_untold(hf_row_rules *rules)
{
    const hf_columns *columns = &rules->columns;
    const size_t others[] = {columns->row_field, columns->time_field, columns->ttl_field};
    for (size_t i = 0; i < columns->use_count; i++)
        rules->is_untold[columns->uses[i].field] &= !columns->uses[i].has_stated_type;
    for (size_t i = 0; i < HF_COUNT(others) + columns->key_count; i++) {
        size_t field = i < HF_COUNT(others) ? others[i] : columns->key_fields[i - HF_COUNT(others)];
        if (field != HF_NO_FIELD)
            rules->is_untold[field] = false;
    }
}

hf_status hf_json_name_columns(hf_row_rules *rules, hf_bytes text, hf_arena *arena, hf_error *err)
{
    hf_row_parser parser = {0};
    name_list names = {0};
    rules->positions = json_object();
    if (!rules->positions)
        return hf_fail_memory(err);
    hf_splitter_start(&parser.splitter, text, HF_WHOLE_LINES);
    hf_status status = add_sampled_names(&names, rules, &parser, arena, err);
    if (status == HF_OK && rules->options->naming.catalog)
        status = add_catalog_names(&names, rules, arena, err);
    hf_splitter_start(&parser.splitter, text, HF_WHOLE_LINES);
    if (status == HF_OK)
        status = sample_types(rules, names.count, &parser, arena, err);
    if (status == HF_OK)
        status = hf_rules_name_columns(rules, names.items, names.count, arena, err);
    if (status == HF_OK)
        settle_untold(rules);
    rules->columns.has_nulls = true;
    hf_row_parser_release(&parser);
    free(names.items);
    return status;
}
