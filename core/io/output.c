/* An output file: written under a temporary name, synced and renamed. */
#include "core/io/output.h"

#include <inttypes.h>
#include <unistd.h>

#include "core/io/origins.h"
#include "core/io/path.h"

struct hf_output {
    hf_context *context;
    const hf_backend *backend;
    hf_arena arena;
    const char *path, *written_at;
    hf_output_member *member; /* NULL unless it belongs to an output directory */
    hf_upload *upload;
    hf_entry replaced; /* its mode is -1 if there is none */
    int mode;          /* that it was made with */
    int lock;          /* or -1 */
    bool replace;
    bool broken; /* a write failed, so the content has a gap */
    bool must_remove;
};

char *hf_temporary_path(hf_arena *arena, const char *directory, const char *prefix)
{
    return hf_path_join(arena, directory,
                        hf_arena_printf(arena, "%s%016" PRIx64, prefix, hf_unique_number()));
}

hf_status hf_output_inspect(const hf_backend **backend, hf_entry *entry, bool *exists,
                            hf_context *context, const char *path, hf_arena *arena, hf_error *err)
{
    *exists = false;
    HF_TRY(hf_context_check(context, err));
    HF_TRY(hf_backend_find(backend, path, err));
    if (strcmp(path, "-") == 0)
        return hf_fail_fix(err, HF_EUSAGE, "name a path", "cannot write this to standard output");
    hf_status status = hf_stat(entry, context, path, arena, err);
    *exists = status == HF_OK;
    return status == HF_ENOTFOUND ? HF_OK : status;
}

hf_status hf_output_explain(hf_status status, const char *path, hf_error *err)
{
    if (status == HF_ENOTFOUND && !hf_path_is_remote(path))
        hf_error_advise(err, "make the directory that is to hold it first");
    return hf_in_file(status, path, err);
}

static hf_status check_destination(hf_output *output, hf_error *err)
{
    hf_entry entry;
    bool exists;
    HF_TRY(hf_output_inspect(&output->backend, &entry, &exists, output->context, output->path,
                             &output->arena, err));
    output->replaced = exists ? entry : (hf_entry){.mode = -1};
    if (!exists && output->path[strlen(output->path) - 1] == '/')
        return hf_fail_fix(err, HF_EUSAGE, "leave out the last slash",
                           "the output is a file, but this names a directory");
    if (!exists)
        return HF_OK;
    if (entry.is_symlink || entry.kind != HF_ENTRY_FILE)
        return hf_fail_fix(err, HF_EEXISTS, "choose another name",
                           "already exists as %s, which is never replaced",
                           entry.is_symlink                   ? "a symbolic link"
                           : entry.kind == HF_ENTRY_DIRECTORY ? "a directory"
                                                              : "a special file");
    if (!output->replace)
        return hf_fail_fix(err, HF_EEXISTS, "choose another name, or replace it with --force",
                           "already exists");
    return HF_OK;
}

static hf_status choose_first_mode(hf_output *output, hf_error *err)
{
    if (output->member)
        output->mode = output->member->mode;
    else if (output->backend->is_remote && output->replaced.mode >= 0)
        output->mode = hf_mode_in_other_group(output->replaced.mode);
    else
        HF_TRY(hf_output_first_mode(&output->mode, output->context, output->written_at, err));
    if (output->replaced.mode < 0 || !output->backend->is_remote)
        output->mode = hf_file_mode(output->mode);
    return HF_OK;
}

static hf_status start_upload(hf_output *output, hf_error *err)
{
    if (output->upload)
        return HF_OK;
    HF_TRY(choose_first_mode(output, err));
    HF_TRY(output->backend->create(&output->upload, output->context, output->written_at,
                                   output->replace, output->mode, err));
    output->must_remove = output->backend->rename != NULL;
    if (!output->member && output->backend->lock)
        output->lock = output->backend->lock(output->written_at);
    return HF_OK;
}

/* HDFS would refuse only when the first bytes are sent, which can be after a long sort. */
static hf_status check_writable(hf_output *output, const char *directory, hf_error *err)
{
    bool allowed;
    if (!output->backend->is_remote ||
        hf_path_allows(&allowed, output->context, directory, HF_ACCESS_WRITE, err) < 0 || allowed)
        return HF_OK;
    return hf_fail_fix(err, HF_EIO, "act as another user, or choose another directory",
                       "cannot create: Permission denied");
}

static hf_status start_single(hf_output *output, const char *path, hf_error *err)
{
    hf_arena *arena = &output->arena;
    output->path = output->written_at = hf_arena_printf(arena, "%s", path);
    if (!output->path)
        return hf_fail_memory(err);
    HF_TRY(check_destination(output, err));
    if (output->backend->rename) {
        const char *directory = hf_path_parent(arena, path);
        output->written_at = hf_temporary_path(arena, directory, HF_TEMPORARY_PREFIX);
        HF_TRY(hf_arena_check(arena, err));
        HF_TRY(check_writable(output, directory, err));
    }
    /* A remote one starts with its first bytes, by when their input's mode is known. */
    return output->backend->is_remote ? HF_OK : start_upload(output, err);
}

static hf_status deliver(hf_output **out, hf_output *output, hf_status status, const char *path,
                         hf_error *err)
{
    *out = status < 0 ? NULL : output;
    if (status < 0)
        hf_output_free(output);
    return hf_output_explain(status, path, err);
}

hf_status hf_output_create(hf_output **out, hf_context *context, const char *path, bool replace,
                           hf_error *err)
{
    hf_output *output = malloc(sizeof *output);
    if (!output)
        return deliver(out, NULL, hf_fail_memory(err), path, err);
    *output = (hf_output){.context = context, .replace = replace, .lock = -1};
    return deliver(out, output, start_single(output, path, err), path, err);
}

hf_status hf_output_create_member(hf_output **out, hf_context *context, hf_output_member *member,
                                  hf_error *err)
{
    hf_output *output = malloc(sizeof *output);
    if (!output)
        return deliver(out, NULL, hf_fail_memory(err), member->path, err);
    *output = (hf_output){.context = context,
                          .path = member->path,
                          .written_at = member->written_at,
                          .member = member,
                          .replaced.mode = -1,
                          .lock = -1};
    hf_status status = hf_backend_find(&output->backend, member->path, err);
    if (status == HF_OK)
        status = start_upload(output, err);
    return deliver(out, output, status, member->path, err);
}

hf_status hf_output_write(hf_output *output, hf_bytes bytes, hf_error *err)
{
    hf_status status = hf_context_check(output->context, err);
    if (status == HF_OK)
        status = hf_in_file(start_upload(output, err), output->path, err);
    if (status == HF_OK)
        status = hf_in_file(output->backend->write(output->upload, bytes, err), output->path, err);
    output->broken |= status < 0;
    return status;
}

static hf_status settle_mode(hf_output *output, hf_error *err)
{
    hf_context *context = output->context;
    int mode;
    if (output->replaced.mode >= 0) {
        HF_TRY(hf_output_keep_mode(&mode, context, &output->replaced, output->written_at,
                                   &output->arena, err));
        return hf_output_set_mode(context, output->written_at, mode, err);
    }
    hf_status status =
        hf_output_last_mode(&mode, output->mode, context, output->written_at, &output->arena, err);
    if (status == HF_OK && hf_file_mode(mode) != output->mode)
        status = hf_output_set_mode(context, output->written_at, hf_file_mode(mode), err);
    return status == HF_END ? HF_OK : status;
}

static hf_status publish(hf_output *output, hf_error *err)
{
    const hf_backend *backend = output->backend;
    const char *parent = hf_path_parent(&output->arena, output->path);
    if (!parent)
        return hf_fail_memory(err);
    if (backend->sync)
        HF_TRY(backend->sync(output->written_at, err));
    HF_TRY(check_destination(output, err));
    HF_TRY(settle_mode(output, err));
    HF_TRY(
        backend->rename(output->context, output->written_at, output->path, output->replace, err));
    return backend->sync ? backend->sync(parent, err) : HF_OK;
}

static hf_status commit(hf_output *output, hf_error *err)
{
    HF_TRY(hf_context_check(output->context, err));
    if (output->broken)
        return hf_fail(err, HF_EIO, "cannot finish the file after a failed write");
    HF_TRY(start_upload(output, err));
    HF_TRY(output->backend->finish(output->upload, err));
    if (output->member)
        output->member->committed = true;
    else if (output->backend->rename)
        HF_TRY(publish(output, err));
    output->must_remove = false;
    return HF_OK;
}

hf_status hf_output_commit(hf_output *output, hf_error *err)
{
    return hf_in_file(commit(output, err), output->path, err);
}

void hf_output_free(hf_output *output)
{
    if (!output)
        return;
    hf_error ignored;
    if (output->upload)
        output->backend->release(output->upload);
    if (output->must_remove)
        output->backend->remove(output->context, output->written_at, &ignored);
    if (output->lock >= 0)
        close(output->lock);
    hf_arena_release(&output->arena);
    free(output);
}
