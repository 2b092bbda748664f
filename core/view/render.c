#include "core/view/render.h"

#include "core/base/pages.h"
#include "core/base/pipeline.h"
#include "core/view/groups.h"
#include "core/view/partitions.h"

/* A part that grows past this, as one wide row does, waits for its turn and then goes on in steps.
 */
#define MOST_BYTES_AHEAD (12 * HF_MIB)
#define BYTES_PER_STEP (256 * HF_KIB)
#define TYPICAL_PART (4 * HF_MIB)
/* However many threads there are, so that a scan stays within 128 MiB. In reverse, half. */
#define MOST_PARTS_AHEAD 14

typedef struct {
    const hf_dataset *dataset;
    const hf_query *query;
    const hf_render_plan *plan;
    void *owner;
    hf_read_counts *counts;
    hf_pipeline *pipeline;
} rendering;

typedef struct {
    const hf_render_plan *plan;
    hf_query query;
    hf_held_range rows;
    hf_cursor *cursor; /* while cells remain */
    hf_held_cell last;
    hf_buffer bytes;
    uint64_t cell_count;
} part;

/* Growing by steps would fault in each size on the way. */
static void make_room(hf_buffer *bytes)
{
    if (bytes->len > BYTES_PER_STEP && bytes->capacity < 2 * TYPICAL_PART &&
        hf_buffer_reserve(bytes, 2 * TYPICAL_PART))
        hf_prefer_huge_pages(bytes->ptr, bytes->capacity);
}

static hf_status render_batch(part *job, const rendering *work, const hf_batch *batch,
                              hf_error *err)
{
    bool continues_row =
        job->last.present && hf_bytes_equal(job->last.cell.key.row, batch->cells->key.row);
    job->cell_count += batch->count;
    make_room(&job->bytes);
    HF_TRY(work->plan->render(&job->bytes, batch, continues_row, work->owner, err));
    HF_TRY(hf_context_check(work->dataset->context, err));
    return hf_hold_key(&job->last, &batch->cells[batch->count - 1].key, err);
}

static size_t rendered_size(const part *job)
{
    hf_bytes bytes = hf_buffer_bytes(&job->bytes);
    return bytes.len && job->plan->size_of ? job->plan->size_of(bytes) : bytes.len;
}

static void discard(part *job)
{
    if (job->bytes.len && job->plan->discard)
        job->plan->discard(hf_buffer_bytes(&job->bytes));
    job->bytes.len = job->cell_count = 0;
}

static hf_status render_more(part *job, const rendering *work, size_t most_bytes, hf_error *err)
{
    hf_status status = HF_OK;
    while (status == HF_OK && rendered_size(job) < most_bytes) {
        hf_batch batch;
        status = hf_cursor_next_batch(&batch, job->cursor, err);
        if (status == HF_OK)
            status = render_batch(job, work, &batch, err);
    }
    if (status != HF_OK) {
        hf_cursor_free(job->cursor);
        job->cursor = NULL;
    }
    return status < 0 ? status : HF_OK;
}

static hf_status regroup(part *job, const rendering *work, hf_error *err)
{
    job->last.present = false;
    return work->plan->whole_rows
               ? hf_cursor_whole_rows(&job->cursor, job->cursor, work->dataset->context->memory,
                                      NULL, NULL, NULL, err)
               : HF_OK;
}

static hf_status run_part(void *job, void *scratch, void *owner, hf_error *err)
{
    part *own = job;
    const rendering *work = owner;
    (void)scratch;
    hf_status status = work->plan->render_part
                           ? work->plan->render_part(&own->bytes, &own->cell_count, &own->query,
                                                     work->counts, work->owner, err)
                           : HF_END;
    if (status != HF_END)
        return status;
    HF_TRY(hf_dataset_read_part(&own->cursor, work->dataset, &own->query, work->counts, err));
    HF_TRY(regroup(own, work, err));
    return render_more(own, work, MOST_BYTES_AHEAD, err);
}

static hf_status emit(part *job, const rendering *work, hf_error *err)
{
    /* What came before a fault is passed on, unless pieces of it are missing. */
    hf_status status = hf_buffer_check(&job->bytes, err);
    if (status == HF_OK && job->cell_count)
        status = work->plan->emit(hf_buffer_bytes(&job->bytes), job->cell_count, work->owner, err);
    discard(job);
    return status;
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
    hf_held_range_release(&own->rows);
    hf_held_release(&own->last);
    discard(own);
    hf_buffer_release(&own->bytes);
}

static hf_status submit(hf_row_range rows, void *state, hf_error *err)
{
    const rendering *work = state;
    part *job;
    if (work->plan->is_abandoned && *work->plan->is_abandoned)
        return hf_fail(err, HF_ECANCELLED, "interrupted");
    HF_TRY(hf_pipeline_claim((void **)&job, work->pipeline, err));
    job->plan = work->plan;
    job->query = *work->query;
    HF_TRY(hf_hold_range(&job->query.selection.rows, &job->rows, rows, err));
    hf_pipeline_submit(work->pipeline, TYPICAL_PART);
    return HF_OK;
}

static hf_status render_all(rendering *work, hf_error *err)
{
    const hf_dataset *dataset = work->dataset;
    size_t parts = 2 * (size_t)dataset->context->threads;
    if (!work->query->has_large_parts)
        parts = HF_MIN(parts, (size_t)MOST_PARTS_AHEAD >> work->query->reversed);
    hf_pipeline_plan plan = {.job_size = sizeof(part),
                             .run = run_part,
                             .fold = fold_part,
                             .release_job = release_part,
                             .max_bytes = TYPICAL_PART * parts};
    HF_TRY(hf_query_read_counts(&work->counts, dataset, work->query, err));
    HF_TRY(hf_pipeline_create(&work->pipeline, dataset->context, &plan, work, err));
    HF_TRY(hf_dataset_each_part(dataset, work->query, submit, work, err));
    HF_TRY(hf_pipeline_drain(work->pipeline, err));
    return work->counts ? hf_read_counts_check(work->counts, err) : HF_OK;
}

typedef struct {
    uint64_t left;
    hf_held_cell last;
} row_limit;

static hf_status cut_at_row_limit(hf_batch *batch, void *state, hf_error *err)
{
    row_limit *limit = state;
    const hf_key *before = limit->last.present ? &limit->last.cell.key : NULL;
    for (size_t i = 0; i < batch->count; before = &batch->cells[i++].key) {
        if (before && hf_bytes_equal(before->row, batch->cells[i].key.row))
            continue;
        if (limit->left-- == 0) {
            batch->count = i;
            return HF_END;
        }
    }
    return hf_hold_key(&limit->last, before, err);
}

static hf_status render_in_turn(part *job, row_limit *limit, rendering *work, hf_error *err)
{
    const hf_render_plan *plan = work->plan;
    HF_TRY(hf_dataset_answer(&job->cursor, work->dataset, work->query, err));
    if (plan->has_row_limit)
        HF_TRY(hf_cursor_rewrite(&job->cursor, job->cursor, cut_at_row_limit, limit, NULL, err));
    if (plan->has_cell_limit)
        HF_TRY(hf_cursor_limit(&job->cursor, job->cursor, plan->cell_limit, err));
    HF_TRY(regroup(job, work, err));
    return fold_part(job, work, err);
}

hf_status hf_dataset_render(const hf_dataset *dataset, const hf_query *query,
                            const hf_render_plan *plan, void *owner, hf_error *err)
{
    rendering work = {.dataset = dataset, .query = query, .plan = plan, .owner = owner};
    part whole = {.plan = plan};
    row_limit limit = {.left = plan->row_limit};
    bool in_parts =
        !plan->has_cell_limit && !plan->has_row_limit && hf_query_has_parts(query, dataset);
    hf_status status =
        in_parts ? render_all(&work, err) : render_in_turn(&whole, &limit, &work, err);
    release_part(&whole);
    hf_held_release(&limit.last);
    hf_pipeline_free(work.pipeline);
    hf_read_counts_free(work.counts);
    return status;
}
