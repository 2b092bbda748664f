#include "core/io/aws/aws.h"

#include <pthread.h>
#include <time.h>

#include "core/base/text.h"
#include "core/io/aws/profile.h"
#include "core/io/aws/signature.h"
#include "core/io/state.h"

/* Between tries at a renewal that has failed, while the old keys still serve. */
#define RENEWAL_PAUSE_SECONDS 20

typedef struct {
    hf_aws_key_finder *find;
    const hf_aws_keys *keys; /* NULL until they have been looked for */
    int64_t renewal;
} key_source;

typedef struct {
    pthread_mutex_t lock; /* for what follows */
    hf_arena arena;       /* old keys stay, as requests may still hold them */
    key_source of_user, of_machine;
} aws_client;

static hf_status init_client(void *part, hf_context *context, hf_error *err)
{
    (void)context, (void)err;
    aws_client *client = part;
    pthread_mutex_init(&client->lock, NULL);
    client->of_user.find = hf_aws_keys_of_user;
    client->of_machine.find = hf_aws_keys_of_machine;
    return HF_OK;
}

static void release_client(void *part)
{
    aws_client *client = part;
    hf_arena_release(&client->arena);
    pthread_mutex_destroy(&client->lock);
}

/* ---- Keys ---- */

static bool same_text(const char *a, const char *b)
{
    return strcmp(hf_either(a, ""), hf_either(b, "")) == 0;
}

static bool same_keys(const hf_aws_keys *a, const hf_aws_keys *b)
{
    return same_text(a->id, b->id) && same_text(a->secret, b->secret) &&
           same_text(a->token, b->token) && a->expiry == b->expiry;
}

static hf_status adopt_keys(key_source *source, hf_aws_keys found, hf_arena *arena, hf_error *err)
{
    if (source->keys && source->keys->id && !found.id)
        return hf_fail_fix(err, HF_EIO, "see what `aws configure export-credentials` says",
                           "the AWS keys have expired, and no new ones were found");
    source->renewal = found.renewal;
    if (source->keys && same_keys(source->keys, &found))
        return HF_OK;
    hf_aws_keys *kept = hf_arena_array(arena, 1, sizeof *kept);
    found = hf_aws_keys_copy(found, arena);
    if (!kept || arena->failed)
        return hf_fail_memory(err);
    *kept = found;
    source->keys = kept;
    return HF_OK;
}

/* Leaves keys in the source that are fit for use, and are not the refused ones if it can. */
static hf_status refresh(key_source *source, aws_client *client, hf_context *context,
                         const hf_aws_keys *refused, hf_error *err)
{
    const hf_aws_keys *old = source->keys;
    bool is_due = source->renewal && time(NULL) >= source->renewal;
    if (old && (context->cancelled || (old != refused && !is_due)))
        return HF_OK;

    hf_aws_keys found;
    hf_arena scratch = {0};
    hf_status status = source->find(&found, context, old != NULL, &scratch, err);
    if (status == HF_OK)
        status = adopt_keys(source, found, &client->arena, err);
    hf_arena_release(&scratch);
    if (status == HF_OK || hf_is_fatal(status) || !old || old == refused ||
        time(NULL) >= old->expiry)
        return status;
    source->renewal = HF_MIN(time(NULL) + RENEWAL_PAUSE_SECONDS, old->expiry);
    return HF_OK;
}

static hf_status choose_keys(hf_aws_signer *signer, aws_client *client, hf_context *context,
                             const hf_aws_keys *refused, hf_error *err)
{
    HF_TRY(refresh(&client->of_user, client, context, refused, err));
    signer->keys = client->of_user.keys;
    if (!signer->keys->id && signer->spare_keys)
        signer->keys = signer->spare_keys;
    if (signer->keys->id)
        return HF_OK;
    HF_TRY(refresh(&client->of_machine, client, context, refused, err));
    signer->keys = client->of_machine.keys;
    if (!signer->keys->id && !signer->may_be_unsigned)
        return hf_fail_fix(err, HF_EUSAGE, HF_AWS_KEYS_ADVICE, "no AWS keys were found");
    return HF_OK;
}

static hf_status get_keys(hf_aws_signer *signer, aws_client *client, hf_context *context,
                          const hf_aws_keys *refused, hf_error *err)
{
    pthread_mutex_lock(&client->lock);
    hf_status status = choose_keys(signer, client, context, refused, err);
    pthread_mutex_unlock(&client->lock);
    return status;
}

/* ---- Requests ---- */

static hf_status send_signed(hf_http_response *response, hf_context *context,
                             hf_http_request request, const hf_aws_signer *signer,
                             const hf_aws_profile *profile, hf_error *err)
{
    hf_aws_scope scope = {signer->keys, signer->service, hf_either(signer->region, profile->region),
                          time(NULL)};
    if (!scope.region)
        return hf_fail_fix(err, HF_EUSAGE, "set AWS_REGION", "no AWS region is set to sign for");
    hf_arena arena = {0};
    request.ca_file = profile->ca_file;
    hf_status status = signer->keys->id ? hf_aws_sign(&request, &scope, &arena, err) : HF_OK;
    if (status == HF_OK)
        status = hf_http_send_once(response, context, &request, err);
    hf_arena_release(&arena);
    return status;
}

/* The reply to a HEAD has no body to say why. */
static bool may_have_expired(const hf_http_response *response, const hf_aws_keys *keys)
{
    hf_bytes body = hf_buffer_bytes(&response->body);
    if (!keys->id || (response->status != 400 && response->status != 403))
        return false;
    if (!body.len)
        return keys->token && response->status == 400;
    return hf_text_holds(body, "ExpiredToken") || hf_text_holds(body, "TokenRefreshRequired") ||
           hf_text_holds(body, "InvalidAccessKeyId") || hf_text_holds(body, "request is expired");
}

hf_status hf_aws_send_once(hf_http_response *response, hf_context *context,
                           const hf_http_request *request, hf_aws_signer *signer, hf_error *err)
{
    static const hf_io_part part = {HF_IO_AWS, sizeof(aws_client), init_client, release_client};
    const hf_aws_profile *profile;
    aws_client *client;
    hf_http_response_clear(response);
    HF_TRY(hf_aws_profile_get(&profile, context, err));
    HF_TRY(hf_io_part_get((void **)&client, context, &part, err));
    HF_TRY(get_keys(signer, client, context, NULL, err));
    HF_TRY(send_signed(response, context, *request, signer, profile, err));

    const hf_aws_keys *refused = signer->keys;
    if (!may_have_expired(response, refused))
        return HF_OK;
    hf_status status = get_keys(signer, client, context, refused, err);
    if (status < 0)
        hf_http_response_clear(response); /* it is not the reply that failed */
    if (status < 0 || signer->keys == refused)
        return status;
    return send_signed(response, context, *request, signer, profile, err);
}

hf_shown hf_aws_show_reply(const hf_aws_signer *signer, hf_bytes text)
{
    hf_aws_keys keys = signer->keys ? *signer->keys : (hf_aws_keys){0};
    const char *secrets[] = {keys.secret, keys.token, keys.id};
    return hf_show_reply(text, secrets, HF_COUNT(secrets));
}
