/* The local backend: reading files and pipes. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/io/local/local.h"
#include "core/io/path.h"

#define CANCEL_POLL_MS 100
#define SPOOL_CHUNK HF_MIB
#define PIPE_SIZE (1 << 20)

typedef struct {
    hf_file base;
    const char *path;
    int descriptor; /* -1 if the file is reopened for each read */
    struct stat opened;
} local_file;

/* The limit belongs to the process, so this count does too. */
static atomic_size_t held_descriptors;

static bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

/* Opens a file, a pipe or "-" without waiting for a writer. A directory is refused. */
static hf_status open_input(int *descriptor, struct stat *status, const char *path, hf_error *err)
{
    *descriptor = is_standard_input(path)
                      ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                      : open(hf_path_local(path), O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (*descriptor < 0)
        return hf_fail_errno(err, errno, "open", path);
    int failure = fstat(*descriptor, status) != 0 ? errno : S_ISDIR(status->st_mode) ? EISDIR : 0;
    if (!failure)
        return HF_OK;
    close(*descriptor);
    *descriptor = -1;
    return hf_fail_errno(err, failure, "read", path);
}

/* Waits for what comes next, or for a cancellation. *got is less than `size` only at the end. */
static hf_status read_input(size_t *got, hf_context *context, int descriptor, void *into,
                            size_t size, hf_error *err)
{
    for (*got = 0; *got < size;) {
        HF_TRY(hf_context_check(context, err));
        /* A signal may go to another thread, and then interrupts nothing here. */
        struct pollfd input = {.fd = descriptor, .events = POLLIN};
        int ready = poll(&input, 1, CANCEL_POLL_MS);
        if (ready == 0)
            continue;
        ssize_t count = ready < 0 ? -1 : read(descriptor, (uint8_t *)into + *got, size - *got);
        if (count == 0) /* Ctrl-C ends the pipe's writer too, which is no end of the data */
            return hf_context_check(context, err);
        if (count > 0)
            *got += (size_t)count;
        else if (errno != EINTR && errno != EAGAIN)
            return hf_fail_errno(err, errno, "read", NULL);
    }
    return HF_OK;
}

static hf_status copy_input(local_file *file, int input, uint8_t *chunk, hf_error *err)
{
    for (size_t got = SPOOL_CHUNK; got == SPOOL_CHUNK; file->base.size += got) {
        HF_TRY(read_input(&got, file->base.context, input, chunk, SPOOL_CHUNK, err));
        if (hf_descriptor_write(file->descriptor, hf_bytes_at(chunk, got), NULL, err) < 0) {
            hf_error_prefix(err, "copying it to a temporary file");
            hf_error_advise(err, "set TMPDIR to a directory with room, or name a regular file");
            return hf_error_status(err);
        }
    }
    return HF_OK;
}

/* Replaces a descriptor that cannot seek with one for a copy of its content. */
static hf_status spool(local_file *file, hf_error *err)
{
    int input = file->descriptor;
    uint8_t *chunk = malloc(SPOOL_CHUNK);
    hf_status status = hf_scratch_file_open(&file->descriptor, err);
    if (status == HF_OK)
        status = chunk ? copy_input(file, input, chunk, err) : hf_fail_memory(err);
    free(chunk);
    close(input);
    return status;
}

/* Half of the limit is left for outputs, sort runs, connections and reopened files. */
static bool holds_too_many(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) == 0 && held_descriptors > limit.rlim_cur / 2;
}

static void drop_descriptor(local_file *file)
{
    if (file->descriptor < 0)
        return;
    close(file->descriptor);
    file->descriptor = -1;
    held_descriptors--;
}

static hf_status open_file(hf_file **out, hf_context *context, const char *path, hf_error *err)
{
    local_file *file = calloc(1, sizeof *file);
    if (!file)
        return hf_fail_memory(err);
    *out = &file->base;
    file->base.context = context;
    file->path = path;
    HF_TRY(open_input(&file->descriptor, &file->opened, path, err));
    /* The mode of a pipe, or of a shell's here-document, says nothing of its content. */
    bool has_mode = S_ISREG(file->opened.st_mode) && file->opened.st_nlink;
    file->base.mode = has_mode ? (int)(file->opened.st_mode & 0777) : -1;
    return HF_OK;
}

hf_status hf_local_open(hf_file **out, hf_buffer *tail, hf_context *context,
                        const hf_open_request *request, hf_error *err)
{
    HF_TRY(open_file(out, context, request->path, err));
    local_file *file = (local_file *)*out;
    bool is_regular = S_ISREG(file->opened.st_mode);
    bool can_reopen = is_regular && !is_standard_input(file->path);
    hf_status status = HF_OK;
    if (can_reopen || (is_regular && lseek(file->descriptor, 0, SEEK_CUR) == 0))
        file->base.size = (uint64_t)file->opened.st_size;
    else
        status = spool(file, err);
    held_descriptors += file->descriptor >= 0;
    HF_TRY(status);

    size_t size = (size_t)HF_MIN(file->base.size, request->tail_size);
    if (size && !hf_buffer_extend(tail, size))
        return hf_fail_memory(err);
    HF_TRY(hf_local_read(*out, file->base.size - size, tail->ptr, size, NULL, err));
    if (can_reopen && holds_too_many())
        drop_descriptor(file);
    return HF_OK;
}

/* A log may have grown. Times matter otherwise, because a new file can get an old one's inode. */
static bool is_unchanged(const struct stat *then, const struct stat *now)
{
    return then->st_dev == now->st_dev && then->st_ino == now->st_ino &&
           (now->st_size > then->st_size || hf_local_same_time(then, now));
}

hf_status hf_local_read(hf_file *file, uint64_t offset, void *into, size_t size,
                        const atomic_bool *abandoned, hf_error *err)
{
    (void)abandoned;
    const local_file *local = (local_file *)file;
    if (local->descriptor >= 0)
        return hf_descriptor_read_at(local->descriptor, offset, into, size, NULL, err);

    int descriptor;
    struct stat now;
    HF_TRY(open_input(&descriptor, &now, local->path, err));
    hf_status status = is_unchanged(&local->opened, &now)
                           ? hf_descriptor_read_at(descriptor, offset, into, size, NULL, err)
                           : hf_fail_changed(err);
    close(descriptor);
    return status;
}

hf_status hf_local_open_stream(hf_file **out, hf_context *context, const char *path, hf_error *err)
{
    HF_TRY(open_file(out, context, path, err));
    local_file *file = (local_file *)*out;
    held_descriptors++;
    if (S_ISREG(file->opened.st_mode))
        file->base.size = (uint64_t)file->opened.st_size;
    else if (S_ISFIFO(file->opened.st_mode)) /* fewer switches to the writer; it may be refused */
        fcntl(file->descriptor, F_SETPIPE_SZ, PIPE_SIZE);
    return HF_OK;
}

/* The end of a file that was cut or rewritten meanwhile is not that of its data. It may grow. */
static hf_status check_end(const local_file *file, hf_error *err)
{
    const struct stat *then = &file->opened;
    struct stat now;
    if (!S_ISREG(then->st_mode) || fstat(file->descriptor, &now) != 0)
        return HF_OK;
    off_t end = lseek(file->descriptor, 0, SEEK_CUR);
    bool is_whole = now.st_size == then->st_size ? hf_local_same_time(then, &now)
                                                 : then->st_size <= end && end <= now.st_size;
    return is_whole ? HF_OK : hf_fail_changed(err);
}

hf_status hf_local_read_stream(size_t *got, hf_file *file, void *into, size_t size, hf_error *err)
{
    const local_file *local = (local_file *)file;
    HF_TRY(read_input(got, file->context, local->descriptor, into, size, err));
    return *got < size ? check_end(local, err) : HF_OK;
}

void hf_local_close(hf_file *file)
{
    drop_descriptor((local_file *)file);
}
