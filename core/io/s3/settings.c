#include "core/io/s3/settings.h"

#include <jansson.h>
#include <openssl/evp.h>
#include <strings.h>

#include "core/base/text.h"
#include "core/io/http/http.h"
#include "core/io/path.h"
#include "core/io/state.h"

#define DEFAULT_REGION "us-east-1"
#define ENCRYPTION "x-amz-server-side-encryption"
#define CUSTOMER_KEY_SIZE 32
#define CUSTOMER_KEY_LETTERS 44

typedef struct {
    hf_s3_settings *settings;
    const hf_aws_profile *profile;
    const hf_hadoop_conf *conf;
    hf_arena *arena;
} sources;

/* ---- S3A's settings, of which a bucket's own come first ---- */

static const char *of_bucket(const sources *from, const char *name)
{
    hf_bytes bucket = from->settings->bucket;
    const char *whole =
        hf_arena_printf(from->arena, "fs.s3a.bucket.%.*s.%s", (int)bucket.len, bucket.ptr, name);
    return hf_hadoop_conf_get(from->conf, whole, from->arena);
}

static const char *of_all(const sources *from, const char *name)
{
    return hf_hadoop_conf_get(from->conf, hf_arena_printf(from->arena, "fs.s3a.%s", name),
                              from->arena);
}

static const char *s3a(const sources *from, const char *name)
{
    return hf_either(of_bucket(from, name), of_all(from, name));
}

static const char *s3a_renamed(const sources *from, const char *name, const char *old_name)
{
    return hf_either(hf_either(of_bucket(from, name), of_bucket(from, old_name)),
                     hf_either(of_all(from, name), of_all(from, old_name)));
}

static bool s3a_is(const sources *from, const char *name, const char *value)
{
    return strcasecmp(hf_either(s3a(from, name), ""), value) == 0;
}

/* ---- The endpoint and the region ---- */

static const char *aws_endpoint(const sources *from)
{
    const hf_aws_profile *profile = from->profile;
    const char *services = hf_aws_profile_value(profile, "services");
    const hf_aws_setting *of_service = hf_aws_setting_find(
        profile, services ? hf_arena_printf(from->arena, "services %s", services) : NULL,
        "s3.endpoint_url");
    const char *url =
        hf_either(hf_environment("AWS_ENDPOINT_URL_S3"), hf_environment("AWS_ENDPOINT_URL"));
    url = hf_either(url, of_service ? of_service->value : NULL);
    url = hf_either(url, hf_aws_profile_value(profile, "s3.endpoint_url"));
    return hf_either(url, hf_aws_profile_value(profile, "endpoint_url"));
}

/* Of s3.REGION.amazonaws.com, or s3-REGION in the old spelling; "" for the central one, or NULL. */
static const char *amazon_region(const char *url, hf_arena *arena)
{
    hf_bytes authority = hf_url_split(url).authority;
    char *host = hf_arena_printf(arena, "%.*s", (int)authority.len, authority.ptr);
    char *domain = host ? strstr(host, ".amazonaws.com") : NULL;
    if (!domain || !hf_starts_with(host, "s3") ||
        !(hf_ends_with(domain, ".com") || hf_ends_with(domain, ".com.cn")))
        return NULL;
    *domain = '\0';
    const char *region = host[2] ? host + 3 : "";
    bool is_region = isdigit((uint8_t)domain[-1]) && !hf_starts_with(region, "external") &&
                     hf_aws_region_is_valid(hf_bytes_of(region));
    return is_region || !*region ? region : NULL;
}

/* NULL for Amazon's usual one, at which a bucket in another region can be followed there. */
static const char *s3a_endpoint(const sources *from)
{
    hf_s3_settings *settings = from->settings;
    const char *url = s3a(from, "endpoint");
    const char *scheme = s3a_is(from, "connection.ssl.enabled", "false") ? "http" : "https";
    if (url && !strstr(url, "://"))
        url = hf_arena_printf(from->arena, "%s://%s", scheme, url);
    const char *region = url ? amazon_region(url, from->arena) : NULL;
    settings->region = hf_either(s3a(from, "endpoint.region"), region && *region ? region : NULL);
    settings->bucket_in_host = !s3a_is(from, "path.style.access", "true");
    return region ? NULL : url;
}

static hf_status choose_endpoint(const sources *from, hf_error *err)
{
    hf_s3_settings *settings = from->settings;
    const char *url = aws_endpoint(from);
    if (!url)
        url = s3a_endpoint(from);
    if (url && (!hf_url_origin(url).len || strpbrk(url, "?#")))
        return hf_fail(err, HF_EUSAGE, "the S3 endpoint must have the form http[s]://HOST[:PORT]");
    if (url)
        settings->endpoint =
            hf_arena_printf(from->arena, "%.*s", (int)strlen(url) - hf_ends_with(url, "/"), url);
    settings->region =
        hf_either(settings->region, hf_either(from->profile->region, DEFAULT_REGION));
    return hf_aws_region_check(settings->region, err);
}

/* Amazon's certificates cover no dotted name. */
static bool can_be_host(hf_bytes bucket)
{
    for (size_t i = 0; i < bucket.len; i++) {
        if (!islower(bucket.ptr[i]) && !isdigit(bucket.ptr[i]) && bucket.ptr[i] != '-')
            return false;
    }
    return true;
}

/* A number, or the name of this machine, has no names under it. */
static bool has_subdomains(const char *endpoint)
{
    const char *host = (const char *)hf_url_split(endpoint).authority.ptr;
    size_t length = strcspn(host, ":/");
    return *host != '[' && strspn(host, "0123456789.") < length &&
           !hf_bytes_equal(hf_bytes_at(host, length), HF_LITERAL("localhost"));
}

void hf_s3_bucket_url(hf_buffer *url, const hf_s3_settings *settings)
{
    const char *endpoint = settings->endpoint, *region = settings->region;
    const char *host = endpoint ? (const char *)hf_url_split(endpoint).authority.ptr : NULL;
    bool in_host = can_be_host(settings->bucket) &&
                   (!endpoint || (settings->bucket_in_host && has_subdomains(endpoint)));
    hf_buffer_append(url, endpoint ? hf_bytes_at(endpoint, (size_t)(host - endpoint))
                                   : HF_LITERAL("https://"));
    if (in_host)
        hf_buffer_printf(url, "%.*s.", (int)settings->bucket.len, settings->bucket.ptr);
    if (endpoint)
        hf_buffer_append_text(url, host);
    else
        hf_buffer_printf(url, "s3.%s.amazonaws.com%s", region,
                         hf_starts_with(region, "cn-") ? ".cn" : "");
    if (!in_host) {
        hf_buffer_append_byte(url, '/');
        hf_url_escape(url, settings->bucket);
    }
}

/* ---- Encryption ---- */

static hf_status choose_customer_key(const sources *from, const char *key, hf_error *err)
{
    uint8_t bytes[CUSTOMER_KEY_SIZE + 1], digest[EVP_MAX_MD_SIZE];
    unsigned digest_size;
    if (!key || strlen(key) != CUSTOMER_KEY_LETTERS ||
        EVP_DecodeBlock(bytes, (const uint8_t *)key, CUSTOMER_KEY_LETTERS) < 0)
        return hf_fail_fix(err, HF_EUSAGE, "set fs.s3a.encryption.key to 32 bytes in Base64",
                           "S3A is set to use SSE-C, but core-site.xml holds no key for it");
    if (!EVP_Digest(bytes, CUSTOMER_KEY_SIZE, digest, &digest_size, EVP_md5(), NULL))
        return hf_fail(err, HF_EUNSUPPORTED, "SSE-C needs MD5, which libcrypto refuses");
    const char **headers = from->settings->customer_key;
    headers[0] = ENCRYPTION "-customer-algorithm: AES256";
    headers[1] = hf_arena_printf(from->arena, ENCRYPTION "-customer-key: %s", key);
    headers[2] = hf_arena_printf(from->arena, ENCRYPTION "-customer-key-md5: %s",
                                 hf_base64(hf_bytes_at(digest, digest_size), from->arena));
    return HF_OK;
}

/* S3A has it as a=b,c=d, and S3 takes it as JSON in Base64. */
static hf_status choose_context(const sources *from, hf_error *err)
{
    const char *pairs = s3a(from, "encryption.context");
    if (!pairs)
        return HF_OK;
    json_t *context = json_object();
    bool sound = true;
    for (char *rest = hf_arena_printf(from->arena, "%s", pairs), *pair;
         sound && (pair = strsep(&rest, ","));) {
        hf_bytes name = hf_bytes_trim(hf_bytes_of(strsep(&pair, "=")));
        hf_bytes value = hf_bytes_trim(hf_bytes_of(hf_either(pair, "")));
        sound =
            pair && json_object_set_new(context, (const char *)hf_arena_copy(from->arena, name).ptr,
                                        json_stringn((const char *)value.ptr, value.len)) == 0;
    }
    char *text = sound ? json_dumps(context, JSON_COMPACT) : NULL;
    json_decref(context);
    if (!text)
        return hf_fail(err, HF_EUSAGE, "fs.s3a.encryption.context must have the form a=b,c=d");
    from->settings->encryption[2] = hf_arena_printf(from->arena, ENCRYPTION "-context: %s",
                                                    hf_base64(hf_bytes_of(text), from->arena));
    free(text);
    return HF_OK;
}

static hf_status choose_encryption(const sources *from, hf_error *err)
{
    const char *method =
        s3a_renamed(from, "encryption.algorithm", "server-side-encryption-algorithm");
    const char *key = s3a_renamed(from, "encryption.key", "server-side-encryption.key");
    const char **headers = from->settings->encryption;
    if (!method)
        return HF_OK;
    if (strcasecmp(method, "SSE-C") == 0)
        return choose_customer_key(from, key, err);
    if (strcasecmp(method, "AES256") == 0) {
        headers[0] = ENCRYPTION ": AES256";
        return HF_OK;
    }
    bool is_double = strcasecmp(method, "DSSE-KMS") == 0;
    if (!is_double && strcasecmp(method, "SSE-KMS") != 0)
        return hf_fail_fix(err, HF_EUNSUPPORTED, "copy the files with `hadoop fs -cp`",
                           "S3A is set to use the encryption %s, which hfsh does not do",
                           hf_show(hf_bytes_of(method)).text);
    headers[0] = is_double ? ENCRYPTION ": aws:kms:dsse" : ENCRYPTION ": aws:kms";
    if (key)
        headers[1] = hf_arena_printf(from->arena, ENCRYPTION "-aws-kms-key-id: %s", key);
    return choose_context(from, err);
}

/* ---- All of them ---- */

/* Where S3A takes a role, its keys only serve to get the role's. */
static hf_status choose_keys(const sources *from, hf_error *err)
{
    hf_aws_keys *keys = &from->settings->keys;
    if (strstr(hf_either(s3a(from, "aws.credentials.provider"), ""), "AssumedRole"))
        return HF_OK;
    *keys = (hf_aws_keys){.id = s3a(from, "access.key"),
                          .secret = s3a(from, "secret.key"),
                          .token = s3a(from, "session.token")};
    if (!keys->id || !keys->secret) /* the other may be in a key store of Java's */
        *keys = (hf_aws_keys){0};
    return hf_aws_keys_check(keys, "", err);
}

hf_status hf_s3_settings_choose(hf_s3_settings *settings, hf_bytes bucket,
                                const hf_aws_profile *profile, const hf_hadoop_conf *conf,
                                hf_arena *arena, hf_error *err)
{
    sources from = {settings, profile, conf, arena};
    *settings = (hf_s3_settings){.bucket = hf_arena_copy(arena, bucket)};
    HF_TRY(hf_arena_check(arena, err));
    settings->requester_pays = s3a_is(&from, "requester.pays.enabled", "true");
    HF_TRY(choose_endpoint(&from, err));
    HF_TRY(choose_encryption(&from, err));
    HF_TRY(choose_keys(&from, err));
    return hf_arena_check(arena, err);
}
