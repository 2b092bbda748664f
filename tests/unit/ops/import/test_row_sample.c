#include "tests/support/support.h"

#include <stdio.h>

#include "core/ops/import/row_sample.h"
#include "core/sort/record.h"

/* Of the rows row-000000 and so on, in steps of `stride` round and round, each `repeats` times. */
static hf_splits splits_of(size_t regions, size_t rows, size_t stride, size_t repeats)
{
    hf_row_sample sample = {.regions = regions};
    hf_buffer records = {0};
    for (size_t i = 0; i < rows * repeats; i++) {
        char row[32];
        snprintf(row, sizeof row, "row-%06zu", i * stride % rows);
        hf_record_append(&records, &(hf_cell){.key.row = hf_bytes_of(row)});
    }
    hf_splits splits;
    assert_ok(hf_row_sample_add(&sample, hf_buffer_bytes(&records), &test_error));
    assert_ok(hf_row_sample_splits(&splits, &sample, test_arena(), &test_error));
    hf_row_sample_release(&sample);
    hf_buffer_release(&records);
    return splits;
}

static void few_rows_are_divided_exactly_by_short_keys(void **state)
{
    (void)state;
    hf_splits splits = splits_of(4, 400, 7, 3);
    assert_int_equal(splits.count, 3);
    assert_bytes_text(splits.keys[0], "row-0001");
    assert_bytes_text(splits.keys[2], "row-0003");
    assert_int_equal(splits_of(5, 2, 1, 9).count, 1);
    assert_int_equal(splits_of(5, 0, 1, 1).count, 0);
}

static void many_rows_are_divided_evenly_whatever_their_order(void **state)
{
    (void)state;
    hf_splits splits = splits_of(10, 150000, 1, 1), shuffled = splits_of(10, 150000, 7919, 2);
    assert_int_equal(splits.count, 9);
    for (size_t i = 0; i < splits.count; i++) {
        assert_bytes_equal(shuffled.keys[i], splits.keys[i]);
        char digits[] = "000000";
        hf_bytes_put((uint8_t *)digits, hf_bytes_after(splits.keys[i], 4));
        assert_in_range(strtoul(digits, NULL, 10), 15000 * (i + 1) - 1500, 15000 * (i + 1) + 1500);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(few_rows_are_divided_exactly_by_short_keys),
        cmocka_unit_test(many_rows_are_divided_evenly_whatever_their_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
