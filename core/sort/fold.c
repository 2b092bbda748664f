/* The last cell of each batch is held back, since its equals may start the next one. */
#include "core/sort/fold.h"

#include "core/cell/masks.h"

struct fold_cursor {
    hf_cursor base;
    hf_cursor *input;
    hf_fold_step *step;
    void *state;
    uint64_t *count;
    hf_arena arena;
    /* In turn, one is lent with the batch while the other waits. */
    hf_held_cell held[2];
    unsigned waiting;
    hf_cell released;
    hf_batch ready; /* what follows `released` */
};

static hf_status fold_into(struct fold_cursor *self, hf_cell *kept, const hf_cell *next,
                           hf_error *err)
{
    ++*self->count;
    return self->step(kept, next, &self->arena, self->state, err);
}

/* Markers with other labels mask other cells. */
static inline bool folds(const hf_cell *kept, const hf_cell *next)
{
    return hf_key_equal(&kept->key, &next->key) &&
           (!hf_type_is_marker(next->key.type) || hf_labels_of(kept) == hf_labels_of(next));
}

static hf_status fold_within(struct fold_cursor *self, hf_batch *batch, hf_error *err)
{
    hf_cell *kept = batch->cells;
    for (const hf_cell *next = kept + 1; next < batch->cells + batch->count; next++) {
        if (folds(kept, next))
            HF_TRY(fold_into(self, kept, next, err));
        else if (++kept != next)
            *kept = *next;
    }
    batch->count = (size_t)(kept + 1 - batch->cells);
    return HF_OK;
}

static hf_status fold_next(hf_cursor *base, hf_batch *batch, hf_error *err)
{
    struct fold_cursor *self = (struct fold_cursor *)base;
    if (self->ready.count > 0) {
        *batch = self->ready;
        self->ready.count = 0;
        return HF_OK;
    }
    hf_arena_reset(&self->arena);
    hf_held_cell *waiting = &self->held[self->waiting];
    hf_batch *input = &self->ready;
    hf_status status = hf_cursor_next_batch(input, self->input, err);
    if (status != HF_OK)
        input->count = 0;
    if (status < 0 || (status == HF_END && !waiting->present))
        return status;

    if (waiting->present) {
        self->released = waiting->cell;
        waiting->present = false;
        if (input->count > 0 && folds(&self->released, &input->cells[0])) {
            HF_TRY(fold_into(self, &self->released, &input->cells[0], err));
            input->cells[0] = self->released;
        } else {
            batch->cells = &self->released;
            batch->count = 1;
            batch->padded = true;
        }
    }
    if (input->count == 0)
        return HF_OK;
    HF_TRY(fold_within(self, input, err));
    input->inputs = NULL;
    input->lender = NULL;
    input->known = HF_BATCH_UNCHECKED;
    self->waiting ^= 1;
    return hf_hold_cell(&self->held[self->waiting], &input->cells[--input->count], err);
}

static void fold_free(hf_cursor *base)
{
    struct fold_cursor *self = (struct fold_cursor *)base;
    hf_cursor_free(self->input);
    hf_arena_release(&self->arena);
    hf_held_release(&self->held[0]);
    hf_held_release(&self->held[1]);
    free(self);
}

hf_status hf_cursor_fold(hf_cursor **out, hf_cursor *input, hf_fold_step *step, void *state,
                         uint64_t *count, hf_error *err)
{
    static const hf_cursor_ops ops = {fold_next, fold_free};
    struct fold_cursor *self = calloc(1, sizeof *self);
    if (!self) {
        hf_cursor_free(input);
        return hf_fail_memory(err);
    }
    *self = (struct fold_cursor){
        .base.ops = &ops, .input = input, .step = step, .state = state, .count = count};
    *out = &self->base;
    return HF_OK;
}
