/* The local backend: entries, listings and permissions. */
#include "core/io/local/local.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include "core/io/path.h"

#define ACCOUNT_RECORD_SIZE (16 * HF_KIB)
#define MAX_LISTINGS 50

/* The last names looked up, since a directory's files mostly share them. */
typedef struct {
    uid_t uid;
    gid_t gid;
    const char *owner, *group;
} account_names;

static const char *user_name(hf_arena *arena, uid_t uid)
{
    char record[ACCOUNT_RECORD_SIZE];
    struct passwd user, *found = NULL;
    getpwuid_r(uid, &user, record, sizeof record, &found);
    return found ? hf_arena_printf(arena, "%s", user.pw_name) : hf_arena_printf(arena, "%u", uid);
}

const char *hf_local_user_name(hf_arena *arena)
{
    return user_name(arena, geteuid());
}

static const char *group_name(hf_arena *arena, gid_t gid)
{
    char record[ACCOUNT_RECORD_SIZE];
    struct group group, *found = NULL;
    getgrgid_r(gid, &group, record, sizeof record, &found);
    return found ? hf_arena_printf(arena, "%s", group.gr_name) : hf_arena_printf(arena, "%u", gid);
}

/* On failure, errno says why. */
static bool describe(hf_entry *entry, int directory, const char *name, account_names *names,
                     hf_arena *arena)
{
    struct stat status, target;
    if (fstatat(directory, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return false;
    entry->is_symlink = S_ISLNK(status.st_mode);
    entry->is_dangling = entry->is_symlink && fstatat(directory, name, &target, 0) != 0;
    if (entry->is_symlink && !entry->is_dangling)
        status = target;

    if (!names->owner || names->uid != status.st_uid)
        names->owner = user_name(arena, names->uid = status.st_uid);
    if (!names->group || names->gid != status.st_gid)
        names->group = group_name(arena, names->gid = status.st_gid);

    entry->kind = S_ISREG(status.st_mode)   ? HF_ENTRY_FILE
                  : S_ISDIR(status.st_mode) ? HF_ENTRY_DIRECTORY
                                            : HF_ENTRY_OTHER;
    entry->size = entry->kind == HF_ENTRY_FILE ? (uint64_t)status.st_size : 0;
    entry->modified_ms = (int64_t)status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1000000;
    entry->mode = (int)(status.st_mode & 07777);
    entry->owner = names->owner;
    entry->group = names->group;
    return true;
}

static hf_status local_stat(hf_entry *entry, hf_context *context, const char *path, hf_arena *arena,
                            hf_error *err)
{
    (void)context;
    account_names names = {0};
    if (!describe(entry, AT_FDCWD, hf_path_local(path), &names, arena))
        return hf_fail_errno(err, errno, "open", path);
    return HF_OK;
}

static hf_status read_names(hf_entries *entries, DIR *directory, hf_arena *arena, hf_error *err)
{
    for (;;) {
        errno = 0;
        const struct dirent *found = readdir(directory);
        if (!found)
            return errno ? hf_fail_errno(err, errno, "list", NULL) : hf_arena_check(arena, err);
        if (hf_name_is_safe(found->d_name)) {
            hf_entry entry = {.name = hf_arena_printf(arena, "%s", found->d_name)};
            HF_TRY(HF_ARRAY_PUSH(entries, entry, err));
        }
    }
}

/*
 * HF_END if the directory changed meanwhile. A compaction adds one file and removes others, and a
 * listing that it overtakes may hold none of them.
 */
static hf_status read_entries(hf_entries *entries, DIR *directory, hf_arena *arena, hf_error *err)
{
    struct stat before, after;
    if (fstat(dirfd(directory), &before) != 0)
        return hf_fail_errno(err, errno, "list", NULL);
    HF_TRY(read_names(entries, directory, arena, err));
    if (fstat(dirfd(directory), &after) != 0)
        return hf_fail_errno(err, errno, "list", NULL);
    if (!hf_local_same_time(&before, &after))
        return HF_END;
    account_names names = {0};
    for (size_t i = 0; i < entries->count; i++) {
        if (!describe(&entries->items[i], dirfd(directory), entries->items[i].name, &names, arena))
            return errno == ENOENT ? HF_END : hf_fail_errno(err, errno, "list", NULL);
    }
    return HF_OK;
}

static hf_status local_list(hf_entries *entries, hf_context *context, const char *path,
                            hf_arena *arena, hf_error *err)
{
    for (int attempt = 0; attempt < MAX_LISTINGS; attempt++) {
        HF_TRY(hf_context_check(context, err));
        DIR *directory = opendir(hf_path_local(path));
        if (!directory)
            return hf_fail_errno(err, errno, "list", path);
        entries->count = 0;
        hf_status status = read_entries(entries, directory, arena, err);
        closedir(directory);
        if (status != HF_END)
            return status;
    }
    return hf_fail_fix(err, HF_EIO, "run the command again, or read a snapshot",
                       "the directory changed each time that it was listed");
}

static hf_status local_allows(bool *allowed, hf_context *context, const char *path, int access,
                              hf_error *err)
{
    _Static_assert(HF_ACCESS_READ == R_OK && HF_ACCESS_WRITE == W_OK && HF_ACCESS_SEARCH == X_OK,
                   "hf_access holds the bits of access(2)");
    (void)context;
    *allowed = faccessat(AT_FDCWD, hf_path_local(path), access, AT_EACCESS) == 0;
    if (*allowed || errno == EACCES || errno == EPERM || errno == EROFS)
        return HF_OK;
    return hf_fail_errno(err, errno, "check access", path);
}

static hf_status local_user(const char **user, hf_context *context, const char *path,
                            hf_arena *arena, hf_error *err)
{
    (void)context;
    (void)path;
    *user = hf_local_user_name(arena);
    return hf_arena_check(arena, err);
}

const hf_backend hf_local_backend = {
    .has_sidecars = true,
    .stat = local_stat,
    .list = local_list,
    .allows = local_allows,
    .user = local_user,
    .open = hf_local_open,
    .read = hf_local_read,
    .open_stream = hf_local_open_stream,
    .read_stream = hf_local_read_stream,
    .close = hf_local_close,
    .create = hf_local_create,
    .write = hf_local_write,
    .finish = hf_local_finish,
    .release = hf_local_release,
    .sync = hf_local_sync,
    .lock = hf_local_lock,
    .set_mode = hf_local_set_mode,
    .set_group = hf_local_set_group,
    .make_directory = hf_local_make_directory,
    .rename = hf_local_rename,
    .remove = hf_local_remove,
};
