/* The S3 backend: reading ranges of the one version of an object that was opened. */
#include <inttypes.h>
#include <stdio.h>

#include "core/base/number.h"
#include "core/io/s3/s3.h"

typedef struct {
    hf_file base;
    const char *path;
    char etag[HF_S3_ETAG_SIZE];
} s3_file;

/* Where the reply's bytes start in the object, and the object's size: "bytes FIRST-LAST/SIZE". */
static bool locate_reply(uint64_t *first, uint64_t *size, const hf_http_response *response)
{
    *first = 0;
    if (response->status == 200)
        return hf_parse_u64(size, hf_http_header(response, "Content-Length"));
    hf_shown range = hf_show(hf_http_header(response, "Content-Range"));
    char first_text[HF_DECIMAL_MAX + 1], size_text[HF_DECIMAL_MAX + 1];
    return sscanf(range.text, "bytes %20[0-9]-%*[0-9]/%20[0-9]", first_text, size_text) == 2 &&
           hf_parse_u64(first, hf_bytes_of(first_text)) &&
           hf_parse_u64(size, hf_bytes_of(size_text));
}

static hf_status fail_range(hf_http_response *response, hf_error *err)
{
    response->transient = false;
    return hf_fail(err, HF_EIO, "the server did not send the range of bytes that was asked for");
}

static hf_status try_range(hf_http_response *response, void *owner, uint64_t offset,
                           const hf_http_request *request, hf_error *err)
{
    const s3_file *file = owner;
    char range[sizeof "Range: bytes=-" + 2 * HF_DECIMAL_MAX], etag[HF_S3_ETAG_SIZE];
    char condition[sizeof "If-Match: " + HF_S3_ETAG_SIZE];
    snprintf(range, sizeof range, "Range: bytes=%" PRIu64 "-%" PRIu64, offset,
             offset + request->into_size - 1);
    snprintf(condition, sizeof condition, "If-Match: %s", file->etag);
    hf_s3_call call = {file->path, .headers = {range, *file->etag ? condition : NULL},
                       .request = *request};
    hf_status status = hf_s3_ask_once(response, file->base.context, &call, err);
    if (status == HF_ENOTFOUND || response->status == 412 || response->status == 416)
        return hf_fail_changed(err);
    if (!hf_http_succeeded(response) || (status < 0 && !response->received))
        return status;

    uint64_t first, size;
    if (!locate_reply(&first, &size, response) || first != offset)
        return fail_range(response, err);
    hf_s3_etag(etag, response); /* not every store honours If-Match */
    if (size != file->base.size || (*etag && strcmp(etag, file->etag) != 0)) {
        response->transient = false;
        return hf_fail_changed(err);
    }
    return status;
}

hf_status hf_s3_read(hf_file *file, uint64_t offset, void *into, size_t size,
                     const atomic_bool *abandoned, hf_error *err)
{
    hf_http_request request = {.into = into, .into_size = size, .abandoned = abandoned};
    hf_range_outcome outcome;
    return hf_http_read_range(&outcome, file->context, try_range, file, offset, &request, err);
}

/* An empty object has no last bytes, but neither has a server that takes no such range. */
static hf_status confirm_empty(hf_http_response *response, const s3_file *file,
                               const hf_http_request *request, hf_error *err)
{
    uint64_t size;
    hf_http_request head = {.abandoned = request->abandoned};
    HF_TRY(hf_s3_head(response, &size, file->base.context, file->path, head, err));
    return size ? fail_range(response, err) : HF_OK;
}

/* Learns the size and the version along with as much of the tail as one reply brings. */
static hf_status try_tail(hf_http_response *response, s3_file *file, hf_buffer *tail,
                          const hf_http_request *request, hf_error *err)
{
    char range[sizeof "Range: bytes=-" + HF_DECIMAL_MAX];
    snprintf(range, sizeof range, "Range: bytes=-%zu", request->into_size);
    hf_s3_call call = {file->path, .headers = {range}, .request = *request};
    hf_status status = hf_s3_ask_once(response, file->base.context, &call, err);
    if (response->status == 416)
        return confirm_empty(response, file, request, err);
    if (status < 0 && !(response->received && response->transient))
        return status;

    uint64_t first;
    if (!locate_reply(&first, &file->base.size, response))
        return fail_range(response, err);
    tail->len = (size_t)HF_MIN(file->base.size, request->into_size);
    if (first != file->base.size - tail->len || response->received > tail->len)
        return fail_range(response, err);
    hf_s3_etag(file->etag, response);
    return HF_OK;
}

hf_status hf_s3_open(hf_file **out, hf_buffer *tail, hf_context *context,
                     const hf_open_request *request, hf_error *err)
{
    s3_file *file = malloc(sizeof *file);
    if (!file)
        return hf_fail_memory(err);
    *file = (s3_file){{.context = context, .mode = -1}, request->path, ""};
    *out = &file->base;
    hf_http_request first = {.into = hf_buffer_reserve(tail, request->tail_size),
                             .into_size = request->tail_size,
                             .abandoned = request->abandoned};
    if (!first.into)
        return hf_fail_memory(err);

    hf_http_response response = {0};
    hf_backoff backoff = {.request = &first};
    hf_status status;
    do {
        status = try_tail(&response, file, tail, &first, err);
    } while (hf_backoff_again(&status, &backoff, &response, context, err));
    size_t got = response.received;
    hf_http_response_release(&response);
    if (status < 0 || got == tail->len)
        return status;
    return hf_s3_read(*out, file->base.size - tail->len + got, tail->ptr + got, tail->len - got,
                      request->abandoned, err);
}
