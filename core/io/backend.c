#include "core/io/backend.h"

#include <stdio.h>
#include <sys/random.h>
#include <time.h>

#include "core/base/escape.h"
#include "core/io/path.h"
#include "core/io/schemes.h"

static hf_status fail_scheme(hf_bytes scheme, hf_error *err)
{
    hf_buffer fix = {0};
    hf_buffer_append_text(&fix, "use a local path, or ");
    for (size_t i = 0; i < hf_scheme_count; i++)
        hf_buffer_printf(&fix, "%s%s://",
                         !i                        ? ""
                         : i + 1 < hf_scheme_count ? ", "
                                                   : " or ",
                         hf_schemes[i].name);
    hf_status status = hf_fail_fix(err, HF_EUNSUPPORTED, hf_buffer_text(&fix),
                                   "%s:// paths are not supported", hf_show(scheme).text);
    hf_buffer_release(&fix);
    return status;
}

hf_status hf_backend_find(const hf_backend **backend, const char *path, hf_error *err)
{
    hf_url url = hf_url_split(path);
    const hf_scheme *scheme = hf_scheme_find(url.scheme);
    *backend = scheme->backend;
    if (!*path)
        return hf_fail(err, HF_ENOTFOUND, "the path is empty");
    if (scheme->backend->is_remote && hf_text_holds_credentials(path)) {
        hf_error_set(err, HF_EUSAGE, NULL, -1, "a path must not hold a user, a key or a token");
        hf_error_advise(err, "give them in the environment, as hfsh-remote(7) describes");
        snprintf(err->path, sizeof err->path, "%s://...", hf_show(url.scheme).text);
        return HF_EUSAGE;
    }
    return scheme->name ? HF_OK : fail_scheme(url.scheme, err);
}

bool hf_path_has_directories(const char *path)
{
    return hf_backend_of(path)->make_directory;
}

bool hf_path_has_sidecars(const char *path)
{
    return hf_backend_of(path)->has_sidecars;
}

bool hf_path_loader_moves_files(const char *path)
{
    return hf_backend_of(path)->loader_moves_files;
}

hf_status hf_path_check_cluster(hf_context *context, const char *path, hf_error *err)
{
    const hf_backend *backend = hf_backend_of(path);
    if (!backend->check_cluster || hf_text_holds_credentials(path))
        return HF_OK;
    return hf_in_file(backend->check_cluster(context, path, err), path, err);
}

uint64_t hf_unique_number(void)
{
    uint64_t number;
    if (getrandom(&number, sizeof number, 0) != sizeof number)
        number = (uint64_t)time(NULL) ^ (uintptr_t)&number;
    return number;
}

hf_status hf_stat(hf_entry *entry, hf_context *context, const char *path, hf_arena *arena,
                  hf_error *err)
{
    const hf_backend *backend;
    *entry = (hf_entry){.mode = -1};
    HF_TRY(hf_backend_find(&backend, path, err));
    hf_status status = backend->stat(entry, context, path, arena, err);
    if (status == HF_ENOTFOUND && backend->is_remote && strchr(path, '*'))
        hf_error_advise(err, "patterns are not expanded; name the directory");
    HF_TRY(hf_in_file(status, path, err));
    entry->name = hf_path_name(arena, path);
    return hf_arena_check(arena, err);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const hf_entry *)a)->name, ((const hf_entry *)b)->name);
}

static hf_status keep_entries(hf_listing *listing, hf_entries *entries, hf_arena *arena,
                              hf_error *err)
{
    HF_TRY(hf_arena_check(arena, err));
    for (size_t i = 0; i < entries->count; i++) {
        const char *name = entries->items[i].name;
        if (!hf_name_is_safe(name))
            return hf_fail(err, HF_EIO, "the listing holds \"%s\", which cannot be a file's name",
                           hf_show(hf_bytes_of(name)).text);
    }
    if (!entries->count)
        return HF_OK;
    HF_ARRAY_SORT(entries, compare_names);
    listing->items = hf_arena_array(arena, entries->count, sizeof *listing->items);
    if (!listing->items)
        return hf_fail_memory(err);
    memcpy(listing->items, entries->items, entries->count * sizeof *listing->items);
    listing->count = entries->count;
    return HF_OK;
}

hf_status hf_list(hf_listing *listing, hf_context *context, const char *path, hf_arena *arena,
                  hf_error *err)
{
    const hf_backend *backend;
    *listing = (hf_listing){0};
    HF_TRY(hf_context_check(context, err));
    HF_TRY(hf_backend_find(&backend, path, err));
    hf_entries entries = {0};
    hf_status status = backend->list(&entries, context, path, arena, err);
    if (status == HF_OK)
        status = keep_entries(listing, &entries, arena, err);
    free(entries.items);
    return hf_in_file(status, path, err);
}

hf_status hf_path_allows(bool *allowed, hf_context *context, const char *path, int access,
                         hf_error *err)
{
    const hf_backend *backend;
    *allowed = true;
    HF_TRY(hf_backend_find(&backend, path, err));
    if (!backend->allows)
        return HF_OK;
    return hf_in_file(backend->allows(allowed, context, path, access, err), path, err);
}

hf_status hf_path_masked_grant(const char **grant, hf_context *context, const char *path,
                               const hf_entry *entry, int access, hf_arena *arena, hf_error *err)
{
    const hf_backend *backend;
    *grant = NULL;
    if (!entry->has_acl || (entry->mode >> 3 & access) == access)
        return HF_OK;
    HF_TRY(hf_backend_find(&backend, path, err));
    return hf_in_file(backend->named_grant(grant, context, path, access, arena, err), path, err);
}

hf_status hf_acting_user(const char **user, hf_context *context, const char *path, hf_arena *arena,
                         hf_error *err)
{
    const hf_backend *backend;
    *user = NULL;
    HF_TRY(hf_backend_find(&backend, path, err));
    if (backend->user)
        HF_TRY(hf_in_file(backend->user(user, context, path, arena, err), path, err));
    return hf_arena_check(arena, err);
}
