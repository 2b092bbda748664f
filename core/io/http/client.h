/* What a context's requests share: their limits, and libcurl handles with open connections. */
#ifndef HF_IO_HTTP_CLIENT_H
#define HF_IO_HTTP_CLIENT_H

#include <pthread.h>

#include "core/io/http/curl.h"
#include "core/io/http/http.h"

/* How often a wait looks for a cancellation. */
#define HF_HTTP_POLL_MS 50
#define HF_HTTP_IDLE_HANDLES 16

typedef struct {
    int64_t timeout_ms;
    unsigned retries;
    atomic_bool was_answered; /* by any server, so far */

    pthread_mutex_t lock;
    CURLM *idle[HF_HTTP_IDLE_HANDLES];
    size_t idle_count;
} hf_http_client;

/* The first call in a process starts libcurl. */
hf_status hf_http_client_get(hf_http_client **out, hf_context *context, hf_error *err);
/* NULL when out of memory. */
CURLM *hf_http_client_borrow(hf_http_client *client);
void hf_http_client_return(hf_http_client *client, CURLM *handle);

/* How long the request may go without sending or receiving a byte. It may be NULL, as below. */
int64_t hf_http_timeout_ms(const hf_http_client *client, const hf_context *context,
                           const hf_http_request *request);
hf_status hf_http_check_wanted(const hf_context *context, const hf_http_request *request,
                               hf_error *err);
int64_t hf_monotonic_ms(void);

#endif
