/* Requests to AWS and its like, signed with keys that are renewed before they expire. */
#ifndef HF_IO_AWS_AWS_H
#define HF_IO_AWS_AWS_H

#include "core/io/aws/keys.h"
#include "core/io/http/http.h"

#define HF_AWS_KEYS_ADVICE                                                                         \
    "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE; an instance's or a "         \
    "container's keys need version 2 of AWS's command line on PATH"

typedef struct {
    const char *service;           /* "s3", "es" or "aoss" */
    const char *region;            /* NULL: that of AWS's settings, which must then have one */
    const hf_aws_keys *spare_keys; /* for a user who has none, before the machine's; may be NULL */
    bool may_be_unsigned;          /* without keys; otherwise their lack is HF_EUSAGE */

    const hf_aws_keys *keys; /* those last used, which last as long as the context; or NULL */
} hf_aws_signer;

/* As hf_http_send_once. A request whose keys the server finds expired is sent with new ones. */
hf_status hf_aws_send_once(hf_http_response *response, hf_context *context,
                           const hf_http_request *request, hf_aws_signer *signer, hf_error *err);
/* As hf_show_reply, without the keys. */
hf_shown hf_aws_show_reply(const hf_aws_signer *signer, hf_bytes text);

#endif
