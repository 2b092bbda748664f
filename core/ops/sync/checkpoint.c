#include "core/ops/sync/checkpoint.h"

#include "core/base/json.h"

#define FORMAT "hfsh-sync-checkpoint"
#define MAX_FILE_SIZE (1024 * HF_MIB)
#define DIGEST_LENGTH 64

static bool is_digest_or_null(const json_t *value)
{
    return json_is_null(value) || json_string_length(value) == DIGEST_LENGTH;
}

static bool is_time(const json_t *value)
{
    return json_is_integer(value);
}

static hf_status check_rows(json_t *rows, const char *name, bool (*is_sound)(const json_t *),
                            hf_error *err)
{
    hf_buffer row = {0};
    hf_status status =
        json_is_object(rows) ? HF_OK : hf_fail(err, HF_EDATA, "\"%s\" is malformed", name);
    const char *key;
    json_t *value;
    json_object_foreach(rows, key, value)
    {
        row.len = 0;
        if (status == HF_OK)
            status = hf_unescape(&row, hf_bytes_of(key), err);
        if (status == HF_OK && (row.len == 0 || row.len > HF_MAX_ROW_LENGTH || !is_sound(value)))
            status = hf_fail(err, HF_EDATA, "a %s row is impossible", name);
    }
    hf_buffer_release(&row);
    return status;
}

/* Of the fields that this version has, so that others can be added, and in no one layout. */
static hf_status digest_fields(hf_buffer *digest, const json_t *file, hf_error *err)
{
    static const char *const names[] = {"table",      "index",     "index_uuid", "shape",
                                        "may_delete", "send_from", "sweep",      "regions",
                                        "watched",    "timed",     "timed_until"};
    json_t *fields = json_array();
    bool failed = false;
    for (size_t i = 0; i < HF_COUNT(names); i++) {
        json_t *field = json_object_get(file, names[i]);
        failed |= json_array_append(fields, field ? field : json_false()) != 0;
    }
    char *text = failed ? NULL : json_dumps(fields, JSON_COMPACT | JSON_SORT_KEYS);
    json_decref(fields);
    if (!text)
        return hf_fail_memory(err);
    hf_sha256_hex(digest, hf_bytes_of(text));
    free(text);
    return hf_buffer_check(digest, err);
}

static hf_status parse_expiries(hf_checkpoint *checkpoint, json_t *file, hf_error *err)
{
    json_t *stated = json_object_get(file, "sha256");
    json_t *rows = json_object_get(file, "timed"), *horizon = json_object_get(file, "timed_until");
    if (!stated && !rows && !horizon) {
        checkpoint->standing = HF_CHECKPOINT_EARLY;
        return HF_OK;
    }
    hf_buffer digest = {0};
    hf_status status = digest_fields(&digest, file, err);
    bool matches = hf_bytes_equal(hf_buffer_bytes(&digest), hf_json_bytes(stated));
    hf_buffer_release(&digest);
    HF_TRY(status);
    if (!matches) {
        checkpoint->standing = HF_CHECKPOINT_ALTERED;
        checkpoint->may_delete = false;
        hf_checkpoint_forget_rows(checkpoint);
        return HF_OK;
    }
    HF_TRY(check_rows(rows, "timed", is_time, err));
    hf_expiries *expiries = &checkpoint->known.expiries;
    if (!json_is_null(horizon))
        expiries->horizon = json_integer_value(horizon);
    return json_object_update(expiries->rows, rows) == 0 ? HF_OK : hf_fail_memory(err);
}

static hf_status parse_version_1(hf_checkpoint *checkpoint, json_t *file, hf_error *err)
{
    const char *table, *index, *uuid, *shape;
    int may_delete, sweeping;
    json_t *send_from, *regions, *watched;
    json_error_t why;
    if (json_unpack_ex(file, &why, 0, "{ss ss ss ss sb so sb so so}", "table", &table, "index",
                       &index, "index_uuid", &uuid, "shape", &shape, "may_delete", &may_delete,
                       "send_from", &send_from, "sweep", &sweeping, "regions", &regions, "watched",
                       &watched) != 0)
        return hf_fail(err, HF_EDATA, "%s", why.text);
    hf_buffer_append_text(&checkpoint->table, table);
    hf_buffer_append_text(&checkpoint->index, index);
    hf_buffer_append_text(&checkpoint->uuid, uuid);
    hf_buffer_append_text(&checkpoint->shape, shape);
    if (checkpoint->table.failed || checkpoint->index.failed || checkpoint->uuid.failed ||
        checkpoint->shape.failed)
        return hf_fail_memory(err);
    checkpoint->may_delete = may_delete;
    checkpoint->sweeping = sweeping;
    checkpoint->sending = !json_is_null(send_from);
    if (checkpoint->sending && !json_is_string(send_from))
        return hf_fail(err, HF_EDATA, "\"send_from\" is malformed");
    HF_TRY(hf_unescape(&checkpoint->send_from, hf_json_bytes(send_from), err));
    HF_TRY(check_rows(watched, "watched", is_digest_or_null, err));
    if (json_object_update(checkpoint->known.watched, watched) != 0)
        return hf_fail_memory(err);
    HF_TRY(hf_table_state_parse(&checkpoint->table_state, regions, err));
    return parse_expiries(checkpoint, file, err);
}

static hf_status parse(hf_checkpoint *checkpoint, json_t *file, hf_error *err)
{
    const char *format;
    json_int_t version;
    if (json_unpack(file, "{ss sI}", "format", &format, "version", &version) != 0 ||
        strcmp(format, FORMAT) != 0)
        return hf_fail_fix(err, HF_EUSAGE, "name another file, or remove this one for a full pass",
                           "this is no checkpoint of hfsh sync, or a damaged one");
    if (version != HF_CHECKPOINT_VERSION)
        return hf_fail_fix(err, HF_EUSAGE,
                           "use the hfsh that wrote it, or remove it for a full pass",
                           "the checkpoint has version %lld, and this hfsh knows only %d",
                           (long long)version, HF_CHECKPOINT_VERSION);
    hf_status status = parse_version_1(checkpoint, file, err);
    if (status == HF_OK || status == HF_ENOMEM)
        return status;
    hf_error_prefix(err, "the checkpoint is damaged");
    hf_error_advise(err, "remove it for a full pass");
    return err->status = HF_EUSAGE;
}

hf_status hf_checkpoint_load(hf_checkpoint *checkpoint, hf_context *context, const char *path,
                             hf_error *err)
{
    hf_known_rows *known = &checkpoint->known;
    *known = (hf_known_rows){json_object(), {json_object(), HF_NEVER}};
    if (!known->watched || !known->expiries.rows)
        return hf_fail_memory(err);
    if (!path)
        return HF_OK;
    hf_buffer text = {0};
    hf_status status = hf_read_file(&text, context, path, MAX_FILE_SIZE, err);
    if (status == HF_ENOTFOUND || (status == HF_OK && text.len == 0)) {
        status = HF_OK;
    } else if (status == HF_OK) {
        json_t *file;
        status = hf_json_parse(&file, hf_buffer_bytes(&text), JSON_REJECT_DUPLICATES, NULL, err);
        if (status == HF_OK)
            status = parse(checkpoint, file, err);
        json_decref(file);
    }
    hf_buffer_release(&text);
    return hf_in_setting(status, path, err);
}

static hf_status replace_file(hf_context *context, const char *path, const char *text,
                              hf_error *err)
{
    hf_output *output;
    HF_TRY(hf_output_create(&output, context, path, true, err));
    hf_status status = hf_output_write(output, hf_bytes_of(text), err);
    if (status == HF_OK)
        status = hf_output_write(output, HF_LITERAL("\n"), err);
    if (status == HF_OK)
        status = hf_output_commit(output, err);
    hf_output_free(output);
    return status;
}

/* NULL if memory runs out. */
static char *text_of(hf_checkpoint *checkpoint)
{
    const hf_expiries *expiries = &checkpoint->known.expiries;
    hf_arena arena = {0};
    const char *send_from = hf_arena_escape(&arena, hf_buffer_bytes(&checkpoint->send_from));
    json_t *file = json_pack(
        "{ss si ss ss ss ss sb so sb sO sO sO so}", "format", FORMAT, "version",
        HF_CHECKPOINT_VERSION, "table", hf_buffer_text(&checkpoint->table), "index",
        hf_buffer_text(&checkpoint->index), "index_uuid", hf_buffer_text(&checkpoint->uuid),
        "shape", hf_buffer_text(&checkpoint->shape), "may_delete", checkpoint->may_delete,
        "send_from", checkpoint->sending ? json_string(send_from) : json_null(), "sweep",
        checkpoint->sweeping, "regions", checkpoint->table_state.json, "watched",
        checkpoint->known.watched, "timed", expiries->rows, "timed_until",
        expiries->horizon == HF_NEVER ? json_null() : json_integer(expiries->horizon));
    hf_buffer digest = {0};
    hf_error only_memory;
    char *text = NULL;
    if (digest_fields(&digest, file, &only_memory) == HF_OK &&
        json_object_set_new(file, "sha256", json_string(hf_buffer_text(&digest))) == 0)
        text = json_dumps(file, JSON_INDENT(1));
    json_decref(file);
    hf_buffer_release(&digest);
    hf_arena_release(&arena);
    return text;
}

hf_status hf_checkpoint_save(hf_checkpoint *checkpoint, hf_context *context, const char *path,
                             hf_error *err)
{
    char *text = text_of(checkpoint);
    hf_status status = text ? replace_file(context, path, text, err) : hf_fail_memory(err);
    free(text);
    return status;
}

void hf_checkpoint_forget_rows(hf_checkpoint *checkpoint)
{
    json_object_clear(checkpoint->known.watched);
    json_object_clear(checkpoint->known.expiries.rows);
}

void hf_checkpoint_release(hf_checkpoint *checkpoint)
{
    hf_buffer_release(&checkpoint->table);
    hf_buffer_release(&checkpoint->index);
    hf_buffer_release(&checkpoint->uuid);
    hf_buffer_release(&checkpoint->shape);
    hf_buffer_release(&checkpoint->send_from);
    hf_table_state_release(&checkpoint->table_state);
    json_decref(checkpoint->known.watched);
    json_decref(checkpoint->known.expiries.rows);
}
