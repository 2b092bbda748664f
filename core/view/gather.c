#include "core/view/gather.h"

#include <stdlib.h>

#include "core/sort/passes.h"
#include "core/view/ties.h"

/* The merge's inputs are the parts in order, and then one sort of all the rest. */
typedef struct {
    hf_gather_plan plan;
    size_t ordered;
    uint32_t *parts; /* those in order, then the others */
    hf_bytes *first_rows;
    hf_held_cell last; /* of dumps that are taken to be in order */
} gathering;

static void free_gathering(void *state)
{
    gathering *self = state;
    if (self->plan.free_state)
        self->plan.free_state(self->plan.state);
    hf_held_release(&self->last);
    free(self->parts);
    free(self->first_rows);
    free(self);
}

static hf_status open_part(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    const gathering *self = state;
    return self->plan.open(out, index, self->plan.state, err);
}

static hf_status open_input(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    gathering *self = state;
    if (index < self->ordered)
        return open_part(out, self->parts[index], self, err);
    return hf_cursor_sort_parts(out, &self->plan, self->parts + index, self->plan.count - index,
                                err);
}

/* Dumps pass unsorted only while no tie is to be settled. */
static hf_status check_dumps(hf_batch *batch, void *state, hf_error *err)
{
    gathering *self = state;
    const hf_cell *before = self->last.present ? &self->last.cell : NULL;
    for (size_t i = 0; i < batch->count; before = &batch->cells[i++]) {
        const hf_cell *cell = &batch->cells[i];
        int order = before ? hf_key_compare_by(self->plan.order, &before->key, &cell->key) : -1;
        if (HF_UNLIKELY(order >= 0) && (order > 0 || !hf_cells_agree(before, cell)))
            return hf_fail(err, HF_EORDER, "the lines are out of order");
    }
    return before ? hf_hold_cell(&self->last, before, err) : HF_OK;
}

hf_status hf_cursor_gather(hf_cursor **out, const hf_gather_plan *plan, hf_error *err)
{
    size_t count = plan->count;
    gathering *self = malloc(sizeof *self);
    if (!self) {
        if (plan->free_state)
            plan->free_state(plan->state);
        return hf_fail_memory(err);
    }
    *self = (gathering){*plan, .parts = calloc(count + 1, sizeof(uint32_t)),
                        .first_rows = calloc(count + 1, sizeof(hf_bytes))};
    if (!self->parts || !self->first_rows) {
        free_gathering(self);
        return hf_fail_memory(err);
    }
    for (size_t i = 0; i < count; i++) {
        if (plan->parts[i].in_order) {
            self->first_rows[self->ordered] = plan->parts[i].first_row;
            self->parts[self->ordered++] = (uint32_t)i;
        }
    }
    for (size_t i = 0, position = self->ordered; i < count; i++) {
        if (!plan->parts[i].in_order)
            self->parts[position++] = (uint32_t)i;
    }
    if (self->ordered == count && plan->dump_selection) {
        HF_TRY(hf_cursor_chain(out, count, open_part, self, free_gathering, err));
        HF_TRY(hf_cursor_select(out, *out, plan->dump_selection, plan->order, err));
        return hf_cursor_rewrite(out, *out, check_dumps, self, NULL, err);
    }
    if (count > 0 && (self->ordered == 0 || (count == 1 && plan->reader_checks_order)))
        return hf_cursor_chain(out, 1, open_input, self, free_gathering, err);
    hf_merge_plan merge = {.count = self->ordered + (self->ordered < count),
                           .open = open_input,
                           .state = self,
                           .free_state = free_gathering,
                           .first_rows = self->first_rows,
                           .ranks = self->parts,
                           .ranked_count = self->ordered,
                           .order = plan->order,
                           .by_seqid = plan->ties == HF_TIES_BY_SEQID};
    return hf_cursor_merge_in_passes(out, plan->context, &merge, err);
}
