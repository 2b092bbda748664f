#include "core/view/render.h"

#include "core/base/pipeline.h"
#include "core/view/partitions.h"

/* A part that grows past this, as one wide row does, waits for its turn and then goes on in steps.
 */
#define MOST_BYTES_AHEAD (12 * HF_MIB)
#define BYTES_PER_STEP (256 * HF_KIB)
#define TYPICAL_PART (4 * HF_MIB)

typedef struct {
    const hf_dataset *dataset;
    const hf_query *query;
    const hf_render_plan *plan;
    void *owner;
    hf_read_counts *counts;
    hf_pipeline *pipeline;
} rendering;

typedef struct {
    hf_query query;
    hf_buffer start, stop;
    hf_cursor *cursor; /* while cells remain */
    hf_buffer bytes;
    uint64_t cell_count;
} part;

static hf_status render_more(part *job, const rendering *work, size_t most_bytes, hf_error *err)
{
    hf_status status = HF_OK;
    while (status == HF_OK && job->bytes.len < most_bytes) {
        hf_batch batch;
        status = hf_cursor_next_batch(&batch, job->cursor, err);
        if (status == HF_OK)
            status = work->plan->render(&job->bytes, &batch, work->owner, err);
        job->cell_count += batch.count;
    }
    if (status != HF_OK) {
        hf_cursor_free(job->cursor);
        job->cursor = NULL;
    }
    return status < 0 ? status : HF_OK;
}

static hf_status run_part(void *job, void *scratch, void *owner, hf_error *err)
{
    part *own = job;
    const rendering *work = owner;
    (void)scratch;
    HF_TRY(hf_dataset_read_part(&own->cursor, work->dataset, &own->query, work->counts, err));
    return render_more(own, work, MOST_BYTES_AHEAD, err);
}

static hf_status emit(part *job, const rendering *work, hf_error *err)
{
    hf_bytes bytes = hf_buffer_bytes(&job->bytes);
    uint64_t count = job->cell_count;
    job->bytes.len = 0;
    job->cell_count = 0;
    return count ? work->plan->emit(bytes, count, work->owner, err) : HF_OK;
}

static hf_status fold_part(void *job, void *owner, hf_error *err)
{
    part *own = job;
    HF_TRY(emit(own, owner, err));
    while (own->cursor) {
        hf_status status = render_more(own, owner, BYTES_PER_STEP, err);
        HF_TRY(emit(own, owner, err));
        HF_TRY(status);
    }
    return HF_OK;
}

static void release_part(void *job)
{
    part *own = job;
    hf_cursor_free(own->cursor);
    hf_buffer_release(&own->start);
    hf_buffer_release(&own->stop);
    hf_buffer_release(&own->bytes);
}

static hf_status submit(hf_row_range rows, void *state, hf_error *err)
{
    const rendering *work = state;
    part *job;
    HF_TRY(hf_pipeline_claim((void **)&job, work->pipeline, err));
    hf_buffer_set(&job->start, rows.start);
    hf_buffer_set(&job->stop, rows.stop);
    if (job->start.failed || job->stop.failed)
        return hf_fail_memory(err);
    job->query = *work->query;
    job->query.selection.rows =
        (hf_row_range){hf_buffer_bytes(&job->start), hf_buffer_bytes(&job->stop)};
    hf_pipeline_submit(work->pipeline, TYPICAL_PART);
    return HF_OK;
}

static hf_status render_all(rendering *work, hf_error *err)
{
    static const hf_pipeline_plan plan = {
        .job_size = sizeof(part), .run = run_part, .fold = fold_part, .release_job = release_part};
    const hf_dataset *dataset = work->dataset;

    HF_TRY(hf_read_counts_create(&work->counts, dataset, &work->query->selection, err));
    HF_TRY(hf_pipeline_create(&work->pipeline, dataset->context, &plan, work, err));
    HF_TRY(hf_dataset_each_part(dataset, &work->query->selection, submit, work, err));
    HF_TRY(hf_pipeline_drain(work->pipeline, err));
    return hf_read_counts_check(work->counts, err);
}

hf_status hf_dataset_render(const hf_dataset *dataset, const hf_query *query,
                            const hf_render_plan *plan, void *owner, hf_error *err)
{
    rendering work = {.dataset = dataset, .query = query, .plan = plan, .owner = owner};
    hf_status status = render_all(&work, err);
    hf_pipeline_free(work.pipeline);
    hf_read_counts_free(work.counts);

    return status;
}
