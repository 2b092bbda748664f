#include "core/ops/diff/compare.h"

#include "core/base/pipeline.h"
#include "core/ops/diff/shared_files.h"
#include "core/view/partitions.h"
#include "core/view/scan.h"

/* A job pauses with this much text, and goes on when it is the next to be printed. */
#define TEXT_PER_TURN (2 * HF_MIB)
/* A comparison that ends has proved its inputs sound. More text than this does not wait for that.
 */
#define MOST_TEXT_HELD (8 * HF_MIB)

typedef struct {
    hf_query query, queries[2]; /* the latter, of each side */
    hf_held_range rows;
    hf_shared_files shared;
    hf_differ *differ;
    bool ended;
    hf_buffer text;
    HF_ARRAY(size_t) ends; /* of each change in the text */
} range_job;

typedef struct {
    hf_diff *comparison;
    hf_order order;
    hf_read_counts *counts[2];
    hf_file_pairs pairs;
    hf_pipeline *pipeline;
    hf_diff_totals totals;
    atomic_uint_least64_t room; /* for how many more changes; the jobs only read it */
    bool examined;              /* the sides are known to be fit to read as they are read */
    hf_buffer held;
} comparer;

static hf_status take_turn(range_job *job, const comparer *self, hf_error *err)
{
    const hf_diff *comparison = self->comparison;
    uint64_t room = self->room;
    while (job->text.len < TEXT_PER_TURN) {
        hf_change change;
        hf_status status = hf_differ_next(&change, job->differ, err);
        if (status != HF_OK) {
            job->ended = true;
            return status == HF_END ? HF_OK : status;
        }
        if (job->ends.count < room) {
            HF_TRY(comparison->format(&job->text, &change, comparison->state, err));
            HF_TRY(HF_ARRAY_PUSH(&job->ends, job->text.len, err));
        }
    }
    return HF_OK;
}

static hf_status read_side(hf_cursor **out, range_job *job, const comparer *self, size_t side,
                           hf_error *err)
{
    hf_query *query = &job->queries[side];
    *query = job->query;
    query->left_out = job->shared.ranks[side].items;
    query->left_out_count = job->shared.ranks[side].count;
    return hf_diff_side_read(out, &self->comparison->sides[side], query, self->order,
                             self->counts[side], err);
}

static hf_status run_range(void *job_pointer, void *scratch, void *owner, hf_error *err)
{
    (void)scratch;
    range_job *job = job_pointer;
    const comparer *self = owner;
    hf_cursor *a, *b;
    HF_TRY(hf_find_shared_files(&job->shared, &self->pairs, &job->query, self->counts, err));
    HF_TRY(read_side(&a, job, self, 0, err));
    if (read_side(&b, job, self, 1, err) < 0) {
        hf_cursor_free(a);
        return hf_error_status(err);
    }
    HF_TRY(hf_differ_create(&job->differ, a, b, self->order, self->comparison->ignored,
                            job->query.mode == HF_READ_VISIBLE, err));
    return take_turn(job, self, err);
}

/* HF_EORDER if a side turns out to need sorting. */
static hf_status examine_sides(comparer *self, hf_error *err)
{
    hf_diff_side *sides = self->comparison->sides;
    for (size_t i = 0; i < 2; i++)
        HF_TRY(hf_diff_side_examine(&sides[i], err));
    if (!sides[0].disorder.status && !sides[1].disorder.status) {
        self->examined = true;
        return HF_OK;
    }
    *err = sides[sides[0].disorder.status ? 0 : 1].disorder;
    return HF_EORDER;
}

static hf_status emit(comparer *self, hf_bytes text, hf_error *err)
{
    hf_status status = self->comparison->emit(text, self->comparison->state, err);
    if (status == HF_END)
        self->room = 0;
    return status < 0 ? status : HF_OK;
}

static hf_status release_text(comparer *self, hf_error *err)
{
    hf_bytes text = hf_buffer_bytes(&self->held);
    self->held.len = 0;
    HF_TRY(hf_buffer_check(&self->held, err));
    return text.len ? emit(self, text, err) : HF_OK;
}

static hf_status emit_text(range_job *job, comparer *self, hf_error *err)
{
    size_t count = (size_t)HF_MIN(job->ends.count, self->room);
    self->room -= count;
    job->text.len = job->ends.count = 0;
    if (count == 0)
        return HF_OK;
    hf_bytes text = hf_bytes_at(job->text.ptr, job->ends.items[count - 1]);
    if (self->examined)
        return emit(self, text, err);
    hf_buffer_append(&self->held, text);
    if (self->held.len < MOST_TEXT_HELD)
        return HF_OK;
    HF_TRY(examine_sides(self, err));
    return release_text(self, err);
}

static hf_status fold_range(void *job_pointer, void *owner, hf_error *err)
{
    range_job *job = job_pointer;
    comparer *self = owner;
    if (!job->differ)
        return HF_OK;
    HF_TRY(emit_text(job, self, err));
    while (!job->ended) {
        HF_TRY(take_turn(job, self, err));
        HF_TRY(emit_text(job, self, err));
    }
    hf_diff_totals_add(&self->totals, hf_differ_totals(job->differ));
    self->totals.same += job->shared.cell_count;
    hf_differ_free(job->differ);
    job->differ = NULL;
    return HF_OK;
}

static void release_range(void *job_pointer)
{
    range_job *job = job_pointer;
    hf_differ_free(job->differ);
    hf_held_range_release(&job->rows);
    hf_shared_files_release(&job->shared);
    hf_buffer_release(&job->text);
    free(job->ends.items);
}

static hf_status submit_range(hf_row_range rows, void *state, hf_error *err)
{
    comparer *self = state;
    range_job *job;
    HF_TRY(hf_pipeline_claim((void **)&job, self->pipeline, err));
    job->query = self->comparison->query;
    HF_TRY(hf_hold_range(&job->query.selection.rows, &job->rows, rows, err));
    job->ended = false;
    hf_pipeline_submit(self->pipeline, TEXT_PER_TURN);
    return HF_OK;
}

static hf_status compare_ranges(comparer *self, hf_error *err)
{
    static const hf_pipeline_plan plan = {.job_size = sizeof(range_job),
                                          .run = run_range,
                                          .fold = fold_range,
                                          .release_job = release_range};
    const hf_diff_side *sides = self->comparison->sides;
    const hf_query *query = &self->comparison->query;
    uint64_t sizes[2] = {0};
    bool in_parts = true;
    for (size_t i = 0; i < 2; i++) {
        const hf_dataset *dataset = sides[i].dataset;
        sizes[i] = hf_dataset_size(dataset);
        in_parts &= !hf_diff_side_is_sorted_here(&sides[i], self->order);
        if (!sides[i].disorder.status)
            HF_TRY(hf_query_read_counts(&self->counts[i], dataset, query, err));
    }
    if (in_parts && self->order == HF_ORDER_CELL && query->mode == HF_READ_STORED &&
        !query->as_of.is_set && !query->selection.one_row)
        HF_TRY(hf_pair_files(&self->pairs, sides[0].dataset, sides[1].dataset, err));
    const hf_dataset *larger = sides[sizes[1] > sizes[0]].dataset;
    hf_progress_begin(larger->context, "comparing", sizes[0] + sizes[1]);
    HF_TRY(hf_pipeline_create(&self->pipeline, larger->context, &plan, self, err));
    HF_TRY(in_parts ? hf_dataset_each_part(larger, query, submit_range, self, err)
                    : hf_query_each_range(query, submit_range, self, err));
    HF_TRY(hf_pipeline_drain(self->pipeline, err));
    for (size_t i = 0; i < 2; i++) {
        if (self->counts[i])
            HF_TRY(hf_read_counts_check(self->counts[i], err));
    }
    return release_text(self, err);
}

static hf_status attempt(comparer *self, hf_error *err)
{
    self->totals = (hf_diff_totals){0};
    self->room = self->comparison->limit;
    hf_status status = compare_ranges(self, err);
    hf_pipeline_free(self->pipeline);
    hf_read_counts_free(self->counts[0]);
    hf_read_counts_free(self->counts[1]);
    hf_buffer_release(&self->held);
    free(self->pairs.partners);
    self->pairs.partners = NULL;
    self->pipeline = NULL;
    self->counts[0] = self->counts[1] = NULL;
    return status;
}

hf_status hf_compare(hf_diff *comparison, hf_error *err)
{
    const hf_dataset *a = comparison->sides[0].dataset, *b = comparison->sides[1].dataset;
    comparer self = {comparison, .order = a->order == b->order ? a->order : HF_ORDER_CELL};
    /* Reading some rows proves nothing about the rest. A table's files were sorted by HBase. */
    hf_row_range rows = comparison->query.selection.rows;
    bool is_partial = (rows.start.len || rows.stop.len || comparison->query.ranges) &&
                      !(hf_layout_has_stores(a->layout) && hf_layout_has_stores(b->layout));
    hf_status status = is_partial ? examine_sides(&self, err) : HF_OK;
    if (status == HF_OK)
        status = attempt(&self, err);

    if (hf_is_data_fault(status) && !self.examined) {
        hf_error fault = *err;
        hf_status found = examine_sides(&self, err);
        if (found == HF_OK)
            *err = fault;
        else
            status = found;
        self.examined = true;
        if (found == HF_EORDER && comparison->query.mode == HF_READ_STORED)
            status = attempt(&self, err);
    }
    comparison->totals = self.totals;
    return status;
}
