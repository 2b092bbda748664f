#include "core/ops/verify/file/sidecar.h"

#include "core/codec/checksum.h"

#define HEADER_SIZE 8
#define READ_SIZE (128 * HF_KIB)
#define MAX_CHUNK_SIZE (16 * HF_MIB)

/* In the arena; NULL if that fails. */
static char *sidecar_path(hf_arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    return hf_arena_printf(arena, "%.*s.%s.crc", (int)(name - path), path, name);
}

static hf_status read_header(hf_sidecar *sidecar, hf_error *err)
{
    uint8_t header[HEADER_SIZE] = {0};
    if (hf_source_size(sidecar->source) >= HEADER_SIZE)
        HF_TRY(hf_source_read(sidecar->source, 0, header, sizeof header, err));
    uint32_t chunk_size = hf_load_be32(header + 4);
    if (memcmp(header, "crc", 4) == 0 && chunk_size <= MAX_CHUNK_SIZE)
        sidecar->chunk_size = chunk_size;
    return HF_OK;
}

hf_status hf_sidecar_open(hf_sidecar *sidecar, hf_context *context, const char *path, hf_error *err)
{
    *sidecar = (hf_sidecar){0};
    if (!hf_path_has_sidecars(path) || strcmp(path, "-") == 0)
        return HF_OK;
    hf_arena arena = {0};
    const char *own_path = sidecar_path(&arena, path);
    hf_entry entry;
    hf_status status =
        own_path ? hf_stat(&entry, context, own_path, &arena, err) : hf_fail_memory(err);
    /* Hadoop does without a sidecar that it cannot find, or whose header is wrong. */
    if (status == HF_OK && entry.kind == HF_ENTRY_FILE) {
        status = hf_source_open(&sidecar->source, context, own_path, err);
        if (status == HF_OK)
            status = read_header(sidecar, err);
    } else if (status != HF_ENOMEM) {
        status = HF_OK;
    }
    if (sidecar->chunk_size == 0) {
        hf_source_free(sidecar->source);
        sidecar->source = NULL;
    }
    hf_arena_release(&arena);
    return status;
}

hf_status hf_sidecar_check(hf_stale_chunks *stale, const hf_sidecar *sidecar, hf_source *file,
                           uint64_t start, uint64_t end, hf_buffer *scratch, hf_error *err)
{
    *stale = (hf_stale_chunks){0};
    size_t chunk_size = sidecar->chunk_size;
    uint64_t listed = (hf_source_size(sidecar->source) - HEADER_SIZE) / HF_CHECKSUM_SIZE;
    uint64_t last = (end + chunk_size - 1) / chunk_size;
    size_t at_once = HF_MAX(READ_SIZE / chunk_size, 1);
    scratch->len = 0;
    uint8_t *data = hf_buffer_reserve(scratch, at_once * (chunk_size + HF_CHECKSUM_SIZE));
    if (!data)
        return hf_fail_memory(err);
    uint8_t *sums = data + at_once * chunk_size;

    for (uint64_t chunk = (start + chunk_size - 1) / chunk_size; chunk < last; chunk += at_once) {
        size_t count = HF_MIN(at_once, last - chunk);
        size_t known = chunk < listed ? HF_MIN(count, listed - chunk) : 0;
        uint64_t offset = chunk * chunk_size;
        size_t size = HF_MIN(count * chunk_size, hf_source_size(file) - offset);
        HF_TRY(hf_source_read(file, offset, data, size, err));
        if (known > 0)
            HF_TRY(hf_source_read(sidecar->source, HEADER_SIZE + chunk * HF_CHECKSUM_SIZE, sums,
                                  known * HF_CHECKSUM_SIZE, err));
        for (size_t i = 0; i < count; i++) {
            size_t at = i * chunk_size;
            hf_bytes bytes = hf_bytes_at(data + at, HF_MIN(chunk_size, size - at));
            if (i < known &&
                hf_checksum(HF_CHECKSUM_CRC32, bytes) == hf_load_be32(sums + i * HF_CHECKSUM_SIZE))
                continue;
            if (stale->count++ == 0)
                stale->first = offset + at;
            stale->end = offset + at + bytes.len;
        }
    }
    return HF_OK;
}
