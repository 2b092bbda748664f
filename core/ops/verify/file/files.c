#include "core/ops/verify/file/files.h"

#include "core/base/pipeline.h"
#include "core/ops/verify/file/file_check.h"

/* A file up to this size is one job, which opens it too. A larger one is a job for each run. */
#define SMALL_FILE (4 * HF_MIB)

/* A large file, which lasts until its last run is folded. */
struct open_file {
    hf_file_check check;
    struct open_file *next;
};

struct checker {
    hf_context *context;
    int64_t now;
    hf_pipeline *pipeline;
    struct open_file *oldest, *newest;
    hf_read_scratch scratch;
};

struct job {
    hf_block_run run;           /* first, so that a run leads to its job */
    hf_file_summary *small;     /* the whole of this file */
    const hf_file_check *large; /* or else a run of this one */
    uint64_t serial;
    bool is_last, failed;
};

static hf_status check_whole(hf_file_check *check, hf_block_run *run, hf_run_scratch *scratch,
                             hf_error *err)
{
    HF_TRY(hf_file_check_plan(&run, check, NULL, NULL, err));
    HF_TRY(hf_block_run_check(run, check, scratch, err));
    HF_TRY(hf_file_check_fold(check, run, err));
    return hf_file_check_finish(check, &scratch->read, err);
}

static hf_status run_job(void *state, void *scratch, void *owner, hf_error *err)
{
    struct job *job = state;
    const struct checker *checker = owner;
    hf_status status;
    if (job->large) {
        status = hf_block_run_check(&job->run, job->large, scratch, err);
        hf_progress_add(checker->context, job->run.end - job->run.start);
    } else {
        hf_file_check check;
        status = hf_file_check_open(&check, checker->context, job->small, job->serial, checker->now,
                                    err);
        if (status == HF_OK)
            status = check_whole(&check, &job->run, scratch, err);
        hf_file_check_release(&check);
        hf_progress_add(checker->context, job->small->entry.size);
    }
    job->failed = status < 0;
    return status;
}

static void close_oldest(struct checker *checker)
{
    struct open_file *file = checker->oldest;
    checker->oldest = file->next;
    hf_file_check_release(&file->check);
    free(file);
}

static hf_status fold_job(void *state, void *owner, hf_error *err)
{
    const struct job *job = state;
    struct checker *checker = owner;
    if (!job->large || job->failed)
        return HF_OK;
    hf_file_check *check = &checker->oldest->check;
    HF_TRY(hf_file_check_fold(check, &job->run, err));
    if (job->is_last) {
        HF_TRY(hf_file_check_finish(check, &checker->scratch, err));
        close_oldest(checker);
    }
    return HF_OK;
}

static hf_status claim_run(hf_block_run **run, struct checker *checker, hf_error *err)
{
    struct job *job;
    HF_TRY(hf_pipeline_claim((void **)&job, checker->pipeline, err));
    job->large = &checker->newest->check;
    job->is_last = false;
    *run = &job->run;
    return HF_OK;
}

static hf_status exchange_run(hf_block_run **run, void *state, hf_error *err)
{
    struct checker *checker = state;
    hf_pipeline_submit(checker->pipeline, (*run)->claims.count * sizeof(hf_claim));
    return claim_run(run, checker, err);
}

static hf_status submit_large(struct checker *checker, hf_file_summary *summary, uint64_t serial,
                              hf_error *err)
{
    struct open_file *file = calloc(1, sizeof *file);
    if (!file)
        return hf_fail_memory(err);
    *(checker->oldest ? &checker->newest->next : &checker->oldest) = file;
    checker->newest = file;
    HF_TRY(hf_file_check_open(&file->check, checker->context, summary, serial, checker->now, err));
    hf_block_run *run;
    HF_TRY(claim_run(&run, checker, err));
    HF_TRY(hf_file_check_plan(&run, &file->check, exchange_run, checker, err));
    ((struct job *)run)->is_last = true;
    hf_pipeline_submit(checker->pipeline, run->claims.count * sizeof(hf_claim));
    return HF_OK;
}

static hf_status submit_all(struct checker *checker, hf_file_summary *const *files, size_t count,
                            hf_error *err)
{
    for (size_t i = 0; i < count; i++) {
        const hf_entry *entry = &files[i]->entry;
        /* A pipe has no size yet. */
        if (entry->size > SMALL_FILE || strcmp(files[i]->path, "-") == 0 ||
            entry->kind == HF_ENTRY_OTHER) {
            HF_TRY(submit_large(checker, files[i], i + 1, err));
            continue;
        }
        struct job *job;
        HF_TRY(hf_pipeline_claim((void **)&job, checker->pipeline, err));
        job->small = files[i];
        job->large = NULL;
        job->serial = i + 1;
        hf_pipeline_submit(checker->pipeline, 0);
    }
    return hf_pipeline_drain(checker->pipeline, err);
}

static void release_job(void *job)
{
    hf_block_run_release(job);
}

static void release_scratch(void *scratch)
{
    hf_run_scratch_release(scratch);
}

hf_status hf_check_files(hf_context *context, hf_file_summary *const *files, size_t count,
                         int64_t now, hf_error *err)
{
    static const hf_pipeline_plan plan = {
        .job_size = sizeof(struct job),
        .scratch_size = sizeof(hf_run_scratch),
        .run = run_job,
        .fold = fold_job,
        .release_job = release_job,
        .release_scratch = release_scratch,
    };
    const char **paths = calloc(count + 1, sizeof *paths);
    if (!paths)
        return hf_fail_memory(err);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        paths[i] = files[i]->path;
        total += files[i]->entry.size;
    }
    hf_progress_begin(context, "verifying", total);

    struct checker checker = {.context = context, .now = now};
    hf_source_queue *ahead = NULL;
    hf_status status = hf_source_queue_create(&ahead, context, paths, count, true, err);
    if (status == HF_OK)
        status = hf_pipeline_create(&checker.pipeline, context, &plan, &checker, err);
    if (status == HF_OK)
        status = submit_all(&checker, files, count, err);
    hf_pipeline_free(checker.pipeline);
    hf_source_queue_free(ahead);
    free(paths);
    while (checker.oldest)
        close_oldest(&checker);
    hf_read_scratch_release(&checker.scratch);
    return status;
}
