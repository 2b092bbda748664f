/* What the files of the WebHDFS backend share. */
#ifndef HF_IO_HDFS_WEBHDFS_H
#define HF_IO_HDFS_WEBHDFS_H

#include <jansson.h>

#include "core/base/escape.h"
#include "core/io/backend.h"
#include "core/io/hdfs/cluster.h"
#include "core/io/http/http.h"

#define HF_STANDBY_ADVICE                                                                          \
    "name the nameservice, with HADOOP_CONF_DIR set, or give --webhdfs every NameNode"

extern const hf_backend hf_webhdfs_backend;

/* An operation on a path. */
typedef struct {
    const char *path;
    const char *operation;
    const char *parameters;  /* "&name=value...", escaped; may be NULL */
    hf_http_request request; /* less its URL and credentials */
} hf_webhdfs_call;

/*
 * Asks the active NameNode, trying each of them once. Any reply but a success, or the redirect of
 * an OPEN or a CREATE, is a failure, and response->transient then says whether trying again could
 * help.
 */
hf_status hf_webhdfs_ask_once(hf_http_response *response, hf_context *context,
                              const hf_webhdfs_call *call, hf_error *err);
/* The same, with retries. */
hf_status hf_webhdfs_ask(hf_http_response *response, hf_context *context,
                         const hf_webhdfs_call *call, hf_error *err);
/* The same, for a 200 with a JSON object, which is the caller's; or with no body, and then NULL. */
hf_status hf_webhdfs_ask_json(json_t **reply, hf_context *context, const hf_webhdfs_call *call,
                              hf_error *err);
/* Ends the token that a NameNode has made for this context, if there is one. */
void hf_webhdfs_cancel_token(hf_hdfs *hdfs, hf_context *context);

/* Points *request at the DataNode that a redirect names. Its URL, a secret, is kept in *url. */
hf_status hf_webhdfs_follow(hf_http_request *request, hf_buffer *url, hf_context *context,
                            const char *path, const hf_http_response *redirect, hf_error *err);
/* Passes on the status of a request to `url`, and turns any reply but a success into a failure. */
hf_status hf_webhdfs_check_reply(hf_status status, hf_http_response *response, const char *url,
                                 hf_error *err);
hf_status hf_webhdfs_fail_reply(const char *operation, hf_error *err);

/* What tells a file from another that takes its place. */
typedef struct {
    bool is_directory;
    uint64_t size;
    int64_t id, modified_ms;
    int mode; /* or -1 */
} hf_webhdfs_version;

hf_status hf_webhdfs_version_get(hf_webhdfs_version *version, hf_context *context, const char *path,
                                 hf_http_request request, hf_error *err);

hf_status hf_webhdfs_open(hf_file **out, hf_buffer *tail, hf_context *context,
                          const hf_open_request *request, hf_error *err);
hf_status hf_webhdfs_read(hf_file *file, uint64_t offset, void *into, size_t size,
                          const atomic_bool *abandoned, hf_error *err);

hf_status hf_webhdfs_create(hf_upload **out, hf_context *context, const char *path, bool replace,
                            int mode, hf_error *err);
hf_status hf_webhdfs_write(hf_upload *upload, hf_bytes bytes, hf_error *err);
hf_status hf_webhdfs_finish(hf_upload *upload, hf_error *err);
void hf_webhdfs_release(hf_upload *upload);

/* The parameters that give something new this mode, less the umask or as a default ACL allows. */
hf_status hf_webhdfs_new_mode(hf_shown *parameters, hf_context *context, const char *path, int mode,
                              hf_error *err);
hf_status hf_webhdfs_make_directory(hf_context *context, const char *path, int mode, hf_error *err);
hf_status hf_webhdfs_set_mode(hf_context *context, const char *path, int mode, hf_error *err);
hf_status hf_webhdfs_set_group(hf_context *context, const char *path, const char *group,
                               hf_error *err);
hf_status hf_webhdfs_rename(hf_context *context, const char *from, const char *to, bool replace,
                            hf_error *err);
hf_status hf_webhdfs_remove(hf_context *context, const char *path, hf_error *err);

#endif
