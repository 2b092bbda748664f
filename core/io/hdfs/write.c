/*
 * The WebHDFS backend: writing a file. A small one is kept until it is finished, so that sending
 * it can be tried again. A large one streams to its DataNode, and fails if that connection does.
 */
#include <stdio.h>

#include "core/io/hdfs/webhdfs.h"

#define SMALL_FILE (8 * HF_MIB)
/* A DataNode answers only when its replicas are closed. */
#define PATIENCE 3

typedef struct {
    hf_upload base;
    const char *path;
    int mode;
    hf_buffer kept, url;
    hf_http_request request;
    hf_http_response response;
    hf_http_exchange *stream;
} webhdfs_upload;

hf_status hf_webhdfs_create(hf_upload **out, hf_context *context, const char *path, bool replace,
                            int mode, hf_error *err)
{
    (void)replace; /* the path is a temporary one */
    webhdfs_upload *upload = malloc(sizeof *upload);
    if (!upload)
        return hf_fail_memory(err);
    *upload = (webhdfs_upload){.base.context = context, .path = path, .mode = mode};
    *out = &upload->base;
    return HF_OK;
}

static hf_status find_data_node(webhdfs_upload *upload, hf_error *err)
{
    static const char *const headers[] = {"Content-Type: application/octet-stream", NULL};
    hf_context *context = upload->base.context;
    hf_shown modes;
    char parameters[sizeof "&overwrite=true" + sizeof modes];
    HF_TRY(hf_webhdfs_new_mode(&modes, context, upload->path, upload->mode, err));
    snprintf(parameters, sizeof parameters, "&overwrite=true%s", modes.text);
    hf_webhdfs_call call = {upload->path, "CREATE", parameters, {.method = "PUT"}};
    HF_TRY(hf_webhdfs_ask_once(&upload->response, context, &call, err));
    upload->request = (hf_http_request){.method = "PUT", .headers = headers, .patience = PATIENCE};
    return hf_webhdfs_follow(&upload->request, &upload->url, context, upload->path,
                             &upload->response, err);
}

static hf_status check_reply(webhdfs_upload *upload, hf_status status, hf_error *err)
{
    if (status == HF_EIO)
        hf_error_prefix(err, "DataNode");
    HF_TRY(hf_webhdfs_check_reply(status, &upload->response, upload->request.url, err));
    return upload->response.status == 201 ? HF_OK : hf_webhdfs_fail_reply("CREATE", err);
}

static hf_status try_sending_whole(webhdfs_upload *upload, hf_error *err)
{
    HF_TRY(find_data_node(upload, err));
    upload->request.body = hf_buffer_bytes(&upload->kept);
    hf_status status =
        hf_http_send_once(&upload->response, upload->base.context, &upload->request, err);
    return check_reply(upload, status, err);
}

static hf_status stream_bytes(webhdfs_upload *upload, hf_bytes bytes, hf_error *err)
{
    hf_status status = hf_http_upload_write(upload->stream, bytes, err);
    if (status == HF_OK)
        return HF_OK;
    HF_TRY(check_reply(upload, status, err));
    return hf_fail(err, HF_EIO, "the DataNode ended the upload early");
}

static hf_status try_starting_stream(webhdfs_upload *upload, hf_error *err)
{
    hf_http_exchange_free(upload->stream);
    upload->stream = NULL;
    HF_TRY(find_data_node(upload, err));
    HF_TRY(hf_http_upload_begin(&upload->stream, &upload->response, upload->base.context,
                                &upload->request, err));
    return stream_bytes(upload, hf_buffer_bytes(&upload->kept), err);
}

static hf_status send_kept(webhdfs_upload *upload,
                           hf_status (*try_once)(webhdfs_upload *upload, hf_error *err),
                           hf_error *err)
{
    hf_backoff backoff = {0};
    hf_status status;
    do {
        status = try_once(upload, err);
    } while (hf_backoff_again(&status, &backoff, &upload->response, upload->base.context, err));
    hf_buffer_release(&upload->kept);
    return status;
}

hf_status hf_webhdfs_write(hf_upload *upload, hf_bytes bytes, hf_error *err)
{
    webhdfs_upload *hdfs = (webhdfs_upload *)upload;
    if (!hdfs->stream && hdfs->kept.len + bytes.len <= SMALL_FILE) {
        hf_buffer_append(&hdfs->kept, bytes);
        return hf_buffer_check(&hdfs->kept, err);
    }
    if (!hdfs->stream)
        HF_TRY(send_kept(hdfs, try_starting_stream, err));
    return stream_bytes(hdfs, bytes, err);
}

hf_status hf_webhdfs_finish(hf_upload *upload, hf_error *err)
{
    webhdfs_upload *hdfs = (webhdfs_upload *)upload;
    if (!hdfs->stream)
        return send_kept(hdfs, try_sending_whole, err);
    return check_reply(hdfs, hf_http_upload_finish(hdfs->stream, err), err);
}

void hf_webhdfs_release(hf_upload *upload)
{
    webhdfs_upload *hdfs = (webhdfs_upload *)upload;
    hf_http_exchange_free(hdfs->stream);
    hf_http_response_release(&hdfs->response);
    hf_buffer_release(&hdfs->kept);
    hf_buffer_release(&hdfs->url);
    free(hdfs);
}
