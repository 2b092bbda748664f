/*
 * The modes of outputs. A local one is private until it is whole, since a later input may be more
 * private than the first. A remote change is a request for each file, so there one starts with the
 * most that its inputs allow so far, less what its place takes, which is mostly the last word.
 */
#include "core/io/origins.h"
#include "core/io/output.h"
#include "core/io/path.h"

#define PRIVATE_MODE 0700
#define OPEN_MODE 0777

hf_status hf_output_set_mode(hf_context *context, const char *path, int mode, hf_error *err)
{
    const hf_backend *backend = hf_backend_of(path);
    return backend->set_mode ? backend->set_mode(context, path, mode, err) : HF_OK;
}

static hf_status remote_limit(int *mode, hf_context *context, const char *path, const char *group,
                              hf_error *err)
{
    *mode = OPEN_MODE;
    HF_TRY(hf_origins_narrow(mode, context, path, group, err));
    /* Who may read the inputs gets what the place grants, so that HBase can move what it loads. */
    if (hf_path_loader_moves_files(path))
        *mode |= (*mode & 044) >> 1;
    return HF_OK;
}

hf_status hf_output_first_mode(int *mode, hf_context *context, const char *path, hf_error *err)
{
    *mode = PRIVATE_MODE;
    return hf_path_is_remote(path) ? remote_limit(mode, context, path, NULL, err) : HF_OK;
}

/* Only a trial shows what the umask, or in its place a default ACL, leaves to a new entry. */
static hf_status try_new_entry(hf_entry *entry, hf_context *context, const char *beside,
                               hf_arena *arena, hf_error *err)
{
    const char *trial =
        hf_temporary_path(arena, hf_path_parent(arena, beside), HF_TEMPORARY_PREFIX);
    HF_TRY(hf_arena_check(arena, err));
    const hf_backend *backend;
    HF_TRY(hf_backend_find(&backend, trial, err));
    HF_TRY(backend->make_directory(context, trial, OPEN_MODE, err));
    hf_status status = hf_stat(entry, context, trial, arena, err);
    hf_error ignored;
    backend->remove(context, trial, &ignored);
    return status;
}

static hf_status last_remote_mode(int *mode, int first, hf_context *context, const char *written_at,
                                  hf_arena *arena, hf_error *err)
{
    hf_entry entry;
    HF_TRY(remote_limit(mode, context, written_at, NULL, err));
    if (*mode != OPEN_MODE) {
        HF_TRY(hf_stat(&entry, context, written_at, arena, err));
        HF_TRY(remote_limit(mode, context, written_at, entry.group, err));
    }
    if (first >= 0 && hf_file_mode(*mode) == hf_file_mode(first))
        return HF_END;
    HF_TRY(try_new_entry(&entry, context, written_at, arena, err));
    *mode &= entry.mode;
    return HF_OK;
}

hf_status hf_output_last_mode(int *mode, int first, hf_context *context, const char *written_at,
                              hf_arena *arena, hf_error *err)
{
    const hf_backend *backend = hf_backend_of(written_at);
    hf_entry entry;
    if (!backend->set_mode)
        return HF_END;
    if (backend->is_remote)
        return last_remote_mode(mode, first, context, written_at, arena, err);
    HF_TRY(try_new_entry(&entry, context, written_at, arena, err));
    *mode = entry.mode & OPEN_MODE;
    HF_TRY(hf_origins_narrow(mode, context, written_at, entry.group, err));
    return *mode == first ? HF_END : HF_OK;
}

hf_status hf_output_keep_mode(int *mode, hf_context *context, const hf_entry *replaced,
                              const char *written_at, hf_arena *arena, hf_error *err)
{
    *mode = replaced->mode & 0777;
    if (*mode == hf_mode_in_other_group(*mode))
        return HF_OK;
    const hf_backend *backend;
    hf_entry entry;
    hf_error refusal;
    HF_TRY(hf_backend_find(&backend, written_at, err));
    HF_TRY(hf_stat(&entry, context, written_at, arena, err));
    if (!backend->set_group || !replaced->group || !entry.group ||
        (strcmp(entry.group, replaced->group) != 0 &&
         backend->set_group(context, written_at, replaced->group, &refusal) < 0))
        *mode = hf_mode_in_other_group(*mode);
    return HF_OK;
}

hf_status hf_output_protect(hf_context *context, const char *path, hf_error *err)
{
    hf_arena arena = {0};
    int mode;
    hf_status status = hf_output_last_mode(&mode, -1, context, path, &arena, err);
    hf_arena_release(&arena);
    if (status == HF_OK)
        status = hf_output_set_mode(context, path, hf_file_mode(mode), err);
    return status == HF_END ? HF_OK : hf_in_file(status, path, err);
}
