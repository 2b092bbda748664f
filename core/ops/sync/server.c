#include "core/ops/sync/server.h"

#include "core/base/json.h"
#include "core/base/text.h"

#define URL_FORM "write http[s]://HOST:PORT/INDEX"
#define CREDENTIALS_FIX "set HFSH_SYNC_USER and HFSH_SYNC_PASSWORD, or HFSH_SYNC_API_KEY"
#define MAX_NAME_SIZE 255
/* A loaded server takes its time over a bulk request. */
#define PATIENCE 6

/* A wildcard or a comma would reach other indexes. */
static bool is_index_name(const char *name)
{
    for (const char *at = name; *at; at++)
        if ((*at >= 'A' && *at <= 'Z') || (uint8_t)*at <= ' ' || strchr("\\*?\"<>|,#:%", *at))
            return false;
    return !strchr("_-+", name[0]) && name[strspn(name, ".")] && strlen(name) <= MAX_NAME_SIZE &&
           hf_utf8_valid(hf_bytes_of(name));
}

static hf_status parse_url(hf_server *server, const char *url, hf_error *err)
{
    size_t origin = hf_url_origin(url).len;
    if (strchr(url, '@') && origin == 0)
        return hf_fail_fix(err, HF_EUSAGE, CREDENTIALS_FIX,
                           "credentials do not belong in the URL, where `ps` shows them");
    if (origin == 0 || strpbrk(url, "?#"))
        return hf_fail_fix(err, HF_EUSAGE, URL_FORM, "the second argument is no URL of an index");
    size_t end = strlen(url);
    while (end > origin && url[end - 1] == '/')
        end--;
    if (end == origin)
        return hf_fail_fix(err, HF_EUSAGE, URL_FORM, "the URL names no index");
    size_t start = end;
    while (url[start - 1] != '/')
        start--;
    server->base = hf_arena_printf(&server->arena, "%.*s", (int)start, url);
    server->index = hf_arena_printf(&server->arena, "%.*s", (int)(end - start), url + start);
    HF_TRY(hf_arena_check(&server->arena, err));
    if (!is_index_name(server->index))
        return hf_fail_fix(
            err, HF_EUSAGE, "use lower case, none of \\*?\"<>|,#:% or spaces, and no _-+ in front",
            "'%s' cannot be the name of an index", hf_show(hf_bytes_of(server->index)).text);
    return HF_OK;
}

static const char *basic_header(hf_arena *arena, hf_credentials credentials)
{
    const char *pair = hf_arena_printf(arena, "%s:%s", credentials.user, credentials.password);
    return pair ? hf_arena_printf(arena, "Authorization: Basic %s",
                                  hf_base64(hf_bytes_of(pair), arena))
                : NULL;
}

static hf_status prepare_signing(hf_server *server, hf_error *err)
{
    hf_credentials credentials = server->credentials;
    if (credentials.user || credentials.password || credentials.api_key)
        return hf_fail_fix(err, HF_EUSAGE,
                           "with --aws-sign, unset HFSH_SYNC_USER, HFSH_SYNC_PASSWORD and "
                           "HFSH_SYNC_API_KEY",
                           "the credentials are of two kinds");
    server->signer.service = credentials.aws_service;
    hf_bytes region = hf_amazon_region(server->base);
    if (region.len)
        server->signer.region = (const char *)hf_arena_copy(&server->arena, region).ptr;
    return hf_arena_check(&server->arena, err);
}

hf_status hf_server_init(hf_server *server, hf_context *context, const char *url,
                         hf_credentials credentials, hf_error *err)
{
    *server = (hf_server){.context = context, .credentials = credentials};
    HF_TRY(parse_url(server, url, err));
    if (credentials.aws_service)
        return prepare_signing(server, err);
    if (!credentials.user != !credentials.password || (credentials.user && credentials.api_key))
        return hf_fail_fix(err, HF_EUSAGE, CREDENTIALS_FIX, "the credentials are %s",
                           credentials.api_key ? "of two kinds" : "incomplete");
    if (credentials.api_key)
        server->authorization =
            hf_arena_printf(&server->arena, "Authorization: ApiKey %s", credentials.api_key);
    else if (credentials.user)
        server->authorization = basic_header(&server->arena, credentials);
    return hf_arena_check(&server->arena, err);
}

/* Each try is signed anew, as a signature holds the time. */
static hf_status exchange(hf_server *server, const hf_http_request *request, bool once,
                          hf_error *err)
{
    hf_http_response *response = &server->response;
    hf_backoff backoff = {.request = request};
    hf_status status;
    do {
        status = server->signer.service
                     ? hf_aws_send_once(response, server->context, request, &server->signer, err)
                     : hf_http_send_once(response, server->context, request, err);
    } while (!once && hf_backoff_again(&status, &backoff, response, server->context, err));
    return status;
}

hf_status hf_server_send(hf_server *server, const hf_server_request *request, hf_error *err)
{
    json_decref(server->reply);
    server->reply = NULL;
    hf_buffer url = {0};
    hf_buffer_append_text(&url, server->base);
    if (!request->of_no_index)
        hf_url_escape(&url, hf_bytes_of(server->index));
    hf_buffer_append_text(&url, request->path);
    const char *headers[] = {request->is_bulk ? "Content-Type: application/x-ndjson"
                                              : "Content-Type: application/json",
                             server->authorization, NULL};
    hf_http_request http = {.method = request->method,
                            .url = hf_buffer_text(&url),
                            .headers = headers,
                            .body = request->body,
                            .patience = request->body.len ? PATIENCE : 1,
                            .after_cancel = request->after_cancel};
    hf_http_response *response = &server->response;
    hf_status status = hf_buffer_check(&url, err);
    if (status == HF_OK)
        status = exchange(server, &http, request->once, err);
    hf_buffer_release(&url);
    server->gave_up = status < 0;
    if (status == HF_EIO && !response->transient && !server->has_served)
        status = err->status = HF_EUSAGE;
    HF_TRY(status);
    return hf_json_parse(&server->reply, hf_buffer_bytes(&response->body), JSON_ALLOW_NUL, NULL,
                         err);
}

hf_status hf_server_send_json(hf_server *server, hf_server_request request, json_t *message,
                              hf_error *err)
{
    char *body = json_dumps(message, JSON_COMPACT);
    json_decref(message);
    if (!body)
        return hf_fail_memory(err);
    request.body = hf_bytes_of(body);
    hf_status status = hf_server_send(server, &request, err);
    free(body);
    return status;
}

static hf_shown show_words(const hf_server *server, hf_bytes words)
{
    if (server->signer.service)
        return hf_aws_show_reply(&server->signer, words);
    const char *token = server->authorization ? strrchr(server->authorization, ' ') + 1 : NULL;
    const char *secrets[] = {token, server->credentials.api_key, server->credentials.password};
    return hf_show_reply(words, secrets, HF_COUNT(secrets));
}

hf_shown hf_server_show_error(const hf_server *server, const json_t *error)
{
    hf_buffer words = {0};
    hf_buffer_append(&words, hf_json_bytes(error));
    const json_t *parts[] = {json_object_get(error, "type"), json_object_get(error, "reason"),
                             hf_json_member(error, "caused_by", "reason")};
    for (size_t i = 0; i < HF_COUNT(parts); i++) {
        if (words.len && json_string_length(parts[i]))
            hf_buffer_append_text(&words, ": ");
        hf_buffer_append(&words, hf_json_bytes(parts[i]));
    }
    hf_shown shown = show_words(server, hf_buffer_bytes(&words));
    hf_buffer_release(&words);
    return shown;
}

static void advise(const hf_server *server, bool denied, hf_error *err)
{
    const hf_http_response *response = &server->response;
    bool is_amazons = hf_amazon_region(server->base).len ||
                      hf_text_holds(hf_buffer_bytes(&response->body), "User: anonymous");
    if (denied && server->signer.service)
        hf_error_advise(
            err, "check the keys, the region, the service of --aws-sign and the access policy");
    else if (denied && !server->authorization && is_amazons)
        hf_error_advise(err, "sign for Amazon with --aws-sign, or " CREDENTIALS_FIX);
    else if (response->status == 401)
        hf_error_advise(err, CREDENTIALS_FIX);
    else if (response->status == 429)
        hf_error_advise(err, "the server is overloaded or its disk is full; run this again later, "
                             "or raise HFSH_RETRIES");
    else if (!server->reply && !denied && !response->transient)
        hf_error_advise(err, "the reply is no JSON: is this the port of a search engine?");
}

hf_status hf_server_check(hf_server *server, const char *action, hf_error *err)
{
    const hf_http_response *response = &server->response;
    server->gave_up = !hf_http_succeeded(response) || !json_is_object(server->reply);
    server->has_served |= !server->gave_up;
    if (!server->gave_up)
        return HF_OK;
    bool denied = response->status == 401 || response->status == 403;
    hf_status status = denied || !(response->transient || server->has_served) ? HF_EUSAGE : HF_EIO;
    const json_t *error = json_object_get(server->reply, "error");
    hf_shown words = error ? hf_server_show_error(server, error)
                           : show_words(server, hf_bytes_trim(hf_buffer_bytes(&response->body)));
    hf_error_set(err, status, NULL, -1, "%s: cannot %s: HTTP %ld%s%s",
                 hf_show(hf_url_origin(server->base)).text, action, response->status,
                 words.text[0] ? ": " : "", words.text);
    advise(server, denied, err);
    return status;
}

hf_status hf_server_fail(const hf_server *server, const char *action, const char *cause,
                         hf_error *err)
{
    return hf_fail(err, HF_EIO, "%s: cannot %s: %s", hf_show(hf_url_origin(server->base)).text,
                   action, cause);
}

bool hf_server_error_is(const hf_server *server, const char *type)
{
    return hf_json_is(hf_json_member(server->reply, "error", "type"), type);
}

bool hf_server_is_serverless(const hf_server *server)
{
    return server->signer.service && strcmp(server->signer.service, "aoss") == 0;
}

void hf_server_release(hf_server *server)
{
    json_decref(server->reply);
    hf_http_response_release(&server->response);
    hf_arena_release(&server->arena);
}
