/*
 * Appends to a local file straight to the disk, while the caller makes the next bytes. For a large
 * file the page cache costs more than encoding does, and pushes out what others are reading.
 */
#include "core/io/local/local.h"

#include <aio.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define PIECE_SIZE (2 * HF_MIB)
#define ALIGNMENT (64 * HF_KIB)

struct hf_write_behind {
    struct aiocb request; /* for the piece that is not being filled */
    bool pending;
    uint8_t *pieces, *filling;
    size_t filled;
    off_t offset; /* of the piece being filled */
};

hf_status hf_write_behind_start(hf_write_behind **out, int descriptor, off_t offset, hf_error *err)
{
    hf_write_behind *behind = malloc(sizeof *behind);
    uint8_t *pieces = aligned_alloc(ALIGNMENT, 2 * PIECE_SIZE);
    if (!behind || !pieces) {
        free(behind);
        free(pieces);
        return hf_fail_memory(err);
    }
    *behind = (hf_write_behind){
        .request = {.aio_fildes = descriptor, .aio_sigevent.sigev_notify = SIGEV_NONE},
        .pieces = pieces,
        .filling = pieces,
        .offset = offset,
    };
    fcntl(descriptor, F_SETFL, O_DIRECT); /* where it is refused, the page cache serves */
    *out = behind;
    return HF_OK;
}

/* Takes bytes of any length, and says plainly why a direct write failed. */
static hf_status write_cached(int descriptor, off_t offset, hf_bytes bytes, hf_error *err)
{
    if (fcntl(descriptor, F_SETFL, 0) != 0 || lseek(descriptor, offset, SEEK_SET) < 0)
        return hf_fail_errno(err, errno, "write", NULL);
    return hf_descriptor_write(descriptor, bytes, NULL, err);
}

static bool await_whole(hf_write_behind *behind)
{
    if (!behind->pending)
        return true;
    const struct aiocb *request = &behind->request;
    while (aio_error(request) == EINPROGRESS)
        aio_suspend(&request, 1, NULL);
    behind->pending = false;
    return aio_return(&behind->request) == (ssize_t)PIECE_SIZE;
}

static uint8_t *other_piece(const hf_write_behind *behind)
{
    return behind->filling == behind->pieces ? behind->pieces + PIECE_SIZE : behind->pieces;
}

static hf_status rewrite_other_piece(const hf_write_behind *behind, hf_error *err)
{
    return write_cached(behind->request.aio_fildes, behind->request.aio_offset,
                        hf_bytes_at(other_piece(behind), PIECE_SIZE), err);
}

static hf_status settle(hf_write_behind *behind, hf_error *err)
{
    return await_whole(behind) ? HF_OK : rewrite_other_piece(behind, err);
}

static hf_status send_piece(hf_write_behind *behind, hf_error *err)
{
    HF_TRY(settle(behind, err));
    behind->request.aio_buf = behind->filling;
    behind->request.aio_nbytes = PIECE_SIZE;
    behind->request.aio_offset = behind->offset;
    behind->filling = other_piece(behind);
    behind->filled = 0;
    behind->offset += (off_t)PIECE_SIZE;
    behind->pending = aio_write(&behind->request) == 0;
    return behind->pending ? HF_OK : rewrite_other_piece(behind, err);
}

hf_status hf_write_behind_add(hf_write_behind *behind, hf_bytes bytes, hf_error *err)
{
    while (bytes.len) {
        size_t size = HF_MIN(bytes.len, PIECE_SIZE - behind->filled);
        memcpy(behind->filling + behind->filled, bytes.ptr, size);
        behind->filled += size;
        bytes = hf_bytes_after(bytes, size);
        if (behind->filled == PIECE_SIZE)
            HF_TRY(send_piece(behind, err));
    }
    return HF_OK;
}

hf_status hf_write_behind_finish(hf_write_behind *behind, hf_error *err)
{
    HF_TRY(settle(behind, err));
    return write_cached(behind->request.aio_fildes, behind->offset,
                        hf_bytes_at(behind->filling, behind->filled), err);
}

void hf_write_behind_free(hf_write_behind *behind)
{
    if (!behind)
        return;
    await_whole(behind);
    free(behind->pieces);
    free(behind);
}
