/* Many allocations with one lifetime; {0} is an empty arena. Failure gives NULL, and is kept. */
#ifndef HF_BASE_ARENA_H
#define HF_BASE_ARENA_H

#include "core/base/error.h"

typedef struct {
    struct hf_arena_chunk *chunks;
    uint8_t *next;
    size_t left;
    bool failed;
} hf_arena;

/* Unaligned and not cleared. HF_SLACK readable bytes follow. */
uint8_t *hf_arena_bytes(hf_arena *arena, size_t size);
/* Cleared, and aligned for any type. */
void *hf_arena_array(hf_arena *arena, size_t count, size_t item_size);
/* A NUL follows the copy, so it is a C string too. Empty on failure. */
hf_bytes hf_arena_copy(hf_arena *arena, hf_bytes bytes);
char *hf_arena_printf(hf_arena *arena, const char *format, ...) HF_PRINTF(2, 3);
/* The memory that it holds. */
size_t hf_arena_size(const hf_arena *arena);
/* Ends every allocation, but keeps the newest chunk for reuse. */
void hf_arena_reset(hf_arena *arena);
void hf_arena_release(hf_arena *arena);

static inline hf_status hf_arena_check(const hf_arena *arena, hf_error *err)
{
    return arena->failed ? hf_fail_memory(err) : HF_OK;
}

#endif
