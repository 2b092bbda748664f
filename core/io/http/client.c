#include "core/io/http/client.h"

#include <stdlib.h>
#include <time.h>

#include "core/base/number.h"
#include "core/io/state.h"

#define DEFAULT_TIMEOUT_MS 20000
#define MAX_TIMEOUT_SECONDS 86400
#define TIDYING_TIMEOUT_MS 3000
#define DEFAULT_RETRIES 6
#define MAX_RETRIES 1000

static hf_status read_limits(hf_http_client *client, hf_error *err)
{
    const char *timeout = hf_environment("HFSH_TIMEOUT");
    client->timeout_ms = DEFAULT_TIMEOUT_MS;
    if (timeout) {
        char *end;
        double seconds = strtod(timeout, &end);
        if (*end || !(seconds >= 0.001 && seconds <= MAX_TIMEOUT_SECONDS))
            return hf_fail(err, HF_EUSAGE, "HFSH_TIMEOUT must be a number of seconds, not \"%s\"",
                           hf_show(hf_bytes_of(timeout)).text);
        client->timeout_ms = (int64_t)(seconds * 1000);
    }

    const char *retries = hf_environment("HFSH_RETRIES");
    uint64_t count = DEFAULT_RETRIES;
    if (retries && (!hf_parse_u64(&count, hf_bytes_of(retries)) || count > MAX_RETRIES))
        return hf_fail(err, HF_EUSAGE, "HFSH_RETRIES must be a number up to %d, not \"%s\"",
                       MAX_RETRIES, hf_show(hf_bytes_of(retries)).text);
    client->retries = (unsigned)count;
    return HF_OK;
}

static hf_status init_client(void *part, hf_context *context, hf_error *err)
{
    (void)context;
    hf_http_client *client = part;
    pthread_mutex_init(&client->lock, NULL);
    HF_TRY(hf_curl_start(err));
    return read_limits(client, err);
}

static void release_client(void *part)
{
    hf_http_client *client = part;
    for (size_t i = 0; i < client->idle_count; i++)
        hf_curl.multi_cleanup(client->idle[i]);
    pthread_mutex_destroy(&client->lock);
}

hf_status hf_http_client_get(hf_http_client **out, hf_context *context, hf_error *err)
{
    static const hf_io_part part = {HF_IO_HTTP, sizeof **out, init_client, release_client};
    return hf_io_part_get((void **)out, context, &part, err);
}

CURLM *hf_http_client_borrow(hf_http_client *client)
{
    pthread_mutex_lock(&client->lock);
    CURLM *handle = client->idle_count ? client->idle[--client->idle_count] : NULL;
    pthread_mutex_unlock(&client->lock);
    return handle ? handle : hf_curl.multi_init();
}

void hf_http_client_return(hf_http_client *client, CURLM *handle)
{
    pthread_mutex_lock(&client->lock);
    bool has_room = client->idle_count < HF_COUNT(client->idle);
    if (has_room)
        client->idle[client->idle_count++] = handle;
    pthread_mutex_unlock(&client->lock);
    if (!has_room)
        hf_curl.multi_cleanup(handle);
}

int64_t hf_http_timeout_ms(const hf_http_client *client, const hf_context *context,
                           const hf_http_request *request)
{
    if (request && request->tidying && context->cancelled)
        return HF_MIN(client->timeout_ms, TIDYING_TIMEOUT_MS);
    return client->timeout_ms * (request && request->patience ? request->patience : 1);
}

hf_status hf_http_check_wanted(const hf_context *context, const hf_http_request *request,
                               hf_error *err)
{
    if (request && request->abandoned && *request->abandoned)
        return hf_fail(err, HF_ECANCELLED, "abandoned");
    if (request && (request->after_cancel || request->tidying))
        return HF_OK;
    return hf_context_check(context, err);
}

int64_t hf_monotonic_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
