#include "core/cell/cursor.h"

#include "core/base/array.h"

#define CELLS_PER_BATCH 512

hf_status hf_cursor_next_batch(hf_batch *batch, hf_cursor *cursor, hf_error *err)
{
    *batch = cursor->unread;
    cursor->unread.count = 0;
    while (batch->count == 0 && !cursor->ended) {
        *batch = (hf_batch){.offset = -1};
        hf_status status = cursor->ops->next(cursor, batch, err);
        if (status != HF_OK)
            batch->count = 0;
        HF_TRY(status);
        cursor->ended = status == HF_END;
    }
    return batch->count ? HF_OK : HF_END;
}

hf_status hf_cursor_next(const hf_cell **cell, hf_cursor *cursor, hf_error *err)
{
    hf_batch *unread = &cursor->unread;
    if (unread->count == 0) {
        hf_batch batch;
        hf_status status = hf_cursor_next_batch(&batch, cursor, err);
        if (status != HF_OK)
            return status;
        *unread = batch;
    }
    *cell = unread->cells++;
    unread->count--;
    if (unread->inputs)
        unread->inputs++;
    return HF_OK;
}

hf_status hf_cursor_next_cells(const hf_cell **cells, size_t *count, hf_cursor *cursor,
                               hf_error *err)
{
    hf_batch batch;
    hf_status status = hf_cursor_next_batch(&batch, cursor, err);
    *cells = batch.cells;
    *count = batch.count;
    return status;
}

void hf_cursor_free(hf_cursor *cursor)
{
    if (cursor)
        cursor->ops->free(cursor);
}

static void end_state(void *state, void (*free_state)(void *state))
{
    if (free_state)
        free_state(state);
}

struct array_cursor {
    hf_cursor base;
    const hf_cell *all;
    size_t count, next;
    hf_cell cells[]; /* the batch, since its borrower may rewrite it */
};

static hf_status array_next(hf_cursor *self, hf_batch *batch, hf_error *err)
{
    struct array_cursor *array = (struct array_cursor *)self;
    (void)err;
    batch->cells = array->cells;
    batch->count = HF_MIN(array->count - array->next, CELLS_PER_BATCH);
    if (batch->count)
        memcpy(array->cells, array->all + array->next, batch->count * sizeof *array->cells);
    array->next += batch->count;
    return batch->count ? HF_OK : HF_END;
}

static void array_free(hf_cursor *self)
{
    free(self);
}

hf_status hf_cursor_over_cells(hf_cursor **out, const hf_cell *cells, size_t count, hf_error *err)
{
    static const hf_cursor_ops ops = {array_next, array_free};
    struct array_cursor *array =
        malloc(sizeof *array + HF_MIN(count, CELLS_PER_BATCH) * sizeof *cells);
    *out = NULL;
    if (!array)
        return hf_fail_memory(err);
    *array = (struct array_cursor){.base.ops = &ops, .all = cells, .count = count};
    *out = &array->base;
    return HF_OK;
}

struct rewriting_cursor {
    hf_cursor base;
    hf_cursor *input;
    hf_batch_rewrite *rewrite;
    void *state;
    void (*free_state)(void *state);
    bool last, keeps_checks;
};

static hf_status rewriting_next(hf_cursor *self, hf_batch *batch, hf_error *err)
{
    struct rewriting_cursor *cursor = (struct rewriting_cursor *)self;
    hf_status status = cursor->last ? HF_END : hf_cursor_next_batch(batch, cursor->input, err);
    if (status != HF_OK)
        return status;
    status = cursor->rewrite(batch, cursor->state, err);
    if (!cursor->keeps_checks)
        batch->known = HF_BATCH_UNCHECKED;
    cursor->last = status == HF_END;
    return cursor->last ? HF_OK : status;
}

static void rewriting_free(hf_cursor *self)
{
    struct rewriting_cursor *cursor = (struct rewriting_cursor *)self;
    hf_cursor_free(cursor->input);
    end_state(cursor->state, cursor->free_state);
    free(cursor);
}

hf_status hf_cursor_rewrite(hf_cursor **out, hf_cursor *input, hf_batch_rewrite *rewrite,
                            void *state, void (*free_state)(void *state), hf_error *err)
{
    static const hf_cursor_ops ops = {rewriting_next, rewriting_free};
    struct rewriting_cursor *cursor = malloc(sizeof *cursor);
    *out = NULL;
    if (!cursor) {
        hf_cursor_free(input);
        end_state(state, free_state);
        return hf_fail_memory(err);
    }
    *cursor = (struct rewriting_cursor){.base.ops = &ops,
                                        .input = input,
                                        .rewrite = rewrite,
                                        .state = state,
                                        .free_state = free_state};
    *out = &cursor->base;
    return HF_OK;
}

void hf_cursor_keep_checks(hf_cursor *rewriting)
{
    ((struct rewriting_cursor *)rewriting)->keeps_checks = true;
}

struct chain {
    hf_cursor base;
    hf_cursor *current;
    size_t count, next;
    hf_cursor_opener *open;
    void *state;
    void (*free_state)(void *state);
};

static hf_status chain_next(hf_cursor *self, hf_batch *batch, hf_error *err)
{
    struct chain *chain = (struct chain *)self;
    if (!chain->current) {
        if (chain->next == chain->count)
            return HF_END;
        hf_cursor *opened = NULL;
        HF_TRY(chain->open(&opened, chain->next++, chain->state, err));
        chain->current = opened;
    }
    hf_status status = hf_cursor_next_batch(batch, chain->current, err);
    if (status != HF_END)
        return status;
    hf_cursor_free(chain->current);
    chain->current = NULL;
    return HF_OK;
}

static void chain_free(hf_cursor *self)
{
    struct chain *chain = (struct chain *)self;
    hf_cursor_free(chain->current);
    end_state(chain->state, chain->free_state);
    free(chain);
}

hf_status hf_cursor_chain(hf_cursor **out, size_t count, hf_cursor_opener *open, void *state,
                          void (*free_state)(void *state), hf_error *err)
{
    static const hf_cursor_ops ops = {chain_next, chain_free};
    struct chain *chain = malloc(sizeof *chain);
    *out = NULL;
    if (!chain) {
        end_state(state, free_state);
        return hf_fail_memory(err);
    }
    *chain = (struct chain){
        .base.ops = &ops, .count = count, .open = open, .state = state, .free_state = free_state};
    *out = &chain->base;
    return HF_OK;
}

static hf_status cut_at_limit(hf_batch *batch, void *state, hf_error *err)
{
    uint64_t *left = state;
    (void)err;
    batch->count = (size_t)HF_MIN(batch->count, *left);
    *left -= batch->count;
    return *left ? HF_OK : HF_END;
}

hf_status hf_cursor_limit(hf_cursor **out, hf_cursor *input, uint64_t limit, hf_error *err)
{
    uint64_t *left = malloc(sizeof *left);
    if (!left) {
        hf_cursor_free(input);
        *out = NULL;
        return hf_fail_memory(err);
    }
    *left = limit;
    return hf_cursor_rewrite(out, input, cut_at_limit, left, free, err);
}

hf_status hf_cursor_rewrite_with(hf_cursor **out, hf_cursor *input, hf_batch_rewrite *rewrite,
                                 const void *state, size_t size, void (*free_state)(void *state),
                                 hf_error *err)
{
    void *copy = malloc(size);
    if (copy)
        return hf_cursor_rewrite(out, input, rewrite, memcpy(copy, state, size),
                                 free_state ? free_state : free, err);
    hf_cursor_free(input);
    *out = NULL;
    return hf_fail_memory(err);
}
