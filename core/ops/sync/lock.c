#include "core/ops/sync/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/io/io.h"
#include "core/io/path.h"

/* Its last holder removes it, perhaps between our opening it and locking it. */
static bool is_removed(int descriptor)
{
    struct stat about;
    return fstat(descriptor, &about) == 0 && about.st_nlink == 0;
}

hf_status hf_checkpoint_lock_take(hf_checkpoint_lock *lock, const char *checkpoint, hf_error *err)
{
    if (hf_path_is_remote(checkpoint))
        return HF_OK;
    hf_buffer_printf(&lock->path, "%s.hfsh-lock", hf_path_local(checkpoint));
    const char *path = hf_buffer_text(&lock->path);
    HF_TRY(hf_buffer_check(&lock->path, err));
    while (!lock->is_held) {
        /* If this cannot be made, saving the checkpoint says why. */
        lock->descriptor = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
        if (lock->descriptor < 0)
            return HF_OK;
        bool is_taken = flock(lock->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        lock->is_held = !is_taken && !is_removed(lock->descriptor);
        if (!lock->is_held)
            close(lock->descriptor);
        if (is_taken)
            return hf_in_file(hf_fail_fix(err, HF_EUSAGE, "run this again once that has ended",
                                          "another sync is using the checkpoint"),
                              checkpoint, err);
    }
    return HF_OK;
}

void hf_checkpoint_lock_release(hf_checkpoint_lock *lock)
{
    if (lock->is_held) {
        unlink(hf_buffer_text(&lock->path));
        close(lock->descriptor);
    }
    hf_buffer_release(&lock->path);
}
