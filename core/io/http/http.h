/*
 * A small HTTP client over libcurl, safe from any thread: kept connections, verified TLS,
 * time-outs, cancellation, and bounded retries with back-off. It follows no redirect, so
 * credentials go only to the URL they were given for, and its messages show only a URL's scheme,
 * host and port.
 */
#ifndef HF_IO_HTTP_HTTP_H
#define HF_IO_HTTP_HTTP_H

#include "core/base/context.h"
#include "core/base/escape.h"

typedef struct {
    const char *method;         /* default GET */
    const char *url;            /* http: or https:, already escaped */
    const char *const *headers; /* "Name: value", ending with NULL; may be NULL */
    hf_bytes body;

    bool negotiate;      /* answer a Kerberos challenge */
    const char *ca_file; /* default: CURL_CA_BUNDLE or SSL_CERT_FILE, or the system's */

    size_t max_body;   /* a longer reply is HF_EIO; default 256 MiB */
    unsigned patience; /* multiplies the time-out, for a server that has real work to do */
    bool headers_only; /* hang up instead of reading the body of a 2xx reply */
    bool counts_only;  /* that body is counted in `received`, and not kept */
    bool after_cancel; /* a cancellation does not stop it */
    bool tidying;      /* nor this, which is tried only briefly, since the job has failed anyway */
    /* Once this is set, the request ends with HF_ECANCELLED. May be NULL. */
    const atomic_bool *abandoned;
    /* If set, the body of a 2xx reply goes here, and may not exceed into_size. */
    uint8_t *into;
    size_t into_size;
} hf_http_request;

/* {0} is an empty one. It can serve one request after another. */
typedef struct {
    long status;     /* 0 when no reply came */
    hf_buffer body;  /* empty if it went to `into` */
    size_t received; /* how much went to `into`, even if the rest did not come */
    hf_buffer headers;
    bool transient; /* trying again could help: a lost connection, a time-out, 408, 429, 5xx */
    bool timed_out;
    bool throttled; /* set by a caller whose server asks it to slow down, which can last */
} hf_http_response;

/* One try. Any whole reply is HF_OK, whatever its status; the lack of one is HF_EIO. */
hf_status hf_http_send_once(hf_http_response *response, hf_context *context,
                            const hf_http_request *request, hf_error *err);
/* The value of a header, in any letter case; `ptr` is NULL if it is absent. */
hf_bytes hf_http_header(const hf_http_response *response, const char *name);
/* Forgets the last reply, but keeps its buffers. */
void hf_http_response_clear(hf_http_response *response);
void hf_http_response_release(hf_http_response *response);

static inline bool hf_http_succeeded(const hf_http_response *response)
{
    return response->status / 100 == 2;
}

/* ---- A body of unknown length. It is not kept, so the request cannot be tried again. ---- */

typedef struct hf_http_exchange hf_http_exchange;

/* The request and the response must outlive the exchange. */
hf_status hf_http_upload_begin(hf_http_exchange **out, hf_http_response *response,
                               hf_context *context, const hf_http_request *request, hf_error *err);
/* HF_END if the server has replied already, which means that it refuses. */
hf_status hf_http_upload_write(hf_http_exchange *exchange, hf_bytes bytes, hf_error *err);
hf_status hf_http_upload_finish(hf_http_exchange *exchange, hf_error *err);
void hf_http_exchange_free(hf_http_exchange *exchange);

/* ---- Retries ---- */

/* For a caller with its own idea of what to repeat. Start from {0}, and again after progress. */
typedef struct {
    unsigned failures;
    int64_t first_failure_ms;
    bool throttled;                 /* some reply was */
    const hf_http_request *request; /* whose patience and abandonment count; may be NULL */
} hf_backoff;

/*
 * Sleeps before the next try. Gives HF_END, with *err untouched, when the retries ($HFSH_RETRIES)
 * are used up or have gone on for two time-outs ($HFSH_TIMEOUT). By default, a request that is
 * throttled has two minutes instead.
 */
hf_status hf_backoff_wait(hf_backoff *backoff, hf_context *context, hf_error *err);

/*
 * For a loop around a try that gave *status and *response: true, after the wait, if it is to be
 * made again. A cancellation meanwhile replaces *status.
 */
bool hf_backoff_again(hf_status *status, hf_backoff *backoff, hf_http_response *response,
                      hf_context *context, hf_error *err);

/* Makes one try at the bytes from `offset` that request->into has room for. */
typedef hf_status hf_http_range_fn(hf_http_response *response, void *file, uint64_t offset,
                                   const hf_http_request *request, hf_error *err);

typedef struct {
    bool resumed;  /* the bytes came in more than one reply */
    bool answered; /* the last try reached a server */
} hf_range_outcome;

/* Fills request->into, resuming where a try that was cut short left off. */
hf_status hf_http_read_range(hf_range_outcome *outcome, hf_context *context,
                             hf_http_range_fn *try_once, void *file, uint64_t offset,
                             const hf_http_request *request, hf_error *err);

/* ---- Text ---- */

/* "SCHEME://HOST:PORT", or empty if the URL is not HTTP's or holds a user name. */
hf_bytes hf_url_origin(const char *url);
/* A server's words, fit for a message: their first line, less the secrets (any may be NULL). */
hf_shown hf_show_reply(hf_bytes text, const char *const *secrets, size_t secret_count);

/* Appends the text with every byte but A-Za-z0-9-._~ as %XX. The second also keeps slashes. */
void hf_url_escape(hf_buffer *out, hf_bytes text);
void hf_url_escape_path(hf_buffer *out, hf_bytes path);
/* In the arena; "" if that fails. */
char *hf_base64(hf_bytes bytes, hf_arena *arena);

#endif
