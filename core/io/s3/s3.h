/* What the files of the S3 backend share. */
#ifndef HF_IO_S3_S3_H
#define HF_IO_S3_S3_H

#include "core/io/backend.h"
#include "core/io/http/http.h"
#include "core/io/xml.h"

#define HF_S3_MAX_HEADERS 2
#define HF_S3_MAX_PARAMETERS 6
#define HF_S3_ETAG_SIZE 128

extern const hf_backend hf_s3_backend;

typedef struct {
    const char *name;
    const char *value; /* unescaped; NULL leaves the parameter out */
} hf_s3_parameter;

/* What a request does with an object's bytes, on which its headers for encryption depend. */
typedef enum {
    HF_S3_TOUCHES, /* reads them, or adds to them */
    HF_S3_LEAVES,
    HF_S3_CREATES,
    HF_S3_COPIES,
} hf_s3_effect;

typedef struct {
    const char *path;
    bool on_bucket; /* rather than on the path's key */
    hf_s3_effect effect;
    hf_s3_parameter parameters[HF_S3_MAX_PARAMETERS];
    const char *headers[HF_S3_MAX_HEADERS]; /* either may be NULL */
    hf_http_request request;                /* less its URL and headers */

    /* What only a success has: this element, as a path from the root, or this header. */
    const char *proof_element, *proof_header;
} hf_s3_call;

/* Any reply but a proven success is a failure; response->transient says whether to try again. */
hf_status hf_s3_ask_once(hf_http_response *response, hf_context *context, const hf_s3_call *call,
                         hf_error *err);
/* The same, with retries. */
hf_status hf_s3_ask(hf_http_response *response, hf_context *context, const hf_s3_call *call,
                    hf_error *err);
/* A HEAD, which also gives the object's size. */
hf_status hf_s3_head(hf_http_response *response, uint64_t *size, hf_context *context,
                     const char *path, hf_http_request request, hf_error *err);
/* Visits the XML of a reply that was proven by an element. */
hf_status hf_s3_parse_reply(const hf_http_response *response, hf_xml_visitor *visit, void *owner,
                            hf_error *err);
/* Appends the path's key, which has no slash at either end. */
void hf_s3_key(hf_buffer *key, const char *path);
/* Empty if the reply has none. */
void hf_s3_etag(char etag[HF_S3_ETAG_SIZE], const hf_http_response *response);

hf_status hf_s3_open(hf_file **out, hf_buffer *tail, hf_context *context,
                     const hf_open_request *request, hf_error *err);
hf_status hf_s3_read(hf_file *file, uint64_t offset, void *into, size_t size,
                     const atomic_bool *abandoned, hf_error *err);

hf_status hf_s3_create(hf_upload **out, hf_context *context, const char *path, bool replace,
                       int mode, hf_error *err);
hf_status hf_s3_write(hf_upload *upload, hf_bytes bytes, hf_error *err);
hf_status hf_s3_finish(hf_upload *upload, hf_error *err);
void hf_s3_release(hf_upload *upload);
hf_status hf_s3_copy(hf_context *context, const char *from, uint64_t size, const char *to,
                     hf_error *err);

#endif
