#include "core/sort/passes.h"
#include "tests/support/hfiles.h"

#define MOST_INPUTS 90

typedef struct {
    hf_lender lender;
    size_t shed_memory, sheddings;
    test_cells cells[MOST_INPUTS];
    hf_bytes first_rows[MOST_INPUTS];
    uint32_t ranks[MOST_INPUTS];
    size_t unranked; /* the input that gives each cell's rank, if there is one */
    uint32_t own_ranks[512];
    size_t open_count, most_open;
} inputs;

static void shed(hf_lender *lender)
{
    lender->memory = ((inputs *)lender)->shed_memory;
    ((inputs *)lender)->sheddings++;
}

static hf_status describe(hf_batch *batch, void *state, hf_error *err)
{
    inputs *all = state;
    (void)err;
    all->lender = (hf_lender){100 * HF_KIB, shed};
    batch->path = "some/file";
    batch->lender = &all->lender;
    return HF_OK;
}

static hf_status give_ranks(hf_batch *batch, void *state, hf_error *err)
{
    inputs *all = state;
    (void)err;
    batch->inputs = all->own_ranks;
    for (size_t i = 0; i < batch->count; i++)
        batch->inputs[i] = 2 * (uint32_t)(batch->cells[i].value.len % MOST_INPUTS) + 1;
    return HF_OK;
}

static void note_closing(void *state)
{
    ((inputs *)state)->open_count--;
}

static hf_status open_input(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    inputs *all = state;
    all->open_count++;
    all->most_open = HF_MAX(all->most_open, all->open_count);
    HF_TRY(
        hf_cursor_rewrite(out, test_cursor(all->cells[index]), describe, all, note_closing, err));
    return index == all->unranked ? hf_cursor_rewrite(out, *out, give_ranks, all, NULL, err)
                                  : HF_OK;
}

static hf_context *small_context(void)
{
    hf_context *context;
    assert_ok(hf_context_create(&context, &(hf_context_options){.memory = HF_MIB}, &test_error));
    return context;
}

/* The origin joins the sequence id, so that one comparison covers both. */
static hf_status show_origins(hf_batch *batch, void *state, hf_error *err)
{
    (void)state, (void)err;
    for (size_t i = 0; i < batch->count; i++)
        batch->cells[i].seqid = batch->cells[i].seqid << 16 | batch->inputs[i];
    return HF_OK;
}

static test_cells with_origins(hf_cursor *merge)
{
    assert_ok(hf_cursor_rewrite(&merge, merge, show_origins, NULL, NULL, &test_error));
    return test_collect(merge);
}

/* Slices of one list, so that many keys tie, and some inputs end before others start. */
static void make_inputs(inputs *all, size_t count, test_random *random)
{
    test_cells pool = test_random_cells(random, 1200, true);
    test_sort_cells(pool);
    size_t longest = test_random_below(random, 2) ? 60 : 600;
    for (size_t i = 0; i < count; i++) {
        size_t length = test_random_below(random, longest);
        size_t start = test_random_below(random, 4) * 200;
        hf_cell *cells = hf_arena_array(test_arena(), length + 1, sizeof *cells);
        require(cells);
        for (size_t j = 0; j < length; j++) {
            cells[j] = pool.items[start + j];
            cells[j].seqid = test_random_below(random, 3);
        }
        all->cells[i] = (test_cells){cells, length};
        all->first_rows[i] = pool.items[start].key.row;
        all->ranks[i] = 2 * (uint32_t)i;
    }
}

static void it_gives_what_one_merge_does_with_few_inputs_open(void **state)
{
    (void)state;
    test_random random = {1};
    hf_context *context = small_context();
    for (size_t round = 0; round < 48; round++) {
        size_t count = MOST_INPUTS - test_random_below(&random, MOST_INPUTS - 10);
        bool has_ranks = round & 1;
        inputs all = {.unranked = has_ranks ? count - 1 : SIZE_MAX,
                      .shed_memory = round & 8 ? 0 : 100 * HF_KIB};
        make_inputs(&all, count, &random);
        hf_merge_plan plan = {.count = count,
                              .open = open_input,
                              .state = &all,
                              .first_rows = round & 2 ? all.first_rows : NULL,
                              .ranks = has_ranks ? all.ranks : NULL,
                              .ranked_count = has_ranks ? count - 1 : 0,
                              .by_seqid = round & 4};
        hf_cursor *merge;
        assert_ok(hf_cursor_merge(&merge, &plan, &test_error));
        test_cells expected = with_origins(merge);
        all.most_open = 0;
        assert_ok(hf_cursor_merge_in_passes(&merge, context, &plan, &test_error));
        assert_cells_equal(with_origins(merge), expected);
        require((all.shed_memory == 0 || all.most_open <= 10) && context->merging == 0);
    }
    hf_context_free(context);
}

static void an_input_that_waits_in_a_run_is_held_to_its_order(void **state)
{
    (void)state;
    hf_context *context = small_context();
    test_cells faulty[] = {TEST_CELLS("b/f:q/1", "b/f:q/2"), TEST_CELLS("a/f:q/1")};
    for (size_t round = 0; round < 2 * HF_COUNT(faulty); round++) {
        inputs all = {.unranked = SIZE_MAX, .shed_memory = round % 2 * 100 * HF_KIB};
        for (size_t i = 0; i < 20; i++) {
            all.cells[i] = i == 15 ? faulty[round / 2] : TEST_CELLS("b/f:q/1", "c/f:q/1");
            all.first_rows[i] = HF_LITERAL("b");
        }
        hf_merge_plan plan = {20, open_input, &all, .first_rows = all.first_rows};
        hf_cursor *merge;
        const hf_cell *cell;
        assert_ok(hf_cursor_merge_in_passes(&merge, context, &plan, &test_error));
        assert_fails(hf_cursor_next(&cell, merge, &test_error), HF_EORDER, "out of order");
        assert_string_equal(test_error.path, "some/file");
        hf_cursor_free(merge);
        require(context->merging == 0);
    }
    hf_context_free(context);
}

static void a_short_read_parks_one_batch_of_each_input(void **state)
{
    (void)state;
    test_random random = {2};
    test_cells cells = test_random_cells(&random, 3000, false);
    test_sort_cells(cells);
    hf_context *context = small_context();
    inputs all = {.unranked = SIZE_MAX};
    for (size_t i = 0; i < 12; i++)
        all.cells[i] = cells;
    hf_merge_plan plan = {.count = 12, .open = open_input, .state = &all};
    hf_cursor *merge;
    const hf_cell *cell;
    context->memory = 2 * HF_MIB;
    assert_ok(hf_cursor_merge_in_passes(&merge, context, &plan, &test_error));
    assert_ok(hf_cursor_next(&cell, merge, &test_error));
    require(all.open_count == 12 && all.sheddings == 4);
    hf_cursor_free(merge);
    hf_context_free(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_gives_what_one_merge_does_with_few_inputs_open),
        cmocka_unit_test(a_short_read_parks_one_batch_of_each_input),
        cmocka_unit_test(an_input_that_waits_in_a_run_is_held_to_its_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
