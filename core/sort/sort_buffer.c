#include "core/sort/sort_buffer.h"

#include <sys/mman.h>

#include "core/base/pages.h"

#define MIN_SLAB (16 * HF_KIB)
#define MAX_SLAB (64 * HF_MIB)
#define SLABS_WANTED 64
/* LZ4 and the bounds of buckets count in 32 bits. */
#define MAX_RECORD (1024 * HF_MIB)
/* A record too large for a slab is copied once into its bucket, and once when it is compressed. */
#define OVERSIZE_COPIES 3

static size_t slab_size(const hf_sort_buffer *buffer)
{
    size_t size = MIN_SLAB;
    while (size < MAX_SLAB && 2 * size <= buffer->budget / SLABS_WANTED)
        size *= 2;
    return size;
}

/* Mapped rather than allocated, so that the memory is the system's again once it is released. */
static hf_status map_slab(hf_slab *slab, size_t size, hf_error *err)
{
    size_t alignment = size >= HF_HUGE_PAGE ? HF_HUGE_PAGE : 1;
    size_t mapping_size = size + alignment - 1;
    uint8_t *mapping =
        mmap(NULL, mapping_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return hf_fail_fix(err, HF_ENOMEM, "lower --memory", "out of memory while sorting");
    uint8_t *records = mapping + -(uintptr_t)mapping % alignment;
    hf_prefer_huge_pages(records, size);
    *slab = (hf_slab){records, 0, size - HF_SLACK, mapping, mapping_size};
    return HF_OK;
}

static void unmap_slabs_from(hf_sort_buffer *buffer, size_t first)
{
    for (; buffer->slabs.count > first; buffer->slabs.count--) {
        const hf_slab *slab = &buffer->slabs.items[buffer->slabs.count - 1];
        munmap(slab->mapping, slab->mapping_size);
    }
}

/* Opens a slab that can take a record of this size, or returns HF_END if the budget is spent. */
static hf_status open_slab(hf_sort_buffer *buffer, size_t record_size, hf_error *err)
{
    if (record_size > MAX_RECORD)
        return hf_fail(err, HF_ELIMIT, "a cell of more than 1 GiB cannot be sorted");
    bool oversize = record_size + HF_SLACK > slab_size(buffer);
    size_t size = oversize ? record_size + HF_SLACK : slab_size(buffer);
    size_t charge = oversize ? OVERSIZE_COPIES * size : size;
    if (buffer->slabs_used > 0 && buffer->charged + charge > buffer->budget)
        return HF_END;
    if (oversize)
        unmap_slabs_from(buffer, buffer->slabs_used);
    if (buffer->slabs_used == buffer->slabs.count) {
        HF_TRY(HF_ARRAY_RESERVE(&buffer->slabs, buffer->slabs.count + 1, err));
        HF_TRY(map_slab(&buffer->slabs.items[buffer->slabs.count], size, err));
        buffer->slabs.count++;
    }
    buffer->slabs.items[buffer->slabs_used++].size = 0;
    buffer->charged += charge;
    return HF_OK;
}

hf_status hf_sort_buffer_add(hf_sort_buffer *buffer, hf_bytes *records, hf_error *err)
{
    while (records->len > 0) {
        if (buffer->slabs_used > 0) {
            hf_slab *slab = &buffer->slabs.items[buffer->slabs_used - 1];
            size_t fitting = hf_records_fitting(*records, slab->capacity - slab->size);
            memcpy(slab->records + slab->size, records->ptr, fitting);
            slab->size += fitting;
            *records = hf_bytes_after(*records, fitting);
            if (records->len == 0)
                break;
        }
        hf_status status = open_slab(buffer, hf_record_size(records->ptr), err);
        if (status != HF_OK)
            return status == HF_END ? HF_OK : status;
    }
    return HF_OK;
}

static hf_bytes piece_of(const hf_sort_buffer *buffer, size_t slab, size_t bucket)
{
    const uint32_t *bounds = buffer->bounds + slab * (buffer->bucket_count + 1) + bucket;
    return hf_bytes_at(buffer->slabs.items[slab].records + bounds[0], bounds[1] - bounds[0]);
}

size_t hf_sort_buffer_bucket_size(const hf_sort_buffer *buffer, size_t bucket)
{
    if (!buffer->bounds)
        return buffer->slabs.items[bucket].size;
    size_t size = 0;
    for (size_t slab = 0; slab < buffer->slabs_used; slab++)
        size += piece_of(buffer, slab, bucket).len;
    return size;
}

/* Only the first bucket can be empty: each other one holds the record that it starts with. */
static const uint8_t *some_record_of(const hf_sort_buffer *buffer, size_t bucket)
{
    if (!buffer->bounds)
        return buffer->slabs.items[bucket].records;
    size_t slab = 0;
    while (piece_of(buffer, slab, bucket).len == 0)
        slab++;
    return piece_of(buffer, slab, bucket).ptr;
}

size_t hf_sort_buffer_bucket_before(const hf_sort_buffer *buffer, hf_bytes row)
{
    size_t low = 0;
    for (size_t high = buffer->bucket_count; low + 1 < high;) {
        size_t middle = (low + high) / 2;
        if (hf_row_compare(buffer->by.order, hf_record_row(some_record_of(buffer, middle)), row) <
            0)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* The pieces lie far apart, so each is asked for while an earlier one is being read. */
static void prefetch_piece(const hf_sort_buffer *buffer, size_t slab, size_t bucket)
{
    if (slab >= buffer->slabs_used)
        return;
    hf_bytes piece = piece_of(buffer, slab, bucket);
    for (size_t at = 0; at < HF_MIN(piece.len, 4 * HF_KIB); at += 64)
        __builtin_prefetch(piece.ptr + at);
}

hf_status hf_sort_buffer_sort_bucket(hf_bytes *sorted, const hf_sort_buffer *buffer, size_t bucket,
                                     hf_buffer *storage, hf_sort_space *space, hf_error *err)
{
    if (!buffer->bounds) {
        *sorted =
            hf_bytes_at(buffer->slabs.items[bucket].records, buffer->slabs.items[bucket].size);
        return HF_OK;
    }
    size_t count = 0, size = 0;
    for (size_t slab = 0; slab < buffer->slabs_used; slab++) {
        prefetch_piece(buffer, slab + 1, bucket);
        hf_bytes piece = piece_of(buffer, slab, bucket);
        HF_TRY(HF_ARRAY_RESERVE(
            space, count + HF_MIN(piece.len, slab_size(buffer)) / HF_SMALLEST_RECORD + 1, err));
        hf_sort_entry *entries = space->items;
        for (size_t at = 0; at < piece.len; at += hf_record_size(piece.ptr + at))
            entries[count++].record = piece.ptr + at;
        size += piece.len;
    }

    HF_TRY(HF_ARRAY_RESERVE(space, 2 * count + 1, err));
    hf_sort_entries(space->items, space->items + count, count, &buffer->by);

    storage->len = 0;
    uint8_t *to = hf_buffer_extend(storage, size);
    if (!to)
        return hf_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        to = hf_record_copy(to, space->items[i].record, hf_record_size(space->items[i].record));
    *sorted = hf_buffer_bytes(storage);
    return HF_OK;
}

void hf_sort_buffer_clear(hf_sort_buffer *buffer)
{
    size_t ordinary = 0;
    while (ordinary < buffer->slabs.count &&
           buffer->slabs.items[ordinary].capacity + HF_SLACK == slab_size(buffer))
        ordinary++;
    unmap_slabs_from(buffer, ordinary);
    free(buffer->bounds);
    buffer->bounds = NULL;
    buffer->slabs_used = buffer->charged = buffer->bucket_count = 0;
}

void hf_sort_buffer_release(hf_sort_buffer *buffer)
{
    hf_sort_buffer_clear(buffer);
    unmap_slabs_from(buffer, 0);
    free(buffer->slabs.items);
    buffer->slabs.items = NULL;
    buffer->slabs.capacity = 0;
}
