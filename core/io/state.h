/* What core/io keeps in a context between calls. Each part is made when it is first needed. */
#ifndef HF_IO_STATE_H
#define HF_IO_STATE_H

#include "core/base/context.h"

/* Parts are released in the order of their slots, so one may use those of later slots. */
typedef enum {
    HF_IO_OPENINGS,
    HF_IO_READ_AHEAD,
    HF_IO_TRANSFERS,
    HF_IO_ORIGINS,
    HF_IO_MOVES,
    HF_IO_BACKENDS,
    HF_IO_AWS,
    HF_IO_HTTP,
    HF_IO_SLOT_COUNT,
} hf_io_slot;

/* A kind of part, which is known by its address. Several may share a slot. */
typedef struct {
    hf_io_slot slot;
    size_t size;
    /* Given zeroed memory, which `release` is given too if this fails. Asks for no other part. */
    hf_status (*init)(void *part, hf_context *context, hf_error *err);
    void (*release)(void *part);
} hf_io_part;

hf_status hf_io_part_get(void **out, hf_context *context, const hf_io_part *part, hf_error *err);

/* An environment variable, or NULL if it is unset or empty. */
const char *hf_environment(const char *name);

/* Of two settings, the first that is there. */
static inline const char *hf_either(const char *first, const char *second)
{
    return first ? first : second;
}

#endif
