#include "core/io/aws/signature.h"

#include <openssl/hmac.h>
#include <openssl/sha.h>
#include <time.h>

#include "core/base/text.h"
#include "core/io/path.h"

#define ALGORITHM "AWS4-HMAC-SHA256"
/* Host, the date, the body's hash, the token, Authorization, and the end of the list. */
#define ADDED_HEADERS 6

typedef struct {
    const char *name, *value;
} field;

typedef struct {
    hf_arena *arena;
    hf_buffer scratch, canonical;
    HF_ARRAY(field) fields;
    const char *names; /* of the signed headers */
    char time[sizeof "20300131T120000Z"];
} signing;

/* The scratch buffer's text, moved to the arena; "" after a failure, which the arena keeps. */
static const char *take_scratch(signing *state)
{
    const char *text = hf_arena_printf(state->arena, "%s", hf_buffer_text(&state->scratch));
    state->arena->failed |= state->scratch.failed;
    state->scratch.len = 0;
    return text ? text : "";
}

static const char *hash_of(signing *state, hf_bytes bytes)
{
    uint8_t digest[SHA256_DIGEST_LENGTH] = {0};
    state->arena->failed |= !SHA256(bytes.ptr, bytes.len, digest);
    hf_hex(&state->scratch, hf_bytes_at(digest, sizeof digest));
    return take_scratch(state);
}

static int compare_fields(const void *a, const void *b)
{
    const field *first = a, *second = b;
    int order = strcmp(first->name, second->name);
    return order ? order : strcmp(first->value, second->value);
}

/* ---- The canonical request ---- */

static const char *escaped_anew(signing *state, hf_bytes text)
{
    for (size_t i = 0; i < text.len; i++) {
        int escaped = text.ptr[i] == '%' ? hf_hex_pair(hf_bytes_after(text, i + 1)) : -1;
        uint8_t byte = escaped < 0 ? text.ptr[i] : (uint8_t)escaped;
        hf_url_escape(&state->scratch, hf_bytes_at(&byte, 1));
        i += escaped < 0 ? 0 : 2;
    }
    return take_scratch(state);
}

static hf_status add_query(signing *state, const char *query, hf_error *err)
{
    for (size_t length; *(query += strspn(query, "&")); query += length) {
        length = strcspn(query, "&");
        hf_bytes name = hf_bytes_at(query, strcspn(query, "=&"));
        hf_bytes value = hf_bytes_after(hf_bytes_at(query, length), HF_MIN(name.len + 1, length));
        field parameter = {escaped_anew(state, name), escaped_anew(state, value)};
        HF_TRY(HF_ARRAY_PUSH(&state->fields, parameter, err));
    }
    HF_ARRAY_SORT(&state->fields, compare_fields);
    for (size_t i = 0; i < state->fields.count; i++)
        hf_buffer_printf(&state->canonical, "%s%s=%s", i ? "&" : "", state->fields.items[i].name,
                         state->fields.items[i].value);
    state->fields.count = 0;
    return HF_OK;
}

/* The name in lower case, and the value with one space for each run of them. */
static field canonical_header(signing *state, const char *header)
{
    for (; *header && *header != ':'; header++)
        hf_buffer_append_byte(&state->scratch, (uint8_t)tolower((uint8_t)*header));
    const char *name = take_scratch(state);
    hf_bytes value = hf_bytes_trim(hf_bytes_of(*header ? header + 1 : header));
    for (size_t i = 0; i < value.len; i++) {
        if (!isspace(value.ptr[i]) || !isspace(value.ptr[i - 1]))
            hf_buffer_append_byte(&state->scratch, isspace(value.ptr[i]) ? ' ' : value.ptr[i]);
    }
    return (field){name, take_scratch(state)};
}

static hf_status add_headers(signing *state, const char *const *headers, hf_error *err)
{
    for (; *headers; headers++)
        HF_TRY(HF_ARRAY_PUSH(&state->fields, canonical_header(state, *headers), err));
    HF_ARRAY_SORT(&state->fields, compare_fields);
    for (size_t i = 0; i < state->fields.count; i++) {
        const field *header = &state->fields.items[i];
        hf_buffer_printf(&state->canonical, "%s:%s\n", header->name, header->value);
        hf_buffer_printf(&state->scratch, "%s%s", i ? ";" : "", header->name);
    }
    state->names = take_scratch(state);
    return HF_OK;
}

static hf_status build_canonical(signing *state, const hf_http_request *request,
                                 const char *service, const char *body_hash, hf_error *err)
{
    const char *target = hf_url_split(request->url).path;
    hf_bytes path = hf_bytes_at(target, strcspn(target, "?"));
    hf_buffer *canonical = &state->canonical;
    hf_buffer_printf(canonical, "%s\n", request->method ? request->method : "GET");
    if (strcmp(service, "s3") == 0)
        hf_buffer_append(canonical, path);
    else /* the other services escape it a second time */
        hf_url_escape_path(canonical, path);
    hf_buffer_append_text(canonical, path.len ? "\n" : "/\n");
    HF_TRY(add_query(state, target + path.len + (target[path.len] == '?'), err));
    hf_buffer_append_byte(canonical, '\n');
    HF_TRY(add_headers(state, request->headers, err));
    hf_buffer_printf(canonical, "\n%s\n%s", state->names, body_hash);
    return hf_buffer_check(canonical, err);
}

/* ---- The signature ---- */

/* NULL if the arena fails. */
static const char *authorization(signing *state, const hf_aws_scope *scope)
{
    hf_arena *arena = state->arena;
    const char *day = hf_arena_printf(arena, "%.8s", state->time);
    const char *credential = hf_arena_printf(arena, "%.8s/%s/%s/aws4_request", state->time,
                                             scope->region, scope->service);
    const char *hash = hash_of(state, hf_buffer_bytes(&state->canonical));
    const char *secret = hf_arena_printf(arena, "AWS4%s", scope->keys->secret);
    if (!day || !credential || !secret)
        return NULL;
    const char *steps[] = {
        day, scope->region, scope->service, "aws4_request",
        hf_arena_printf(arena, ALGORITHM "\n%s\n%s\n%s", state->time, credential, hash)};

    uint8_t digests[HF_COUNT(steps)][SHA256_DIGEST_LENGTH];
    hf_bytes key = hf_bytes_of(secret);
    for (size_t i = 0; i < HF_COUNT(steps); i++) {
        if (!steps[i] || !HMAC(EVP_sha256(), key.ptr, (int)key.len, (const uint8_t *)steps[i],
                               strlen(steps[i]), digests[i], NULL))
            return NULL;
        key = hf_bytes_at(digests[i], sizeof digests[i]);
    }
    hf_hex(&state->scratch, key);
    return hf_arena_printf(
        arena, "Authorization: " ALGORITHM " Credential=%s/%s, SignedHeaders=%s, Signature=%s",
        scope->keys->id, credential, state->names, take_scratch(state));
}

/* Servers, and the proxies before them, see the host without its scheme's own port. */
static const char *host_header(hf_arena *arena, const char *url)
{
    hf_url parts = hf_url_split(url);
    const char *port = hf_url_has_scheme(&parts, "https") ? ":443" : ":80";
    char *header =
        hf_arena_printf(arena, "Host: %.*s", (int)parts.authority.len, parts.authority.ptr);
    if (header && hf_ends_with(header, port))
        header[strlen(header) - strlen(port)] = '\0';
    return header;
}

static hf_status sign(signing *state, hf_http_request *request, const hf_aws_scope *scope,
                      hf_error *err)
{
    hf_arena *arena = state->arena;
    size_t count = 0;
    while (request->headers && request->headers[count])
        count++;
    const char **headers = hf_arena_array(arena, count + ADDED_HEADERS, sizeof *headers);
    if (!headers)
        return hf_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        headers[i] = request->headers[i];
    request->headers = headers;

    struct tm civil;
    strftime(state->time, sizeof state->time, "%Y%m%dT%H%M%SZ",
             gmtime_r(&(time_t){scope->time}, &civil));
    const char *body_hash = hash_of(state, request->body);
    headers[count++] = host_header(arena, request->url);
    headers[count++] = hf_arena_printf(arena, "x-amz-date: %s", state->time);
    headers[count++] = hf_arena_printf(arena, "x-amz-content-sha256: %s", body_hash);
    if (scope->keys->token)
        headers[count++] = hf_arena_printf(arena, "x-amz-security-token: %s", scope->keys->token);
    HF_TRY(hf_arena_check(arena, err));
    HF_TRY(build_canonical(state, request, scope->service, body_hash, err));
    headers[count] = authorization(state, scope);
    return headers[count] ? hf_arena_check(arena, err) : hf_fail_memory(err);
}

hf_status hf_aws_sign(hf_http_request *request, const hf_aws_scope *scope, hf_arena *arena,
                      hf_error *err)
{
    signing state = {.arena = arena};
    hf_status status = sign(&state, request, scope, err);
    hf_buffer_release(&state.scratch);
    hf_buffer_release(&state.canonical);
    free(state.fields.items);
    return status;
}
