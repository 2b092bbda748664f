#include "core/cell/merge.h"

#include "core/base/array.h"
#include "core/cell/order.h"
#include "core/cell/sort_word.h"

#define CELLS_PER_BATCH 512
#define LONGEST_PREFIX 64
#define FEW_INPUTS 8
#define ORIGINS_PER_STEP 8

typedef struct {
    uint64_t high, low; /* of the row after the prefix: 15 bytes and, as in a sort word, a length */
    uint64_t family, qualifier; /* sort words */
} key_words;

struct input {
    key_words words; /* of its next cell */
    hf_cursor *cursor;
    hf_batch batch; /* what is left of it */
    hf_held_cell last;
    hf_bytes first_row;
    uint32_t index, rank;
    const hf_cell *batch_start;
    size_t last_run; /* how many cells it gave at its last turn */
};

struct merge {
    hf_cursor base;
    hf_merge_plan plan;
    struct input *inputs; /* in the order in which they are opened */
    size_t opened;
    /* The open inputs by their next cells, the top one last. A heap takes twice the comparisons. */
    struct input **line;
    size_t line_count;
    bool top_is_spent; /* its last cells are still lent out, so it is refilled on the next call */
    bool uses_words;
    hf_bytes prefix; /* of every row so far; NULL before the first */
    uint8_t prefix_storage[LONGEST_PREFIX];
    hf_cell cells[CELLS_PER_BATCH];
    uint32_t origins[CELLS_PER_BATCH + ORIGINS_PER_STEP];
};

static HF_ALWAYS_INLINE key_words words_of(const struct merge *merge, const hf_cell *cell)
{
    if (!merge->uses_words)
        return (key_words){0};
    hf_bytes rest = {HF_PAST(cell->key.row.ptr, merge->prefix.len),
                     cell->key.row.len - merge->prefix.len};
    key_words words = {.family = hf_sort_word(cell->key.family),
                       .qualifier = hf_sort_word(cell->key.qualifier)};
    words.high = rest.len >= 8 ? hf_load_be64(rest.ptr) : hf_sort_word(rest) & ~UINT64_C(0xFF);
    words.low =
        rest.len >= 8 ? hf_sort_word(hf_bytes_at(rest.ptr + 8, rest.len - 8)) + 8 : rest.len;
    return words;
}

static inline void load_word(const struct merge *merge, struct input *input)
{
    input->words = words_of(merge, input->batch.cells);
}

/* The batch is in order, so what its first and last rows share, all its rows do. */
static void narrow_prefix(struct merge *merge, const hf_batch *batch)
{
    if (!merge->uses_words)
        return;
    hf_bytes first = batch->cells->key.row, last = batch->cells[batch->count - 1].key.row;
    if (!merge->prefix.ptr) {
        merge->prefix = hf_bytes_at(merge->prefix_storage, HF_MIN(first.len, LONGEST_PREFIX));
        hf_bytes_put(merge->prefix_storage, hf_bytes_at(first.ptr, merge->prefix.len));
    }
    size_t shared =
        HF_MIN(hf_bytes_common(merge->prefix, first), hf_bytes_common(merge->prefix, last));
    if (shared == merge->prefix.len && batch->padded)
        return;
    merge->uses_words = batch->padded;
    merge->prefix.len = batch->padded ? shared : 0;
    for (size_t i = 0; i < merge->line_count; i++)
        load_word(merge, merge->line[i]);
}

static inline uint32_t rank_of(const struct input *input, const hf_cell *cell)
{
    return input->batch.inputs ? input->batch.inputs[cell - input->batch_start] : input->rank;
}

/* Whether a cell of `a` comes before the next of `b`. */
static bool cell_precedes(const struct merge *merge, const struct input *a, const hf_cell *left,
                          const struct input *b)
{
    const hf_cell *right = b->batch.cells;
    int order = merge->uses_words ? hf_compare_columns_padded(&left->key, &right->key) : 0;
    if (order == 0)
        order = merge->uses_words ? hf_key_compare_in_column(&left->key, &right->key)
                                  : hf_key_compare_by(merge->plan.order, &left->key, &right->key);
    if (order != 0)
        return order < 0;
    if (merge->plan.by_seqid && left->seqid != right->seqid)
        return (int64_t)left->seqid > (int64_t)right->seqid;
    return rank_of(a, left) < rank_of(b, right);
}

static HF_ALWAYS_INLINE bool words_precede(const struct merge *merge, const struct input *a,
                                           const hf_cell *cell, key_words words,
                                           const struct input *b)
{
    if ((words.high ^ b->words.high) | (words.low ^ b->words.low))
        return (words.high < b->words.high) |
               ((words.high == b->words.high) & (words.low < b->words.low));
    if ((uint8_t)words.low <= 8 + HF_WORD_BYTES) {
        if (words.family != b->words.family)
            return words.family < b->words.family;
        if ((uint8_t)words.family <= HF_WORD_BYTES && words.qualifier != b->words.qualifier)
            return words.qualifier < b->words.qualifier;
    }
    return cell_precedes(merge, a, cell, b);
}

static HF_ALWAYS_INLINE bool precedes(const struct merge *merge, const struct input *a,
                                      const struct input *b)
{
    return words_precede(merge, a, a->batch.cells, a->words, b);
}

static inline struct input *top_of(const struct merge *merge)
{
    return merge->line[merge->line_count - 1];
}

static inline const struct input *runner_up(const struct merge *merge)
{
    return merge->line_count > 1 ? merge->line[merge->line_count - 2] : NULL;
}

/* Moves the last input to its place, which is among the first `places`. */
static HF_ALWAYS_INLINE void move_back(struct merge *merge, size_t places)
{
    struct input **line = merge->line, *moved = top_of(merge);
    size_t low = 0;
    for (size_t high = places - 1; low < high;) {
        size_t middle = (low + high) / 2;
        if (precedes(merge, moved, line[middle]))
            low = middle + 1;
        else
            high = middle;
    }
    if (merge->line_count - low > FEW_INPUTS) {
        memmove(line + low + 1, line + low, (merge->line_count - 1 - low) * sizeof(struct input *));
    } else {
        /* A fixed size needs no call, and the line has room for it. */
        struct input *few[FEW_INPUTS];
        memcpy(few, line + low, sizeof few);
        memcpy(line + low + 1, few, sizeof few);
    }
    line[low] = moved;
}

static void place_top(struct merge *merge)
{
    if (merge->line_count > 1 && !precedes(merge, top_of(merge), runner_up(merge)))
        move_back(merge, merge->line_count - 1);
}

static void close_input(struct input *input)
{
    hf_cursor_free(input->cursor);
    input->cursor = NULL;
    hf_held_release(&input->last);
}

/* HF_END closes the input. */
static hf_status refill(struct merge *merge, struct input *input, hf_error *err)
{
    hf_status status = hf_cursor_next_batch(&input->batch, input->cursor, err);
    if (status == HF_END)
        close_input(input);
    if (status != HF_OK)
        return status;
    HF_TRY(hf_batch_check_order(&input->last, merge->plan.order, &input->batch, err));
    if (!merge->plan.ranks || input->index < merge->plan.ranked_count)
        input->batch.inputs = NULL;
    input->batch_start = input->batch.cells;
    narrow_prefix(merge, &input->batch);
    load_word(merge, input);
    return HF_OK;
}

static HF_ALWAYS_INLINE bool is_due_by(const struct merge *merge, const hf_cell *cell)
{
    return merge->opened < merge->plan.count &&
           hf_row_compare(merge->plan.order, merge->inputs[merge->opened].first_row,
                          cell->key.row) <= 0;
}

static inline bool next_input_is_due(const struct merge *merge)
{
    return merge->opened < merge->plan.count &&
           (merge->line_count == 0 || is_due_by(merge, top_of(merge)->batch.cells));
}

static hf_status prepare(struct merge *merge, hf_error *err)
{
    if (merge->top_is_spent) {
        hf_status status = refill(merge, top_of(merge), err);
        HF_TRY(status);
        merge->top_is_spent = false;
        if (status == HF_END)
            merge->line_count--;
        else
            place_top(merge);
    }
    while (next_input_is_due(merge)) {
        struct input *input = &merge->inputs[merge->opened++];
        hf_key floor = hf_key_first_of_row(input->first_row);
        if (input->first_row.len)
            HF_TRY(hf_hold_key(&input->last, &floor, err));
        hf_cursor *opened = NULL;
        HF_TRY(merge->plan.open(&opened, input->index, merge->plan.state, err));
        input->cursor = opened;
        hf_status status = refill(merge, input, err);
        HF_TRY(status);
        if (status == HF_OK) {
            merge->line[merge->line_count++] = input;
            place_top(merge);
        }
    }
    return merge->line_count ? HF_OK : HF_END;
}

/* Whether this cell of the top input comes before all that the others have. */
static HF_ALWAYS_INLINE bool stays_ahead(const struct merge *merge, const hf_cell *cell,
                                         key_words words, const struct input *rival)
{
    return (!rival || words_precede(merge, top_of(merge), cell, words, rival)) &&
           !is_due_by(merge, cell);
}

/* The same for all its cells up to this one. Among equal keys, a later one may have a greater id.
 */
static HF_ALWAYS_INLINE bool all_stay_ahead(const struct merge *merge, const hf_cell *last,
                                            const struct input *rival)
{
    return stays_ahead(merge, last, words_of(merge, last), rival) &&
           (!rival || top_of(merge)->batch.known == HF_BATCH_PLAIN ||
            hf_key_compare_by(merge->plan.order, &last->key, &rival->batch.cells->key) != 0);
}

static HF_ALWAYS_INLINE bool share_column(const hf_key *a, const hf_key *b)
{
    return hf_equal_padded(a->qualifier, b->qualifier) && hf_equal_padded(a->row, b->row) &&
           hf_equal_padded(a->family, b->family);
}

static HF_ALWAYS_INLINE void pass_cells(struct merge *merge, struct input *top, uint32_t *origins,
                                        size_t count)
{
    const uint32_t rank = top->rank;
    if (top->batch.inputs)
        memcpy(origins, top->batch.inputs + (top->batch.cells - top->batch_start),
               count * sizeof *origins);
    else if (count == 1)
        *origins = rank;
    else /* in steps that a compiler makes one store each */
        for (size_t i = 0; i < count; i += ORIGINS_PER_STEP) {
            for (size_t j = 0; j < ORIGINS_PER_STEP; j++)
                origins[i + j] = rank;
        }
    top->batch.cells += count;
    merge->top_is_spent = (top->batch.count -= count) == 0;
}

/* Moves cells from the top input for as long as they stay ahead of the runner-up. */
static HF_ALWAYS_INLINE void take_from_top(struct merge *merge, hf_batch *batch)
{
    struct input *top = top_of(merge);
    const struct input *rival = runner_up(merge);
    const hf_cell *cells = top->batch.cells;
    size_t most = HF_MIN(top->batch.count, CELLS_PER_BATCH - batch->count), count = 1;
    /* Rows tend to be alike, so one comparison may cover a whole run. */
    if (top->last_run > 2 && top->last_run <= most) {
        const hf_cell *guess = &cells[top->last_run - 1];
        count = all_stay_ahead(merge, guess, rival) ? top->last_run : 1;
    }
    for (; count < most; count++) {
        top->words = words_of(merge, &cells[count]);
        if (!stays_ahead(merge, &cells[count], top->words, rival))
            break;
    }

    hf_cell *to = merge->cells + batch->count;
    batch->padded &= top->batch.padded;
    batch->known = HF_MIN(batch->known, top->batch.known);
    if (batch->known == HF_BATCH_PLAIN && batch->count && share_column(&to[-1].key, &cells->key))
        batch->known = HF_BATCH_SORTED;
    if (count == 1)
        *to = *cells;
    else
        memcpy(to, cells, count * sizeof *to);
    pass_cells(merge, top, merge->origins + batch->count, count);
    batch->count += count;
    if (count < most)
        top->last_run = count;
    if (count < most && merge->opened == merge->plan.count) {
        move_back(merge, merge->line_count - 1);
    } else if (!merge->top_is_spent) {
        load_word(merge, top);
        place_top(merge);
    }
}

/* Where nothing comes between them, an input's cells need no copy. */
static bool lend_top(struct merge *merge, hf_batch *batch)
{
    struct input *top = top_of(merge);
    size_t count = HF_MIN(top->batch.count, CELLS_PER_BATCH);
    const hf_cell *last = &top->batch.cells[count - 1];
    if (!all_stay_ahead(merge, last, runner_up(merge)))
        return false;
    batch->cells = top->batch.cells;
    batch->count = count;
    batch->padded = top->batch.padded;
    batch->known = top->batch.known;
    pass_cells(merge, top, merge->origins, count);
    if (!merge->top_is_spent) {
        load_word(merge, top);
        place_top(merge);
    }
    return true;
}

static hf_status merge_next(hf_cursor *self, hf_batch *batch, hf_error *err)
{
    struct merge *merge = (struct merge *)self;
    hf_status status = prepare(merge, err);
    if (status != HF_OK)
        return status;
    batch->cells = merge->cells;
    batch->inputs = merge->origins;
    batch->padded = true;
    batch->known = HF_BATCH_PLAIN;
    if (merge->plan.count == 1) {
        batch->path = top_of(merge)->batch.path;
        batch->offset = top_of(merge)->batch.offset;
    }
    if (lend_top(merge, batch))
        return HF_OK;
    do
        take_from_top(merge, batch);
    while (!merge->top_is_spent && batch->count < CELLS_PER_BATCH && !next_input_is_due(merge));
    return HF_OK;
}

static void merge_free(hf_cursor *self)
{
    struct merge *merge = (struct merge *)self;
    for (size_t i = 0; merge->inputs && i < merge->opened; i++)
        close_input(&merge->inputs[i]);
    if (merge->plan.free_state)
        merge->plan.free_state(merge->plan.state);
    free(merge->inputs);
    free(merge->line);
    free(merge);
}

static int compare_first_rows(const void *a, const void *b, void *order)
{
    const struct input *left = a;
    const struct input *right = b;
    int rows = hf_row_compare(*(hf_order *)order, left->first_row, right->first_row);
    return rows != 0 ? rows : (left->index > right->index) - (left->index < right->index);
}

hf_status hf_cursor_merge(hf_cursor **out, const hf_merge_plan *plan, hf_error *err)
{
    static const hf_cursor_ops ops = {merge_next, merge_free};
    struct merge *merge = malloc(sizeof *merge);
    *out = NULL;
    if (!merge) {
        if (plan->free_state)
            plan->free_state(plan->state);
        return hf_fail_memory(err);
    }
    /* A get makes a merge for a few cells, so the large arrays at the end are not cleared. */
    memset(merge, 0, offsetof(struct merge, cells));
    merge->base.ops = &ops;
    merge->plan = *plan;
    merge->uses_words = plan->count > 1 && hf_order_is_bytewise(plan->order);
    merge->inputs = calloc(plan->count + 1, sizeof *merge->inputs);
    merge->line = calloc(plan->count + FEW_INPUTS, sizeof *merge->line);
    if (!merge->inputs || !merge->line) {
        merge_free(&merge->base);
        return hf_fail_memory(err);
    }
    for (size_t i = 0; i < plan->count; i++) {
        merge->inputs[i].index = (uint32_t)i;
        merge->inputs[i].rank = i < plan->ranked_count ? plan->ranks[i] : (uint32_t)i;
        merge->inputs[i].first_row = plan->first_rows ? plan->first_rows[i] : HF_NO_BYTES;
    }
    qsort_r(merge->inputs, plan->count, sizeof *merge->inputs, compare_first_rows,
            &merge->plan.order);
    *out = &merge->base;
    return HF_OK;
}
