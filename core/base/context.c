#include "core/base/context.h"

#include <sched.h>
#include <stdlib.h>

#include "core/base/pool.h"

static unsigned usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

hf_status hf_context_create(hf_context **out, const hf_context_options *options, hf_error *err)
{
    hf_context_options given = options ? *options : (hf_context_options){0};
    hf_context *context = calloc(1, sizeof *context);
    *out = NULL;
    if (!context)
        return hf_fail_memory(err);

    unsigned threads = given.threads ? given.threads : usable_cores();
    context->threads = HF_MIN(threads, HF_MAX_THREADS);
    context->memory = given.memory ? given.memory : HF_DEFAULT_MEMORY;
    context->max_block_size =
        given.max_block_size ? given.max_block_size : HF_DEFAULT_MAX_BLOCK_SIZE;
    hf_buffer_append(&context->master_key, given.master_key);
    hf_buffer_append(&context->dictionary, given.dictionary);
    context->datasets_are_origins = true;
    context->pool = hf_pool_create(context->threads - 1);
    if (!context->pool || context->master_key.failed || context->dictionary.failed) {
        hf_context_free(context);
        return hf_fail_memory(err);
    }
    *out = context;
    return HF_OK;
}

void hf_context_cancel(hf_context *context)
{
    atomic_store(&context->cancelled, true);
}

void hf_context_free(hf_context *context)
{
    if (!context)
        return;
    hf_pool_free(context->pool);
    if (context->io)
        context->free_io(context->io);
    if (context->master_key.ptr)
        explicit_bzero(context->master_key.ptr, context->master_key.len);
    hf_buffer_release(&context->master_key);
    hf_buffer_release(&context->dictionary);
    free(context);
}
