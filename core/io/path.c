#include "core/io/path.h"

#include <ctype.h>
#include <limits.h>
#include <strings.h>
#include <sys/stat.h>

#include "core/io/backend.h"
#include "core/io/schemes.h"

bool hf_url_has_scheme(const hf_url *url, const char *scheme)
{
    return url->scheme.len == strlen(scheme) &&
           strncasecmp((const char *)url->scheme.ptr, scheme, url->scheme.len) == 0;
}

hf_url hf_url_split(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]))
        length++;
    hf_url url = {.scheme = hf_bytes_at(text, length)};
    const char *rest = text + length;

    if (length && strncmp(rest, "://", 3) == 0) {
        url.authority = hf_bytes_at(rest + 3, strcspn(rest + 3, "/"));
        url.path = rest + 3 + url.authority.len;
    } else if (length && strncmp(rest, ":/", 2) == 0 && hf_scheme_find(url.scheme)->may_lack_host) {
        url.path = rest + 1;
    } else {
        url = (hf_url){.path = text};
    }
    return url;
}

bool hf_authority_is_plain(hf_bytes authority)
{
    for (size_t i = 0; i < authority.len; i++) {
        uint8_t byte = authority.ptr[i];
        if (byte >= 0x80 || !(isalnum(byte) || strchr("-._:[]", byte)))
            return false;
    }
    return authority.len > 0;
}

/* A secret key may hold slashes, so the host that it seems to end at is no guide. */
static bool holds_user(const char *authority)
{
    const char *at = strchr(authority, '@');
    size_t length = strcspn(authority, "/");
    const char *colon = memrchr(authority, ':', length);
    bool has_odd_port = colon && colon + 1 + strspn(colon + 1, "0123456789]") < authority + length;
    return at && (at < authority + length || has_odd_port);
}

bool hf_text_holds_credentials(const char *text)
{
    for (const char *at = text; (at = strstr(at, "://")); at += 3) {
        if (holds_user(at + 3) || strstr(at, HF_DELEGATION_PARAMETER) ||
            strcasestr(at, "X-Amz-Signature="))
            return true;
    }
    return false;
}

const hf_backend *hf_backend_of(const char *path)
{
    return hf_scheme_find(hf_url_split(path).scheme)->backend;
}

bool hf_path_is_remote(const char *path)
{
    return hf_backend_of(path)->is_remote;
}

const char *hf_path_local(const char *path)
{
    hf_url url = hf_url_split(path);
    bool is_here = !url.authority.len || hf_bytes_equal(url.authority, HF_LITERAL("localhost"));
    return is_here ? url.path : (const char *)url.authority.ptr;
}

static bool is_dots(hf_bytes name)
{
    return hf_bytes_equal(name, HF_LITERAL(".")) || hf_bytes_equal(name, HF_LITERAL(".."));
}

const char *hf_path_below(const char *path, const char *directory)
{
    size_t length = strlen(directory);
    while (length && directory[length - 1] == '/')
        length--;
    return strncmp(path, directory, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

bool hf_name_is_safe(const char *name)
{
    return *name && !strchr(name, '/') && !is_dots(hf_bytes_of(name));
}

void hf_path_normalize(hf_buffer *out, const char *path)
{
    size_t top = out->len;
    while (*(path += strspn(path, "/"))) {
        hf_bytes name = hf_bytes_at(path, strcspn(path, "/"));
        path += name.len;
        if (hf_bytes_equal(name, HF_LITERAL(".."))) {
            while (out->len > top && out->ptr[--out->len] != '/')
                continue;
        } else if (!is_dots(name)) {
            hf_buffer_append_byte(out, '/');
            hf_buffer_append(out, name);
        }
    }
}

char *hf_path_join(hf_arena *arena, const char *directory, const char *name)
{
    if (!directory || !name)
        return NULL;
    size_t length = strlen(directory);
    bool needs_slash = length && directory[length - 1] != '/';
    return hf_arena_printf(arena, "%s%s%s", directory, needs_slash ? "/" : "", name);
}

/* Empty at the top. */
static hf_bytes last_component(const char *path)
{
    const char *top = hf_url_split(path).path;
    const char *end = top + strlen(top);
    while (end > top && end[-1] == '/')
        end--;
    const char *start = end;
    while (start > top && start[-1] != '/')
        start--;
    return hf_bytes_at(start, (size_t)(end - start));
}

static void normalize_url(hf_buffer *out, const char *path)
{
    const char *top = hf_url_split(path).path;
    hf_buffer_append(out, hf_bytes_at(path, (size_t)(top - path)));
    size_t length = out->len;
    hf_path_normalize(out, top);
    if (out->len == length)
        hf_buffer_append_byte(out, '/');
}

/* Resolves the longest leading part that exists, and appends the rest to it. */
static void resolve_local(hf_buffer *out, const char *path)
{
    char real[PATH_MAX];
    hf_buffer whole = {0};
    size_t known = strlen(path);
    for (;;) {
        hf_buffer_set(&whole, known ? hf_bytes_at(path, known) : HF_LITERAL("."));
        if (realpath(hf_buffer_text(&whole), real))
            break;
        if (!known) {
            real[0] = '\0';
            break;
        }
        while (--known && path[known - 1] != '/')
            continue;
    }
    whole.len = 0;
    hf_buffer_printf(&whole, "%s/%s", real, path + known);
    normalize_url(out, hf_buffer_text(&whole));
    out->failed |= whole.failed;
    hf_buffer_release(&whole);
}

static void resolve(hf_buffer *out, const char *path)
{
    if (hf_path_is_remote(path))
        normalize_url(out, path);
    else
        resolve_local(out, hf_path_local(path));
}

static char *resolve_in_arena(hf_arena *arena, const char *path)
{
    hf_buffer resolved = {0};
    resolve(&resolved, path);
    char *copy = hf_arena_printf(arena, "%s", hf_buffer_text(&resolved));
    arena->failed |= resolved.failed;
    hf_buffer_release(&resolved);
    return arena->failed ? NULL : copy;
}

char *hf_path_resolve(hf_arena *arena, const char *path)
{
    if (!path)
        return NULL;
    return hf_path_is_remote(path) ? hf_arena_printf(arena, "%s", path)
                                   : resolve_in_arena(arena, path);
}

static const char *without_final_dots(hf_arena *arena, const char *path)
{
    return path && is_dots(last_component(path)) ? resolve_in_arena(arena, path) : path;
}

char *hf_path_name(hf_arena *arena, const char *path)
{
    path = without_final_dots(arena, path);
    if (!path)
        return NULL;
    hf_bytes name = last_component(path);
    return hf_arena_printf(arena, "%.*s", (int)name.len, (const char *)name.ptr);
}

char *hf_path_parent(hf_arena *arena, const char *path)
{
    path = without_final_dots(arena, path);
    if (!path)
        return NULL;
    hf_bytes name = last_component(path);
    if (!name.len)
        return hf_arena_printf(arena, "%s", path);
    const char *top = hf_url_split(path).path;
    const char *end = (const char *)name.ptr;
    while (end > top + 1 && end[-1] == '/')
        end--;
    return end == path ? hf_arena_printf(arena, ".")
                       : hf_arena_printf(arena, "%.*s", (int)(end - path), path);
}

static bool is_same_local_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(hf_path_local(a), &first) == 0 && stat(hf_path_local(b), &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

/*
 * One text for every spelling of a place in a backend, ending in a slash. Where a cluster has many
 * names its host is left out; erring this way protects an input.
 */
static void identify(hf_buffer *out, const hf_backend *backend, const char *path)
{
    hf_url url = hf_url_split(path);
    if (backend->is_remote) {
        if (!backend->cluster_name)
            hf_buffer_append(out, url.authority);
        hf_path_normalize(out, url.path);
    } else {
        resolve(out, path);
    }
    if (!out->len || out->ptr[out->len - 1] != '/')
        hf_buffer_append_byte(out, '/');
}

bool hf_path_within(const char *path, const char *other)
{
    const hf_backend *backend = hf_backend_of(path);
    if (backend != hf_backend_of(other))
        return false;
    if (!backend->is_remote && is_same_local_file(path, other))
        return true;
    hf_buffer inner = {0}, outer = {0};
    identify(&inner, backend, path);
    identify(&outer, backend, other);
    bool within = inner.failed || outer.failed ||
                  hf_bytes_starts_with(hf_buffer_bytes(&inner), hf_buffer_bytes(&outer));
    hf_buffer_release(&inner);
    hf_buffer_release(&outer);
    return within;
}
