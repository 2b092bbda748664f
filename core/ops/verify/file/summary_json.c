#include "core/ops/verify/file/summary_json.h"

#include <jansson.h>

#include "core/base/json.h"
#include "core/base/text.h"

/* clang-format off */
#define NUMBERS(X) \
    X(state, HF_FILE_OPENED) X(order, HF_ORDER_UNKNOWN) X(compression, HF_COMPRESSION_BROTLI) \
    X(encoding, HF_ENCODING_PREFIX_TREE) X(major, 3) X(minor, 255) X(encrypted, 1) \
    X(for_bulk_load, 1) X(keeps_seqids, 1) X(has_rows, 1) X(stale_tail, 1) X(complete, 1) \
    X(sorted, 1) X(undecodable, 1) X(bulkload_time, ANY) X(declared_cells, ANY) X(totals.cells, ANY) \
    X(totals.puts, ANY) X(totals.markers, ANY) X(totals.family_markers, ANY) \
    X(totals.min_ts, ANY) X(totals.max_ts, ANY) X(totals.earliest_put_ts, ANY) \
    X(totals.earliest_tag_expiry, ANY) X(totals.max_seqid, ANY) X(totals.max_tags_length, ANY) \
    X(totals.most_row_bytes, ANY) X(totals.most_versions, ANY) X(historical, 1) \
    X(bloom, HF_BLOOM_ROW_PREFIX) X(info_fault, HF_INFO_STOPS_READER) X(has_index, 1) \
    X(has_last_key, 1)
#define STRINGS(X) \
    X(comparator) X(first_row) X(last_row) X(family) X(widest_row) X(compaction_event)
/* clang-format on */
#define ANY UINT64_MAX

static json_t *pack_bytes(hf_bytes bytes)
{
    hf_buffer text = {0};
    hf_escape(&text, bytes);
    json_t *string = text.failed ? NULL : json_string(hf_buffer_text(&text));
    hf_buffer_release(&text);
    return string;
}

hf_status hf_summary_append_json(hf_buffer *out, const hf_file_summary *file, hf_error *err)
{
    json_t *findings = json_array();
    json_t *mobs = json_array();
    int failed = 0;
    for (size_t i = 0; i < file->findings.count; i++) {
        const hf_finding *finding = &file->findings.items[i];
        failed |= json_array_append_new(
            findings,
            json_pack("[sIIo]", finding->kind->id, (json_int_t)finding->offset,
                      (json_int_t)finding->count, pack_bytes(hf_bytes_of(finding->message))));
    }
    for (size_t i = 0; i < file->mob_references.count; i++) {
        const hf_cell *cell = &file->mob_references.items[i];
        failed |= json_array_append_new(
            mobs, json_pack("[ooIoo]", pack_bytes(cell->key.row), pack_bytes(cell->key.qualifier),
                            (json_int_t)cell->key.timestamp, pack_bytes(cell->value),
                            pack_bytes(cell->tags)));
    }
    json_t *line = json_pack(
        "{ss so sI sI so so}", "hfsh", HF_VERSION, "path", pack_bytes(hf_bytes_of(file->path)),
        "size", (json_int_t)file->entry.size, "modified", (json_int_t)file->entry.modified_ms,
        "findings", findings, "mob", mobs);
#define PACK_NUMBER(name, most)                                                                    \
    failed |= json_object_set_new(line, #name, json_integer((json_int_t)file->name));
#define PACK_STRING(name) failed |= json_object_set_new(line, #name, pack_bytes(file->name));
    NUMBERS(PACK_NUMBER)
    STRINGS(PACK_STRING)
    char *text = failed ? NULL : json_dumps(line, JSON_COMPACT);
    json_decref(line);
    if (!text)
        return hf_fail_memory(err);
    hf_buffer_printf(out, "%s\n", text);
    free(text);
    return hf_buffer_check(out, err);
}

struct unpacker {
    hf_arena *arena;
    bool failed, lacks_memory;
};

static hf_bytes unpack_bytes(struct unpacker *from, const json_t *string)
{
    hf_bytes bytes = HF_LITERAL("");
    hf_error ignored;
    const char *text = json_string_value(string);
    hf_status status =
        text ? hf_unescape_typed(&bytes, hf_bytes_of(text), from->arena, &ignored) : HF_EDATA;
    from->failed |= status < 0;
    from->lacks_memory |= status == HF_ENOMEM;
    return bytes;
}

static uint64_t unpack_number(struct unpacker *from, const json_t *number, uint64_t most)
{
    uint64_t value = (uint64_t)json_integer_value(number);
    from->failed |= !json_is_integer(number) || value > most;
    return HF_MIN(value, most);
}

static hf_status unpack_summary(hf_file_summary *file, struct unpacker *from, const json_t *line,
                                hf_error *err)
{
#define UNPACK_NUMBER(name, most)                                                                  \
    file->name = (__typeof__(file->name))unpack_number(from, json_object_get(line, #name), most);
#define UNPACK_STRING(name) file->name = unpack_bytes(from, json_object_get(line, #name));
    NUMBERS(UNPACK_NUMBER)
    STRINGS(UNPACK_STRING)
    size_t index;
    const json_t *item;
    json_array_foreach(json_object_get(line, "findings"), index, item)
    {
        const char *id = json_string_value(json_array_get(item, 0));
        hf_bytes message = unpack_bytes(from, json_array_get(item, 3));
        from->failed |= !hf_finding_kind_of(id);
        if (!from->failed)
            hf_found(&file->findings, id, file->path, json_integer_value(json_array_get(item, 1)),
                     unpack_number(from, json_array_get(item, 2), ANY), "%.*s", (int)message.len,
                     (const char *)message.ptr);
    }
    json_array_foreach(json_object_get(line, "mob"), index, item)
    {
        hf_cell cell = {.key = {unpack_bytes(from, json_array_get(item, 0)), file->family,
                                unpack_bytes(from, json_array_get(item, 1)),
                                json_integer_value(json_array_get(item, 2)), HF_TYPE_PUT},
                        .value = unpack_bytes(from, json_array_get(item, 3)),
                        .tags = unpack_bytes(from, json_array_get(item, 4))};
        HF_TRY(hf_mob_references_add(&file->mob_references, &cell, from->arena, err));
    }
    file->known = true;
    return hf_finding_list_check(&file->findings, err);
}

static hf_status parse_line(const json_t *line, hf_summary_finder *find, void *state, hf_error *err)
{
    hf_arena scratch = {0};
    struct unpacker from = {.arena = &scratch};
    from.failed |=
        !hf_bytes_equal(unpack_bytes(&from, json_object_get(line, "hfsh")), HF_LITERAL(HF_VERSION));
    hf_bytes path = hf_arena_copy(&scratch, unpack_bytes(&from, json_object_get(line, "path")));
    hf_file_summary *file = from.failed || !path.ptr ? NULL : find((const char *)path.ptr, state);
    from.lacks_memory |= scratch.failed;
    hf_arena_release(&scratch);
    if (file && !file->known &&
        file->entry.size == unpack_number(&from, json_object_get(line, "size"), ANY) &&
        file->entry.modified_ms == json_integer_value(json_object_get(line, "modified"))) {
        from.arena = &file->findings.arena;
        HF_TRY(unpack_summary(file, &from, line, err));
    }
    if (from.lacks_memory)
        return hf_fail_memory(err);
    if (from.failed)
        return hf_fail(err, HF_EUSAGE, "this is no summary that hfsh " HF_VERSION " wrote");
    return HF_OK;
}

hf_status hf_summaries_parse(hf_bytes lines, hf_summary_finder *find, void *state, hf_error *err)
{
    for (int64_t number = 1; lines.len > 0; number++) {
        const uint8_t *end = memchr(lines.ptr, '\n', lines.len);
        hf_bytes text = hf_bytes_at(lines.ptr, end ? (size_t)(end + 1 - lines.ptr) : lines.len);
        lines = hf_bytes_after(lines, text.len);
        if (hf_bytes_trim(text).len == 0)
            continue;
        json_t *line;
        HF_TRY(hf_json_parse(&line, text, 0, NULL, err));
        hf_status status = parse_line(line, find, state, err);
        json_decref(line);
        if (status < 0) {
            err->line = number;
            return status;
        }
    }
    return HF_OK;
}
