/* The inside of hf_context, which all of core shares. */
#ifndef HF_BASE_CONTEXT_H
#define HF_BASE_CONTEXT_H

#include <stdatomic.h>

#include "core/base/buffer.h"

#define HF_DEFAULT_MEMORY (512 * HF_MIB)
#define HF_DEFAULT_MAX_BLOCK_SIZE (512 * HF_MIB)
#define HF_MAX_THREADS 256

/* Long work says what it is doing and counts its input bytes; the caller may watch from a thread.
 */
typedef struct {
    _Atomic(const char *) phase;       /* a static word such as "sorting", or NULL for no display */
    atomic_uint_least64_t done, total; /* total is 0 when unknown */
} hf_progress;

struct hf_context {
    unsigned threads;
    size_t memory, max_block_size;
    hf_buffer master_key, dictionary;
    const char *webhdfs; /* the NameNode's HTTP address, when the user names it */
    struct hf_pool *pool;
    atomic_bool cancelled;
    hf_progress progress;
    atomic_size_t merging; /* held by the inputs of wide merges; see core/sort/passes.h */

    /* Outputs are as well protected as the data that was read before; see core/io/origins.h. */
    atomic_bool notes_origins;
    bool datasets_are_origins;         /* opening one turns that on; a command decides for itself */
    struct hf_context *output_context; /* writes what this one's user prints, or NULL */

    /* What core/io keeps between calls (connections, settings). It makes this on first use. */
    _Atomic(struct hf_io_state *) io;
    void (*free_io)(struct hf_io_state *io);
};

/* Loops ask this about once a block. */
static inline hf_status hf_context_check(const hf_context *context, hf_error *err)
{
    return atomic_load_explicit(&context->cancelled, memory_order_relaxed)
               ? hf_fail(err, HF_ECANCELLED, "interrupted")
               : HF_OK;
}

static inline void hf_progress_begin(hf_context *context, const char *phase, uint64_t total)
{
    context->progress.done = 0;
    context->progress.total = total;
    context->progress.phase = phase;
}

static inline void hf_progress_add(hf_context *context, uint64_t bytes)
{
    atomic_fetch_add_explicit(&context->progress.done, bytes, memory_order_relaxed);
}

#endif
