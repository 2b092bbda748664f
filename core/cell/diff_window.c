#include "core/cell/diff_window.h"

#define ALL_PARTS (HF_PART_TIMESTAMP | HF_PART_VALUE | HF_PART_TAGS)

void hf_diff_window_clear(hf_diff_window *window)
{
    window->sides[0].count = window->sides[1].count = window->changes.count = window->bytes = 0;
    hf_arena_reset(&window->arena);
}

hf_status hf_diff_window_add(hf_diff_window *window, size_t side, const hf_cell *cell,
                             hf_error *err)
{
    hf_cell *copy = hf_arena_array(&window->arena, 1, sizeof *copy);
    if (copy)
        *copy = hf_cell_copy(&window->arena, cell);
    HF_TRY(hf_arena_check(&window->arena, err));
    window->bytes += hf_key_size(&cell->key) + cell->value.len + cell->tags.len;
    return HF_ARRAY_PUSH(&window->sides[side], copy, err);
}

bool hf_diff_window_is_full(const hf_diff_window *window)
{
    return window->sides[0].count + window->sides[1].count >= HF_DIFF_WINDOW_CELLS ||
           window->bytes >= HF_DIFF_WINDOW_BYTES;
}

/* By type, then by each of `parts`. */
static int compare_parts(const hf_cell *a, const hf_cell *b, unsigned parts)
{
    int order = b->key.type - a->key.type;
    if (order == 0 && (parts & HF_PART_TIMESTAMP))
        order = (a->key.timestamp < b->key.timestamp) - (a->key.timestamp > b->key.timestamp);
    if (order == 0 && (parts & HF_PART_VALUE))
        order = hf_bytes_compare(a->value, b->value);
    if (order == 0 && (parts & HF_PART_TAGS))
        order = hf_bytes_compare(a->tags, b->tags);
    return order;
}

/* The other parts break ties, so that the pairs do not depend on the order of arrival. */
static int compare_for_pairing(const void *left, const void *right, void *parts)
{
    const hf_cell *a = *(hf_cell *const *)left, *b = *(hf_cell *const *)right;
    int order = compare_parts(a, b, *(const unsigned *)parts);
    return order != 0 ? order : compare_parts(a, b, ALL_PARTS);
}

static void add_change(hf_diff_window *window, const hf_cell *a, const hf_cell *b)
{
    window->changes.items[window->changes.count++] = (hf_change){.a = a, .b = b, .padded = true};
}

/* Makes changes of the pairs that agree in `parts`, and takes them off the sides. */
static void pair_by(hf_diff_window *window, unsigned parts)
{
    hf_cell_list *a = &window->sides[0], *b = &window->sides[1];
    if (a->count == 0 || b->count == 0)
        return;
    qsort_r(a->items, a->count, sizeof *a->items, compare_for_pairing, &parts);
    qsort_r(b->items, b->count, sizeof *b->items, compare_for_pairing, &parts);
    size_t at_a = 0, at_b = 0, kept_a = 0, kept_b = 0;
    while (at_a < a->count || at_b < b->count) {
        int order = at_a == a->count   ? 1
                    : at_b == b->count ? -1
                                       : compare_parts(a->items[at_a], b->items[at_b], parts);
        if (order == 0)
            add_change(window, a->items[at_a++], b->items[at_b++]);
        else if (order < 0)
            a->items[kept_a++] = a->items[at_a++];
        else
            b->items[kept_b++] = b->items[at_b++];
    }
    a->count = kept_a;
    b->count = kept_b;
}

/* Whether one cell is left on each side, and they hold the same value or time in another way. */
static bool last_two_are_akin(const hf_diff_window *window, unsigned ignored)
{
    if (window->sides[0].count != 1 || window->sides[1].count != 1)
        return false;
    const hf_cell *a = window->sides[0].items[0], *b = window->sides[1].items[0];
    return (ignored & HF_PART_VALUE) || hf_value_representations(a->value, b->value).a ||
           hf_timestamp_representations(a->key.timestamp, b->key.timestamp).a;
}

static int compare_changes(const void *left, const void *right)
{
    const hf_change *x = left, *y = right;
    const hf_cell *of_x = x->a ? x->a : x->b, *of_y = y->a ? y->a : y->b;
    int order = hf_key_compare_in_row(&of_x->key, &of_y->key);
    return order != 0 ? order : compare_parts(of_x, of_y, ALL_PARTS);
}

hf_status hf_diff_window_settle(hf_diff_window *window, uint64_t *same, unsigned ignored,
                                bool pairs_all, hf_error *err)
{
    hf_cell_list *a = &window->sides[0], *b = &window->sides[1];
    HF_TRY(HF_ARRAY_RESERVE(&window->changes, a->count + b->count, err));
    pair_by(window, ALL_PARTS & ~ignored);
    *same += window->changes.count;
    window->changes.count = 0;

    pair_by(window, HF_PART_TIMESTAMP);
    pair_by(window, HF_PART_VALUE);
    if (pairs_all || (ignored & HF_PART_TIMESTAMP) || last_two_are_akin(window, ignored))
        pair_by(window, 0);
    for (size_t i = 0; i < a->count; i++)
        add_change(window, a->items[i], NULL);
    for (size_t i = 0; i < b->count; i++)
        add_change(window, NULL, b->items[i]);
    HF_ARRAY_SORT(&window->changes, compare_changes);
    return HF_OK;
}

void hf_diff_window_release(hf_diff_window *window)
{
    free(window->sides[0].items);
    free(window->sides[1].items);
    free(window->changes.items);
    hf_arena_release(&window->arena);
    *window = (hf_diff_window){0};
}
