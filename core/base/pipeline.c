#include "core/base/pipeline.h"

#include <stdalign.h>
#include <stdlib.h>

#include "core/base/pool.h"

#define JOBS_PER_THREAD 3
#define BYTES_PER_THREAD (8 * HF_MIB)
#define CACHE_LINE 64
#define LEAST_STEPS_PER_THREAD 64
#define LONGEST_STEP 16

struct slot {
    struct slot *next; /* in flight: the next younger; otherwise the next free */
    size_t bytes;
    bool done;
    hf_status status;
    hf_error err;
    alignas(max_align_t) uint8_t job[];
};

struct hf_pipeline {
    hf_pool_client client;
    hf_context *context;
    hf_pipeline_plan plan;
    void *owner;
    uint8_t *scratch;
    size_t scratch_stride;

    /* The owner's alone. The last job freed is the first reused, while it is still in cache. */
    struct slot *free, *claimed, *lent;
    size_t in_flight, max_in_flight, bytes;
    bool used;

    /* Under the pool's lock. */
    struct slot *oldest, *youngest, *unstarted;
    size_t running;
    pthread_cond_t job_done;
};

static pthread_mutex_t *mutex_of(const hf_pipeline *pipeline)
{
    return hf_pool_mutex(pipeline->context->pool);
}

static void run_one(hf_pool_client *client, unsigned worker)
{
    hf_pipeline *pipeline = (hf_pipeline *)client;
    struct slot *slot = pipeline->unstarted;
    pipeline->unstarted = slot->next;
    if (!pipeline->unstarted)
        hf_pool_withdraw(pipeline->context->pool, client);
    pipeline->running++;

    pthread_mutex_unlock(mutex_of(pipeline));
    slot->status =
        pipeline->plan.run(slot->job, pipeline->scratch + worker * pipeline->scratch_stride,
                           pipeline->owner, &slot->err);
    pthread_mutex_lock(mutex_of(pipeline));

    pipeline->running--;
    slot->done = true;
    hf_pool_signal(pipeline->context->pool, &pipeline->job_done);
}

hf_status hf_pipeline_create(hf_pipeline **out, hf_context *context, const hf_pipeline_plan *plan,
                             void *owner, hf_error *err)
{
    /* A spare line between the threads' scratch areas keeps them from sharing one. */
    size_t stride = (plan->scratch_size / CACHE_LINE + 2) * CACHE_LINE;
    hf_pipeline *pipeline = calloc(1, sizeof *pipeline);
    uint8_t *scratch = calloc(context->threads, stride);
    *out = NULL;
    if (!pipeline || !scratch) {
        free(pipeline);
        free(scratch);
        return hf_fail_memory(err);
    }
    pipeline->client.run_one = run_one;
    pipeline->context = context;
    pipeline->plan = *plan;
    if (!plan->max_bytes)
        pipeline->plan.max_bytes = BYTES_PER_THREAD * context->threads;
    pipeline->owner = owner;
    pipeline->scratch = scratch;
    pipeline->scratch_stride = stride;
    pipeline->max_in_flight = context->threads == 1 ? 1 : JOBS_PER_THREAD * context->threads;
    pthread_cond_init(&pipeline->job_done, NULL);
    *out = pipeline;
    return HF_OK;
}

bool hf_pipeline_has_room(const hf_pipeline *pipeline)
{
    return pipeline->in_flight == 0 || (pipeline->in_flight < pipeline->max_in_flight &&
                                        pipeline->bytes < pipeline->plan.max_bytes);
}

static void take_back_lent(hf_pipeline *pipeline)
{
    if (!pipeline->lent)
        return;
    pipeline->lent->next = pipeline->free;
    pipeline->free = pipeline->lent;
    pipeline->lent = NULL;
}

/* Lends the oldest job once it is done; NULL if none is in flight, or none is done yet. */
static struct slot *lend_oldest(hf_pipeline *pipeline, bool wait)
{
    take_back_lent(pipeline);
    pthread_mutex_lock(mutex_of(pipeline));
    struct slot *slot = pipeline->oldest;
    while (wait && slot && !slot->done) {
        if (pipeline->unstarted)
            run_one(&pipeline->client, 0);
        else
            hf_pool_wait(pipeline->context->pool, &pipeline->job_done);
    }
    if (slot && slot->done) {
        pipeline->oldest = slot->next;
        pipeline->in_flight--;
        pipeline->bytes -= slot->bytes;
        pipeline->lent = slot;
    }
    pthread_mutex_unlock(mutex_of(pipeline));
    return pipeline->lent;
}

static hf_status outcome(const struct slot *slot, hf_error *err)
{
    if (slot->status >= 0)
        return HF_OK;
    *err = slot->err;
    return slot->status;
}

hf_status hf_pipeline_take(void **job, hf_pipeline *pipeline, hf_error *err)
{
    struct slot *slot = lend_oldest(pipeline, true);
    *job = slot ? slot->job : NULL;
    return slot ? outcome(slot, err) : HF_END;
}

/* HF_END if there was nothing to fold. */
static hf_status fold_oldest(hf_pipeline *pipeline, bool wait, hf_error *err)
{
    struct slot *slot = lend_oldest(pipeline, wait);
    if (!slot)
        return HF_END;
    if (pipeline->plan.fold)
        HF_TRY(pipeline->plan.fold(slot->job, pipeline->owner, err));
    return outcome(slot, err);
}

hf_status hf_pipeline_claim(void **job, hf_pipeline *pipeline, hf_error *err)
{
    HF_TRY(hf_context_check(pipeline->context, err));
    if (!pipeline->claimed) {
        hf_status folded = HF_OK;
        while (folded == HF_OK && (pipeline->plan.fold || !hf_pipeline_has_room(pipeline)))
            folded = fold_oldest(pipeline, !hf_pipeline_has_room(pipeline), err);
        HF_TRY(folded);

        take_back_lent(pipeline);
        if (!pipeline->free)
            pipeline->free = calloc(1, sizeof(struct slot) + pipeline->plan.job_size);
        if (!pipeline->free)
            return hf_fail_memory(err);
        pipeline->claimed = pipeline->free;
        pipeline->free = pipeline->claimed->next;
        pipeline->claimed->next = NULL;
    }
    *job = pipeline->claimed->job;
    return HF_OK;
}

void hf_pipeline_submit(hf_pipeline *pipeline, size_t bytes)
{
    struct slot *slot = pipeline->claimed;
    pipeline->claimed = NULL;
    slot->bytes = bytes;
    slot->done = false;
    pipeline->in_flight++;
    pipeline->bytes += bytes;

    pthread_mutex_lock(mutex_of(pipeline));
    if (pipeline->oldest)
        pipeline->youngest->next = slot;
    else
        pipeline->oldest = slot;
    pipeline->youngest = slot;
    if (!pipeline->unstarted)
        pipeline->unstarted = slot;
    /* A small file is a single job, and not worth a thread. */
    hf_pool_offer(pipeline->context->pool, &pipeline->client, pipeline->used);
    pthread_mutex_unlock(mutex_of(pipeline));
    pipeline->used = true;
}

hf_status hf_pipeline_drain(hf_pipeline *pipeline, hf_error *err)
{
    while (pipeline->in_flight > 0) {
        HF_TRY(hf_context_check(pipeline->context, err));
        HF_TRY(fold_oldest(pipeline, true, err));
    }
    return HF_OK;
}

static void free_slots(const hf_pipeline *pipeline, struct slot *slot)
{
    while (slot) {
        struct slot *next = slot->next;
        if (pipeline->plan.release_job)
            pipeline->plan.release_job(slot->job);
        free(slot);
        slot = next;
    }
}

void hf_pipeline_free(hf_pipeline *pipeline)
{
    if (!pipeline)
        return;
    pthread_mutex_lock(mutex_of(pipeline));
    hf_pool_withdraw(pipeline->context->pool, &pipeline->client);
    while (pipeline->running > 0)
        pthread_cond_wait(&pipeline->job_done, mutex_of(pipeline));
    pthread_mutex_unlock(mutex_of(pipeline));

    take_back_lent(pipeline);
    free_slots(pipeline, pipeline->oldest);
    free_slots(pipeline, pipeline->claimed);
    free_slots(pipeline, pipeline->free);
    for (unsigned i = 0; pipeline->plan.release_scratch && i < pipeline->context->threads; i++)
        pipeline->plan.release_scratch(pipeline->scratch + i * pipeline->scratch_stride);
    pthread_cond_destroy(&pipeline->job_done);
    free(pipeline->scratch);
    free(pipeline);
}

struct parallel_loop {
    hf_status (*run)(size_t index, void *owner, hf_error *err);
    void *owner;
    size_t count, step;
};

static hf_status run_indexes(void *job, void *scratch, void *owner, hf_error *err)
{
    const struct parallel_loop *loop = owner;
    (void)scratch;
    size_t first = *(size_t *)job;
    hf_status status = HF_OK;
    for (size_t i = first; status >= 0 && i < loop->count && i - first < loop->step; i++)
        status = loop->run(i, loop->owner, err);
    return status;
}

hf_status hf_parallel_for(hf_context *context, size_t count,
                          hf_status (*run)(size_t index, void *owner, hf_error *err), void *owner,
                          hf_error *err)
{
    static const hf_pipeline_plan plan = {.job_size = sizeof(size_t), .run = run_indexes};
    /* Among thousands of small files, a job for each spends much of its time on the lock. */
    size_t step = count / (LEAST_STEPS_PER_THREAD * (size_t)context->threads) + 1;
    struct parallel_loop loop = {run, owner, count, HF_MIN(step, LONGEST_STEP)};
    hf_pipeline *pipeline;
    hf_status status = hf_pipeline_create(&pipeline, context, &plan, &loop, err);
    for (size_t index = 0; status == HF_OK && index < count; index += loop.step) {
        void *job;
        status = hf_pipeline_claim(&job, pipeline, err);
        if (status == HF_OK) {
            *(size_t *)job = index;
            hf_pipeline_submit(pipeline, 0);
        }
    }
    if (status == HF_OK)
        status = hf_pipeline_drain(pipeline, err);
    hf_pipeline_free(pipeline);
    return status;
}
