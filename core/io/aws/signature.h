/* AWS's Signature Version 4. libcurl has one too, which differs from release to release. */
#ifndef HF_IO_AWS_SIGNATURE_H
#define HF_IO_AWS_SIGNATURE_H

#include "core/io/aws/keys.h"
#include "core/io/http/http.h"

typedef struct {
    const hf_aws_keys *keys;
    const char *service, *region;
    int64_t time; /* in seconds since 1970 */
} hf_aws_scope;

/*
 * Replaces request->headers with a list in the arena: those, all signed, and the ones that signing
 * adds. The URL's path must be escaped as hf_url_escape_path does it. No name may occur twice.
 */
hf_status hf_aws_sign(hf_http_request *request, const hf_aws_scope *scope, hf_arena *arena,
                      hf_error *err);

#endif
