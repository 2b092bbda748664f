/* The WebHDFS backend: reading ranges of a file, and noticing when another takes its place. */
#include <inttypes.h>
#include <stdio.h>

#include "core/base/number.h"
#include "core/io/hdfs/webhdfs.h"

typedef struct {
    hf_file base;
    const char *path;
    bool growing;
    hf_webhdfs_version opened; /* while it grows, this size lags behind */
} webhdfs_file;

static hf_status ask_to_open(hf_http_response *response, const webhdfs_file *file, uint64_t offset,
                             const hf_http_request *request, hf_error *err)
{
    char parameters[sizeof "&offset=&length=" + 2 * HF_DECIMAL_MAX];
    int length = snprintf(parameters, sizeof parameters, "&offset=%" PRIu64, offset);
    /* Asked for without a length, a whole file shows by itself whether it is the one expected. */
    if (request->into && (offset || request->into_size < file->base.size || file->growing))
        snprintf(parameters + length, sizeof parameters - (size_t)length, "&length=%zu",
                 request->into_size);
    hf_webhdfs_call call = {file->path, "OPEN", parameters, *request};
    return hf_webhdfs_ask_once(response, file->base.context, &call, err);
}

static hf_status set_offset(hf_buffer *url, uint64_t offset, hf_error *err)
{
    const char *text = hf_buffer_text(url);
    const char *old = strstr(text, "&offset=");
    const char *rest = old ? old + 1 + strcspn(old + 1, "&") : "";
    hf_buffer changed = {0};
    hf_buffer_printf(&changed, "%.*s&offset=%" PRIu64 "%s", old ? (int)(old - text) : (int)url->len,
                     text, offset, rest);
    hf_buffer_release(url);
    *url = changed;
    return hf_buffer_check(url, err);
}

static hf_status ask_data_node(hf_http_response *response, const webhdfs_file *file,
                               const uint64_t *other_offset, hf_http_request request, hf_error *err)
{
    hf_context *context = file->base.context;
    hf_buffer url = {0};
    hf_status status = hf_webhdfs_follow(&request, &url, context, file->path, response, err);
    if (status == HF_OK && other_offset)
        status = set_offset(&url, *other_offset, err);
    if (status == HF_OK) {
        request.url = hf_buffer_text(&url);
        status = hf_http_send_once(response, context, &request, err);
        if (status == HF_EIO)
            hf_error_prefix(err, "DataNode");
        status = hf_webhdfs_check_reply(status, response, request.url, err);
    }
    hf_buffer_release(&url);
    return status;
}

static hf_status try_range(hf_http_response *response, void *owner, uint64_t offset,
                           const hf_http_request *request, hf_error *err)
{
    /* The NameNode refuses an offset past the size that it knows, though a DataNode has more. */
    const webhdfs_file *file = owner;
    bool unknown = file->opened.size && offset >= file->opened.size;
    hf_http_request first = *request;
    first.headers_only |= unknown;
    HF_TRY(ask_to_open(response, file, unknown ? file->opened.size - 1 : offset, &first, err));
    if (!hf_http_succeeded(response))
        return ask_data_node(response, file, unknown ? &offset : NULL, *request, err);
    /* A gateway serves the bytes itself. */
    return unknown ? ask_to_open(response, file, offset, request, err) : HF_OK;
}

static bool is_same_file(const webhdfs_file *file, const hf_webhdfs_version *now)
{
    const hf_webhdfs_version *then = &file->opened;
    return now->id == then->id &&
           (file->growing || (now->size == then->size && now->modified_ms == then->modified_ms));
}

/* OPEN goes by name alone, so the bytes count only if the name still has the same file after. */
hf_status hf_webhdfs_read(hf_file *file, uint64_t offset, void *into, size_t size,
                          const atomic_bool *abandoned, hf_error *err)
{
    const webhdfs_file *hdfs = (webhdfs_file *)file;
    hf_http_request request = {.into = into, .into_size = size, .abandoned = abandoned};
    hf_range_outcome outcome;
    hf_status status =
        hf_http_read_range(&outcome, file->context, try_range, file, offset, &request, err);
    bool read_whole_at_once = status == HF_OK && size == file->size && !outcome.resumed;
    if (read_whole_at_once || (status < 0 && !outcome.answered))
        return status;

    hf_webhdfs_version now;
    hf_error why;
    hf_status checked = hf_webhdfs_version_get(&now, file->context, hdfs->path,
                                               (hf_http_request){.abandoned = abandoned}, &why);
    if (checked == HF_ENOTFOUND && hdfs->growing) /* a log was archived, which is no fault */
        status = HF_OK;
    else if (checked == HF_ENOTFOUND || (checked == HF_OK && !is_same_file(hdfs, &now)))
        return hf_fail_changed(err);
    if (status < 0 || checked == HF_OK)
        return status;
    *err = why;
    return checked;
}

/* ---- The size of an unfinished file, which only a DataNode knows ---- */

static hf_status ask_from(hf_http_response *response, webhdfs_file *file, uint64_t offset,
                          const hf_http_request *request, hf_error *err)
{
    hf_backoff backoff = {.request = request};
    hf_status status;
    do {
        status = try_range(response, file, offset, request, err);
    } while (hf_backoff_again(&status, &backoff, response, file->base.context, err));
    return status;
}

/* Gives the size last seen of this file, or 0, and keeps the new one unless that is NULL. */
static uint64_t exchange_size(hf_hdfs *hdfs, int64_t id, const uint64_t *size)
{
    hf_hdfs_known_size *known = &hdfs->sizes[(uint64_t)id % HF_HDFS_KNOWN_SIZES];
    pthread_mutex_lock(&hdfs->lock);
    uint64_t last = id && known->id == id ? known->size : 0;
    if (size)
        *known = (hf_hdfs_known_size){id, *size};
    pthread_mutex_unlock(&hdfs->lock);
    return last;
}

/* HttpFS states no length, so the bytes past those that are known of are counted. */
static hf_status count_rest(hf_http_response *response, webhdfs_file *file,
                            const atomic_bool *abandoned, hf_error *err)
{
    hf_hdfs *hdfs;
    HF_TRY(hf_hdfs_find(&hdfs, file->base.context, file->path, err));
    uint64_t last_seen = exchange_size(hdfs, file->opened.id, NULL);
    uint64_t known = HF_MAX(file->opened.size, last_seen);
    /* From the last known byte, whose coming shows that the file still has it. */
    uint64_t start = known ? known - 1 : 0;
    hf_http_request request = {.counts_only = true, .abandoned = abandoned};
    hf_status status = ask_from(response, file, start, &request, err);
    file->base.size = status == HF_OK ? start + response->received : 0;
    exchange_size(hdfs, file->opened.id, &file->base.size);
    HF_TRY(status);
    if (!hf_http_header(response, "Transfer-Encoding").len &&
        !hf_http_header(response, "Content-Length").len)
        return hf_fail_fix(err, HF_EIO, "use the NameNode's own address, or --no-wal",
                           "the server does not mark the end of a file that is being written");
    return file->base.size < known ? hf_fail_changed(err) : HF_OK;
}

static hf_status measure(webhdfs_file *file, const atomic_bool *abandoned, hf_error *err)
{
    hf_http_request request = {.headers_only = true, .abandoned = abandoned};
    hf_http_response response = {0};
    hf_status status = ask_from(&response, file, 0, &request, err);
    if (status == HF_OK &&
        !hf_parse_u64(&file->base.size, hf_http_header(&response, "Content-Length")))
        status = count_rest(&response, file, abandoned, err);
    hf_http_response_release(&response);
    return status;
}

hf_status hf_webhdfs_open(hf_file **out, hf_buffer *tail, hf_context *context,
                          const hf_open_request *request, hf_error *err)
{
    webhdfs_file *file = malloc(sizeof *file);
    if (!file)
        return hf_fail_memory(err);
    *file = (webhdfs_file){{.context = context}, request->path, request->growing, {0}};
    *out = &file->base;
    HF_TRY(hf_webhdfs_version_get(&file->opened, context, file->path,
                                  (hf_http_request){.abandoned = request->abandoned}, err));
    if (file->opened.is_directory)
        return hf_fail(err, HF_EIO, "cannot read: Is a directory");
    file->base.size = file->opened.size;
    file->base.mode = file->opened.mode;
    if (file->growing)
        HF_TRY(measure(file, request->abandoned, err));

    size_t size = (size_t)HF_MIN(file->base.size, request->tail_size);
    if (!size)
        return HF_OK;
    if (!hf_buffer_extend(tail, size))
        return hf_fail_memory(err);
    return hf_webhdfs_read(*out, file->base.size - size, tail->ptr, size, request->abandoned, err);
}
