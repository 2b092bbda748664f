#include "core/ops/sync/bulk_request.h"

#include "core/base/text.h"
#include "core/ops/sync/mapping.h"

#define BULK_PATH                                                                                  \
    "/_bulk?filter_path=items.*._index,items.*._id,items.*.status,items.*.result,items.*.error"
/* What Amazon's collections for time series and vectors say. */
#define NO_IDS "Document ID is not supported"
#define SENDING "send documents"

/* One request: the pending ones among the actions from `first` up to `end`. */
typedef struct {
    size_t first, end, count, size;
    size_t settled;     /* by its reply */
    bool out_of_fields; /* some wait for hf_mapping_close */
    hf_shown excuse;    /* why the others are to be tried again */
} attempt;

static attempt plan_attempt(const hf_action_batch *batch, size_t first, size_t size_limit)
{
    attempt plan = {.first = first, .end = first};
    for (; plan.end < batch->actions.count; plan.end++) {
        const hf_action *action = &batch->actions.items[plan.end];
        if (action->state != HF_ACTION_PENDING)
            continue;
        if (plan.count > 0 && size_limit && plan.size + action->size > size_limit)
            break;
        plan.count++;
        plan.size += action->size;
    }
    return plan;
}

static hf_status post(hf_bulk_sender *sender, const hf_action_batch *batch, const attempt *plan,
                      hf_error *err)
{
    hf_bytes body = hf_buffer_bytes(&batch->lines);
    if (plan->size < body.len) {
        sender->body.len = 0;
        for (size_t i = plan->first; i < plan->end; i++) {
            const hf_action *action = &batch->actions.items[i];
            if (action->state == HF_ACTION_PENDING)
                hf_buffer_append(&sender->body,
                                 hf_bytes_at(body.ptr + action->start, action->size));
        }
        HF_TRY(hf_buffer_check(&sender->body, err));
        body = hf_buffer_bytes(&sender->body);
    }
    hf_server_request request = {"POST",          BULK_PATH,    .body = body,
                                 .is_bulk = true, .once = true, .after_cancel = true};
    return hf_server_send(sender->server, &request, err);
}

static void refuse(hf_action *action, hf_action_batch *batch, long status, const char *words)
{
    action->state = HF_ACTION_REFUSED;
    action->refusal = hf_arena_printf(&batch->arena, "HTTP %ld: %s", status, words);
}

/* Not the document's fault, but that of an index that is being restored, moved or mended. */
static bool is_put_off(long status, const json_t *error)
{
    const json_t *type = json_object_get(error, "type");
    return status == 429 || status >= 502 || hf_json_is(type, "index_closed_exception") ||
           hf_json_is(type, "index_not_found_exception") ||
           hf_json_is(type, "cluster_block_exception");
}

static void read_failure(hf_action *action, attempt *plan, const hf_bulk_sender *sender,
                         hf_action_batch *batch, long status, const json_t *error)
{
    if (is_put_off(status, error))
        plan->excuse = hf_server_show_error(sender->server, error);
    else if (sender->may_close_mapping && !batch->closed_mapping && hf_mapping_is_full(error))
        plan->out_of_fields = true;
    else
        refuse(action, batch, status, hf_server_show_error(sender->server, error).text);
}

static hf_status read_item(hf_action *action, attempt *plan, const hf_bulk_sender *sender,
                           hf_action_batch *batch, const json_t *item, hf_error *err)
{
    long status = (long)json_integer_value(json_object_get(item, "status"));
    const json_t *error = json_object_get(item, "error");
    bool is_needless = action->deletes && status == 404;
    const char *success = is_needless       ? "not_found"
                          : action->deletes ? "deleted"
                          : status == 201   ? "created"
                                            : "updated";
    if (status == 0)
        return hf_server_fail(sender->server, SENDING, "the reply has no status for one", err);
    if (hf_text_holds(hf_json_bytes(json_object_get(error, "reason")), NO_IDS))
        return hf_fail_fix(err, HF_EUSAGE, "use a collection of the type Search",
                           "the collection does not let a document's id be chosen");
    if (error || !(status == 200 || status == 201 || is_needless))
        read_failure(action, plan, sender, batch, status, error);
    else if (hf_json_differs(json_object_get(item, "result"), hf_bytes_of(success)))
        refuse(action, batch, status, "it was not carried out: does an ingest pipeline drop it?");
    else if (hf_json_differs(json_object_get(item, "_id"), action->id))
        refuse(action, batch, status, "it got another id: does an ingest pipeline set one?");
    else if (hf_json_differs(json_object_get(item, "_index"), hf_bytes_of(sender->index->name)))
        return hf_server_fail(sender->server, SENDING, "one went to another index", err);
    else
        action->state = is_needless ? HF_ACTION_NEEDLESS : HF_ACTION_DONE;
    plan->settled += action->state != HF_ACTION_PENDING;
    return HF_OK;
}

static hf_status read_reply(attempt *plan, hf_bulk_sender *sender, hf_action_batch *batch,
                            hf_error *err)
{
    hf_server *server = sender->server;
    HF_TRY(hf_server_check(server, SENDING, err));
    const json_t *items = json_object_get(server->reply, "items");
    server->gave_up = json_array_size(items) != plan->count;
    if (server->gave_up)
        return hf_fail(err, HF_EIO, "%s: the reply accounts for %zu of the %zu documents sent",
                       hf_show(hf_url_origin(server->base)).text, json_array_size(items),
                       plan->count);
    for (size_t i = plan->first, item = 0; i < plan->end; i++) {
        hf_action *action = &batch->actions.items[i];
        if (action->state != HF_ACTION_PENDING)
            continue;
        const json_t *result =
            json_object_get(json_array_get(items, item++), action->deletes ? "delete" : "index");
        HF_TRY(read_item(action, plan, sender, batch, result, err));
    }
    HF_TRY(hf_arena_check(&batch->arena, err));
    if (plan->out_of_fields) {
        HF_TRY(hf_mapping_close(server, err));
        batch->closed_mapping = true;
    }
    return HF_OK;
}

/* The server has put some items off. Any progress starts the retries afresh. */
static hf_status wait_for_items(hf_backoff *backoff, hf_server *server, const attempt *plan,
                                hf_error *err)
{
    hf_status waited = hf_backoff_wait(backoff, server->context, err);
    server->gave_up = waited == HF_END;
    if (!server->gave_up)
        return waited;
    return hf_fail_fix(err, HF_EIO, "run this again later, or raise HFSH_RETRIES",
                       "%s: the server keeps putting documents off: %s",
                       hf_show(hf_url_origin(server->base)).text, plan->excuse.text);
}

hf_status hf_bulk_send(hf_bulk_sender *sender, hf_action_batch *batch, hf_error *err)
{
    static const hf_http_request patient = {.patience = 3};
    hf_server *server = sender->server;
    hf_backoff backoff = {.request = &patient};
    size_t size_limit = sender->size_limit;
    for (size_t first = 0; first < batch->actions.count;) {
        hf_action *action = &batch->actions.items[first];
        if (action->state != HF_ACTION_PENDING) {
            first++;
            continue;
        }
        attempt plan = plan_attempt(batch, first, size_limit);
        hf_status status = post(sender, batch, &plan, err);
        long reply = status == HF_OK ? server->response.status : 0;
        if (reply == 413) {
            if (plan.count == 1)
                refuse(action, batch, reply, "the document is larger than the server allows");
            else
                size_limit = sender->size_limit = plan.size / 2;
            continue;
        }
        /* A body too large for the server's heap gets 429 every time. */
        if (reply == 429 && backoff.failures > 0)
            size_limit = plan.size / 2;
        if (hf_backoff_again(&status, &backoff, &server->response, server->context, err))
            continue;
        HF_TRY(status);
        HF_TRY(read_reply(&plan, sender, batch, err));
        if (plan.settled > 0)
            backoff.failures = 0;
        if (plan.settled < plan.count && !plan.out_of_fields)
            HF_TRY(wait_for_items(&backoff, server, &plan, err));
    }
    return hf_arena_check(&batch->arena, err);
}
