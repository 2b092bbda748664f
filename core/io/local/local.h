/* What the files of the local backend share. */
#ifndef HF_IO_LOCAL_LOCAL_H
#define HF_IO_LOCAL_LOCAL_H

#include <sys/stat.h>
#include <sys/types.h>

#include "core/io/backend.h"
#include "core/io/io.h"

extern const hf_backend hf_local_backend;

/* The name of the effective user; NULL if the arena fails. */
const char *hf_local_user_name(hf_arena *arena);

static inline bool hf_local_same_time(const struct stat *then, const struct stat *now)
{
    return then->st_mtim.tv_sec == now->st_mtim.tv_sec &&
           then->st_mtim.tv_nsec == now->st_mtim.tv_nsec;
}

hf_status hf_local_open(hf_file **out, hf_buffer *tail, hf_context *context,
                        const hf_open_request *request, hf_error *err);
hf_status hf_local_read(hf_file *file, uint64_t offset, void *into, size_t size,
                        const atomic_bool *abandoned, hf_error *err);
hf_status hf_local_open_stream(hf_file **out, hf_context *context, const char *path, hf_error *err);
hf_status hf_local_read_stream(size_t *got, hf_file *file, void *into, size_t size, hf_error *err);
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
int hf_local_lock(const char *path);

/* ---- write_behind.c ---- */

typedef struct hf_write_behind hf_write_behind;

/* `offset` is the file's size, a whole number of MiB. The descriptor stays the caller's. */
hf_status hf_write_behind_start(hf_write_behind **out, int descriptor, off_t offset, hf_error *err);
/* A failure may be that of earlier bytes. */
hf_status hf_write_behind_add(hf_write_behind *behind, hf_bytes bytes, hf_error *err);
hf_status hf_write_behind_finish(hf_write_behind *behind, hf_error *err);
/* Call it before closing the descriptor. */
void hf_write_behind_free(hf_write_behind *behind);

#endif
