#include "core/cell/merge.h"
#include "tests/support/hfiles.h"

#define MOST_INPUTS 12

typedef struct {
    test_cells cells[MOST_INPUTS];
    hf_bytes first_rows[MOST_INPUTS];
    size_t opened;
    size_t padded_batches; /* how many more are declared so */
} inputs;

static hf_status declare_padding(hf_batch *batch, void *state, hf_error *err)
{
    inputs *all = state;
    (void)err;
    batch->padded = all->padded_batches > 0;
    for (size_t i = 0; batch->padded && i < batch->count; i++)
        batch->cells[i] = hf_cell_copy(test_arena(), &batch->cells[i]);
    all->padded_batches -= batch->padded;
    return HF_OK;
}

static hf_status open_input(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    inputs *all = state;
    all->opened++;
    HF_TRY(hf_cursor_over_cells(out, all->cells[index].items, all->cells[index].count, err));
    return hf_cursor_rewrite(out, *out, declare_padding, all, NULL, err);
}

static hf_cursor *merge_of(inputs *all, size_t count, bool lazy, bool by_seqid)
{
    for (size_t i = 0; i < count; i++)
        all->first_rows[i] = all->cells[i].count ? all->cells[i].items->key.row : HF_NO_BYTES;
    hf_merge_plan plan = {.count = count,
                          .open = open_input,
                          .state = all,
                          .first_rows = lazy ? all->first_rows : NULL,
                          .by_seqid = by_seqid};
    hf_cursor *merge;
    assert_ok(hf_cursor_merge(&merge, &plan, &test_error));
    return merge;
}

/* The rows come to share a prefix, but for a few that leave it early and so sort last. */
static void prefix_rows(test_cells cells, size_t length, test_random *random)
{
    for (size_t i = 0; i < cells.count; i++) {
        hf_bytes *row = &cells.items[i].key.row;
        uint8_t *longer = hf_arena_bytes(test_arena(), length + row->len);
        require(longer);
        memset(longer, 'm', length);
        hf_bytes_put(longer + length, *row);
        if (length && test_random_below(random, 20) == 0)
            longer[test_random_below(random, length)] = 'z';
        *row = hf_bytes_at(longer, length + row->len);
    }
}

static void a_merge_is_a_stable_sort_of_its_inputs(void **state)
{
    (void)state;
    test_random random = {1};
    for (size_t round = 0; round < 120; round++) {
        test_cells cells = test_random_cells(&random, test_random_below(&random, 3000), false);
        prefix_rows(cells, round % 7 ? test_random_below(&random, 80) : 0, &random);
        size_t count = 1 + round % MOST_INPUTS;
        size_t paddings[] = {0, test_random_below(&random, 2 * count), SIZE_MAX, SIZE_MAX};
        inputs all = {.padded_batches = paddings[test_random_below(&random, HF_COUNT(paddings))]};
        for (size_t i = 0, taken = 0; i < count; i++) {
            size_t left = cells.count - taken;
            all.cells[i] = (test_cells){
                cells.items + taken, i + 1 < count ? test_random_below(&random, left + 1) : left};
            test_sort_cells(all.cells[i]);
            taken += all.cells[i].count;
        }
        test_cells merged = test_collect(merge_of(&all, count, round % 5 < 3, false));
        test_sort_cells(cells);
        assert_cells_equal(merged, cells);
    }
}

static void a_higher_sequence_id_wins_a_tie_before_rank(void **state)
{
    (void)state;
    inputs all = {.cells = {TEST_CELLS("r/f:q/1/Put/first"), TEST_CELLS("r/f:q/1/Put/later")}};
    all.cells[1].items->seqid = 1;
    assert_bytes_text(test_collect(merge_of(&all, 2, false, true)).items->value, "later");
    assert_bytes_text(test_collect(merge_of(&all, 2, false, false)).items->value, "first");
}

static void an_input_is_opened_when_its_rows_are_reached(void **state)
{
    (void)state;
    inputs all = {.cells = {TEST_CELLS("x/f:q/1"), TEST_CELLS("a/f:q/1", "b/f:q/1")}};
    hf_cursor *merge = merge_of(&all, 2, true, false);
    const hf_cell *cell;
    for (size_t i = 0; i < 3; i++) {
        assert_ok(hf_cursor_next(&cell, merge, &test_error));
        assert_int_equal(all.opened, i < 2 ? 1 : 2);
    }
    hf_cursor_free(merge);
}

static void a_later_cell_does_not_carry_its_equal_past_a_tie(void **state)
{
    (void)state;
    inputs all = {.cells = {TEST_CELLS("a/f:q/1", "r/f:q/1/Put/low", "r/f:q/1/Put/high"),
                            TEST_CELLS("r/f:q/1/Put/middle")}};
    require(all.cells[0].items && all.cells[1].items);
    all.cells[0].items[2].seqid = 2;
    all.cells[1].items->seqid = 1;
    assert_bytes_text(test_collect(merge_of(&all, 2, false, true)).items[1].value, "middle");
}

static void an_unsorted_input_is_refused_with_both_keys(void **state)
{
    (void)state;
    inputs all = {.cells = {TEST_CELLS("a/f:q/1"), TEST_CELLS("b/f:q/1", "b/f:q/2")}};
    hf_cursor *merge = merge_of(&all, 2, false, false);
    const hf_cell *cell;
    assert_fails(hf_cursor_next(&cell, merge, &test_error), HF_EORDER,
                 "b/f:q/2/Put comes after b/f:q/1/Put");
    hf_cursor_free(merge);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_merge_is_a_stable_sort_of_its_inputs),
        cmocka_unit_test(a_higher_sequence_id_wins_a_tie_before_rank),
        cmocka_unit_test(an_input_is_opened_when_its_rows_are_reached),
        cmocka_unit_test(a_later_cell_does_not_carry_its_equal_past_a_tie),
        cmocka_unit_test(an_unsorted_input_is_refused_with_both_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
