/* Asking a NameNode: which is the active one, who we are to it, and where it sends us on. */
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/io/hdfs/webhdfs.h"
#include "core/io/http/client.h"
#include "core/io/state.h"

/* An active NameNode can become an observer without a request of ours in between. */
#define TRUST_MS 2000
#define FOR_EVER INT64_MAX
/* Without a ticket, with a token that has expired, and with a new one. */
#define MAX_IDENTITIES 3

/* One NameNode, as one request reaches it. */
typedef struct {
    hf_hdfs *hdfs;
    hf_context *context;
    size_t node;
    const char *token; /* or NULL */
    bool kerberos;
} contact;

static bool is_redirected(const hf_webhdfs_call *call)
{
    return strcmp(call->operation, "OPEN") == 0 || strcmp(call->operation, "CREATE") == 0;
}

static bool is_challenge(const hf_http_response *response)
{
    return response->status == 401 &&
           hf_bytes_starts_with(hf_http_header(response, "WWW-Authenticate"),
                                HF_LITERAL("Negotiate"));
}

static void build_url(hf_buffer *url, const contact *to, const hf_webhdfs_call *call)
{
    hf_buffer path = {0};
    hf_path_normalize(&path, hf_url_split(call->path).path);
    hf_buffer_printf(url, "%s/webhdfs/v1", to->hdfs->nodes.items[to->node]);
    hf_url_escape_path(url, path.len ? hf_buffer_bytes(&path) : HF_LITERAL("/"));
    hf_buffer_printf(url, "?op=%s%s", call->operation, hf_either(call->parameters, ""));
    if (to->token) {
        hf_buffer_printf(url, "&" HF_DELEGATION_PARAMETER "%s", to->token);
    } else if (!to->kerberos) {
        hf_buffer_append_text(url, "&user.name=");
        hf_url_escape(url, hf_bytes_of(to->hdfs->user));
    }
    url->failed |= path.failed;
    hf_buffer_release(&path);
}

static hf_status send_call(hf_http_response *response, const contact *to,
                           const hf_webhdfs_call *call, hf_error *err)
{
    hf_buffer url = {0};
    hf_http_request request = call->request;
    build_url(&url, to, call);
    request.url = hf_buffer_text(&url);
    request.negotiate = to->kerberos;
    hf_status status = hf_buffer_check(&url, err);
    if (status == HF_OK)
        status = hf_http_send_once(response, to->context, &request, err);
    if (response->status != 307 || !is_redirected(call))
        status = hf_webhdfs_check_reply(status, response, request.url, err);
    hf_buffer_release(&url);
    return status;
}

static hf_status send_about_token(hf_http_response *response, const contact *to,
                                  const char *operation, const char *token, hf_http_request request,
                                  hf_error *err)
{
    hf_buffer parameters = {0};
    hf_buffer_printf(&parameters, "&token=%s", token);
    request.method = "PUT";
    hf_webhdfs_call call = {to->hdfs->root, operation, hf_buffer_text(&parameters), request};
    hf_status status =
        parameters.failed ? hf_fail_memory(err) : send_call(response, to, &call, err);
    hf_buffer_release(&parameters);
    return status;
}

/* ---- Delegation tokens. Under Kerberos, each redirect makes one unless it is given one. ---- */

static void keep_token(hf_hdfs *hdfs, const hf_http_response *response)
{
    hf_bytes location = hf_http_header(response, "Location");
    const uint8_t *start = hf_find_text(location, HF_LITERAL(HF_DELEGATION_PARAMETER));
    hdfs->makes_no_tokens = !start; /* a gateway */
    if (!start)
        return;
    hf_bytes rest =
        hf_bytes_after(location, (size_t)(start - location.ptr) + strlen(HF_DELEGATION_PARAMETER));
    const uint8_t *end = memchr(rest.ptr, '&', rest.len);
    hf_buffer_set(&hdfs->own_token,
                  hf_bytes_at(rest.ptr, end ? (size_t)(end - rest.ptr) : rest.len));
}

static void drop_token(hf_hdfs *hdfs, hf_bytes token)
{
    pthread_mutex_lock(&hdfs->lock);
    if (hf_bytes_equal(hf_buffer_bytes(&hdfs->own_token), token))
        hdfs->own_token.len = 0;
    pthread_mutex_unlock(&hdfs->lock);
}

/* HF_END if the token has expired. While the first is being made, other requests wait for it. */
static hf_status send_with_kerberos(hf_http_response *response, contact to,
                                    const hf_webhdfs_call *call, hf_error *err)
{
    hf_hdfs *hdfs = to.hdfs;
    hf_buffer token = {0};
    hf_status status;
    pthread_mutex_lock(&hdfs->lock);
    if (!hdfs->own_token.len && !hdfs->makes_no_tokens && is_redirected(call)) {
        status = send_call(response, &to, call, err);
        if (status == HF_OK)
            keep_token(hdfs, response);
        pthread_mutex_unlock(&hdfs->lock);
        return status;
    }
    hf_buffer_set(&token, hf_buffer_bytes(&hdfs->own_token));
    pthread_mutex_unlock(&hdfs->lock);

    to.token = token.len ? hf_buffer_text(&token) : NULL;
    to.kerberos = !to.token;
    status = token.failed ? hf_fail_memory(err) : send_call(response, &to, call, err);
    if (to.token && status == HF_EIO && !response->transient &&
        (response->status == 401 || strstr(err->message, "InvalidToken"))) {
        drop_token(hdfs, hf_buffer_bytes(&token));
        status = HF_END;
    }
    hf_buffer_release(&token);
    return status;
}

void hf_webhdfs_cancel_token(hf_hdfs *hdfs, hf_context *context)
{
    hf_http_response response = {0};
    hf_error ignored;
    contact to = {hdfs, context, hdfs->active, .kerberos = true};
    if (hdfs->own_token.len)
        send_about_token(&response, &to, "CANCELDELEGATIONTOKEN", hf_buffer_text(&hdfs->own_token),
                         (hf_http_request){.tidying = true}, &ignored);
    hf_http_response_release(&response);
}

static hf_status send_as_user(hf_http_response *response, contact to, const hf_webhdfs_call *call,
                              hf_error *err)
{
    for (int i = 0; i < MAX_IDENTITIES; i++) {
        to.kerberos = to.hdfs->wants_kerberos;
        hf_status status = to.kerberos && !to.token ? send_with_kerberos(response, to, call, err)
                                                    : send_call(response, &to, call, err);
        if (!to.kerberos && is_challenge(response))
            to.hdfs->wants_kerberos = true;
        else if (status != HF_END)
            return status;
    }
    return HF_EIO;
}

/* ---- The active NameNode. An observer answers reads too, with what it has learnt so far. ---- */

static hf_status ask_state(hf_http_response *response, const contact *to, hf_http_request request,
                           hf_error *err)
{
    hf_buffer url = {0};
    hf_buffer_printf(&url, "%s/isActive", to->hdfs->nodes.items[to->node]);
    request.url = hf_buffer_text(&url);
    request.negotiate = to->hdfs->wants_kerberos && !to->token;
    hf_status status =
        url.failed ? hf_fail_memory(err) : hf_http_send_once(response, to->context, &request, err);
    if (!request.negotiate && !to->token && is_challenge(response)) {
        request.negotiate = true;
        status = hf_http_send_once(response, to->context, &request, err);
    }
    hf_buffer_release(&url);
    return status;
}

/*
 * That page may take no token. A renewal is refused to whoever has only a token, but first, as it
 * would be a change, by any NameNode that is not active.
 */
static hf_status ask_state_with_token(bool *is_idle, hf_http_response *response, const contact *to,
                                      hf_http_request request, hf_error *err)
{
    hf_status status =
        send_about_token(response, to, "RENEWDELEGATIONTOKEN", to->token, request, err);
    *is_idle = status == HF_EIO && response->status == 403 && response->transient;
    /* An observer may not have heard of the token yet. */
    response->transient =
        status == HF_EIO && (response->transient || strstr(err->message, "InvalidToken"));
    return response->status && !response->transient ? HF_OK : status;
}

static hf_status check_active(hf_http_response *response, const contact *to,
                              const hf_http_request *wanted, hf_error *err)
{
    atomic_int_least64_t *trusted_until_ms = &to->hdfs->trusted_until_ms[to->node];
    if (hf_monotonic_ms() < *trusted_until_ms)
        return HF_OK;
    hf_http_request request = {.after_cancel = wanted->after_cancel,
                               .tidying = wanted->tidying,
                               .abandoned = wanted->abandoned};
    hf_status status = ask_state(response, to, request, err);
    bool is_idle = response->status == 405;
    if (to->token && (response->status == 401 || response->status == 403))
        status = ask_state_with_token(&is_idle, response, to, request, err);
    if (is_idle) {
        response->transient = true;
        return hf_fail_fix(err, HF_EIO, HF_STANDBY_ADVICE,
                           "this NameNode is a standby or an observer");
    }
    if (status == HF_OK && response->transient)
        status = hf_webhdfs_check_reply(status, response, to->hdfs->nodes.items[to->node], err);
    /* A lone address may be a gateway, which can make anything of a page that it lacks. */
    if (status < 0 && (status != HF_EIO || response->timed_out || to->hdfs->nodes.count > 1))
        return status;
    /* Nor has a Hadoop from before observers that page. */
    *trusted_until_ms = response->status == 404 ? FOR_EVER : hf_monotonic_ms() + TRUST_MS;
    return HF_OK;
}

static hf_status ask_node(hf_http_response *response, contact to, const hf_webhdfs_call *call,
                          hf_error *err)
{
    atomic_int_least64_t *trusted_until_ms = &to.hdfs->trusted_until_ms[to.node];
    hf_status status = check_active(response, &to, &call->request, err);
    if (status == HF_OK)
        status = send_as_user(response, to, call, err);
    /* What is down or a standby may come back as an observer. */
    if (status == HF_EIO && response->transient && *trusted_until_ms != FOR_EVER)
        *trusted_until_ms = 0;
    if (status == HF_EIO && !response->status && to.hdfs->nodes.guessed && !err->fix[0])
        hf_error_advise(err, "if the NameNode's HTTP address is another, give it with --webhdfs "
                             "HOST:PORT, or set HADOOP_CONF_DIR");
    return status;
}

hf_status hf_webhdfs_ask_once(hf_http_response *response, hf_context *context,
                              const hf_webhdfs_call *call, hf_error *err)
{
    hf_hdfs *hdfs;
    hf_http_response_clear(response);
    HF_TRY(hf_hdfs_find(&hdfs, context, call->path, err));

    bool transient = false;
    size_t first = hdfs->active, tried = 0;
    hf_status status;
    do {
        size_t node = (first + tried) % hdfs->nodes.count;
        contact to = {hdfs, context, node, .token = hdfs->given_token};
        status = ask_node(response, to, call, err);
        if (status != HF_EIO || response->received || (response->status && !response->transient)) {
            hdfs->active = node;
            return status;
        }
        transient |= response->transient;
    } while (++tried < hdfs->nodes.count);

    response->transient = transient;
    if (tried > 1) {
        hf_error_prefix(err, "none of the %zu NameNodes is active; of the last", tried);
        hf_error_advise(err, "see `hdfs haadmin -getAllServiceState`");
    }
    return status;
}

hf_status hf_webhdfs_ask(hf_http_response *response, hf_context *context,
                         const hf_webhdfs_call *call, hf_error *err)
{
    hf_backoff backoff = {.request = &call->request};
    hf_status status;
    do {
        status = hf_webhdfs_ask_once(response, context, call, err);
    } while (hf_backoff_again(&status, &backoff, response, context, err));
    return status;
}

hf_status hf_webhdfs_ask_json(json_t **reply, hf_context *context, const hf_webhdfs_call *call,
                              hf_error *err)
{
    hf_http_response response = {0};
    hf_status status = hf_webhdfs_ask(&response, context, call, err);
    hf_bytes body = hf_bytes_trim(hf_buffer_bytes(&response.body));
    *reply = NULL;
    if (status >= 0 && body.len)
        status = hf_json_parse(reply, body, 0, NULL, err);
    if (status == HF_OK && (response.status != 200 || (body.len && !json_is_object(*reply)))) {
        json_decref(*reply);
        *reply = NULL;
        status = hf_webhdfs_fail_reply(call->operation, err);
    }
    hf_http_response_release(&response);
    return status;
}

hf_status hf_webhdfs_follow(hf_http_request *request, hf_buffer *url, hf_context *context,
                            const char *path, const hf_http_response *redirect, hf_error *err)
{
    hf_hdfs *hdfs;
    HF_TRY(hf_hdfs_find(&hdfs, context, path, err));
    hf_buffer_set(url, hf_http_header(redirect, "Location"));
    request->url = hf_buffer_text(url);
    HF_TRY(hf_buffer_check(url, err));

    const char *name_node = hdfs->nodes.items[hdfs->active];
    hf_bytes origin = hf_url_origin(request->url);
    if (redirect->status != 307 || !origin.len)
        return hf_fail(err, HF_EIO, "the NameNode did not name a DataNode");
    if (hf_starts_with(name_node, "https:") && !hf_starts_with(request->url, "https:"))
        return hf_fail(err, HF_EIO, "the NameNode redirects from TLS to %s, which is not followed",
                       hf_show(origin).text);
    /* A gateway redirects to itself. A DataNode takes the token in the URL, and no ticket. */
    request->negotiate = hdfs->wants_kerberos && hf_bytes_equal(origin, hf_url_origin(name_node));
    return HF_OK;
}
