#include "core/ops/sync/sweep.h"

#include "core/ops/sync/document.h"
#include "core/ops/sync/keyless.h"

#define PAGE_SIZE 5000
#define KEEP_ALIVE "10m"
#define LISTING "list the documents"
/* Documents come in no useful order, and the more are sorted together, the fewer seeks they take.
 */
#define IDS_AT_A_TIME 250000

static hf_status send_scroll_id(hf_sweep *sweep, const char *method, const char *keep_alive,
                                hf_error *err)
{
    json_t *message = json_pack("{sO ss*}", "scroll_id", sweep->scroll_id, "scroll", keep_alive);
    /* A second try would skip a page. */
    hf_server_request request = {method, "_search/scroll", .of_no_index = true, .once = true};
    return hf_server_send_json(sweep->server, request, message, err);
}

/* -1 if the reply does not say. */
static json_int_t count_in(const json_t *object, const char *name, const char *inner)
{
    const json_t *count = hf_json_member(object, name, inner);
    return json_is_integer(count) ? json_integer_value(count) : -1;
}

/* A replica that has no node counts in the total, so that says nothing here. */
static hf_status refresh(hf_server *server, hf_error *err)
{
    static const char action[] = "refresh the index";
    HF_TRY(hf_server_send(server, &(hf_server_request){"POST", .path = "/_refresh"}, err));
    HF_TRY(hf_server_check(server, action, err));
    if (count_in(server->reply, "_shards", "successful") < 1 ||
        count_in(server->reply, "_shards", "failed") != 0)
        return hf_server_fail(server, action, "not every shard has done it", err);
    return HF_OK;
}

static hf_status ask_for_first_page(hf_sweep *sweep, hf_error *err)
{
    HF_TRY(refresh(sweep->server, err));
    /* To ask for a field of a source that is not kept is an error. */
    bool has_source = !json_is_false(hf_json_member(sweep->index->mappings, "_source", "enabled"));
    json_t *search = json_pack("{si s[s] so}", "size", PAGE_SIZE, "sort", "_doc", "_source",
                               has_source ? json_pack("[s]", HF_ROW_FIELD) : json_false());
    hf_server_request request = {"POST", .path = "/_search?scroll=" KEEP_ALIVE};
    return hf_server_send_json(sweep->server, request, search, err);
}

static hf_status add_stray(hf_sweep *sweep, hf_bytes id, hf_bytes routing, hf_error *err)
{
    hf_stray stray = {hf_arena_copy(&sweep->arena, id), hf_arena_copy(&sweep->arena, routing)};
    return HF_ARRAY_PUSH(&sweep->strays, stray, err);
}

/* Leaves `row` empty unless the hit tells which row has this id. */
static hf_status find_row(hf_buffer *row, hf_buffer *rows_id, const json_t *hit, hf_bytes id,
                          hf_error *err)
{
    const json_t *key = hf_json_member(hit, "_source", HF_ROW_FIELD);
    row->len = rows_id->len = 0;
    hf_document_row(row, hf_document_id_is_hashed(id) ? hf_json_bytes(key) : id);
    hf_document_id(rows_id, hf_buffer_bytes(row));
    if (row->len > HF_MAX_ROW_LENGTH || !hf_bytes_equal(id, hf_buffer_bytes(rows_id)))
        row->len = 0;
    HF_TRY(hf_buffer_check(row, err));
    return hf_buffer_check(rows_id, err);
}

static hf_status take_hit(hf_sweep *sweep, const json_t *hit, hf_buffer *row, hf_buffer *scratch,
                          hf_error *err)
{
    hf_bytes id = hf_json_bytes(json_object_get(hit, "_id"));
    hf_bytes routing = hf_json_bytes(json_object_get(hit, "_routing"));
    if (id.len == 0)
        return hf_server_fail(sweep->server, LISTING, "one has no id", err);
    if (hf_json_differs(json_object_get(hit, "_index"), hf_bytes_of(sweep->index->name)))
        return hf_server_fail(sweep->server, LISTING, "one is of another index", err);
    HF_TRY(find_row(row, scratch, hit, id, err));
    bool is_keyless = row->len == 0 && hf_document_id_is_hashed(id);
    /* Ours have no routing. The row is sent again, since its own may be on the same shard. */
    hf_mark_kind kind = routing.len ? HF_MARK_TOUCHED : HF_MARK_LISTED;
    if (routing.len || (row->len == 0 && !is_keyless))
        HF_TRY(add_stray(sweep, id, routing, err));
    if (is_keyless)
        return hf_keyless_add(&sweep->keyless, json_string_value(json_object_get(hit, "_id")), kind,
                              err);
    if (row->len == 0)
        return HF_OK;
    hf_bytes copy = hf_arena_copy(&sweep->arena, hf_buffer_bytes(row));
    return HF_ARRAY_PUSH(&sweep->marks, hf_mark(copy, kind), err);
}

static bool page_is_whole(const hf_sweep *sweep, const json_t *page)
{
    json_int_t shards = count_in(page, "_shards", "total");
    return json_is_false(json_object_get(page, "timed_out")) && shards >= 0 &&
           count_in(page, "_shards", "successful") == shards &&
           count_in(page, "_shards", "failed") == 0 &&
           (sweep->ended ? sweep->unlisted == 0 : json_is_string(sweep->scroll_id));
}

static hf_status take_page(hf_sweep *sweep, hf_error *err)
{
    const json_t *page = sweep->server->reply;
    const json_t *hits = hf_json_member(page, "hits", "hits");
    if (!sweep->scroll_id)
        sweep->unlisted = HF_MAX(count_in(json_object_get(page, "hits"), "total", "value"), -1);
    sweep->unlisted -= (int64_t)json_array_size(hits);
    json_decref(sweep->scroll_id);
    sweep->scroll_id = json_incref(json_object_get(page, "_scroll_id"));
    sweep->ended = json_array_size(hits) == 0;
    if (!json_is_array(hits) || sweep->unlisted < 0 || !page_is_whole(sweep, page))
        return hf_server_fail(sweep->server, LISTING, "the reply does not account for them all",
                              err);
    hf_buffer row = {0};
    hf_buffer scratch = {0};
    hf_status status = HF_OK;
    for (size_t i = 0; status == HF_OK && i < json_array_size(hits); i++)
        status = take_hit(sweep, json_array_get(hits, i), &row, &scratch, err);
    hf_buffer_release(&row);
    hf_buffer_release(&scratch);
    return status;
}

hf_status hf_sweep_next(hf_sweep *sweep, hf_error *err)
{
    sweep->marks.count = sweep->strays.count = 0;
    hf_arena_reset(&sweep->arena);
    while (!sweep->ended && sweep->marks.count + sweep->strays.count < IDS_AT_A_TIME) {
        HF_TRY(sweep->scroll_id ? send_scroll_id(sweep, "POST", KEEP_ALIVE, err)
                                : ask_for_first_page(sweep, err));
        HF_TRY(hf_server_check(sweep->server, LISTING, err));
        HF_TRY(take_page(sweep, err));
    }
    return hf_arena_check(&sweep->arena, err);
}

void hf_sweep_reset(hf_sweep *sweep)
{
    hf_error unwanted; /* the scroll would lapse by itself */
    if (sweep->scroll_id && !sweep->server->gave_up) {
        send_scroll_id(sweep, "DELETE", NULL, &unwanted);
        sweep->server->gave_up = false;
    }
    json_decref(sweep->scroll_id);
    json_decref(sweep->keyless);
    free(sweep->marks.items);
    free(sweep->strays.items);
    hf_arena_release(&sweep->arena);
    *sweep = (hf_sweep){sweep->server, .index = sweep->index};
}
