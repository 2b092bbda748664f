#include "core/cell/selection.h"
#include "core/hfile/read/row_count.h"
#include "tests/support/hfiles.h"

#define ROWS 400

/* Rows are mostly as long as the one before, and a few columns have two versions. */
static test_cells random_rows(test_random *random)
{
    test_cells cells = {hf_arena_array(test_arena(), 4 * ROWS, sizeof(hf_cell)), 0};
    require(cells.items);
    for (size_t row = 0; row < ROWS; row++) {
        const char *ending = test_random_below(random, 8) ? "" : "x";
        for (size_t left = 1 + test_random_below(random, 4); left > 0; left--)
            cells.items[cells.count++] =
                test_cell(hf_arena_printf(test_arena(), "%04zu%s/f:%zu/%zu/Put/v", row, ending,
                                          test_random_below(random, 12), left));
    }
    test_sort_cells(cells);
    return cells;
}

static hf_status count_rows(hf_row_count *count, test_cells cells, hf_row_range rows)
{
    hf_write_settings settings = hf_write_defaults();
    settings.block_size = 1024;
    settings.unchecked = true;
    settings.bloom = HF_BLOOM_NONE;
    hf_reader *reader;
    assert_ok(hf_reader_open(&reader, test_context(), test_write_hfile("file", cells, &settings),
                             &test_error));
    hf_status status = hf_reader_count_rows(count, reader, rows, rows, 0, &test_error);
    hf_reader_free(reader);
    return status;
}

static hf_bytes random_bound(test_random *random)
{
    return hf_bytes_of(hf_arena_printf(test_arena(), "%04zu", test_random_below(random, ROWS)));
}

static void any_range_is_counted_as_its_cells_say(void **state)
{
    (void)state;
    test_random random = {1};
    for (size_t round = 0; round < 40; round++) {
        test_cells cells = random_rows(&random);
        hf_row_range rows = {round % 2 ? random_bound(&random) : HF_NO_BYTES,
                             round % 3 ? random_bound(&random) : HF_NO_BYTES};
        hf_row_count expected = {0}, count;
        for (size_t i = 0; i < cells.count; i++) {
            const hf_key *key = &cells.items[i].key, *before = &cells.items[i - (i > 0)].key;
            if (!hf_row_range_holds(rows, HF_ORDER_CELL, key->row))
                continue;
            expected.cells++;
            expected.columns += i == 0 || !hf_key_same_column(before, key);
            expected.rows += i == 0 || !hf_bytes_equal(before->row, key->row);
        }
        assert_ok(count_rows(&count, cells, rows));
        assert_memory_equal(&count, &expected, sizeof count);
    }
}

static void a_cell_that_is_not_plain_is_left_to_the_rules(void **state)
{
    (void)state;
    test_random random = {2};
    for (size_t round = 0; round < 45; round++) {
        test_cells cells = random_rows(&random);
        hf_key *key = &cells.items[10 + test_random_below(&random, cells.count - 20)].key;
        if (round % 3 == 0)
            key->type = HF_TYPE_DELETE;
        else if (round % 3 == 1)
            key->family = HF_LITERAL("g");
        else
            key->row = HF_LITERAL("0000");
        hf_row_count count;
        assert_int_equal(count_rows(&count, cells, (hf_row_range){0}), HF_END);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_range_is_counted_as_its_cells_say),
        cmocka_unit_test(a_cell_that_is_not_plain_is_left_to_the_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
