#include "core/ops/sync/table_state.h"

#include <inttypes.h>

#include "core/base/number.h"
#include "core/schema/names.h"
#include "core/view/read.h"

const char *hf_arena_escape(hf_arena *arena, hf_bytes bytes)
{
    hf_buffer text = {0};
    hf_escape(&text, bytes);
    arena->failed |= text.failed;
    const char *copy = (const char *)hf_arena_copy(arena, hf_buffer_bytes(&text)).ptr;
    hf_buffer_release(&text);
    return copy;
}

hf_bytes hf_hfile_name(const char *name)
{
    hf_bytes file = hf_store_name_parse(name).file;
    return file.len ? file : hf_bytes_of(name);
}

static json_t *json_id(int64_t id)
{
    return json_sprintf("%" PRId64, id);
}

/* A file goes by the name of its HFile, which a split or a merge does not change. */
static bool add_file(json_t *files, const char *name, json_t *size, hf_arena *arena)
{
    const char *key = name ? hf_arena_escape(arena, hf_hfile_name(name)) : NULL;
    return json_object_set_new(files, key, size) == 0;
}

static json_t *record_store(const hf_store *store, hf_arena *arena)
{
    json_t *files = json_object();
    bool sound = true;
    for (size_t i = 0; i < store->file_count; i++) {
        const hf_store_file *file = &store->files[i];
        for (size_t j = 0; j < file->replaced_count; j++)
            sound &= add_file(files, (const char *)hf_arena_copy(arena, file->replaces[j]).ptr,
                              json_null(), arena);
    }
    for (size_t i = 0; i < store->file_count; i++)
        sound &= add_file(files, store->files[i].name,
                          json_integer((json_int_t)store->files[i].size), arena);
    return json_pack("{so so}", "flushed", sound ? json_id(store->max_seqid) : NULL, "files",
                     files);
}

/* `unflushed` spans the ids of the region's unflushed cells. */
static json_t *record_region(const hf_region *region, hf_id_run unflushed, const hf_id_set *edits,
                             const hf_selection *selection, hf_arena *arena)
{
    json_t *stores = json_object();
    json_t *runs = json_array();
    bool sound = true;
    int64_t newest = unflushed.last;
    for (size_t i = 0; i < region->store_count; i++) {
        const hf_store *store = &region->stores[i];
        if (!hf_selection_has_family(selection, store->family))
            continue;
        newest = HF_MAX(newest, store->max_seqid);
        sound &= json_object_set_new(stores, hf_arena_escape(arena, store->family),
                                     record_store(store, arena)) == 0;
    }
    for (size_t i = 0; i < edits->count; i++) {
        json_t *run = json_pack("[oo]", json_id(HF_MAX(edits->items[i].first, unflushed.first)),
                                json_id(edits->items[i].last));
        sound &= json_array_append_new(runs, run) == 0;
    }
    return json_pack("{ss ss ss so so so}", "name", region->name, "start",
                     hf_arena_escape(arena, region->rows.start), "stop",
                     hf_arena_escape(arena, region->rows.stop), "newest",
                     sound ? json_id(newest) : NULL, "edits", runs, "stores", stores);
}

static hf_status visit_cells(hf_cursor *cells, const hf_dataset *table, hf_unflushed_visitor *visit,
                             void *state, hf_error *err)
{
    size_t region = 0;
    hf_batch batch;
    hf_status status;
    while ((status = hf_cursor_next_batch(&batch, cells, err)) == HF_OK) {
        for (size_t i = 0; i < batch.count; i++) {
            hf_bytes row = batch.cells[i].key.row, stop = table->regions.items[region].rows.stop;
            if (stop.len && hf_bytes_compare(row, stop) >= 0)
                region = hf_dataset_region_from(table, row);
            HF_TRY(visit(&batch.cells[i], region, state, err));
        }
    }
    return status == HF_END ? HF_OK : status;
}

hf_status hf_each_unflushed_cell(const hf_dataset *table, hf_unflushed_visitor *visit, void *state,
                                 hf_error *err)
{
    for (size_t i = 0; i < table->extras.count; i++) {
        hf_cursor *cells;
        HF_TRY(hf_dataset_read_extra(&cells, &table->extras.items[i], (hf_row_range){0}, err));
        hf_status status = visit_cells(cells, table, visit, state, err);
        hf_cursor_free(cells);
        HF_TRY(status);
    }
    return HF_OK;
}

static hf_status widen_span(const hf_cell *cell, size_t region, void *spans, hf_error *err)
{
    hf_id_run *span = (hf_id_run *)spans + region;
    int64_t id = (int64_t)cell->seqid;
    (void)err;
    *span = (hf_id_run){HF_MIN(span->first, id), HF_MAX(span->last, id)};
    return HF_OK;
}

hf_status hf_table_state_take(hf_table_state *table_state, const hf_dataset *table,
                              const hf_unflushed *unflushed, const hf_selection *selection,
                              hf_error *err)
{
    hf_arena *arena = &table_state->arena;
    hf_id_run *spans = hf_arena_array(arena, table->regions.count, sizeof *spans);
    if (!spans)
        return hf_fail_memory(err);
    for (size_t i = 0; i < table->regions.count; i++)
        spans[i] = (hf_id_run){INT64_MAX, -1};
    HF_TRY(hf_each_unflushed_cell(table, widen_span, spans, err));
    json_t *regions = json_array();
    hf_id_set edits = {0};
    hf_status status = HF_OK;
    for (size_t i = 0; status == HF_OK && i < table->regions.count; i++) {
        edits.count = 0;
        if (unflushed)
            status = hf_unflushed_ids(&edits, unflushed, i, spans[i].first, err);
        json_t *region =
            record_region(&table->regions.items[i], spans[i], &edits, selection, arena);
        if (json_array_append_new(regions, region) != 0)
            status = hf_fail_memory(err);
    }
    if (status == HF_OK)
        status = hf_table_state_parse(table_state, regions, err);
    free(edits.items);
    json_decref(regions);
    return status;
}

static bool parse_id(int64_t *id, const json_t *text)
{
    return json_is_string(text) && hf_parse_i64(id, hf_bytes_of(json_string_value(text)));
}

static bool sizes_are_sound(json_t *files)
{
    const char *name;
    json_t *size;
    json_object_foreach(files, name, size)
    {
        if (!json_is_null(size) && !(json_is_integer(size) && json_integer_value(size) >= 0))
            return false;
    }
    return json_is_object(files);
}

static bool stores_are_sound(json_t *stores, int64_t newest)
{
    const char *family;
    json_t *store;
    json_object_foreach(stores, family, store)
    {
        int64_t flushed;
        if (!parse_id(&flushed, json_object_get(store, "flushed")) || flushed > newest ||
            !sizes_are_sound(json_object_get(store, "files")))
            return false;
    }
    return json_is_object(stores);
}

static hf_status parse_region(hf_region_state *region, json_t *json, hf_arena *arena, hf_error *err)
{
    const char *start;
    const char *stop;
    json_t *runs;
    bool sound = json_unpack(json, "{ss ss ss so so}", "name", &region->name, "start", &start,
                             "stop", &stop, "edits", &runs, "stores", &region->stores) == 0 &&
                 parse_id(&region->newest, json_object_get(json, "newest")) &&
                 json_is_array(runs) && region->newest >= -1 &&
                 stores_are_sound(region->stores, region->newest);
    for (size_t i = 0; sound && i < json_array_size(runs); i++) {
        const json_t *pair = json_array_get(runs, i);
        hf_id_run run;
        sound = parse_id(&run.first, json_array_get(pair, 0)) &&
                parse_id(&run.last, json_array_get(pair, 1)) && run.first <= run.last;
        if (!sound)
            break;
        /* Later entries had no cell of ours, so nothing needs to be taken on their word. */
        run.last = HF_MIN(run.last, region->newest);
        if (run.first <= run.last)
            HF_TRY(hf_id_set_add(&region->edits, run, err));
    }
    if (!sound)
        return hf_fail(err, HF_EDATA, "a region is malformed");
    hf_id_set_tidy(&region->edits);
    HF_TRY(hf_unescape_typed(&region->rows.start, hf_bytes_of(start), arena, err));
    return hf_unescape_typed(&region->rows.stop, hf_bytes_of(stop), arena, err);
}

static bool holds_every_row_once(const hf_table_state *table_state)
{
    hf_bytes next = HF_NO_BYTES;
    for (size_t i = 0; i < table_state->regions.count; i++) {
        hf_row_range rows = table_state->regions.items[i].rows;
        bool is_last = i + 1 == table_state->regions.count;
        if (!hf_bytes_equal(rows.start, next) ||
            (is_last ? rows.stop.len > 0 : hf_bytes_compare(rows.start, rows.stop) >= 0))
            return false;
        next = rows.stop;
    }
    return true;
}

hf_status hf_table_state_parse(hf_table_state *table_state, json_t *json, hf_error *err)
{
    table_state->json = json_incref(json);
    if (json_array_size(json) == 0)
        return hf_fail(err, HF_EDATA, "it has no regions");
    for (size_t i = 0; i < json_array_size(json); i++) {
        HF_TRY(HF_ARRAY_PUSH(&table_state->regions, (hf_region_state){0}, err));
        HF_TRY(parse_region(&table_state->regions.items[i], json_array_get(json, i),
                            &table_state->arena, err));
    }
    if (!holds_every_row_once(table_state))
        return hf_fail(err, HF_EDATA, "its regions do not hold every row once");
    return HF_OK;
}

void hf_table_state_release(hf_table_state *table_state)
{
    for (size_t i = 0; i < table_state->regions.count; i++)
        free(table_state->regions.items[i].edits.items);
    free(table_state->regions.items);
    json_decref(table_state->json);
    hf_arena_release(&table_state->arena);
    *table_state = (hf_table_state){0};
}
