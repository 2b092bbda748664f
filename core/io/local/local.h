/* What the files of the local backend share. */
#ifndef HF_IO_LOCAL_LOCAL_H
#define HF_IO_LOCAL_LOCAL_H

#include <sys/stat.h>

#include "core/io/backend.h"

/* The name of the effective user; NULL if the arena fails. */
const char *hf_local_user_name(hf_arena *arena);
/* Opens a file, a pipe or "-" without waiting for a writer. A directory is refused. */
hf_status hf_local_open_input(int *descriptor, struct stat *status, const char *path,
                              hf_error *err);
/* Waits for what comes next, or for a cancellation. *got is less than `size` only at the end. */
hf_status hf_local_read_input(size_t *got, hf_context *context, int descriptor, void *into,
                              size_t size, hf_error *err);

/* For hf_file. The mode of a pipe, or of a shell's here-document, says nothing of its content. */
static inline int hf_local_mode(const struct stat *status)
{
    return S_ISREG(status->st_mode) && status->st_nlink ? (int)(status->st_mode & 0777) : -1;
}

static inline bool hf_local_same_time(const struct stat *then, const struct stat *now)
{
    return then->st_mtim.tv_sec == now->st_mtim.tv_sec &&
           then->st_mtim.tv_nsec == now->st_mtim.tv_nsec;
}

hf_status hf_local_open(hf_file **out, hf_buffer *tail, hf_context *context,
                        const hf_open_request *request, hf_error *err);
hf_status hf_local_read(hf_file *file, uint64_t offset, void *into, size_t size,
                        const atomic_bool *abandoned, hf_error *err);
void hf_local_close(hf_file *file);

hf_status hf_local_create(hf_upload **out, hf_context *context, const char *path, bool replace,
                          int mode, hf_error *err);
hf_status hf_local_write(hf_upload *upload, hf_bytes bytes, hf_error *err);
hf_status hf_local_finish(hf_upload *upload, hf_error *err);
void hf_local_release(hf_upload *upload);
hf_status hf_local_sync(const char *path, hf_error *err);
hf_status hf_local_make_directory(hf_context *context, const char *path, int mode, hf_error *err);
hf_status hf_local_set_mode(hf_context *context, const char *path, int mode, hf_error *err);
hf_status hf_local_set_group(hf_context *context, const char *path, const char *group,
                             hf_error *err);
hf_status hf_local_rename(hf_context *context, const char *from, const char *to, bool replace,
                          hf_error *err);
hf_status hf_local_remove(hf_context *context, const char *path, hf_error *err);
/*
 * A descriptor that marks a temporary file or directory as in use until it is closed, or its
 * process dies. -1 if it is marked already, or cannot be.
 */
int hf_local_lock(const char *path);

#endif
