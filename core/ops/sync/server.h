/*
 * Calls to the server of an OpenSearch or Elasticsearch index. A failure that waiting may fix is
 * HF_EIO, and a wrong address or wrong credentials are HF_EUSAGE. No message holds a credential.
 */
#ifndef HF_OPS_SYNC_SERVER_H
#define HF_OPS_SYNC_SERVER_H

#include "core/base/bytes.h"
#include "core/io/aws/aws.h"
#include "core/ops/sync/json.h"

/* Any may be NULL. The key is as the server hands it out, in Base64. */
typedef struct {
    const char *user, *password, *api_key;
    const char *aws_service; /* "es" or "aoss", to sign with AWS's keys instead */
} hf_credentials;

/* For one thread at a time. */
typedef struct {
    hf_context *context;
    const char *base;  /* the URL up to the index */
    const char *index; /* its name */
    hf_credentials credentials;
    const char *authorization; /* the header, or NULL */
    hf_aws_signer signer;      /* without a service, it is not used */
    bool has_served;           /* some call has succeeded, so the address is right */
    bool gave_up;              /* the last call failed, and has had its retries */

    hf_http_response response; /* to the last call */
    json_t *reply;             /* its body, or NULL if that is no JSON */
    hf_arena arena;
} hf_server;

typedef struct {
    const char *method;
    const char *path;  /* what follows the index's name */
    bool of_no_index;  /* it follows the base instead */
    hf_bytes body;     /* JSON */
    bool is_bulk;      /* lines of JSON instead */
    bool once;         /* it is not tried again */
    bool after_cancel; /* it is seen through */
} hf_server_request;

/* Checks the URL, and contacts nothing. Release the server even if this fails. */
hf_status hf_server_init(hf_server *server, hf_context *context, const char *url,
                         hf_credentials credentials, hf_error *err);
/* Any reply is HF_OK, whatever its status. */
hf_status hf_server_send(hf_server *server, const hf_server_request *request, hf_error *err);
/* The same with a message as the body. Takes that over, and NULL for a lack of memory. */
hf_status hf_server_send_json(hf_server *server, hf_server_request request, json_t *message,
                              hf_error *err);
/* Fails unless the last reply is a success in JSON. `action` completes "cannot ...". */
hf_status hf_server_check(hf_server *server, const char *action, hf_error *err);
/* For a reply that passed that, but does not say what a success would. It is worth another try. */
hf_status hf_server_fail(const hf_server *server, const char *action, const char *cause,
                         hf_error *err);
/* Whether the last reply is an error of this type. */
bool hf_server_error_is(const hf_server *server, const char *type);
/* "type: reason" of the "error" in a reply or in one of its items. */
hf_shown hf_server_show_error(const hf_server *server, const json_t *error);
/* Amazon's OpenSearch Serverless, which has neither a refresh nor a scroll. */
bool hf_server_is_serverless(const hf_server *server);
void hf_server_release(hf_server *server);

/* ---- amazon.c ---- */

/* Empty for any other URL, such as that of a custom endpoint or a tunnel. */
hf_bytes hf_amazon_region(const char *url);

#endif
