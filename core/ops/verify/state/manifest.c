#include "core/ops/verify/state/manifest.h"

#include <jansson.h>

#include "core/base/json.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/codec/checksum.h"
#include "core/hfile/read/scan.h"
#include "core/schema/names.h"
#include "core/time/timestamp.h"

#define MAX_MANIFEST_SIZE (1024 * HF_MIB)

/* ---- Digests ---- */

void hf_digest_add(hf_digest *digest, const hf_cell *cell)
{
    const hf_key *key = &cell->key;
    uint8_t head[17];
    hf_store_be64(head, (uint64_t)key->row.len << 32 | key->qualifier.len);
    hf_store_be64(head + 8, (uint64_t)key->timestamp);
    head[16] = key->type;
    uint64_t hash = hf_crc64(0, hf_bytes_at(head, sizeof head));
    hash = hf_crc64(hf_crc64(hf_crc64(hash, key->row), key->qualifier), cell->value);
    /* A CRC is linear, so without this two cells could trade their values unnoticed. */
    hash = (hash ^ hash >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    digest->sum += hash ^ hash >> 29;
    bool is_first = digest->cells++ == 0;
    digest->min_ts = is_first ? key->timestamp : HF_MIN(digest->min_ts, key->timestamp);
    digest->max_ts = is_first ? key->timestamp : HF_MAX(digest->max_ts, key->timestamp);
}

static hf_status digest_batch(hf_digest *digest, hf_held_cell *last, const hf_batch *batch,
                              hf_error *err)
{
    const hf_key *previous = last->present ? &last->cell.key : NULL;
    for (size_t i = 0; i < batch->count; previous = &batch->cells[i++].key) {
        if (!previous || hf_key_compare(previous, &batch->cells[i].key) != 0)
            hf_digest_add(digest, &batch->cells[i]);
    }
    return hf_hold_key(last, &batch->cells[batch->count - 1].key, err);
}

hf_status hf_digest_file(hf_digest *digest, hf_context *context, const char *path, hf_error *err)
{
    *digest = (hf_digest){0};
    hf_reader *reader;
    HF_TRY(hf_reader_open(&reader, context, path, err));
    hf_cursor *cursor;
    HF_TRY(hf_reader_cursor(&cursor, reader, &(hf_cursor_options){.owns_reader = true}, err));
    hf_held_cell last = {0};
    hf_batch batch;
    hf_status status;
    while ((status = hf_cursor_next_batch(&batch, cursor, err)) == HF_OK &&
           (status = digest_batch(digest, &last, &batch, err)) == HF_OK)
        continue;
    hf_held_release(&last);
    hf_cursor_free(cursor);
    return status < 0 ? status : HF_OK;
}

int hf_file_outline_compare(const hf_file_outline *a, const hf_file_outline *b)
{
    int order = hf_bytes_compare(a->family, b->family);
    if (order == 0)
        order = hf_bytes_compare(a->first_row, b->first_row);
    if (order == 0)
        order = hf_bytes_compare(a->last_row, b->last_row);
    if (order == 0 && a->size != b->size)
        order = a->size < b->size ? -1 : 1;
    return order != 0 ? order : (a->cells > b->cells) - (a->cells < b->cells);
}

/* ---- Reading ---- */

static bool parse_digest(hf_digest *digest, json_t *object)
{
    const char *sum, *min_ts, *max_ts;
    json_int_t cells;
    if (json_unpack(object, "{sI ss ss ss}", "cells", &cells, "sum", &sum, "min_ts", &min_ts,
                    "max_ts", &max_ts) != 0)
        return false;
    digest->cells = (uint64_t)cells;
    return cells > 0 && hf_parse_u64(&digest->sum, hf_bytes_of(sum)) &&
           hf_parse_i64(&digest->min_ts, hf_bytes_of(min_ts)) &&
           hf_parse_i64(&digest->max_ts, hf_bytes_of(max_ts));
}

static hf_status parse_file(hf_manifest_file *file, json_t *object, hf_arena *arena, hf_error *err)
{
    const char *path, *family, *first_row, *last_row;
    json_int_t size, cells;
    json_t *digest = NULL;
    json_error_t fault;
    if (json_unpack_ex(object, &fault, 0, "{ss ss sI sI ss ss s?o}", "path", &path, "family",
                       &family, "size", &size, "cells", &cells, "first_row", &first_row, "last_row",
                       &last_row, "digest", &digest) != 0)
        return hf_fail(err, HF_EUSAGE, "%s", fault.text);
    *file = (hf_manifest_file){hf_arena_printf(arena, "%s", path),
                               .outline = {.size = (uint64_t)size, .cells = (uint64_t)cells}};
    if (size < 0 || cells < 0 || (digest && !parse_digest(&file->digest, digest)))
        return hf_fail(err, HF_EUSAGE, "its size, cells or digest is malformed");
    HF_TRY(hf_unescape_typed(&file->outline.family, hf_bytes_of(family), arena, err));
    HF_TRY(hf_unescape_typed(&file->outline.first_row, hf_bytes_of(first_row), arena, err));
    return hf_unescape_typed(&file->outline.last_row, hf_bytes_of(last_row), arena, err);
}

static hf_status parse_manifest(hf_manifest *manifest, json_t *document, hf_arena *arena,
                                hf_error *err)
{
    const char *table, *time;
    json_t *files;
    json_error_t fault;
    if (json_unpack_ex(document, &fault, 0, "{ss ss so}", "table", &table, "time", &time, "files",
                       &files) != 0)
        return hf_fail(err, HF_EUSAGE, "%s", fault.text);
    if (!json_is_array(files) || !hf_table_name_is_valid(hf_table_name_parse(hf_bytes_of(table))))
        return hf_fail(err, HF_EUSAGE, "it names no table, or has no list of files");
    HF_TRY(hf_time_parse(&manifest->time, hf_bytes_of(time), HF_TIME_MS, err));
    manifest->table = hf_table_name_text(arena, hf_table_name_parse(hf_bytes_of(table)));
    manifest->files = hf_arena_array(arena, json_array_size(files) + 1, sizeof *manifest->files);
    HF_TRY(hf_arena_check(arena, err));
    for (size_t i = 0; i < json_array_size(files); i++) {
        hf_manifest_file *file = &manifest->files[manifest->file_count];
        if (parse_file(file, json_array_get(files, i), arena, err) < 0) {
            hf_error_prefix(err, "file %zu", i + 1);
            return hf_error_status(err);
        }
        manifest->file_count += file->outline.cells > 0;
    }
    return hf_arena_check(arena, err);
}

static hf_status starts_as_json(hf_context *context, const char *path, hf_arena *arena,
                                hf_error *err)
{
    hf_entry entry;
    if (strcmp(path, "-") == 0)
        return HF_END;
    HF_TRY(hf_stat(&entry, context, path, arena, err));
    if (entry.kind != HF_ENTRY_FILE)
        return HF_END;
    hf_source *source;
    HF_TRY(hf_source_open(&source, context, path, err));
    uint8_t head[64];
    size_t size = (size_t)HF_MIN(hf_source_size(source), sizeof head);
    hf_status status = hf_source_read(source, 0, head, size, err);
    hf_source_free(source);
    HF_TRY(status);
    return hf_bytes_starts_with(hf_bytes_trim(hf_bytes_at(head, size)), HF_LITERAL("{")) ? HF_OK
                                                                                         : HF_END;
}

hf_status hf_manifest_read(hf_manifest *manifest, hf_context *context, const char *path,
                           hf_arena *arena, hf_error *err)
{
    *manifest = (hf_manifest){.path = path};
    hf_status status = starts_as_json(context, path, arena, err);
    if (status != HF_OK)
        return status;
    hf_buffer text = {0};
    status = hf_read_file(&text, context, path, MAX_MANIFEST_SIZE, err);
    if (status == HF_OK) {
        json_error_t fault;
        json_t *document;
        status = hf_json_parse(&document, hf_buffer_bytes(&text), 0, &fault, err);
        if (status == HF_OK)
            status = document ? parse_manifest(manifest, document, arena, err)
                              : hf_fail(err, HF_EUSAGE, "%s", fault.text);
        json_decref(document);
    }
    hf_buffer_release(&text);
    if (status == HF_EUSAGE) {
        hf_error_prefix(err, "not a load's manifest");
        hf_error_advise(err, "give the file that `hfsh load` saved, or a kept copy of the files");
    }
    return hf_in_setting(status, path, err);
}
