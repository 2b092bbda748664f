/* Asking S3: a bucket's URL, region and headers, and its errors as ours. */
#include <pthread.h>

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/io/aws/aws.h"
#include "core/io/path.h"
#include "core/io/s3/s3.h"
#include "core/io/s3/settings.h"
#include "core/io/state.h"

/* The call's own, the payer, the key for the object and for what it is copied from, and the end. */
#define MAX_HEADERS (HF_S3_MAX_HEADERS + 1 + 2 * HF_S3_ENCRYPTION_HEADERS + 1)

typedef struct bucket {
    const struct bucket *earlier;
    hf_s3_settings settings;
} bucket;

typedef struct {
    hf_hadoop_conf conf;
    pthread_mutex_t lock; /* for what follows */
    hf_arena arena;
    const bucket *buckets; /* one that is found to lie in another region is entered again */
} s3_client;

static hf_status init_client(void *part, hf_context *context, hf_error *err)
{
    s3_client *client = part;
    pthread_mutex_init(&client->lock, NULL);
    return hf_hadoop_conf_read_hdfs(&client->conf, context, err);
}

static void release_client(void *part)
{
    s3_client *client = part;
    hf_hadoop_conf_release(&client->conf);
    hf_arena_release(&client->arena);
    pthread_mutex_destroy(&client->lock);
}

/* ---- Buckets ---- */

static hf_status find_or_add_bucket(const hf_s3_settings **settings, s3_client *client,
                                    const hf_aws_profile *profile, hf_bytes name, hf_bytes region,
                                    hf_error *err)
{
    const bucket *known = client->buckets;
    while (known && !hf_bytes_equal(known->settings.bucket, name))
        known = known->earlier;
    if (!known || (region.len && !hf_bytes_equal(region, hf_bytes_of(known->settings.region)))) {
        bucket *added = hf_arena_array(&client->arena, 1, sizeof *added);
        if (!added)
            return hf_fail_memory(err);
        HF_TRY(hf_s3_settings_choose(&added->settings, name, profile, &client->conf, &client->arena,
                                     err));
        if (region.len)
            added->settings.region = (const char *)hf_arena_copy(&client->arena, region).ptr;
        HF_TRY(hf_arena_check(&client->arena, err));
        added->earlier = client->buckets;
        known = client->buckets = added;
    }
    *settings = &known->settings;
    return HF_OK;
}

/* The region, unless it is empty, is where the bucket has been found to lie. */
static hf_status find_bucket(const hf_s3_settings **settings, hf_context *context, hf_bytes name,
                             hf_bytes region, hf_error *err)
{
    static const hf_io_part part = {HF_IO_BACKENDS, sizeof(s3_client), init_client, release_client};
    const hf_aws_profile *profile;
    s3_client *client;
    if (!hf_authority_is_plain(name) || memchr(name.ptr, ':', name.len))
        return hf_fail_fix(err, HF_EUSAGE, "a server other than Amazon's goes in AWS_ENDPOINT_URL",
                           "expected s3://BUCKET/KEY");
    HF_TRY(hf_aws_profile_get(&profile, context, err));
    HF_TRY(hf_io_part_get((void **)&client, context, &part, err));
    pthread_mutex_lock(&client->lock);
    hf_status status = find_or_add_bucket(settings, client, profile, name, region, err);
    pthread_mutex_unlock(&client->lock);
    return status;
}

/* ---- Requests ---- */

void hf_s3_key(hf_buffer *key, const char *path)
{
    size_t start = key->len;
    hf_path_normalize(key, hf_url_split(path).path);
    if (key->len > start)
        memmove(key->ptr + start, key->ptr + start + 1, --key->len - start);
}

static void build_url(hf_buffer *url, const hf_s3_settings *settings, const hf_s3_call *call)
{
    hf_s3_bucket_url(url, settings);
    if (!call->on_bucket) {
        hf_buffer key = {0};
        hf_s3_key(&key, call->path);
        hf_buffer_append_byte(url, '/');
        hf_url_escape_path(url, hf_buffer_bytes(&key));
        url->failed |= key.failed;
        hf_buffer_release(&key);
    } else if (hf_url_origin(hf_buffer_text(url)).len == url->len) {
        hf_buffer_append_byte(url, '/');
    }
    char separator = '?';
    for (size_t i = 0; i < HF_S3_MAX_PARAMETERS; i++) {
        if (!call->parameters[i].value)
            continue;
        hf_buffer_printf(url, "%c%s=", separator, call->parameters[i].name);
        hf_url_escape(url, hf_bytes_of(call->parameters[i].value));
        separator = '&';
    }
}

static void list_headers(const char *headers[MAX_HEADERS], const hf_s3_settings *settings,
                         const hf_s3_call *call, hf_arena *arena)
{
    size_t count = 0;
    for (size_t i = 0; i < HF_S3_MAX_HEADERS; i++) {
        if (call->headers[i])
            headers[count++] = call->headers[i];
    }
    if (settings->requester_pays)
        headers[count++] = "x-amz-request-payer: requester";
    for (size_t i = 0; i < HF_S3_ENCRYPTION_HEADERS; i++) {
        const char *key = settings->customer_key[i];
        if (settings->encryption[i] && call->effect == HF_S3_CREATES)
            headers[count++] = settings->encryption[i];
        if (key && call->effect != HF_S3_LEAVES)
            headers[count++] = key;
        if (key && call->effect == HF_S3_COPIES)
            headers[count++] =
                hf_arena_printf(arena, "x-amz-copy-source-%s", key + strlen("x-amz-"));
    }
    headers[count] = NULL;
}

static hf_status send_to_bucket(hf_http_response *response, hf_aws_signer *signer,
                                hf_context *context, const hf_s3_settings *settings,
                                const hf_s3_call *call, hf_error *err)
{
    hf_arena arena = {0};
    hf_buffer url = {0};
    const char *headers[MAX_HEADERS];
    build_url(&url, settings, call);
    list_headers(headers, settings, call, &arena);
    hf_http_request request = call->request;
    request.url = hf_buffer_text(&url);
    request.headers = headers;
    *signer = (hf_aws_signer){.service = "s3",
                              .region = settings->region,
                              .spare_keys = &settings->keys,
                              .may_be_unsigned = true};
    hf_status status = url.failed || arena.failed
                           ? hf_fail_memory(err)
                           : hf_aws_send_once(response, context, &request, signer, err);
    hf_buffer_release(&url);
    hf_arena_release(&arena);
    return status;
}

/* ---- Replies ---- */

typedef struct {
    const hf_aws_signer *signer;
    const char *proof_element;
    bool has_proof;
    hf_shown code, message;
} s3_reply;

static hf_status visit_reply(const hf_xml_element *element, void *owner, hf_error *err)
{
    (void)err;
    s3_reply *reply = owner;
    if (strcmp(element->path, "/Error/Code") == 0)
        reply->code = hf_aws_show_reply(reply->signer, hf_bytes_of(element->text));
    if (strcmp(element->path, "/Error/Message") == 0)
        reply->message = hf_aws_show_reply(reply->signer, hf_bytes_of(element->text));
    reply->has_proof |= reply->proof_element && strcmp(element->path, reply->proof_element) == 0;
    return HF_OK;
}

static const struct {
    const char *code;
    bool transient;
    const char *fix;
} error_meanings[] = {
    {"InternalError", true, ""},
    {"SlowDown", true, ""},
    {"RequestTimeout", true, ""},
    {"ConditionalRequestConflict", true, ""},
    {"ExpiredToken", false, "renew the session's keys"},
    {"InvalidAccessKeyId", false, HF_AWS_KEYS_ADVICE},
    {"SignatureDoesNotMatch", false, "check the secret key"},
    {"RequestTimeTooSkewed", false, "set this machine's clock"},
    {"AuthorizationHeaderMalformed", false, "set AWS_REGION to the bucket's region"},
    {"PermanentRedirect", false, "set AWS_REGION to the bucket's region"},
};

static hf_status fail_with_reply(hf_http_response *response, const s3_reply *reply,
                                 const hf_s3_call *call, hf_error *err)
{
    /* A 404 of some other server must not pass for a file that is absent. */
    const char *code = reply->code.text;
    bool has_no_body = strcmp(hf_either(call->request.method, ""), "HEAD") == 0;
    if (response->status == 404 && (has_no_body || strcmp(code, "NoSuchKey") == 0))
        return hf_fail(err, HF_ENOTFOUND, "no such file or directory");

    hf_error_set(err, HF_EIO, NULL, -1, "S3 answered with HTTP %ld", response->status);
    if (*code)
        hf_error_set(err, HF_EIO, NULL, -1, "%s: %s", code, reply->message.text);
    if (!reply->signer->keys->id && response->status == 403)
        hf_error_advise(err, "no credentials were found: " HF_AWS_KEYS_ADVICE);
    for (size_t i = 0; i < HF_COUNT(error_meanings); i++) {
        if (strcmp(code, error_meanings[i].code) == 0) {
            response->transient = error_meanings[i].transient;
            hf_error_advise(err, "%s", error_meanings[i].fix);
        }
    }
    response->throttled = response->status == 429 || strcmp(code, "SlowDown") == 0 ||
                          (response->status == 503 && has_no_body);
    return HF_EIO;
}

/* Work that takes a while is answered with a 200 at once, and can then fail, or break off. */
static hf_status check_reply(hf_http_response *response, const hf_aws_signer *signer,
                             const hf_s3_call *call, hf_error *err)
{
    s3_reply reply = {.signer = signer, .proof_element = call->proof_element};
    /* S3 keeps the connection alive meanwhile with white space, also before its XML. */
    hf_bytes body = hf_bytes_trim(hf_buffer_bytes(&response->body));
    hf_status parsed = body.len ? hf_xml_walk(body, NULL, visit_reply, &reply, err) : HF_OK;
    HF_TRY(hf_only_fatal(parsed));
    if (!hf_http_succeeded(response) || *reply.code.text)
        return fail_with_reply(response, &reply, call, err);
    if ((!call->proof_element || (parsed == HF_OK && reply.has_proof)) &&
        (!call->proof_header || hf_http_header(response, call->proof_header).len))
        return HF_OK;
    response->transient = true;
    return hf_fail(err, HF_EIO, "the reply is not that of S3 to a success: HTTP %ld without %s",
                   response->status,
                   call->proof_element ? call->proof_element + 1 : call->proof_header);
}

hf_status hf_s3_ask_once(hf_http_response *response, hf_context *context, const hf_s3_call *call,
                         hf_error *err)
{
    const hf_s3_settings *settings;
    hf_aws_signer signer;
    hf_bytes name = hf_url_split(call->path).authority;
    hf_http_response_clear(response);
    HF_TRY(find_bucket(&settings, context, name, HF_NO_BYTES, err));
    HF_TRY(send_to_bucket(response, &signer, context, settings, call, err));

    /* A request sent to the wrong region is told the right one. */
    hf_bytes region = hf_http_header(response, "x-amz-bucket-region");
    if (!hf_http_succeeded(response) && hf_aws_region_is_valid(region) &&
        !hf_bytes_equal(region, hf_bytes_of(settings->region))) {
        HF_TRY(find_bucket(&settings, context, name, region, err));
        HF_TRY(send_to_bucket(response, &signer, context, settings, call, err));
    }
    return check_reply(response, &signer, call, err);
}

hf_status hf_s3_ask(hf_http_response *response, hf_context *context, const hf_s3_call *call,
                    hf_error *err)
{
    hf_backoff backoff = {.request = &call->request};
    hf_status status;
    do {
        status = hf_s3_ask_once(response, context, call, err);
    } while (hf_backoff_again(&status, &backoff, response, context, err));
    return status;
}

hf_status hf_s3_head(hf_http_response *response, uint64_t *size, hf_context *context,
                     const char *path, hf_http_request request, hf_error *err)
{
    request.method = "HEAD";
    hf_s3_call call = {path, .request = request, .proof_header = "Content-Length"};
    HF_TRY(hf_s3_ask(response, context, &call, err));
    return hf_parse_u64(size, hf_http_header(response, "Content-Length"))
               ? HF_OK
               : hf_fail(err, HF_EIO, "S3 gave the object no size");
}

hf_status hf_s3_parse_reply(const hf_http_response *response, hf_xml_visitor *visit, void *owner,
                            hf_error *err)
{
    return hf_xml_walk(hf_bytes_trim(hf_buffer_bytes(&response->body)), NULL, visit, owner, err);
}

void hf_s3_etag(char etag[HF_S3_ETAG_SIZE], const hf_http_response *response)
{
    hf_bytes header = hf_http_header(response, "ETag");
    *hf_bytes_put((uint8_t *)etag, header.len < HF_S3_ETAG_SIZE ? header : HF_NO_BYTES) = '\0';
}
