#include "core/ops/sync/keyless.h"

#include "core/time/timestamp.h"
#include "core/view/read.h"

typedef struct {
    json_t *keyless;
    hf_buffer id;
} row_search;

hf_status hf_keyless_add(json_t **keyless, const char *id, hf_mark_kind kind, hf_error *err)
{
    if (!*keyless)
        *keyless = json_object();
    json_int_t most = HF_MAX((json_int_t)kind, json_integer_value(json_object_get(*keyless, id)));
    bool failed = json_object_set_new(*keyless, id, json_integer(most)) != 0;
    return failed ? hf_fail_memory(err) : HF_OK;
}

/* Leaves a mark for each row that is in the list, and takes it out of that. */
static hf_status mark_rows(hf_batch *batch, void *state, hf_error *err)
{
    row_search *search = state;
    size_t count = 0;
    hf_bytes row = HF_NO_BYTES;
    for (size_t i = 0; i < batch->count; i++) {
        if (hf_bytes_equal(batch->cells[i].key.row, row))
            continue;
        row = batch->cells[i].key.row;
        search->id.len = 0;
        hf_document_id(&search->id, row);
        const char *id = hf_buffer_text(&search->id);
        HF_TRY(hf_buffer_check(&search->id, err));
        const json_t *kind = json_object_get(search->keyless, id);
        if (!kind || !hf_document_id_is_hashed(hf_buffer_bytes(&search->id)))
            continue;
        batch->cells[count++] = hf_mark(row, (hf_mark_kind)json_integer_value(kind));
        json_object_del(search->keyless, id);
    }
    batch->count = count;
    batch->padded = false;
    return HF_OK;
}

static hf_status send_found(row_search *search, const hf_row_sender *sender, hf_error *err)
{
    hf_query query = {HF_READ_VISIBLE, sender->document->shape->selection,
                      .now = hf_time_now(HF_TIME_MS)};
    hf_cursor *cells, *marks;
    HF_TRY(hf_dataset_read(&cells, sender->table, &query, err));
    HF_TRY(hf_cursor_rewrite(&marks, cells, mark_rows, search, NULL, err));
    return hf_send_marked_rows(sender, marks, err);
}

hf_status hf_keyless_send(json_t *keyless, const hf_row_sender *sender, hf_error *err)
{
    if (!keyless)
        return HF_OK;
    row_search search = {.keyless = keyless};
    hf_status status = send_found(&search, sender, err);
    hf_buffer_release(&search.id);
    HF_TRY(status);
    const char *id;
    json_t *kind;
    json_object_foreach(keyless, id, kind)
    {
        HF_TRY(hf_bulk_delete_stray(sender->bulk, hf_bytes_of(id), HF_NO_BYTES, err));
    }
    return HF_OK;
}
