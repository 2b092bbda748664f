#include "core/io/aws/keys.h"

#include <jansson.h>
#include <pthread.h>
#include <time.h>

#include "core/base/escape.h"
#include "core/base/json.h"
#include "core/io/aws/profile.h"
#include "core/io/state.h"

#define RENEWAL_MARGIN_SECONDS 300
#define SILENCE_SECONDS 300
#define EXPORT_COMMAND "aws", "configure", "export-credentials", "--format", "process"

/*
 * What a program last said is kept for the process. Each command of the shell has a context of its
 * own, and a program may take seconds, or ask for a code.
 */
static struct {
    pthread_mutex_t lock;
    hf_arena arena;
    const char *question;
    hf_aws_keys keys;
} last_answer = {.lock = PTHREAD_MUTEX_INITIALIZER};

hf_status hf_aws_keys_check(const hf_aws_keys *keys, const char *fix, hf_error *err)
{
    if (!keys->id != !keys->secret)
        return hf_fail_fix(err, HF_EUSAGE, fix, "the %s is missing",
                           keys->id ? "secret key" : "access key id");
    if (keys->id && strpbrk(keys->id, " \t\r\n"))
        return hf_fail(err, HF_EUSAGE, "the access key id holds white space");
    return HF_OK;
}

static const char *copy_text(hf_arena *arena, const char *text)
{
    return text && *text ? hf_arena_printf(arena, "%s", text) : NULL;
}

hf_aws_keys hf_aws_keys_copy(hf_aws_keys keys, hf_arena *arena)
{
    keys.id = copy_text(arena, keys.id);
    keys.secret = copy_text(arena, keys.secret);
    keys.token = copy_text(arena, keys.token);
    return keys;
}

/* ---- Programs ---- */

/* RFC 3339. Without a zone it is UTC. */
static bool parse_expiry(int64_t *expiry, const char *text)
{
    struct tm time = {0};
    const char *rest = strptime(text, "%Y-%m-%d", &time);
    rest = rest && *rest ? strptime(rest + 1, "%H:%M:%S", &time) : NULL;
    if (rest && *rest == '.')
        rest += 1 + strspn(rest + 1, "0123456789");
    if (rest && *rest && strcmp(rest, "UTC") != 0 && !strptime(rest, "%z", &time))
        return false;
    long offset = time.tm_gmtoff;
    *expiry = timegm(&time) - offset;
    return rest;
}

/* No part of the text goes into a message, as any may be a secret. */
static hf_status parse_keys(hf_aws_keys *keys, json_t *answer, hf_arena *arena, hf_error *err)
{
    int version = 0;
    json_unpack(answer, "{s:i, s:s, s:s}", "Version", &version, "AccessKeyId", &keys->id,
                "SecretAccessKey", &keys->secret);
    keys->token = json_string_value(json_object_get(answer, "SessionToken"));
    *keys = hf_aws_keys_copy(*keys, arena);
    HF_TRY(hf_arena_check(arena, err));
    if (version != 1 || !keys->id || !keys->secret)
        return hf_fail(err, HF_EIO,
                       "it printed no JSON with \"Version\": 1, AccessKeyId and SecretAccessKey");

    const char *expiry = json_string_value(json_object_get(answer, "Expiration"));
    if (expiry && !parse_expiry(&keys->expiry, expiry))
        return hf_fail(err, HF_EIO, "its Expiration is not of the form 2030-01-31T12:00:00Z");
    int64_t left = HF_MAX(keys->expiry - time(NULL), 0);
    keys->renewal = keys->expiry - HF_MIN(left / 2, RENEWAL_MARGIN_SECONDS);
    return hf_aws_keys_check(keys, "", err);
}

static hf_status run_for_keys(hf_aws_keys *keys, hf_context *context, const char *const *argv,
                              hf_arena *arena, hf_error *err)
{
    hf_buffer out = {0};
    *keys = (hf_aws_keys){0};
    hf_status status = hf_program_run(&out, context, argv, err);
    if (status == HF_OK) {
        json_t *answer;
        status = hf_json_parse(&answer, hf_buffer_bytes(&out), 0, NULL, err);
        if (status == HF_OK)
            status = parse_keys(keys, answer, arena, err);
        json_decref(answer);
    }
    hf_buffer_release(&out);
    return status;
}

typedef struct {
    const char *text; /* tells it from others; NULL if the arena has failed */
    const char *const *argv;
    bool afresh;
    bool may_fail; /* which then means that there are no keys */
} question;

static hf_status renew_answer(hf_context *context, question asked, hf_error *err)
{
    last_answer.question = NULL;
    hf_arena_release(&last_answer.arena);
    hf_status status =
        run_for_keys(&last_answer.keys, context, asked.argv, &last_answer.arena, err);
    if (status < 0 && (!asked.may_fail || hf_is_fatal(status)))
        return status;
    if (status < 0)
        last_answer.keys = (hf_aws_keys){.renewal = time(NULL) + SILENCE_SECONDS};
    last_answer.question = copy_text(&last_answer.arena, asked.text);
    return HF_OK;
}

static hf_status ask_program(hf_aws_keys *keys, hf_context *context, question asked,
                             hf_arena *arena, hf_error *err)
{
    if (!asked.text)
        return hf_fail_memory(err);
    pthread_mutex_lock(&last_answer.lock);
    int64_t renewal = last_answer.keys.renewal;
    hf_status status = HF_OK;
    if (asked.afresh || !last_answer.question || strcmp(last_answer.question, asked.text) != 0 ||
        (renewal && time(NULL) >= renewal))
        status = renew_answer(context, asked, err);
    if (status == HF_OK)
        *keys = hf_aws_keys_copy(last_answer.keys, arena);
    pthread_mutex_unlock(&last_answer.lock);
    HF_TRY(status);
    return hf_arena_check(arena, err);
}

/* A failure is one of the settings, never a file of the user's that is absent. */
static hf_status blame_profile(hf_status status, const hf_aws_profile *profile, const char *program,
                               hf_error *err)
{
    if (status >= 0 || hf_is_fatal(status))
        return status;
    hf_error_prefix(err, "AWS profile %s gets its keys from %s",
                    hf_show(hf_bytes_of(profile->name)).text, program);
    if (status == HF_ENOTFOUND)
        hf_error_advise(err, "install version 2 of AWS's command line, or set AWS_ACCESS_KEY_ID, "
                             "AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN");
    return err->status = status == HF_ENOTFOUND ? HF_EUSAGE : HF_EIO;
}

static hf_status ask_aws(hf_aws_keys *keys, hf_context *context, const hf_aws_profile *profile,
                         bool afresh, hf_arena *arena, hf_error *err)
{
    const char *argv[] = {EXPORT_COMMAND, "--profile", profile->name, NULL};
    question asked = {profile->section, argv, afresh, .may_fail = false};
    return blame_profile(ask_program(keys, context, asked, arena, err), profile,
                         "`aws configure export-credentials`", err);
}

static hf_status ask_process(hf_aws_keys *keys, hf_context *context, const hf_aws_profile *profile,
                             const char *command, bool afresh, hf_arena *arena, hf_error *err)
{
    const char *argv[] = {"/bin/sh", "-c", command, NULL};
    question asked = {hf_arena_printf(arena, "%s: %s", profile->section, command), argv, afresh,
                      .may_fail = false};
    return blame_profile(ask_program(keys, context, asked, arena, err), profile,
                         "its credential_process", err);
}

hf_status hf_aws_keys_of_machine(hf_aws_keys *keys, hf_context *context, bool afresh,
                                 hf_arena *arena, hf_error *err)
{
    static const char *const argv[] = {EXPORT_COMMAND, NULL};
    HF_TRY(ask_program(keys, context, (question){"machine", argv, afresh, .may_fail = true}, arena,
                       err));
    if (!keys->id) /* a job that began without keys does not stop again and again to look */
        keys->renewal = 0;
    return HF_OK;
}

/* ---- The order of the sources, which is that of AWS's command line ---- */

/* Any keys in such a profile only serve to get its own. */
static bool needs_a_service(const hf_aws_profile *profile)
{
    static const char *const keys[] = {"role_arn", "sso_session", "sso_start_url", "login_session"};
    for (size_t i = 0; i < HF_COUNT(keys); i++) {
        if (hf_aws_profile_value(profile, keys[i]))
            return true;
    }
    return false;
}

static bool builds_on_environment(const hf_aws_profile *profile)
{
    const char *source = hf_aws_profile_value(profile, "credential_source");
    return needs_a_service(profile) && source && strcasecmp(source, "Environment") == 0;
}

hf_status hf_aws_keys_of_user(hf_aws_keys *keys, hf_context *context, bool afresh, hf_arena *arena,
                              hf_error *err)
{
    hf_aws_profile fresh;
    const hf_aws_profile *profile = &fresh;
    HF_TRY(afresh ? hf_aws_profile_read(&fresh, context, arena, err)
                  : hf_aws_profile_get(&profile, context, err));
    *keys = (hf_aws_keys){.id = hf_environment("AWS_ACCESS_KEY_ID"),
                          .secret = hf_environment("AWS_SECRET_ACCESS_KEY"),
                          .token = hf_environment("AWS_SESSION_TOKEN")};
    if ((keys->id || keys->secret) && !builds_on_environment(profile))
        return hf_aws_keys_check(keys, "set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY", err);
    if (needs_a_service(profile))
        return ask_aws(keys, context, profile, afresh, arena, err);

    const hf_aws_setting *id = hf_aws_setting_find(profile, profile->section, "aws_access_key_id");
    const hf_aws_setting *process =
        hf_aws_setting_find(profile, profile->section, "credential_process");
    if (process && (!id || id->in_config))
        return ask_process(keys, context, profile, process->as_typed, afresh, arena, err);
    *keys = (hf_aws_keys){.id = id ? id->value : NULL,
                          .secret = hf_aws_profile_value(profile, "aws_secret_access_key"),
                          .token = hf_aws_profile_value(profile, "aws_session_token")};
    return hf_aws_keys_check(keys, "give the profile aws_access_key_id and aws_secret_access_key",
                             err);
}
