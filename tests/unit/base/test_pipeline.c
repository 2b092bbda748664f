#include <sched.h>

#include "core/base/pipeline.h"
#include "tests/support/support.h"

#define JOB_COUNT 2000
#define NEVER SIZE_MAX

struct run {
    hf_context *context;
    size_t first_failure, cancel_at;
    size_t submitted, folded, most_in_flight;
    bool out_of_order;
    atomic_size_t inner_sum;
};

static hf_status add_index(size_t index, void *owner, hf_error *err)
{
    (void)err;
    ((struct run *)owner)->inner_sum += index;
    return HF_OK;
}

static hf_status run_job(void *job, void *scratch, void *owner, hf_error *err)
{
    struct run *run = owner;
    size_t index = *(size_t *)job;
    (void)scratch;
    if (index % 7 == 0)
        sched_yield();
    if (index >= run->first_failure)
        return hf_fail(err, HF_EDATA, "job %zu failed", index);
    return index % 100 ? HF_OK : hf_parallel_for(run->context, 5, add_index, run, err);
}

static hf_status fold_job(void *job, void *owner, hf_error *err)
{
    struct run *run = owner;
    (void)err;
    run->out_of_order |= *(size_t *)job != run->folded;
    if (run->folded++ == run->cancel_at)
        hf_context_cancel(run->context);
    return HF_OK;
}

static hf_status run_jobs(struct run *run, unsigned threads, size_t job_bytes)
{
    hf_pipeline_plan plan = {sizeof(size_t), .run = run_job, .fold = fold_job, .max_bytes = 100};
    hf_pipeline *pipeline;
    assert_ok(
        hf_context_create(&run->context, &(hf_context_options){.threads = threads}, &test_error));
    assert_ok(hf_pipeline_create(&pipeline, run->context, &plan, run, &test_error));
    hf_status status = HF_OK;
    void *job;
    while (run->submitted < JOB_COUNT &&
           (status = hf_pipeline_claim(&job, pipeline, &test_error)) == HF_OK) {
        *(size_t *)job = run->submitted++;
        hf_pipeline_submit(pipeline, job_bytes);
        run->most_in_flight = HF_MAX(run->most_in_flight, run->submitted - run->folded);
    }
    if (status == HF_OK)
        status = hf_pipeline_drain(pipeline, &test_error);
    hf_pipeline_free(pipeline);
    hf_context_free(run->context);
    assert_false(run->out_of_order);
    return status;
}

static void jobs_fold_in_order_and_may_nest(void **state)
{
    (void)state;
    for (unsigned threads = 1; threads <= 16; threads *= 2) {
        struct run run = {.first_failure = NEVER, .cancel_at = NEVER};
        assert_ok(run_jobs(&run, threads, 0));
        assert_int_equal(run.folded, JOB_COUNT);
        assert_int_equal(run.inner_sum, JOB_COUNT / 100 * (1 + 2 + 3 + 4));
    }
}

static void the_first_failure_in_order_is_the_one_reported(void **state)
{
    (void)state;
    struct run run = {.first_failure = 701, .cancel_at = NEVER};
    assert_fails(run_jobs(&run, 8, 0), HF_EDATA, "job 701 failed");
    assert_int_equal(run.folded, 702);
}

static void the_queue_is_limited_in_bytes(void **state)
{
    (void)state;
    struct run run = {.first_failure = NEVER, .cancel_at = NEVER};
    assert_ok(run_jobs(&run, 8, 60));
    assert_in_range(run.most_in_flight, 1, 2);
}

static void cancelling_stops_the_work(void **state)
{
    (void)state;
    struct run run = {.first_failure = NEVER, .cancel_at = 10};
    assert_fails(run_jobs(&run, 4, 0), HF_ECANCELLED, "interrupted");
    assert_in_range(run.submitted, 11, 100);
}

static hf_status add_index_or_fail(size_t index, void *owner, hf_error *err)
{
    return index >= ((struct run *)owner)->first_failure
               ? hf_fail(err, HF_EDATA, "index %zu failed", index)
               : add_index(index, owner, err);
}

static void a_long_loop_takes_each_index_once_and_gives_its_first_failure(void **state)
{
    (void)state;
    hf_context *context = test_context();
    for (size_t count = 1; count < 20000; count = 3 * count + 1) {
        struct run run = {.first_failure = count};
        assert_ok(hf_parallel_for(context, count, add_index_or_fail, &run, &test_error));
        assert_int_equal(run.inner_sum, count * (count - 1) / 2);
    }
    struct run run = {.first_failure = 4321};
    assert_fails(hf_parallel_for(context, 20000, add_index_or_fail, &run, &test_error), HF_EDATA,
                 "index 4321 failed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_fold_in_order_and_may_nest),
        cmocka_unit_test(the_first_failure_in_order_is_the_one_reported),
        cmocka_unit_test(the_queue_is_limited_in_bytes),
        cmocka_unit_test(cancelling_stops_the_work),
        cmocka_unit_test(a_long_loop_takes_each_index_once_and_gives_its_first_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
