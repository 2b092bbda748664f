/* The S3 backend: objects as files, and the common prefixes of their keys as directories. */
#include "core/io/s3/s3.h"

#include <time.h>

#include "core/base/escape.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/io/http/curl.h"

typedef struct {
    hf_entries *entries;
    hf_arena *arena;
    hf_buffer prefix, token, next_token;
    bool url_encoded, truncated, has_size;
    bool exists; /* something lies under the prefix, if only a marker of the directory itself */
    hf_entry object;
} s3_listing;

static int64_t parse_iso_time_ms(const char *text)
{
    struct tm time = {0};
    return strptime(text, "%Y-%m-%dT%H:%M:%S", &time) ? (int64_t)timegm(&time) * 1000 : 0;
}

static hf_status visit_listing(const hf_xml_element *element, void *owner, hf_error *err)
{
    s3_listing *listing = owner;
    const char *path = element->path, *text = element->text;
    if (hf_ends_with(path, "/Contents/Key") || hf_ends_with(path, "/CommonPrefixes/Prefix")) {
        listing->object.name = hf_arena_printf(listing->arena, "%s", text);
    } else if (hf_ends_with(path, "/Contents/Size")) {
        listing->has_size = hf_parse_u64(&listing->object.size, hf_bytes_of(text));
    } else if (hf_ends_with(path, "/Contents/LastModified")) {
        listing->object.modified_ms = parse_iso_time_ms(text);
    } else if (hf_ends_with(path, "/Contents") || hf_ends_with(path, "/CommonPrefixes")) {
        listing->object.kind = hf_ends_with(path, "/Contents") ? HF_ENTRY_FILE : HF_ENTRY_DIRECTORY;
        listing->object.mode = -1;
        if (!listing->object.name || (listing->object.kind == HF_ENTRY_FILE && !listing->has_size))
            return hf_fail(err, HF_EIO, "the listing holds an entry without a key or a size");
        HF_TRY(HF_ARRAY_PUSH(listing->entries, listing->object, err));
        listing->object = (hf_entry){0};
        listing->has_size = false;
    } else if (hf_ends_with(path, "/NextContinuationToken")) {
        hf_buffer_set(&listing->next_token, hf_bytes_of(text));
    }
    listing->truncated |= hf_ends_with(path, "/IsTruncated") && strcasecmp(text, "false") != 0;
    listing->url_encoded |= hf_ends_with(path, "/EncodingType") && strcmp(text, "url") == 0;
    return hf_arena_check(listing->arena, err);
}

/* In place. False if it holds a NUL. */
static bool decode_key(char *key)
{
    char *to = key;
    for (const char *from = key; *from; from++, to++) {
        int byte = *from == '%' ? hf_hex_pair(hf_bytes_at(from + 1, strnlen(from + 1, 2))) : -1;
        if (byte >= 0) {
            *to = (char)byte;
            from += 2;
        } else {
            *to = (char)(*from == '+' ? ' ' : *from);
        }
        if (!*to)
            return false;
    }
    *to = '\0';
    return true;
}

/* Turns the keys of a page into names, and drops the markers that stand for directories. */
static hf_status name_entries(s3_listing *listing, size_t first, hf_error *err)
{
    hf_entries *entries = listing->entries;
    size_t kept = first;
    for (size_t i = first; i < entries->count; i++) {
        hf_entry entry = entries->items[i];
        char *key = (char *)entry.name;
        if ((listing->url_encoded && !decode_key(key)) ||
            !hf_starts_with(key, hf_buffer_text(&listing->prefix)))
            return hf_fail(err, HF_EIO, "the listing holds \"%s\", which is not in this directory",
                           hf_show(hf_bytes_of(key)).text);
        char *name = key + listing->prefix.len;
        listing->exists = true;
        if (entry.kind == HF_ENTRY_FILE && (!*name || hf_ends_with(name, "_$folder$")))
            continue;
        if (hf_ends_with(name, "/")) {
            name[strlen(name) - 1] = '\0';
            entry.kind = HF_ENTRY_DIRECTORY;
        }
        entry.name = name;
        entries->items[kept++] = entry;
    }
    entries->count = kept;
    return HF_OK;
}

static hf_status list_page(s3_listing *listing, hf_context *context, const char *path,
                           const char *max_keys, hf_error *err)
{
    hf_s3_call call = {
        .path = path,
        .on_bucket = true,
        .effect = HF_S3_LEAVES,
        .proof_element = "/ListBucketResult/IsTruncated",
        .parameters = {
            {"continuation-token", listing->token.len ? hf_buffer_text(&listing->token) : NULL},
            {"delimiter", "/"},
            {"encoding-type", "url"},
            {"list-type", "2"},
            {"max-keys", max_keys},
            {"prefix", hf_buffer_text(&listing->prefix)},
        }};
    if (listing->token.failed || listing->prefix.failed)
        return hf_fail_memory(err);

    size_t first = listing->entries->count;
    listing->truncated = false;
    listing->next_token.len = 0;
    hf_http_response response = {0};
    hf_status status = hf_s3_ask(&response, context, &call, err);
    if (status == HF_OK)
        status = hf_s3_parse_reply(&response, visit_listing, listing, err);
    hf_http_response_release(&response);
    HF_TRY(status);
    return name_entries(listing, first, err);
}

static hf_status list_pages(s3_listing *listing, hf_context *context, const char *path,
                            bool first_key_only, hf_error *err)
{
    for (;;) {
        HF_TRY(list_page(listing, context, path, first_key_only ? "1" : NULL, err));
        if (!listing->truncated || (first_key_only && listing->exists))
            break;
        HF_TRY(hf_buffer_check(&listing->next_token, err));
        hf_bytes next = hf_buffer_bytes(&listing->next_token);
        if (!next.len || hf_bytes_equal(next, hf_buffer_bytes(&listing->token)))
            return hf_fail(err, HF_EIO, "the listing does not move on from one page to the next");
        hf_buffer_set(&listing->token, next);
    }
    if (!listing->exists && listing->prefix.len)
        return hf_fail(err, HF_ENOTFOUND, "no such file or directory");
    return HF_OK;
}

static hf_status list_keys(hf_entries *entries, hf_context *context, const char *path,
                           bool first_key_only, hf_arena *arena, hf_error *err)
{
    s3_listing listing = {.entries = entries, .arena = arena};
    hf_s3_key(&listing.prefix, path);
    if (listing.prefix.len)
        hf_buffer_append_byte(&listing.prefix, '/');
    hf_status status = list_pages(&listing, context, path, first_key_only, err);
    hf_buffer_release(&listing.prefix);
    hf_buffer_release(&listing.token);
    hf_buffer_release(&listing.next_token);
    return status;
}

static hf_status s3_list(hf_entries *entries, hf_context *context, const char *path,
                         hf_arena *arena, hf_error *err)
{
    return list_keys(entries, context, path, false, arena, err);
}

static bool names_bucket(const char *path)
{
    hf_buffer key = {0};
    hf_s3_key(&key, path);
    bool empty = !key.len;
    hf_buffer_release(&key);
    return empty;
}

static bool describe_object(hf_entry *entry, const hf_http_response *head)
{
    hf_bytes type = hf_http_header(head, "Content-Type");
    time_t modified = hf_curl.getdate(hf_show(hf_http_header(head, "Last-Modified")).text, NULL);
    entry->modified_ms = modified < 0 ? 0 : (int64_t)modified * 1000;
    entry->kind = HF_ENTRY_FILE;
    return entry->size || !strstr(hf_show(type).text, "directory");
}

static hf_status s3_stat(hf_entry *entry, hf_context *context, const char *path, hf_arena *arena,
                         hf_error *err)
{
    hf_status status = HF_ENOTFOUND;
    long refusal = 0;
    if (!names_bucket(path)) {
        hf_http_response head = {0};
        status = hf_s3_head(&head, &entry->size, context, path, (hf_http_request){0}, err);
        bool is_file = status == HF_OK && describe_object(entry, &head);
        refusal = head.status / 100 == 4 && !head.transient ? head.status : 0;
        hf_http_response_release(&head);
        if (is_file || (status < 0 && !refusal))
            return status;
    }

    /* The reply to a HEAD has no body, so this also learns the cause of a refusal. */
    hf_entries entries = {0};
    hf_status listed = list_keys(&entries, context, path, true, arena, err);
    free(entries.items);
    *entry = (hf_entry){.kind = HF_ENTRY_DIRECTORY, .mode = -1};
    if (listed == HF_ENOTFOUND && refusal == 400)
        return hf_fail_fix(err, HF_EIO, "if it is encrypted with SSE-C, set that up for S3A",
                           "S3 answered with HTTP 400");
    if (listed == HF_ENOTFOUND && status == HF_EIO)
        return hf_fail(err, HF_EIO, "AccessDenied: these credentials may not read it");
    return listed;
}

static hf_status s3_remove(hf_context *context, const char *path, hf_error *err)
{
    hf_http_response response = {0};
    hf_s3_call call = {path, .effect = HF_S3_LEAVES,
                       .request = {.method = "DELETE", .tidying = true}};
    hf_status status = hf_s3_ask(&response, context, &call, err);
    if (status == HF_OK && (response.status == 202 || response.body.len))
        status = hf_fail(err, HF_EIO, "the reply is not that of S3 to a removal");
    hf_http_response_release(&response);
    return status;
}

const hf_backend hf_s3_backend = {
    .is_remote = true,
    .stat = s3_stat,
    .list = s3_list,
    .open = hf_s3_open,
    .read = hf_s3_read,
    .create = hf_s3_create,
    .write = hf_s3_write,
    .finish = hf_s3_finish,
    .release = hf_s3_release,
    .copy = hf_s3_copy,
    .remove = s3_remove,
};
