/*
 * {"row":"r","family":"f","qualifier":"q","timestamp":"1","type":"Put","value":"v","seqid":"0"}
 *
 * Then "tags":[{"type":8,"value":"..."}] if the cell has any. --as adds "decoded", and a
 * catalog "key" and "name" too.
 */
#include <jansson.h>

#include "core/base/json.h"
#include "core/base/number.h"
#include "core/text/dump_line.h"
#include "core/text/print_line.h"

#define EXAMPLE                                                                                    \
    "a cell is {\"row\":\"r\",\"family\":\"f\",\"qualifier\":\"q\",\"timestamp\":\"1\","           \
    "\"type\":\"Put\",\"value\":\"v\"}"

/* ---- Printing ---- */

static hf_escapes escapes[HF_FIELD_FORMS];

static void prepare(void)
{
    hf_field_escapes_init(escapes, '"', "\\\"", "\\\\");
}

static uint8_t *make_stamp(uint8_t *to, hf_formatter *formatter, const hf_key *key)
{
    (void)formatter;
    to = hf_store_decimal(HF_PUT(to, "\",\"timestamp\":\""), key->timestamp);
    return HF_PUT(hf_store_type(HF_PUT(to, "\",\"type\":\""), key->type), "\",\"value\":\"");
}

static HF_ALWAYS_INLINE uint8_t *put_line(uint8_t *to, hf_formatter *formatter, const hf_cell *cell,
                                          hf_field_form form, hf_vector_copy *copy)
{
    const hf_key *key = &cell->key;
    to = hf_vector_escape(HF_PUT(to, "{\"row\":\""), key->row, &escapes[form], copy);
    to = hf_vector_escape(HF_PUT(to, "\",\"family\":\""), key->family, &escapes[form], copy);
    to = hf_vector_escape(HF_PUT(to, "\",\"qualifier\":\""), key->qualifier, &escapes[form], copy);
    to = hf_vector_escape(hf_put_stamp(to, formatter, key, make_stamp), cell->value, &escapes[form],
                          copy);
    if (form == HF_FIELD_TEXT && formatter->is_decoded)
        to = hf_vector_escape(HF_PUT(to, "\",\"decoded\":\""), formatter->decoded, &escapes[form],
                              copy);
    to = HF_PUT(hf_put_number(HF_PUT(to, "\",\"seqid\":\""), cell->seqid), "\"");
    if (cell->tags.len) {
        to = HF_PUT(to, ",\"tags\":[");
        hf_tag tag;
        for (hf_bytes tags = cell->tags; hf_tags_next(&tag, &tags);) {
            to = HF_PUT(hf_put_number(HF_PUT(to, "{\"type\":"), tag.type), ",\"value\":\"");
            to = HF_PUT(hf_vector_escape(to, tag.data, &escapes[HF_FIELD_STORED], hf_copy_16),
                        "\"}");
            *to++ = tags.len ? ',' : ']';
        }
    }
    return HF_PUT(form == HF_FIELD_TEXT ? hf_bytes_put(to, formatter->members) : to, "}");
}

HF_DEFINE_LINE_LOOPS(loops, put_line);

const hf_printer hf_jsonl_printer = {
    .prepare = prepare, .loops = &loops, .is_json = true, .keeps_stored_value = true};

/* ---- Parsing ---- */

static hf_bytes string_of(const json_t *string)
{
    return hf_bytes_at(json_string_value(string), json_string_length(string));
}

static hf_status read_string(hf_bytes *text, const json_t *object, const char *name, hf_error *err)
{
    const json_t *member = json_object_get(object, name);
    if (!json_is_string(member))
        return hf_fail_fix(err, HF_EDATA, EXAMPLE, "\"%s\" is %s", name,
                           member ? "not a string" : "missing");
    *text = string_of(member);
    return HF_OK;
}

static hf_status read_bytes(hf_bytes *bytes, hf_buffer *storage, const json_t *object,
                            const char *name, hf_error *err)
{
    hf_bytes text;
    HF_TRY(read_string(&text, object, name, err));
    return hf_dump_parse_bytes(bytes, storage, text, name, err);
}

static hf_status read_timestamp(int64_t *timestamp, const json_t *object, hf_error *err)
{
    const json_t *member = json_object_get(object, "timestamp");
    if (json_is_real(member))
        return hf_fail_fix(err, HF_EDATA, "write it as a string of digits, which no tool rounds",
                           "\"timestamp\" is not a whole number");
    if (json_is_integer(member)) {
        *timestamp = json_integer_value(member);
        return HF_OK;
    }
    hf_bytes text;
    HF_TRY(read_string(&text, object, "timestamp", err));
    return hf_dump_parse_timestamp(timestamp, text, err);
}

static hf_status read_seqid(uint64_t *seqid, const json_t *member, hf_error *err)
{
    int64_t value = json_integer_value(member);
    if (member && !json_is_integer(member) && !hf_parse_i64(&value, string_of(member)))
        return hf_fail(err, HF_EDATA, "\"seqid\" is not a whole number");
    *seqid = (uint64_t)value;
    return HF_OK;
}

static hf_status read_tags(hf_cell *cell, hf_buffer *storage, const json_t *tags, hf_error *err)
{
    bool sound = !tags || json_is_array(tags);
    for (size_t i = 0; sound && i < json_array_size(tags); i++) {
        const json_t *type = json_object_get(json_array_get(tags, i), "type");
        const json_t *value = json_object_get(json_array_get(tags, i), "value");
        sound = json_is_integer(type) && json_is_string(value);
        if (sound)
            HF_TRY(
                hf_dump_parse_tag(cell, storage, json_integer_value(type), string_of(value), err));
    }
    return sound ? HF_OK
                 : hf_fail_fix(err, HF_EDATA, "write \"tags\":[{\"type\":8,\"value\":\"...\"}]",
                               "\"tags\" is not a list of tags");
}

/* A misspelt name would otherwise lose what it holds. */
static hf_status refuse_unknown_names(json_t *object, hf_error *err)
{
    static const char *const names[] = {"row",     "family", "qualifier", "timestamp",
                                        "type",    "value",  "seqid",     "tags",
                                        "decoded", "key",    "name"};
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const char *name = json_object_iter_key(at);
        size_t i = 0;
        while (i < HF_COUNT(names) && strcmp(name, names[i]) != 0)
            i++;
        if (i == HF_COUNT(names))
            return hf_fail_fix(err, HF_EDATA, EXAMPLE, "a cell has no \"%s\"",
                               hf_show(hf_bytes_of(name)).text);
    }
    return HF_OK;
}

static hf_status read_cell(hf_cell *cell, hf_buffer *storage, json_t *object, hf_error *err)
{
    hf_key *key = &cell->key;
    HF_TRY(refuse_unknown_names(object, err));
    HF_TRY(read_bytes(&key->row, storage, object, "row", err));
    HF_TRY(read_bytes(&key->family, storage, object, "family", err));
    HF_TRY(read_bytes(&key->qualifier, storage, object, "qualifier", err));
    HF_TRY(read_timestamp(&key->timestamp, object, err));
    hf_bytes type = HF_LITERAL("Put");
    if (json_object_get(object, "type"))
        HF_TRY(read_string(&type, object, "type", err));
    HF_TRY(hf_dump_parse_type(&key->type, type, err));
    if (key->type == HF_TYPE_PUT || json_object_get(object, "value"))
        HF_TRY(read_bytes(&cell->value, storage, object, "value", err));
    HF_TRY(read_seqid(&cell->seqid, json_object_get(object, "seqid"), err));
    return read_tags(cell, storage, json_object_get(object, "tags"), err);
}

/* The objects may stand in an array, or one after another. */
static hf_status take_cell(hf_cell *cell, hf_buffer *storage, hf_bytes *text, hf_error *err)
{
    while (text->len > 0 && text->ptr[0] && strchr("[,] \t\r\n", text->ptr[0]))
        *text = hf_bytes_after(*text, 1);
    if (text->len == 0)
        return HF_END;
    if (text->ptr[0] != '{')
        return hf_fail_fix(err, HF_EDATA, EXAMPLE, "the text is not JSON, or no object");
    if (hf_json_has_more_values(*text, HF_MAX_FIELDS))
        return hf_fail_fix(err, HF_EDATA, EXAMPLE, "the object has more than %d fields",
                           HF_MAX_FIELDS);
    json_error_t problem;
    json_t *object;
    HF_TRY(hf_json_parse(&object, *text,
                         JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES | JSON_DISABLE_EOF_CHECK, &problem,
                         err));
    if (!object)
        return hf_fail_fix(err, HF_EDATA, "in a JSON string, the byte \\xHH is \\\\xHH",
                           "the object that starts here is not JSON: %s", problem.text);
    hf_status status = read_cell(cell, storage, object, err);
    json_decref(object);
    if (status == HF_OK)
        *text = hf_bytes_after(*text, (size_t)problem.position);
    return status;
}

const hf_parser hf_jsonl_parser = {
    .dialect = {.separator = '\n', .braced = true},
    .line_start = "{\"",
    .take_cell = take_cell,
};
