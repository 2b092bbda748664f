/* A cell's origin is its part or, in dumps, whether the line before it has the same key. */
#include "core/view/ties.h"

#include "core/base/array.h"
#include "core/base/number.h"
#include "core/hfile/write/writer.h"
#include "core/sort/fold.h"
#include "core/sort/origin.h"
#include "core/sort/sort.h"
#include "core/view/groups.h"

typedef struct {
    hf_cell cell;
    uint64_t weight; /* the greater wins */
    size_t position;
    uint32_t origin;
} rival;

typedef struct {
    const hf_gather_plan *plan;
    const uint32_t *parts;
    size_t count;

    uint32_t origin;
    hf_held_cell last;
    hf_buffer tags;

    hf_origin_list origins;
    HF_ARRAY(rival) rivals;
} sorting;

static bool in_dumps(const sorting *self)
{
    return self->plan->ties >= HF_TIES_IN_DUMPS;
}

static hf_status add_origins(hf_batch *batch, void *state, hf_error *err)
{
    sorting *self = state;
    uint8_t *to = hf_origins_reserve(&self->tags, batch);
    if (!to)
        return hf_fail_memory(err);
    const hf_key *before = self->last.present ? &self->last.cell.key : NULL;
    for (size_t i = 0; i < batch->count; before = &batch->cells[i++].key) {
        hf_cell *cell = &batch->cells[i];
        if (self->plan->dump_selection)
            self->origin = before && hf_key_equal(before, &cell->key);
        to = hf_origin_add(to, cell, self->origin);
    }
    return before ? hf_hold_key(&self->last, before, err) : HF_OK;
}

static hf_status open_part(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    sorting *self = state;
    self->origin = self->parts[index];
    self->last.present = false;
    HF_TRY(self->plan->open(out, self->parts[index], self->plan->state, err));
    return hf_cursor_rewrite(out, *out, add_origins, self, NULL, err);
}

static hf_status remove_origins(hf_batch *batch, void *state, hf_error *err)
{
    sorting *self = state;
    return hf_origins_remove(batch, &self->origins, err);
}

hf_status hf_fail_tie(const hf_cell *first, const hf_cell *second, const char *cause, hf_error *err)
{
    hf_error_set(err, HF_EDATA, "write.tie", -1, "two cells with the key %s, \"%s\" and \"%s\", %s",
                 hf_show_key(&first->key).text, hf_show_within(first->value, 40).text,
                 hf_show_within(second->value, 40).text, cause);
    hf_error_advise(err, "--duplicates first or last picks one, and --duplicates keep keeps both, "
                         "of which HBase reads the first");
    return HF_EDATA;
}

static int compare_rivals(const void *left, const void *right)
{
    const rival *a = left, *b = right;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

static hf_status prove_winner(const rival *rivals, size_t count, hf_error *err)
{
    for (size_t i = 1; i < count && rivals[i].weight == rivals->weight; i++) {
        if (rivals[i].origin == rivals->origin || hf_cells_agree(&rivals->cell, &rivals[i].cell))
            continue;
        hf_fail_tie(&rivals->cell, &rivals[i].cell, "tie, and the text does not say which wins",
                    err);
        hf_error_advise(err, "give `write` the files themselves; or pick one in the order of the "
                             "lines with --duplicates first or last; or put both in that order, of "
                             "which HBase reads the first, with --duplicates keep");
        return HF_EDATA;
    }
    return HF_OK;
}

static hf_status settle_tie(sorting *self, hf_cell *cells, uint32_t *origins, size_t count,
                            hf_error *err)
{
    HF_TRY(HF_ARRAY_RESERVE(&self->rivals, count, err));
    rival *rivals = self->rivals.items;
    bool has_seqids = true;
    for (size_t i = 0; i < count && in_dumps(self); i++) {
        has_seqids &= cells[i].seqid != 0;
        /* Equal keys of one file are on neighbouring lines. */
        origins[i] = i == 0 ? 0 : origins[i - 1] + !origins[i];
    }
    for (size_t i = 0; i < count; i++) {
        rivals[i] = (rival){cells[i], has_seqids ? cells[i].seqid : 0, i, origins[i]};
        /* Within a file, no cell overtakes another. */
        if (i > 0 && origins[i] == origins[i - 1] && !in_dumps(self))
            rivals[i].weight = HF_MIN(rivals[i].weight, rivals[i - 1].weight);
    }
    qsort(rivals, count, sizeof *rivals, compare_rivals);
    for (size_t i = 0; i < count; i++) {
        cells[i] = rivals[i].cell;
        origins[i] = rivals[i].origin;
    }
    return self->plan->ties == HF_TIES_PROVED_IN_DUMPS ? prove_winner(rivals, count, err) : HF_OK;
}

static hf_status settle_ties(hf_batch *batch, void *state, hf_error *err)
{
    HF_TRY(remove_origins(batch, state, err));
    hf_cell *cells = batch->cells;
    for (size_t start = 0, end; start < batch->count; start = end) {
        for (end = start + 1;
             end < batch->count && hf_key_equal(&cells[start].key, &cells[end].key);)
            end++;
        if (HF_UNLIKELY(end > start + 1))
            HF_TRY(settle_tie(state, cells + start, batch->inputs + start, end - start, err));
    }
    return HF_OK;
}

/* An hf_cell counts too, so small cells reach this before the writer's limit. */
static size_t most_held(const hf_context *context)
{
    return HF_MIN(context->max_block_size, 2 * hf_most_for_equal_keys(context));
}

static hf_status refuse_large(hf_cursor **out, hf_cursor *group, void *state, hf_error *err)
{
    const sorting *self = state;
    const hf_cell *cell;
    *out = NULL;
    if (hf_cursor_next(&cell, group, err) == HF_OK)
        hf_fail_equal_keys(&cell->key, most_held(self->plan->context), err);
    hf_cursor_free(group);
    return hf_error_status(err);
}

static void free_sorting(void *state)
{
    sorting *self = state;
    hf_held_release(&self->last);
    hf_buffer_release(&self->tags);
    free(self->origins.items);
    free(self->rivals.items);
    free(self);
}

hf_status hf_cursor_sort_parts(hf_cursor **out, const hf_gather_plan *plan, const uint32_t *parts,
                               size_t count, hf_error *err)
{
    sorting *self = malloc(sizeof *self);
    if (!self)
        return hf_fail_memory(err);
    *self = (sorting){plan, parts, .count = count};
    hf_cursor *cells;
    hf_status status = hf_cursor_chain(&cells, count, open_part, self, NULL, err);
    if (status == HF_OK && plan->dump_selection)
        status = hf_cursor_select(&cells, cells, plan->dump_selection, plan->order, err);
    if (status == HF_OK)
        status = hf_cursor_sort(&cells, plan->context, cells, plan->order, err);
    if (status < 0) {
        free_sorting(self);
        return status;
    }
    if (plan->ties == HF_TIES_BY_PART || (count == 1 && !in_dumps(self)))
        return hf_cursor_rewrite(out, cells, remove_origins, self, free_sorting, err);
    hf_group_plan ties = {hf_key_equal, settle_ties, refuse_large, most_held(plan->context),
                          self,         free_sorting};
    return hf_cursor_groups(out, cells, &ties, err);
}
