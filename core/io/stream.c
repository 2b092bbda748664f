/* Streams: a backend's own, or else a source from front to back. */
#include "core/base/number.h"
#include "core/io/moves.h"
#include "core/io/origins.h"
#include "core/io/path.h"

#define WHOLE_FILE_CHUNK (64 * HF_KIB)

struct hf_stream {
    hf_context *context;
    const hf_backend *backend;
    hf_file *file;     /* or NULL */
    hf_source *source; /* or NULL */
    uint64_t position, size;
    bool ended; /* a terminal would wait again after its end */
    char path[];
};

static hf_status open_file(hf_stream *stream, bool is_setting, hf_error *err)
{
    HF_TRY(stream->backend->open_stream(&stream->file, stream->context, stream->path, err));
    stream->size = stream->file->size;
    return is_setting ? HF_OK
                      : hf_origins_note(stream->context, stream->path, stream->file->mode, err);
}

static hf_status open_source(hf_stream *stream, bool is_setting, hf_error *err)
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
    stream->backend = hf_backend_of(path);
    memcpy(stream->path, path, path_size);

    hf_status status =
        (stream->backend->open_stream ? open_file : open_source)(stream, is_setting, err);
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
        status = stream->backend->read_stream(got, stream->file, into, size, err);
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
    hf_file_free(stream->backend, stream->file);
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
