#include "core/cell/masks.h"
#include "core/ops/write/copy_steps.h"
#include "core/sort/fold.h"
#include "core/sort/sort.h"
#include "core/view/groups.h"
#include "core/view/ties.h"

/* Markers of one type that have hidden no Put so far. A source is a position in the row. */
enum {
    FAMILY,
    FAMILY_VERSION,
    COLUMN,
    VERSION,
    LIST_COUNT
};

typedef struct {
    hf_copy *copy;
    hf_context *context;
    HF_ARRAY(const hf_cell *) order;
    HF_ARRAY(hf_cell) row;
    HF_ARRAY(bool) hides;
    hf_marker_list innocent[LIST_COUNT];
    hf_masks masks;
    hf_held_cell last; /* in a row that is too large to hold */
} settler;

static bool same_row(const hf_key *a, const hf_key *b)
{
    return a->row.len == b->row.len && hf_bytes_common(a->row, b->row) == a->row.len;
}

static int compare_cells(const void *left, const void *right)
{
    const hf_cell *a = *(const hf_cell *const *)left, *b = *(const hf_cell *const *)right;
    int order = hf_key_compare_in_row(&a->key, &b->key);
    return order != 0 ? order : a < b ? -1 : 1;
}

/* Into self->row. */
static hf_status sort_row(settler *self, const hf_cell *cells, size_t count, hf_error *err)
{
    HF_TRY(HF_ARRAY_RESERVE(&self->order, count, err));
    HF_TRY(HF_ARRAY_RESERVE(&self->row, count, err));
    for (size_t i = 0; i < count; i++)
        self->order.items[i] = &cells[i];
    qsort(self->order.items, count, sizeof(const hf_cell *), compare_cells);
    for (size_t i = 0; i < count; i++)
        self->row.items[i] = *self->order.items[i];
    self->row.count = count;
    return HF_OK;
}

/* The list falls by timestamp. Those that reach the Put leave it. */
static void blame_markers(hf_marker_list *list, const hf_cell *put, bool *hides)
{
    if (list->count == 0)
        return;
    int64_t timestamp = put->key.timestamp;
    uint64_t labels = hf_labels_of(put);
    size_t at = hf_type_masks_older(list->items->type)
                    ? 0
                    : hf_markers_after(list->items, list->count, timestamp);
    size_t kept = at;
    for (; at < list->count && hf_marker_reaches(&list->items[at], timestamp); at++) {
        if (list->items[at].labels == labels)
            hides[list->items[at].source] = true;
        else
            list->items[kept++] = list->items[at];
    }
    if (kept != at)
        memmove(list->items + kept, list->items + at, (list->count - at) * sizeof *list->items);
    list->count -= at - kept;
}

static bool starts_family(const hf_cell *cells, size_t at)
{
    return at == 0 || !hf_bytes_equal(cells[at - 1].key.family, cells[at].key.family);
}

static bool starts_column(const hf_cell *cells, size_t at)
{
    return starts_family(cells, at) ||
           !hf_bytes_equal(cells[at - 1].key.qualifier, cells[at].key.qualifier);
}

/* Sets self->hides for the markers that would mask a Put which the source shows. */
static hf_status find_hiding_markers(settler *self, hf_error *err)
{
    const hf_cell *cells = self->row.items;
    hf_marker_list *lists = self->innocent;
    HF_TRY(HF_ARRAY_RESERVE(&self->hides, self->row.count, err));
    for (size_t i = 0; i < self->row.count; i++) {
        uint8_t type = cells[i].key.type;
        self->hides.items[i] = false;
        if (starts_family(cells, i))
            lists[FAMILY].count = lists[FAMILY_VERSION].count = 0;
        if (starts_column(cells, i))
            lists[COLUMN].count = lists[VERSION].count = 0;
        for (size_t list = 0; list < LIST_COUNT && type == HF_TYPE_PUT; list++)
            blame_markers(&lists[list], &cells[i], self->hides.items);
        hf_marker_list *list =
            &lists[(hf_type_is_family_marker(type) ? FAMILY : COLUMN) + !hf_type_masks_older(type)];
        if (hf_type_is_marker(type))
            HF_TRY(HF_ARRAY_PUSH(list, hf_marker_of(&cells[i], (uint32_t)i), err));
    }
    return HF_OK;
}

/* Two Puts that the source shows can tie only through a change. */
static hf_status check_tie(const hf_copy *copy, const hf_cell *before, const hf_cell *cell,
                           hf_error *err)
{
    if (copy->settles_ties || cell->key.type != HF_TYPE_PUT ||
        !hf_key_equal(&before->key, &cell->key) || hf_cells_agree(before, cell))
        return HF_OK;
    return hf_fail_tie(before, cell, "differed only in what was changed, so one would be hidden",
                       err);
}

static hf_cell as_stored(hf_cell cell)
{
    if (cell.key.type == HF_TYPE_UNSHOWN_PUT || cell.key.type == HF_TYPE_MASKED_PUT)
        cell.key.type = HF_TYPE_PUT;
    return cell;
}

/* Moves what stays of self->row to *to. */
static hf_status keep_harmless(settler *self, hf_cell **to, hf_error *err)
{
    const hf_cell *cells = self->row.items;
    for (size_t i = 0; i < self->row.count; i++) {
        const hf_cell *cell = &cells[i];
        if (starts_family(cells, i))
            hf_masks_begin_row(&self->masks);
        if (starts_column(cells, i))
            hf_masks_begin_column(&self->masks);
        else
            HF_TRY(check_tie(self->copy, cell - 1, cell, err));
        if (self->hides.items[i]) {
            self->copy->applied_markers++;
        } else if (cell->key.type == HF_TYPE_MASKED_PUT &&
                   !hf_masks_find(&self->masks, cell->key.timestamp, hf_labels_of(cell))) {
            self->copy->hidden_puts++;
        } else {
            if (hf_type_is_marker(cell->key.type))
                HF_TRY(hf_masks_add(&self->masks, hf_marker_of(cell, 0), err));
            *(*to)++ = as_stored(*cell);
        }
    }
    return HF_OK;
}

static hf_status settle_rows(hf_batch *batch, void *state, hf_error *err)
{
    settler *self = state;
    hf_cell *to = batch->cells;
    const hf_cell *const last = batch->cells + batch->count;
    for (const hf_cell *start = batch->cells, *end; start < last; start = end) {
        bool is_plain = start->key.type == HF_TYPE_PUT;
        for (end = start + 1; end < last && same_row(&start->key, &end->key); end++)
            is_plain = is_plain && end->key.type == HF_TYPE_PUT &&
                       hf_key_compare_in_row(&end[-1].key, &end->key) < 0;
        size_t count = (size_t)(end - start);
        if (is_plain) {
            if (to != start)
                memmove(to, start, count * sizeof *to);
            to += count;
            continue;
        }
        HF_TRY(sort_row(self, start, count, err));
        HF_TRY(find_hiding_markers(self, err));
        HF_TRY(keep_harmless(self, &to, err));
    }
    batch->count = (size_t)(to - batch->cells);
    return HF_OK;
}

/* A row that cannot be held gives no view of what follows a marker, so all of them are applied. */
static hf_status apply_markers(hf_batch *batch, void *state, hf_error *err)
{
    settler *self = state;
    for (size_t i = !self->last.present; i < batch->count; i++)
        HF_TRY(check_tie(self->copy, i ? &batch->cells[i - 1] : &self->last.cell, &batch->cells[i],
                         err));
    HF_TRY(hf_hold_cell(&self->last, &batch->cells[batch->count - 1], err));
    size_t kept = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const hf_cell *cell = &batch->cells[i];
        if (hf_type_is_marker(cell->key.type))
            self->copy->applied_markers++;
        else if (cell->key.type == HF_TYPE_MASKED_PUT)
            self->copy->hidden_puts++;
        else
            batch->cells[kept++] = as_stored(*cell);
    }
    batch->count = kept;
    return HF_OK;
}

static hf_status settle_large_row(hf_cursor **out, hf_cursor *row, void *state, hf_error *err)
{
    settler *self = state;
    HF_TRY(hf_cursor_sort(&row, self->context, row, HF_ORDER_CELL, err));
    return hf_cursor_rewrite(out, row, apply_markers, self, NULL, err);
}

static void free_settler(void *state)
{
    settler *self = state;
    free(self->order.items);
    free(self->row.items);
    free(self->hides.items);
    for (size_t i = 0; i < LIST_COUNT; i++)
        free(self->innocent[i].items);
    hf_masks_release(&self->masks);
    hf_held_release(&self->last);
    free(self);
}

hf_status hf_copy_settle_rows(hf_cursor **out, hf_cursor *input, hf_copy *copy, hf_context *context,
                              hf_error *err)
{
    settler *self = malloc(sizeof *self);
    if (!self) {
        hf_cursor_free(input);
        return hf_fail_memory(err);
    }
    *self = (settler){copy, .context = context};
    hf_group_plan rows = {
        same_row, settle_rows, settle_large_row, HF_MAX(context->memory / 16, HF_MIB),
        self,     free_settler};
    return hf_cursor_groups(out, input, &rows, err);
}
