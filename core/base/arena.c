#include "core/base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define FIRST_CHUNK (1 * HF_KIB)
#define USUAL_CHUNK (1 * HF_MIB)

struct hf_arena_chunk {
    struct hf_arena_chunk *older;
    size_t size;
    alignas(max_align_t) uint8_t bytes[];
};

static bool add_chunk(hf_arena *arena, size_t needed)
{
    size_t size = arena->chunks ? HF_MIN(2 * arena->chunks->size, USUAL_CHUNK) : FIRST_CHUNK;
    size = HF_MAX(size, needed);
    struct hf_arena_chunk *chunk =
        size < SIZE_MAX / 2 ? malloc(sizeof *chunk + size + HF_SLACK) : NULL;
    if (!chunk) {
        arena->failed = true;
        return false;
    }
    chunk->older = arena->chunks;
    chunk->size = size;
    arena->chunks = chunk;
    arena->next = chunk->bytes;
    arena->left = size;
    return true;
}

static uint8_t *allocate(hf_arena *arena, size_t size, size_t alignment)
{
    size_t gap = (0 - (uintptr_t)arena->next) & (alignment - 1);
    if (!arena->next || gap > arena->left || size > arena->left - gap) {
        if (!add_chunk(arena, size))
            return NULL;
        gap = 0;
    }
    uint8_t *start = arena->next + gap;
    arena->next = start + size;
    arena->left -= gap + size;
    return start;
}

uint8_t *hf_arena_bytes(hf_arena *arena, size_t size)
{
    return allocate(arena, size, 1);
}

void *hf_arena_array(hf_arena *arena, size_t count, size_t item_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size))
        size = SIZE_MAX;
    uint8_t *items = allocate(arena, size, alignof(max_align_t));
    return items ? memset(items, 0, size) : NULL;
}

hf_bytes hf_arena_copy(hf_arena *arena, hf_bytes bytes)
{
    uint8_t *copy = hf_arena_bytes(arena, bytes.len + 1);
    if (!copy)
        return HF_NO_BYTES;
    *hf_bytes_put(copy, bytes) = '\0';
    return hf_bytes_at(copy, bytes.len);
}

char *hf_arena_printf(hf_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    size_t size = length < 0 ? SIZE_MAX : (size_t)length + 1;
    char *text = (char *)hf_arena_bytes(arena, size);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

static void free_chunks(struct hf_arena_chunk *chunk)
{
    while (chunk) {
        struct hf_arena_chunk *older = chunk->older;
        free(chunk);
        chunk = older;
    }
}

size_t hf_arena_size(const hf_arena *arena)
{
    size_t size = 0;
    for (const struct hf_arena_chunk *chunk = arena->chunks; chunk; chunk = chunk->older)
        size += chunk->size;
    return size;
}

void hf_arena_reset(hf_arena *arena)
{
    struct hf_arena_chunk *newest = arena->chunks;
    if (!newest)
        return;
    free_chunks(newest->older);
    newest->older = NULL;
    arena->next = newest->bytes;
    arena->left = newest->size;
}

void hf_arena_release(hf_arena *arena)
{
    free_chunks(arena->chunks);
    *arena = (hf_arena){0};
}
