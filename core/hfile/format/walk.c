#include "core/hfile/format/walk.h"

#define RESYNC_STEP (256 * HF_KIB)
/* The magic of every block starts with this many capital letters. */
#define MAGIC_CAPITALS 7

hf_status hf_window_view(hf_bytes *view, hf_window *window, hf_source *source, uint64_t offset,
                         size_t size, size_t ahead, hf_error *err)
{
    hf_buffer *held = &window->bytes;
    if (!held->ptr || offset < window->offset || offset + size > window->offset + held->len) {
        uint64_t file_size = hf_source_size(source);
        uint64_t after = file_size - HF_MIN(file_size, offset + size);
        size_t wanted = size + (size_t)HF_MIN(ahead, after);
        held->len = 0;
        uint8_t *room = hf_buffer_reserve(held, wanted);
        if (!room)
            return hf_fail_memory(err);
        HF_TRY(hf_source_read(source, offset, room, wanted, err));
        window->offset = offset;
        held->len = wanted;
    }
    *view = hf_bytes_at(held->ptr + (offset - window->offset), size);
    return HF_OK;
}

/* The first listed block at or after the walk's offset, or NULL. */
static const hf_block *next_listed(const hf_walk *walk)
{
    size_t low = 0;
    size_t high = walk->listed_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (walk->listed[middle].offset < walk->offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < walk->listed_count ? &walk->listed[low] : NULL;
}

static hf_status read_header(hf_block *block, hf_walk *walk, hf_error *err)
{
    hf_version version = walk->format->version;
    if (version.major == 1) {
        const hf_block *listed = next_listed(walk);
        if (!listed || listed->offset >= walk->end)
            return HF_END;
        *block = *listed;
        return HF_OK;
    }
    size_t size = (size_t)HF_MIN(hf_block_header_size(version), walk->end - walk->offset);
    hf_bytes header;
    HF_TRY(
        hf_window_view(&header, &walk->window, walk->source, walk->offset, size, walk->ahead, err));
    return hf_block_parse_header(block, version, header, walk->offset, walk->end, err);
}

hf_status hf_walk_next(hf_block *block, hf_walk *walk, hf_error *err)
{
    if (walk->offset >= walk->end)
        return HF_END;
    hf_status status = read_header(block, walk, err);
    if (status == HF_OK)
        walk->offset = block->offset + block->size;
    return hf_in_file(status, hf_source_path(walk->source), err);
}

hf_status hf_walk_read(hf_bytes *stored, hf_walk *walk, const hf_block *block, hf_error *err)
{
    hf_status status = hf_block_check_limit(block, walk->format->context, err);
    /* The next header comes with it, so that a block costs one read. */
    size_t ahead = block->offset + block->size < walk->end ? block->header_size + walk->ahead : 0;
    if (status == HF_OK)
        status = hf_window_view(stored, &walk->window, walk->source, block->offset, block->size,
                                ahead, err);
    return hf_in_file(status, hf_source_path(walk->source), err);
}

/* The first place below `places` that could start a magic, or `places`. */
static size_t next_capitals(const uint8_t *bytes, size_t places)
{
    size_t start = 0;
    while (start < places) {
        size_t unseen = MAGIC_CAPITALS;
        while (unseen > 0 && bytes[start + unseen - 1] >= 'A' && bytes[start + unseen - 1] <= 'Z')
            unseen--;
        if (unseen == 0)
            return start;
        start += unseen;
    }
    return places;
}

static bool starts_block(const hf_walk *walk, hf_bytes bytes)
{
    hf_block block;
    hf_error ignored;
    return hf_block_type_of(&block.type, bytes) &&
           hf_block_parse_header(&block, walk->format->version, bytes, walk->offset, walk->end,
                                 &ignored) == HF_OK;
}

hf_status hf_walk_resync(hf_walk *walk, hf_error *err)
{
    size_t header_size = hf_block_header_size(walk->format->version);
    walk->offset++;
    while (header_size > 0 && walk->offset + header_size <= walk->end) {
        HF_TRY(hf_context_check(walk->format->context, err));
        hf_bytes rest;
        HF_TRY(hf_window_view(&rest, &walk->window, walk->source, walk->offset, header_size,
                              RESYNC_STEP, err));
        rest.len = (size_t)(walk->window.offset + walk->window.bytes.len - walk->offset);
        size_t places = rest.len - header_size + 1;
        size_t skipped = next_capitals(rest.ptr, places);
        walk->offset += skipped;
        if (skipped == places)
            continue;
        if (starts_block(walk, hf_bytes_after(rest, skipped)))
            return HF_OK;
        walk->offset++;
    }
    walk->offset = walk->end;
    return HF_OK;
}

void hf_walk_release(hf_walk *walk)
{
    hf_buffer_release(&walk->window.bytes);
}
