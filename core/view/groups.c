/* Only the last group of each batch is copied, since it may go on in the next. */
#include "core/view/groups.h"

#include "core/base/array.h"
#include "core/base/number.h"

typedef struct {
    hf_cursor base;
    hf_group_plan plan;
    hf_cursor *input;
    hf_batch unread;
    bool has_ended; /* by the rewrite's wish */

    HF_ARRAY(hf_cell) held;
    hf_batch held_from; /* its path and offset */
    hf_arena arena;
    size_t held_size;
    bool held_is_lent;

    hf_cursor *large; /* what a group beyond the budget becomes */
    hf_key large_key;
} group_cursor;

/* At the end of the input, nothing is unread. */
static hf_status refill(group_cursor *self, hf_error *err)
{
    return self->unread.count ? HF_OK : hf_cursor_next_batch(&self->unread, self->input, err);
}

static hf_batch take(group_cursor *self, size_t count)
{
    hf_batch batch = self->unread;
    batch.count = count;
    batch.inputs = NULL;
    batch.lender = NULL;
    self->unread.cells = HF_PAST(self->unread.cells, count);
    self->unread.count -= count;
    return batch;
}

static hf_batch take_group(group_cursor *self, const hf_key *member)
{
    size_t count = 0;
    while (count < self->unread.count &&
           self->plan.together(member, &self->unread.cells[count].key))
        count++;
    return take(self, count);
}

static hf_status hold(group_cursor *self, hf_batch batch, hf_error *err)
{
    if (self->held.count == 0) {
        self->held_from = batch;
        if (batch.path)
            self->held_from.path =
                (const char *)hf_arena_copy(&self->arena, hf_bytes_of(batch.path)).ptr;
    }
    HF_TRY(HF_ARRAY_RESERVE(&self->held, self->held.count + batch.count, err));
    for (size_t i = 0; i < batch.count; i++) {
        const hf_cell *cell = &batch.cells[i];
        self->held.items[self->held.count++] = hf_cell_copy(&self->arena, cell);
        self->held_size +=
            sizeof *cell + hf_key_size(&cell->key) + cell->value.len + cell->tags.len;
    }
    return hf_arena_check(&self->arena, err);
}

static hf_batch lend_held(group_cursor *self)
{
    self->held_is_lent = true;
    return (hf_batch){self->held.items, self->held.count, self->held_from.path,
                      self->held_from.offset, .padded = true};
}

/* The held cells, and then the rest of their group. */
typedef struct {
    hf_cursor base;
    group_cursor *groups;
} large_cursor;

static hf_status large_next(hf_cursor *base, hf_batch *batch, hf_error *err)
{
    group_cursor *self = ((large_cursor *)base)->groups;
    if (!self->held_is_lent) {
        *batch = lend_held(self);
        return HF_OK;
    }
    HF_TRY(refill(self, err));
    *batch = take_group(self, &self->large_key);
    return batch->count ? HF_OK : HF_END;
}

static void large_free(hf_cursor *base)
{
    free(base);
}

static hf_status open_large(group_cursor *self, hf_error *err)
{
    static const hf_cursor_ops ops = {large_next, large_free};
    if (!self->plan.rewrite_large)
        return hf_fail_large_row(self->held.items->key.row, self->plan.budget, err);
    large_cursor *group = malloc(sizeof *group);
    if (!group)
        return hf_fail_memory(err);
    *group = (large_cursor){.base.ops = &ops, .groups = self};
    self->large_key = self->held.items->key;
    hf_cursor *large;
    HF_TRY(self->plan.rewrite_large(&large, &group->base, self->plan.state, err));
    self->large = large;
    return HF_OK;
}

static size_t start_of_last_group(const group_cursor *self)
{
    const hf_cell *cells = self->unread.cells;
    size_t start = self->unread.count - 1;
    while (start > 0 && self->plan.together(&cells[start - 1].key, &cells[start].key))
        start--;
    return start;
}

static hf_status groups_next(hf_cursor *base, hf_batch *batch, hf_error *err)
{
    group_cursor *self = (group_cursor *)base;
    if (self->has_ended)
        return HF_END;
    if (self->large) {
        hf_status status = hf_cursor_next_batch(batch, self->large, err);
        if (status != HF_END)
            return status;
        hf_cursor_free(self->large);
        self->large = NULL;
    }
    if (self->held_is_lent) {
        hf_arena_reset(&self->arena);
        self->held.count = self->held_size = 0;
        self->held_is_lent = false;
    }
    HF_TRY(refill(self, err));
    bool ended = self->unread.count == 0;
    if (self->held.count == 0) {
        if (ended)
            return HF_END;
        size_t whole = start_of_last_group(self);
        if (whole == 0)
            return hold(self, take(self, self->unread.count), err);
        *batch = take(self, whole);
    } else {
        HF_TRY(hold(self, take_group(self, &self->held.items->key), err));
        if (self->unread.count == 0 && !ended)
            return self->held_size > self->plan.budget ? open_large(self, err) : HF_OK;
        *batch = lend_held(self);
    }
    hf_status status =
        self->plan.rewrite ? self->plan.rewrite(batch, self->plan.state, err) : HF_OK;
    if (self->plan.rewrite)
        batch->known = HF_BATCH_UNCHECKED;
    self->has_ended = status == HF_END;
    return self->has_ended ? HF_OK : status;
}

static void groups_free(hf_cursor *base)
{
    group_cursor *self = (group_cursor *)base;
    hf_cursor_free(self->large);
    hf_cursor_free(self->input);
    if (self->plan.free_state)
        self->plan.free_state(self->plan.state);
    hf_arena_release(&self->arena);
    free(self->held.items);
    free(self);
}

hf_status hf_cursor_groups(hf_cursor **out, hf_cursor *input, const hf_group_plan *plan,
                           hf_error *err)
{
    static const hf_cursor_ops ops = {groups_next, groups_free};
    group_cursor *self = malloc(sizeof *self);
    *out = (hf_cursor *)self;
    if (!self) {
        hf_cursor_free(input);
        if (plan->free_state)
            plan->free_state(plan->state);
        return hf_fail_memory(err);
    }
    *self = (group_cursor){.base.ops = &ops, .plan = *plan, .input = input};
    return HF_OK;
}

static bool same_row(const hf_key *a, const hf_key *b)
{
    return hf_bytes_same(a->row, b->row);
}

hf_status hf_cursor_whole_rows(hf_cursor **out, hf_cursor *input, size_t budget,
                               hf_batch_rewrite *rewrite, void *state,
                               void (*free_state)(void *state), hf_error *err)
{
    hf_group_plan plan = {same_row, rewrite, NULL, budget, state, free_state};
    return hf_cursor_groups(out, input, &plan, err);
}

hf_status hf_fail_large_row(hf_bytes row, size_t budget, hf_error *err)
{
    return hf_fail_fix(err, HF_ELIMIT, "raise --memory, or select fewer families with --column",
                       "row %s must be held whole, and takes more than %s", hf_show(row).text,
                       hf_show_size(budget).text);
}
