/* Trying again: back-off, repeated requests and resumed reads. */
#include <limits.h>
#include <poll.h>

#include "core/base/number.h"
#include "core/io/http/client.h"
#include "core/io/state.h"

#define FIRST_DELAY_MS 100
#define MAX_DOUBLINGS 6
/* Until some server has answered, a wrong address is likelier than an outage. */
#define RETRIES_UNANSWERED 3
#define MAX_RETRY_AFTER_SECONDS 10
#define THROTTLING_MS 120000
/* A try that brings less than this counts as a failure, so that a trickle cannot go on for ever. */
#define REAL_PROGRESS (4 * HF_KIB)

static hf_status sleep_for(int64_t delay_ms, const hf_context *context,
                           const hf_http_request *request, hf_error *err)
{
    int64_t end_ms = hf_monotonic_ms() + delay_ms;
    for (int64_t left_ms = delay_ms; left_ms > 0; left_ms = end_ms - hf_monotonic_ms()) {
        HF_TRY(hf_http_check_wanted(context, request, err));
        poll(NULL, 0, (int)HF_MIN(left_ms, HF_HTTP_POLL_MS));
    }
    return HF_OK;
}

hf_status hf_backoff_wait(hf_backoff *backoff, hf_context *context, hf_error *err)
{
    hf_http_client *client;
    HF_TRY(hf_http_check_wanted(context, backoff->request, err));
    HF_TRY(hf_http_client_get(&client, context, err));
    int64_t now_ms = hf_monotonic_ms();
    if (!backoff->failures)
        backoff->first_failure_ms = now_ms;

    unsigned retries = client->retries;
    int64_t limit_ms = 2 * hf_http_timeout_ms(client, context, backoff->request);
    bool by_default = !hf_environment("HFSH_RETRIES");
    if (backoff->request && backoff->request->tidying) {
        retries = HF_MIN(retries, 1);
    } else if (by_default && backoff->throttled) {
        retries = UINT_MAX;
        limit_ms = HF_MAX(limit_ms, THROTTLING_MS);
    } else if (by_default && !client->was_answered) {
        retries = HF_MIN(retries, RETRIES_UNANSWERED);
    }
    if (backoff->failures >= retries || now_ms - backoff->first_failure_ms >= limit_ms)
        return HF_END;

    /* The clock's low digits spread out the clients that failed together. */
    int64_t delay_ms = (int64_t)FIRST_DELAY_MS << HF_MIN(backoff->failures, MAX_DOUBLINGS);
    delay_ms -= delay_ms * (now_ms % 16) / 64;
    backoff->failures++;
    return sleep_for(delay_ms, context, backoff->request, err);
}

static int64_t retry_after_ms(const hf_http_response *response)
{
    uint64_t seconds;
    if (!hf_parse_u64(&seconds, hf_http_header(response, "Retry-After")))
        return 0;
    return (int64_t)HF_MIN(seconds, MAX_RETRY_AFTER_SECONDS) * 1000;
}

static bool wait_to_retry(hf_status *status, hf_backoff *backoff, const hf_http_response *response,
                          hf_context *context, hf_error *err)
{
    backoff->throttled |= response->throttled;
    hf_status waited = hf_backoff_wait(backoff, context, err);
    if (waited == HF_OK)
        waited = sleep_for(retry_after_ms(response), context, backoff->request, err);
    if (waited < 0)
        *status = waited;
    return waited == HF_OK;
}

bool hf_backoff_again(hf_status *status, hf_backoff *backoff, hf_http_response *response,
                      hf_context *context, hf_error *err)
{
    bool served = *status == HF_OK && hf_http_succeeded(response);
    return response->transient && !served && wait_to_retry(status, backoff, response, context, err);
}

hf_status hf_http_read_range(hf_range_outcome *outcome, hf_context *context,
                             hf_http_range_fn *try_once, void *file, uint64_t offset,
                             const hf_http_request *request, hf_error *err)
{
    hf_http_request rest = *request;
    hf_http_response response = {0};
    hf_backoff backoff = {.request = request};
    hf_status status;
    for (;;) {
        status = try_once(&response, file, offset, &rest, err);
        if (status < 0 && !response.transient)
            break;
        if (response.received == rest.into_size) {
            status = HF_OK;
            break;
        }
        if (status == HF_OK)
            status = hf_fail(err, HF_EIO, "the server sent %zu of the %zu bytes asked for",
                             response.received, rest.into_size);
        offset += response.received;
        rest.into += response.received;
        rest.into_size -= response.received;
        if (response.received >= REAL_PROGRESS)
            backoff = (hf_backoff){.request = request};
        else if (!wait_to_retry(&status, &backoff, &response, context, err))
            break;
    }
    *outcome = (hf_range_outcome){rest.into != request->into, response.status != 0};
    hf_http_response_release(&response);
    return status;
}
