#include "core/io/state.h"

#include <pthread.h>
#include <stddef.h>
#include <stdlib.h>

typedef struct made_part {
    struct made_part *earlier; /* in the same slot */
    const hf_io_part *kind;
    max_align_t content[];
} made_part;

struct hf_io_state {
    made_part *slots[HF_IO_SLOT_COUNT];
};

static pthread_mutex_t making = PTHREAD_MUTEX_INITIALIZER;

static void free_state(struct hf_io_state *state)
{
    for (size_t i = 0; i < HF_IO_SLOT_COUNT; i++) {
        for (made_part *made; (made = state->slots[i]); free(made)) {
            made->kind->release(made->content); /* which may still ask for it */
            state->slots[i] = made->earlier;
        }
    }
    free(state);
}

static hf_status find_or_make(void **out, hf_context *context, const hf_io_part *part,
                              hf_error *err)
{
    struct hf_io_state *state = context->io;
    if (!state) {
        context->free_io = free_state;
        context->io = state = calloc(1, sizeof *state);
    }
    if (!state)
        return hf_fail_memory(err);
    for (made_part *known = state->slots[part->slot]; known; known = known->earlier) {
        if (known->kind == part) {
            *out = known->content;
            return HF_OK;
        }
    }

    made_part *made = calloc(1, sizeof *made + part->size);
    if (!made)
        return hf_fail_memory(err);
    hf_status status = part->init(made->content, context, err);
    if (status < 0) {
        part->release(made->content);
        free(made);
        return status;
    }
    made->kind = part;
    made->earlier = state->slots[part->slot];
    state->slots[part->slot] = made;
    *out = made->content;
    return HF_OK;
}

hf_status hf_io_part_get(void **out, hf_context *context, const hf_io_part *part, hf_error *err)
{
    pthread_mutex_lock(&making);
    hf_status status = find_or_make(out, context, part, err);
    pthread_mutex_unlock(&making);
    return status;
}

const char *hf_environment(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}
