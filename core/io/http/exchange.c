/* One request and its reply, driven through libcurl on the caller's thread. */
#include <stdlib.h>
#include <strings.h>

#include "core/base/text.h"
#include "core/io/http/client.h"
#include "core/io/state.h"

#define DEFAULT_MAX_BODY (256 * HF_MIB)
#define MAX_HEADERS HF_MIB
#define BULK_BUFFER_SIZE (512L * 1024)

struct hf_http_exchange {
    hf_context *context;
    const hf_http_request *request;
    hf_http_response *response;
    hf_http_client *client;
    CURLM *multi;
    CURL *easy;
    struct curl_slist *headers;

    bool streaming, stream_ended;
    hf_bytes unsent;

    bool moved; /* some bytes have, since this was last cleared */
    bool hung_up, overflowed, done;
    CURLcode result;
    char detail[CURL_ERROR_SIZE];
};

/* ---- libcurl's callbacks ---- */

static size_t take_header(char *line, size_t one, size_t size, void *owner)
{
    (void)one;
    hf_http_exchange *exchange = owner;
    hf_http_response *response = exchange->response;
    if (hf_bytes_starts_with(hf_bytes_at(line, size), HF_LITERAL("HTTP/")))
        response->headers.len = response->body.len = 0;
    hf_curl.easy_getinfo(exchange->easy, CURLINFO_RESPONSE_CODE, &response->status);
    hf_buffer_append(&response->headers, hf_bytes_at(line, size));
    exchange->moved = true;
    exchange->client->was_answered = true;
    exchange->overflowed = response->headers.len > MAX_HEADERS;
    return exchange->overflowed || response->headers.failed ? 0 : size;
}

static size_t take_body(char *data, size_t one, size_t size, void *owner)
{
    (void)one;
    hf_http_exchange *exchange = owner;
    const hf_http_request *request = exchange->request;
    hf_http_response *response = exchange->response;
    exchange->moved = true;
    exchange->hung_up = request->headers_only && hf_http_succeeded(response);
    if (exchange->hung_up)
        return 0;

    if (request->counts_only && hf_http_succeeded(response)) {
        response->received += size;
        return size;
    }
    bool direct = request->into && hf_http_succeeded(response);
    size_t max_body = request->max_body ? request->max_body : DEFAULT_MAX_BODY;
    size_t room = direct ? request->into_size - response->received : max_body - response->body.len;
    exchange->overflowed = size > room;
    if (exchange->overflowed)
        return 0;
    if (direct) {
        memcpy(request->into + response->received, data, size);
        response->received += size;
    } else {
        hf_buffer_append(&response->body, hf_bytes_at(data, size));
    }
    return response->body.failed ? 0 : size;
}

static size_t give_body(char *into, size_t one, size_t room, void *owner)
{
    (void)one;
    hf_http_exchange *exchange = owner;
    size_t size = HF_MIN(room, exchange->unsent.len);
    if (!size && exchange->streaming && !exchange->stream_ended)
        return CURL_READFUNC_PAUSE;
    hf_bytes_put((uint8_t *)into, hf_bytes_at(exchange->unsent.ptr, size));
    exchange->unsent = hf_bytes_after(exchange->unsent, size);
    exchange->moved = true;
    return size;
}

/* A kept connection may turn out to be closed, and then libcurl sends the body again. */
static int rewind_body(void *owner, curl_off_t offset, int origin)
{
    hf_http_exchange *exchange = owner;
    if (exchange->streaming || offset != 0 || origin != SEEK_SET)
        return CURL_SEEKFUNC_CANTSEEK;
    exchange->unsent = exchange->request->body;
    return CURL_SEEKFUNC_OK;
}

/* ---- Setting up ---- */

static bool set_text(hf_http_exchange *exchange, CURLoption option, const char *text)
{
    return !text || hf_curl.easy_setopt(exchange->easy, option, text) == CURLE_OK;
}

static hf_status add_header(hf_http_exchange *exchange, const char *header, hf_error *err)
{
    if (strpbrk(header, "\r\n"))
        return hf_fail(err, HF_EUSAGE, "the value for the %.*s header holds a line break",
                       (int)strcspn(header, ":\r\n"), header);
    struct curl_slist *longer = hf_curl.slist_append(exchange->headers, header);
    if (!longer)
        return hf_fail_memory(err);
    exchange->headers = longer;
    return HF_OK;
}

static bool set_method(hf_http_exchange *exchange)
{
    const hf_http_request *request = exchange->request;
    const char *method = request->method ? request->method : "GET";
    CURL *easy = exchange->easy;
    hf_curl.easy_setopt(easy, CURLOPT_NOBODY, (long)(strcmp(method, "HEAD") == 0));
    if (request->body.len || strcmp(method, "PUT") == 0 || strcmp(method, "POST") == 0) {
        curl_off_t size = exchange->streaming ? -1 : (curl_off_t)request->body.len;
        hf_curl.easy_setopt(easy, CURLOPT_UPLOAD, 1L);
        hf_curl.easy_setopt(easy, CURLOPT_INFILESIZE_LARGE, size);
        if (size < 0 || size > BULK_BUFFER_SIZE)
            hf_curl.easy_setopt(easy, CURLOPT_UPLOAD_BUFFERSIZE, BULK_BUFFER_SIZE);
        hf_curl.easy_setopt(easy, CURLOPT_READFUNCTION, give_body);
        hf_curl.easy_setopt(easy, CURLOPT_READDATA, exchange);
        hf_curl.easy_setopt(easy, CURLOPT_SEEKFUNCTION, rewind_body);
        hf_curl.easy_setopt(easy, CURLOPT_SEEKDATA, exchange);
        exchange->unsent = request->body;
    }
    return set_text(exchange, CURLOPT_CUSTOMREQUEST, method);
}

static bool set_security(hf_http_exchange *exchange)
{
    const hf_http_request *request = exchange->request;
    const char *ca_file = request->ca_file ? request->ca_file : hf_environment("CURL_CA_BUNDLE");
    if (request->negotiate)
        hf_curl.easy_setopt(exchange->easy, CURLOPT_HTTPAUTH, CURLAUTH_NEGOTIATE);
    return set_text(exchange, CURLOPT_CAINFO,
                    ca_file ? ca_file : hf_environment("SSL_CERT_FILE")) &&
           set_text(exchange, CURLOPT_USERNAME, request->negotiate ? "" : NULL);
}

static hf_status start(hf_http_exchange *exchange, hf_error *err)
{
    const hf_http_request *request = exchange->request;
    HF_TRY(hf_http_check_wanted(exchange->context, request, err));
    if (!hf_url_origin(request->url).len)
        return hf_fail(err, HF_EUSAGE, "expected an address of the form http[s]://HOST[:PORT]");
    HF_TRY(hf_http_client_get(&exchange->client, exchange->context, err));
    exchange->multi = hf_http_client_borrow(exchange->client);
    CURL *easy = exchange->easy = hf_curl.easy_init();
    if (!exchange->multi || !easy)
        return hf_fail_memory(err);

    HF_TRY(add_header(exchange, "Expect:", err)); /* which would cost a round trip */
    for (const char *const *header = request->headers; header && *header; header++)
        HF_TRY(add_header(exchange, *header, err));
    hf_curl.easy_setopt(easy, CURLOPT_HTTPHEADER, exchange->headers);
    hf_curl.easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    hf_curl.easy_setopt(easy, CURLOPT_PATH_AS_IS, 1L);
    hf_curl.easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
    hf_curl.easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    hf_curl.easy_setopt(easy, CURLOPT_FRESH_CONNECT, (long)exchange->streaming);
    hf_curl.easy_setopt(easy, CURLOPT_ERRORBUFFER, exchange->detail);
    hf_curl.easy_setopt(easy, CURLOPT_HEADERFUNCTION, take_header);
    hf_curl.easy_setopt(easy, CURLOPT_HEADERDATA, exchange);
    hf_curl.easy_setopt(easy, CURLOPT_WRITEFUNCTION, take_body);
    hf_curl.easy_setopt(easy, CURLOPT_WRITEDATA, exchange);
    if (request->into_size > BULK_BUFFER_SIZE)
        hf_curl.easy_setopt(easy, CURLOPT_BUFFERSIZE, BULK_BUFFER_SIZE);

    bool ready = set_text(exchange, CURLOPT_URL, request->url) &&
                 set_text(exchange, CURLOPT_USERAGENT, "hfsh/" HF_VERSION) &&
                 set_method(exchange) && set_security(exchange) &&
                 hf_curl.multi_add_handle(exchange->multi, easy) == CURLM_OK;
    return ready ? HF_OK : hf_fail(err, HF_EIO, "libcurl cannot make the request");
}

static hf_status begin(hf_http_exchange **out, hf_http_response *response, hf_context *context,
                       const hf_http_request *request, bool streaming, hf_error *err)
{
    hf_http_response_clear(response);
    hf_http_exchange *exchange = *out = malloc(sizeof *exchange);
    if (!exchange)
        return hf_fail_memory(err);
    *exchange = (hf_http_exchange){
        .context = context, .request = request, .response = response, .streaming = streaming};
    hf_status status = start(exchange, err);
    if (status < 0) {
        hf_http_exchange_free(exchange);
        *out = NULL;
    }
    return status;
}

void hf_http_exchange_free(hf_http_exchange *exchange)
{
    if (!exchange)
        return;
    if (exchange->multi && exchange->easy)
        hf_curl.multi_remove_handle(exchange->multi, exchange->easy);
    hf_curl.easy_cleanup(exchange->easy);
    if (exchange->multi)
        hf_http_client_return(exchange->client, exchange->multi);
    hf_curl.slist_free_all(exchange->headers);
    free(exchange);
}

/* ---- Running ---- */

static bool is_transient_failure(CURLcode result)
{
    return result == CURLE_COULDNT_CONNECT || result == CURLE_OPERATION_TIMEDOUT ||
           result == CURLE_SEND_ERROR || result == CURLE_RECV_ERROR ||
           result == CURLE_GOT_NOTHING || result == CURLE_PARTIAL_FILE ||
           result == CURLE_SSL_CONNECT_ERROR || result == CURLE_SEND_FAIL_REWIND;
}

static bool is_transient_status(long status)
{
    return status == 408 || status == 429 || status == 500 || (status >= 502 && status <= 504);
}

static hf_status fail(const hf_http_exchange *exchange, const char *reason, hf_error *err)
{
    hf_shown origin = hf_show(hf_url_origin(exchange->request->url));
    exchange->response->transient = is_transient_failure(exchange->result);
    exchange->response->timed_out = exchange->result == CURLE_OPERATION_TIMEDOUT;
    hf_error_set(err, HF_EIO, NULL, -1, "%s: %s", origin.text, reason);
    if (exchange->result == CURLE_PEER_FAILED_VERIFICATION && exchange->request->ca_file)
        hf_error_advise(err, "if you trust its issuer, add that certificate to %s",
                        hf_show(hf_bytes_of(exchange->request->ca_file)).text);
    else if (exchange->result == CURLE_PEER_FAILED_VERIFICATION)
        hf_error_advise(err, "if you trust its issuer, name that certificate in CURL_CA_BUNDLE");
    if (exchange->result == CURLE_OPERATION_TIMEDOUT)
        hf_error_advise(err, "if the server is only slow, raise HFSH_TIMEOUT (in seconds)");
    return HF_EIO;
}

static hf_status conclude(hf_http_exchange *exchange, hf_error *err)
{
    hf_http_response *response = exchange->response;
    HF_TRY(hf_buffer_check(&response->body, err));
    HF_TRY(hf_buffer_check(&response->headers, err));
    if (exchange->overflowed)
        return fail(exchange, "the reply is longer than expected", err);

    /* A refusal stands even if the server then closes the connection on the rest of our body. */
    bool refused = response->status >= 400 && exchange->result == CURLE_SEND_ERROR;
    if (exchange->result == CURLE_OK || exchange->hung_up || refused) {
        response->transient = is_transient_status(response->status);
        return HF_OK;
    }
    if (exchange->result == CURLE_AUTH_ERROR)
        response->status = 401;
    const char *detail =
        *exchange->detail ? exchange->detail : hf_curl.easy_strerror(exchange->result);
    return fail(exchange, hf_show_reply(hf_bytes_of(detail), NULL, 0).text, err);
}

/* Until the reply is in, or a stream has nothing more to send for now. */
static hf_status run(hf_http_exchange *exchange, hf_error *err)
{
    int64_t last_move_ms = hf_monotonic_ms();
    while (!exchange->done) {
        int count;
        if (hf_curl.multi_perform(exchange->multi, &count) != CURLM_OK)
            return hf_fail_memory(err);
        const CURLMsg *message = hf_curl.multi_info_read(exchange->multi, &count);
        if (message) {
            exchange->result = message->data.result;
            exchange->done = true;
            break;
        }
        if (exchange->streaming && !exchange->stream_ended && !exchange->unsent.len)
            return HF_OK;

        HF_TRY(hf_http_check_wanted(exchange->context, exchange->request, err));
        int64_t now_ms = hf_monotonic_ms();
        int64_t limit_ms =
            hf_http_timeout_ms(exchange->client, exchange->context, exchange->request);
        if (exchange->moved)
            last_move_ms = now_ms;
        exchange->moved = false;
        if (now_ms - last_move_ms >= limit_ms) {
            snprintf(exchange->detail, sizeof exchange->detail,
                     "timed out after %g s without an answer", (double)limit_ms / 1000);
            exchange->result = CURLE_OPERATION_TIMEDOUT;
            exchange->done = true;
            break;
        }
        hf_curl.multi_poll(exchange->multi, NULL, 0, HF_HTTP_POLL_MS, NULL);
    }
    return conclude(exchange, err);
}

hf_status hf_http_send_once(hf_http_response *response, hf_context *context,
                            const hf_http_request *request, hf_error *err)
{
    hf_http_exchange *exchange;
    HF_TRY(begin(&exchange, response, context, request, false, err));
    hf_status status = run(exchange, err);
    hf_http_exchange_free(exchange);
    return status;
}

hf_status hf_http_upload_begin(hf_http_exchange **out, hf_http_response *response,
                               hf_context *context, const hf_http_request *request, hf_error *err)
{
    return begin(out, response, context, request, true, err);
}

hf_status hf_http_upload_write(hf_http_exchange *exchange, hf_bytes bytes, hf_error *err)
{
    exchange->unsent = bytes;
    hf_curl.easy_pause(exchange->easy, CURLPAUSE_CONT);
    HF_TRY(run(exchange, err));
    return exchange->done ? HF_END : HF_OK;
}

hf_status hf_http_upload_finish(hf_http_exchange *exchange, hf_error *err)
{
    exchange->stream_ended = true;
    hf_curl.easy_pause(exchange->easy, CURLPAUSE_CONT);
    return run(exchange, err);
}

/* ---- The reply ---- */

hf_bytes hf_http_header(const hf_http_response *response, const char *name)
{
    size_t name_length = strlen(name);
    for (hf_bytes rest = hf_buffer_bytes(&response->headers); rest.len;) {
        const uint8_t *end = memchr(rest.ptr, '\n', rest.len);
        hf_bytes line = hf_bytes_at(rest.ptr, end ? (size_t)(end + 1 - rest.ptr) : rest.len);
        if (line.len > name_length && line.ptr[name_length] == ':' &&
            strncasecmp((const char *)line.ptr, name, name_length) == 0)
            return hf_bytes_trim(hf_bytes_after(line, name_length + 1));
        rest = hf_bytes_after(rest, line.len);
    }
    return HF_NO_BYTES;
}

void hf_http_response_clear(hf_http_response *response)
{
    response->body.len = response->headers.len = 0;
    *response = (hf_http_response){.body = response->body, .headers = response->headers};
}

void hf_http_response_release(hf_http_response *response)
{
    hf_buffer_release(&response->body);
    hf_buffer_release(&response->headers);
}
