/*
 * hf_cursor_merge opens its inputs through this file. As memory runs short, their batches are
 * parked, which reads no further than the merge has come. When not even that fits, the next input
 * and all that may overlap it become runs, whose merge stands in for it, and the others are empty.
 */
#include "core/sort/passes.h"

#include "core/cell/order.h"
#include "core/sort/origin.h"
#include "core/sort/parked.h"

/* A merge may always open so many, whatever the others hold. */
#define FEW_INPUTS 8
/* What an open input takes beside its batch. */
#define INPUT_OVERHEAD (4 * HF_KIB)
/* For the rest of the process. */
#define RESERVE (16 * HF_MIB)
/* Small, so that one pass can merge many runs. */
#define RUN_BLOCK_SIZE (16 * HF_KIB)
#define LEAST_RUN_BUDGET (2 * HF_MIB)

typedef struct {
    hf_context *context;
    hf_merge_plan plan;
    size_t open_count;
    hf_parking parking;
    uint32_t *queue; /* the inputs by first row, once one has not fitted */
    size_t passed;   /* in the queue */
    bool is_taken[];
} wide_merge;

static bool has_rank(const wide_merge *merge, size_t index)
{
    return !merge->plan.ranks || index < merge->plan.ranked_count;
}

static uint32_t rank_of(const wide_merge *merge, size_t index)
{
    return index < merge->plan.ranked_count ? merge->plan.ranks[index] : (uint32_t)index;
}

static hf_bytes first_row_of(const wide_merge *merge, size_t index)
{
    return merge->plan.first_rows ? merge->plan.first_rows[index] : HF_NO_BYTES;
}

/* ---- Inputs that fit ---- */

typedef struct {
    hf_cursor base;
    wide_merge *merge;
    size_t index;
    hf_cursor *cells;
    size_t memory, shed_memory; /* what it is charged, and what `cells` holds after shedding */
    hf_parked_batch parked;
    hf_origin_list origins;
} open_input;

static size_t memory_of(const hf_batch *batch)
{
    if (batch->lender)
        return batch->lender->memory;
    size_t size = 0;
    for (const hf_cell *cell = batch->cells; cell < batch->cells + batch->count; cell++)
        size += sizeof *cell + hf_key_size(&cell->key) + cell->value.len + cell->tags.len;
    return size;
}

static void charge(open_input *self, size_t memory)
{
    memory += INPUT_OVERHEAD;
    if (memory != self->memory)
        self->merge->context->merging += memory - self->memory; /* which wraps, for less */
    self->memory = memory;
}

static bool must_park(const open_input *self, const hf_batch *batch)
{
    const hf_context *context = self->merge->context;
    return self->merge->open_count > FEW_INPUTS && batch->lender && !batch->inputs &&
           batch->count > 1 && batch->lender->memory > INPUT_OVERHEAD &&
           context->merging + RESERVE > context->memory / 2;
}

static hf_status next_cells(hf_batch *batch, open_input *self, hf_error *err)
{
    hf_parking *parking = &self->merge->parking;
    hf_status status = hf_parked_next(batch, &self->parked, parking, err);
    if (status == HF_END) {
        status = hf_cursor_next_batch(batch, self->cells, err);
        if (status != HF_OK)
            return status;
        charge(self, memory_of(batch) + hf_parked_memory(&self->parked));
        if (!must_park(self, batch))
            return HF_OK;
        HF_TRY(hf_park_batch(&self->parked, parking, batch, err));
        batch->lender->shed(batch->lender);
        self->shed_memory = batch->lender->memory;
        status = hf_parked_next(batch, &self->parked, parking, err);
    }
    charge(self, self->shed_memory + hf_parked_memory(&self->parked));
    return status;
}

static hf_status input_next(hf_cursor *base, hf_batch *batch, hf_error *err)
{
    open_input *self = (open_input *)base;
    hf_status status = next_cells(batch, self, err);
    if (status != HF_OK || !has_rank(self->merge, self->index))
        return status;
    /* Without batch.inputs, the merge takes the index for the rank. */
    uint32_t rank = rank_of(self->merge, self->index);
    batch->inputs = NULL;
    if (rank == self->index)
        return HF_OK;
    HF_TRY(HF_ARRAY_RESERVE(&self->origins, batch->count, err));
    batch->inputs = self->origins.items;
    for (size_t i = 0; i < batch->count; i++)
        batch->inputs[i] = rank;
    return HF_OK;
}

static void input_free(hf_cursor *base)
{
    open_input *self = (open_input *)base;
    hf_cursor_free(self->cells);
    self->merge->context->merging -= self->memory;
    self->merge->open_count--;
    hf_parked_release(&self->parked);
    free(self->origins.items);
    free(self);
}

static hf_status open_charged(hf_cursor **out, wide_merge *merge, size_t index, hf_error *err)
{
    static const hf_cursor_ops ops = {input_next, input_free};
    hf_cursor *cells = NULL;
    merge->is_taken[index] = true;
    HF_TRY(merge->plan.open(&cells, index, merge->plan.state, err));
    open_input *self = malloc(sizeof *self);
    if (!self) {
        hf_cursor_free(cells);
        return hf_fail_memory(err);
    }
    *self = (open_input){.base.ops = &ops, .merge = merge, .index = index, .cells = cells};
    merge->open_count++;
    *out = &self->base;
    return HF_OK;
}

/* ---- Inputs that do not ---- */

typedef struct {
    uint32_t rank;
    hf_sorted_run run;
} ranked_run;

typedef struct {
    hf_cursor base;
    wide_merge *merge;
    hf_runs runs;
    hf_cursor *merged;
    size_t memory;
    hf_origin_list origins;

    /* While the runs are written. */
    HF_ARRAY(ranked_run) ranked;
    hf_held_cell last, reach; /* the last key of this input, and the greatest of all */
    hf_buffer tags, records, packed;
} spill;

static hf_status write_records(spill *self, hf_error *err)
{
    HF_TRY(hf_buffer_check(&self->records, err));
    self->packed.len = 0;
    HF_TRY(hf_run_pack(&self->packed, hf_buffer_bytes(&self->records), err));
    self->records.len = 0;
    return hf_runs_write(&self->runs, hf_buffer_bytes(&self->packed), err);
}

static hf_status write_batch(spill *self, hf_batch *batch, uint32_t rank, hf_error *err)
{
    HF_TRY(hf_batch_check_order(&self->last, self->runs.by.order, batch, err));
    uint8_t *room = hf_origins_reserve(&self->tags, batch);
    if (!room)
        return hf_fail_memory(err);
    for (size_t i = 0; i < batch->count; i++) {
        room = hf_origin_add(room, &batch->cells[i], rank);
        hf_record_append(&self->records, &batch->cells[i]);
        if (self->records.len >= RUN_BLOCK_SIZE)
            HF_TRY(write_records(self, err));
    }
    return hf_context_check(self->runs.context, err);
}

static hf_status write_run(spill *self, hf_cursor *cells, uint32_t rank, hf_error *err)
{
    hf_batch batch;
    hf_status status = hf_cursor_next_batch(&batch, cells, err);
    if (status != HF_OK)
        return status == HF_END ? HF_OK : status;
    HF_TRY(hf_runs_begin(&self->runs, err));
    for (; status == HF_OK; status = hf_cursor_next_batch(&batch, cells, err))
        HF_TRY(write_batch(self, &batch, rank, err));
    HF_TRY(status);
    HF_TRY(write_records(self, err));
    const hf_key *last = &self->last.cell.key;
    if (!self->reach.present ||
        hf_row_compare(self->runs.by.order, last->row, self->reach.cell.key.row) > 0)
        HF_TRY(hf_hold_key(&self->reach, last, err));
    ranked_run written = {rank, self->runs.list.items[self->runs.list.count - 1]};
    return HF_ARRAY_PUSH(&self->ranked, written, err);
}

static hf_status write_input(spill *self, size_t index, hf_error *err)
{
    wide_merge *merge = self->merge;
    hf_key floor = hf_key_first_of_row(first_row_of(merge, index));
    merge->is_taken[index] = true;
    self->last.present = false;
    if (floor.row.len)
        HF_TRY(hf_hold_key(&self->last, &floor, err));
    hf_cursor *cells = NULL;
    HF_TRY(merge->plan.open(&cells, index, merge->plan.state, err));
    hf_status status = write_run(self, cells, rank_of(merge, index), err);
    hf_cursor_free(cells);
    return status;
}

static int compare_first_rows(const void *a, const void *b, void *state)
{
    const wide_merge *merge = state;
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    int rows =
        hf_row_compare(merge->plan.order, first_row_of(merge, left), first_row_of(merge, right));
    return rows != 0 ? rows : (left > right) - (left < right);
}

static hf_status make_queue(wide_merge *merge, hf_error *err)
{
    if (!(merge->queue = calloc(merge->plan.count, sizeof *merge->queue)))
        return hf_fail_memory(err);
    for (size_t i = 0; i < merge->plan.count; i++)
        merge->queue[i] = (uint32_t)i;
    qsort_r(merge->queue, merge->plan.count, sizeof *merge->queue, compare_first_rows, merge);
    return HF_OK;
}

/* Those that start later are left, so a merge reads from one spill at a time. */
static hf_status write_overlapping(spill *self, hf_error *err)
{
    wide_merge *merge = self->merge;
    if (!merge->queue)
        HF_TRY(make_queue(merge, err));
    for (; merge->passed < merge->plan.count; merge->passed++) {
        size_t index = merge->queue[merge->passed];
        if (hf_row_compare(merge->plan.order, first_row_of(merge, index),
                           self->reach.cell.key.row) > 0)
            break;
        if (!merge->is_taken[index] && has_rank(merge, index))
            HF_TRY(write_input(self, index, err));
    }
    return HF_OK;
}

static int compare_ranks(const void *a, const void *b)
{
    uint32_t left = ((const ranked_run *)a)->rank, right = ((const ranked_run *)b)->rank;
    return (left > right) - (left < right);
}

static void release_writing(spill *self)
{
    free(self->ranked.items);
    self->ranked.items = NULL;
    hf_held_release(&self->last);
    hf_held_release(&self->reach);
    hf_buffer_release(&self->tags);
    hf_buffer_release(&self->records);
    hf_buffer_release(&self->packed);
}

static hf_status fill(spill *self, size_t index, hf_error *err)
{
    hf_context *context = self->runs.context;
    HF_TRY(write_input(self, index, err));
    if (self->ranked.count == 0)
        return HF_OK;
    HF_TRY(write_overlapping(self, err));
    /* Of two runs, the earlier wins a tie. */
    HF_ARRAY_SORT(&self->ranked, compare_ranks);
    for (size_t i = 0; i < self->ranked.count; i++)
        self->runs.list.items[i] = self->ranked.items[i].run;
    release_writing(self);
    /* Each thread may have a few merges in hand. */
    size_t budget = HF_MAX(context->memory / 8 / context->threads, LEAST_RUN_BUDGET);
    HF_TRY(hf_runs_reduce(&self->runs, budget, err));
    self->memory = hf_runs_merge_memory(&self->runs);
    context->merging += self->memory;
    return hf_runs_merge(&self->merged, &self->runs, (hf_row_range){0}, err);
}

static hf_status spill_next(hf_cursor *base, hf_batch *batch, hf_error *err)
{
    spill *self = (spill *)base;
    hf_status status = self->merged ? hf_cursor_next_batch(batch, self->merged, err) : HF_END;
    return status == HF_OK ? hf_origins_remove(batch, &self->origins, err) : status;
}

static void spill_free(hf_cursor *base)
{
    spill *self = (spill *)base;
    hf_cursor_free(self->merged);
    self->runs.context->merging -= self->memory;
    hf_runs_release(&self->runs);
    release_writing(self);
    free(self->origins.items);
    free(self);
}

static hf_status open_spill(hf_cursor **out, wide_merge *merge, size_t index, hf_error *err)
{
    static const hf_cursor_ops ops = {spill_next, spill_free};
    spill *self = malloc(sizeof *self);
    if (!self)
        return hf_fail_memory(err);
    *self = (spill){.base.ops = &ops,
                    .merge = merge,
                    .runs = {.context = merge->context,
                             .by.order = merge->plan.order,
                             .by_seqid = merge->plan.by_seqid,
                             .hides_progress = true}};
    hf_status status = fill(self, index, err);
    if (status < 0)
        spill_free(&self->base);
    else
        *out = &self->base;
    return status;
}

/* ---- The merge ---- */

static hf_status open_any(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    wide_merge *merge = state;
    const hf_context *context = merge->context;
    if (merge->is_taken[index])
        return hf_cursor_over_cells(out, NULL, 0, err);
    bool fits = merge->open_count < FEW_INPUTS || context->merging < context->memory / 4 * 3;
    return fits || !has_rank(merge, index) ? open_charged(out, merge, index, err)
                                           : open_spill(out, merge, index, err);
}

static void free_merge(void *state)
{
    wide_merge *merge = state;
    if (merge->plan.free_state)
        merge->plan.free_state(merge->plan.state);
    hf_parking_release(&merge->parking);
    free(merge->queue);
    free(merge);
}

hf_status hf_cursor_merge_in_passes(hf_cursor **out, hf_context *context, const hf_merge_plan *plan,
                                    hf_error *err)
{
    static const uint32_t no_ranks;
    if (plan->count <= FEW_INPUTS)
        return hf_cursor_merge(out, plan, err);
    wide_merge *merge = calloc(1, sizeof *merge + plan->count * sizeof *merge->is_taken);
    *out = NULL;
    if (!merge) {
        if (plan->free_state)
            plan->free_state(plan->state);
        return hf_fail_memory(err);
    }
    merge->context = merge->parking.runs.context = context;
    merge->plan = *plan;
    hf_merge_plan outer = *plan;
    outer.open = open_any;
    outer.state = merge;
    outer.free_state = free_merge;
    outer.ranks = &no_ranks;
    outer.ranked_count = 0;
    return hf_cursor_merge(out, &outer, err);
}
