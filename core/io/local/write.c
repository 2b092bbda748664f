/* The local backend: writing, syncing, renaming and removing. */
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <grp.h>
#include <limits.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/base/number.h"
#include "core/io/local/local.h"
#include "core/io/path.h"

/* So much of a file goes through the page cache, and the rest is written behind. */
#define CACHED_SIZE (8 * HF_MIB)
#define REMOVAL_DESCRIPTORS 4
#define GROUP_RECORD_SIZE (16 * HF_KIB)

typedef struct {
    hf_upload base;
    int descriptor;
    size_t cached;
    hf_write_behind *behind;
} local_upload;

hf_status hf_local_create(hf_upload **out, hf_context *context, const char *path, bool replace,
                          int mode, hf_error *err)
{
    (void)replace; /* the path is a temporary one */
    local_upload *upload = calloc(1, sizeof *upload);
    if (!upload)
        return hf_fail_memory(err);
    *out = &upload->base;
    upload->base.context = context;
    upload->descriptor = open(hf_path_local(path), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    return upload->descriptor < 0 ? hf_fail_errno(err, errno, "create", NULL) : HF_OK;
}

/* Only a hint, so that the final sync finds little left to do. That reports any failure. */
static void start_writeback(const local_upload *local)
{
    sync_file_range(local->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
}

hf_status hf_local_write(hf_upload *upload, hf_bytes bytes, hf_error *err)
{
    local_upload *local = (local_upload *)upload;
    size_t head = HF_MIN(bytes.len, CACHED_SIZE - local->cached);
    HF_TRY(hf_descriptor_write(local->descriptor, hf_bytes_at(bytes.ptr, head), NULL, err));
    local->cached += head;
    if (head == bytes.len)
        return HF_OK;
    if (!local->behind) {
        start_writeback(local);
        HF_TRY(hf_write_behind_start(&local->behind, local->descriptor, CACHED_SIZE, err));
    }
    return hf_write_behind_add(local->behind, hf_bytes_after(bytes, head), err);
}

hf_status hf_local_finish(hf_upload *upload, hf_error *err)
{
    local_upload *local = (local_upload *)upload;
    if (local->behind)
        HF_TRY(hf_write_behind_finish(local->behind, err));
    start_writeback(local);
    int closed = close(local->descriptor);
    local->descriptor = -1;
    return closed != 0 && errno != EINTR ? hf_fail_errno(err, errno, "write", NULL) : HF_OK;
}

void hf_local_release(hf_upload *upload)
{
    const local_upload *local = (local_upload *)upload;
    hf_write_behind_free(local->behind);
    if (local->descriptor >= 0)
        close(local->descriptor);
    free(upload);
}

hf_status hf_local_sync(const char *path, hf_error *err)
{
    int descriptor = open(hf_path_local(path), O_RDONLY | O_CLOEXEC);
    int failure = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
    if (descriptor >= 0)
        close(descriptor);
    /* A drop box cannot be opened, and some file systems cannot sync a directory. */
    if (!failure || failure == EACCES || failure == EINVAL)
        return HF_OK;
    return hf_fail_errno(err, failure, "sync", NULL);
}

hf_status hf_local_make_directory(hf_context *context, const char *path, int mode, hf_error *err)
{
    (void)context;
    return mkdir(hf_path_local(path), (mode_t)mode) != 0 ? hf_fail_errno(err, errno, "create", NULL)
                                                         : HF_OK;
}

hf_status hf_local_set_mode(hf_context *context, const char *path, int mode, hf_error *err)
{
    (void)context;
    path = hf_path_local(path);
    struct stat status;
    if (stat(path, &status) == 0 && chmod(path, (mode_t)mode | (status.st_mode & S_ISGID)) == 0)
        return HF_OK;
    /* Some file systems have no modes. */
    if (errno == EPERM || errno == EOPNOTSUPP || errno == ENOSYS)
        return HF_OK;
    return hf_fail_errno(err, errno, "set the mode", NULL);
}

hf_status hf_local_set_group(hf_context *context, const char *path, const char *group,
                             hf_error *err)
{
    (void)context;
    char record[GROUP_RECORD_SIZE];
    struct group entry, *found = NULL;
    getgrnam_r(group, &entry, record, sizeof record, &found);
    uint64_t id = found ? found->gr_gid : 0;
    if (!found && !hf_parse_u64(&id, hf_bytes_of(group)))
        return hf_fail(err, HF_EIO, "the group is unknown");
    if (lchown(hf_path_local(path), (uid_t)-1, (gid_t)id) != 0)
        return hf_fail_errno(err, errno, "set the group", NULL);
    return HF_OK;
}

int hf_local_lock(const char *path)
{
    int descriptor = open(hf_path_local(path), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        return descriptor;
    close(descriptor);
    return -1;
}

/* Hadoop's local file system would check the new file against the old one's .NAME.crc. */
static hf_status remove_stale_checksum(const char *path, hf_error *err)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    char checksum[PATH_MAX + sizeof "..crc"];
    snprintf(checksum, sizeof checksum, "%.*s.%s.crc", (int)(name - path), path, name);
    if (unlink(checksum) == 0 || errno == ENOENT || errno == ENAMETOOLONG)
        return HF_OK;
    return hf_fail_errno(err, errno, "remove", checksum);
}

static int rename_without_replacing(const char *from, const char *to)
{
    int result = renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE);
    if (result == 0 || errno != EINVAL)
        return result;
    /* NFS and most FUSE file systems lack the flag. */
    struct stat existing;
    if (lstat(to, &existing) != 0)
        return rename(from, to);
    errno = EEXIST;
    return -1;
}

hf_status hf_local_rename(hf_context *context, const char *from, const char *to, bool replace,
                          hf_error *err)
{
    (void)context;
    from = hf_path_local(from);
    to = hf_path_local(to);
    if (replace)
        HF_TRY(remove_stale_checksum(to, err));
    int result = replace ? rename(from, to) : rename_without_replacing(from, to);
    return result != 0 ? hf_fail_errno(err, errno, "create", NULL) : HF_OK;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

hf_status hf_local_remove(hf_context *context, const char *path, hf_error *err)
{
    (void)context;
    if (nftw(hf_path_local(path), remove_entry, REMOVAL_DESCRIPTORS, FTW_DEPTH | FTW_PHYS) != 0)
        return hf_fail_errno(err, errno, "remove", path);
    return HF_OK;
}
