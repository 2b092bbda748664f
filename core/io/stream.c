/* Streams: a local descriptor as it comes, or a remote source from front to back. */
#include <fcntl.h>
#include <unistd.h>

#include "core/base/number.h"
#include "core/io/local/local.h"
#include "core/io/origins.h"

#define WHOLE_FILE_CHUNK (64 * HF_KIB)
#define PIPE_SIZE (1 << 20)

struct hf_stream {
    hf_context *context;
    int descriptor;    /* or -1 */
    hf_source *source; /* or NULL */
    uint64_t position, size;
    struct stat opened; /* of the descriptor */
    bool ended;         /* a terminal would wait again after its end */
    char path[];
};

static hf_status open_local(hf_stream *stream, bool is_setting, hf_error *err)
{
    struct stat *status = &stream->opened;
    HF_TRY(hf_local_open_input(&stream->descriptor, status, stream->path, err));
    if (S_ISREG(status->st_mode))
        stream->size = (uint64_t)status->st_size;
    else if (S_ISFIFO(status->st_mode)) /* fewer switches to the writer; a refusal is harmless */
        fcntl(stream->descriptor, F_SETPIPE_SZ, PIPE_SIZE);
    return is_setting ? HF_OK
                      : hf_origins_note(stream->context, stream->path, hf_local_mode(status), err);
}

static hf_status open_remote(hf_stream *stream, bool is_setting, hf_error *err)
{
    hf_open_request setting = {stream->path, .is_setting = true};
    HF_TRY(is_setting ? hf_source_open_as(&stream->source, stream->context, setting, err)
                      : hf_source_open(&stream->source, stream->context, stream->path, err));
    stream->size = hf_source_size(stream->source);
    hf_source_expect(stream->source, 0, stream->size);
    return HF_OK;
}

static hf_status open_stream(hf_stream **out, hf_context *context, const char *path,
                             bool is_setting, hf_error *err)
{
    size_t path_size = strlen(path) + 1;
    hf_stream *stream = calloc(1, sizeof *stream + path_size);
    *out = NULL;
    if (!stream)
        return hf_fail_memory(err);
    stream->context = context;
    stream->descriptor = -1;
    memcpy(stream->path, path, path_size);

    hf_status status =
        (hf_path_is_remote(path) ? open_remote : open_local)(stream, is_setting, err);
    if (status < 0)
        hf_stream_free(stream);
    else
        *out = stream;
    return status;
}

hf_status hf_stream_open(hf_stream **out, hf_context *context, const char *path, hf_error *err)
{
    return open_stream(out, context, path, false, err);
}

/* The end of a file that was cut or rewritten meanwhile is not that of its data. It may grow. */
static hf_status check_end(const hf_stream *stream, hf_error *err)
{
    const struct stat *then = &stream->opened;
    struct stat now;
    if (!S_ISREG(then->st_mode) || fstat(stream->descriptor, &now) != 0)
        return HF_OK;
    off_t end = lseek(stream->descriptor, 0, SEEK_CUR);
    bool is_whole = now.st_size == then->st_size ? hf_local_same_time(then, &now)
                                                 : then->st_size <= end && end <= now.st_size;
    return is_whole ? HF_OK : hf_fail_changed(err);
}

hf_status hf_stream_read(size_t *got, hf_stream *stream, void *into, size_t size, hf_error *err)
{
    *got = 0;
    if (stream->ended)
        return HF_OK;
    hf_status status;
    if (stream->source) {
        *got = (size_t)HF_MIN(size, stream->size - stream->position);
        status = hf_source_read(stream->source, stream->position, into, *got, err);
    } else {
        status = hf_local_read_input(got, stream->context, stream->descriptor, into, size, err);
        if (status == HF_OK && *got < size)
            status = check_end(stream, err);
    }
    HF_TRY(hf_in_file(status, stream->path, err));
    stream->position += *got;
    stream->ended = *got < size;
    return HF_OK;
}

void hf_stream_free(hf_stream *stream)
{
    if (!stream)
        return;
    if (stream->descriptor >= 0)
        close(stream->descriptor);
    hf_source_free(stream->source);
    free(stream);
}

static hf_status read_to_end(hf_buffer *out, hf_stream *stream, size_t limit, hf_error *err)
{
    while (HF_MAX(stream->size, stream->position) <= limit) {
        if (stream->ended)
            return HF_OK;
        size_t got;
        uint8_t *room = hf_buffer_reserve(out, WHOLE_FILE_CHUNK);
        if (!room)
            return hf_fail_memory(err);
        HF_TRY(hf_stream_read(&got, stream, room, WHOLE_FILE_CHUNK, err));
        out->len += got;
    }
    return hf_fail(err, HF_ELIMIT, "the file is larger than the limit of %s",
                   hf_show_size(limit).text);
}

hf_status hf_read_file(hf_buffer *out, hf_context *context, const char *path, size_t limit,
                       hf_error *err)
{
    hf_stream *stream;
    HF_TRY(open_stream(&stream, context, path, true, err));
    hf_status status = read_to_end(out, stream, limit, err);
    hf_stream_free(stream);
    return hf_in_file(status, path, err);
}
