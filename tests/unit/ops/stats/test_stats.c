/* Statistics, against a plain count of the same cells. */
#include "core/ops/stats/stats.h"
#include "tests/support/hfiles.h"

/* In batches and parts of seeded sizes, as a scan would deliver them. */
static void gather(hf_stats *total, test_cells cells, test_random *random)
{
    hf_stats part = {0};
    for (size_t at = 0; at < cells.count;) {
        size_t count = 1 + test_random_below(random, HF_MIN(cells.count - at, 12));
        hf_batch batch = {.cells = cells.items + at, .count = count};
        at += count;
        assert_ok(hf_stats_add(&part, &batch, HF_ORDER_CELL, &test_error));
        if (at == cells.count || test_random_below(random, 2))
            assert_ok(hf_stats_absorb(total, &part, &test_error));
    }
    assert_ok(hf_stats_finish(total, &test_error));
    hf_stats_release(&part);
}

static void assert_same_values(const hf_distribution *actual, hf_distribution *expected)
{
    assert_ok(hf_distribution_settle(expected, &test_error));
    assert_int_equal(actual->listed.count, expected->listed.count);
    assert_memory_equal(actual->listed.items, expected->listed.items,
                        expected->listed.count * sizeof(hf_frequency));
    hf_distribution_release(expected);
}

static void rows_and_columns_are_joined_across_parts(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        test_random random = {seed};
        test_cells cells = test_random_cells(&random, 1 + test_random_below(&random, 400), true);
        test_sort_cells(cells);
        hf_stats stats = {0};
        gather(&stats, cells, &random);

        hf_distribution widths = {0}, sizes = {0}, depths = {0};
        uint64_t width = 0, size = 0, depth = 0, greatest = 0;
        hf_bytes largest = HF_NO_BYTES;
        for (size_t i = 0; i < cells.count; i++) {
            const hf_cell *cell = &cells.items[i];
            bool last = i + 1 == cells.count;
            width++, depth++;
            size += 8 + hf_key_size(&cell->key) + cell->value.len +
                    (cell->tags.len ? 2 + cell->tags.len : 0);
            if (last || !hf_key_same_column(&cell->key, &cell[1].key)) {
                hf_distribution_add(&depths, depth);
                depth = 0;
            }
            if (last || !hf_bytes_equal(cell->key.row, cell[1].key.row)) {
                hf_distribution_add(&widths, width);
                hf_distribution_add(&sizes, size);
                largest = size > greatest ? cell->key.row : largest;
                greatest = HF_MAX(size, greatest);
                width = size = 0;
            }
        }
        assert_int_equal(stats.counts.cells, cells.count);
        assert_int_equal(stats.times.count, cells.count);
        assert_bytes_equal(hf_buffer_bytes(&stats.largest.rows[0].row), largest);
        assert_same_values(&stats.measures[HF_MEASURE_ROW_CELLS], &widths);
        assert_same_values(&stats.measures[HF_MEASURE_ROW_SIZE], &sizes);
        assert_same_values(&stats.measures[HF_MEASURE_VERSIONS], &depths);
        hf_stats_release(&stats);
    }
}

static void a_raw_key_is_no_more_than_its_bytes(void **state)
{
    (void)state;
    hf_stats part = {0}, total = {0};
    hf_batch batch = {.cells = &(hf_cell){.key.row = HF_LITERAL("key")}, .count = 1};
    assert_ok(hf_stats_add(&part, &batch, HF_ORDER_RAW, &test_error));
    assert_ok(hf_stats_absorb(&total, &part, &test_error));
    assert_ok(hf_stats_finish(&total, &test_error));
    assert_int_equal(total.measures[HF_MEASURE_KEY_SIZE].max, 3);
    assert_int_equal(total.times.count, 0);
    hf_stats_release(&part);
    hf_stats_release(&total);
}

static void a_distribution_is_exact_for_small_and_large_values(void **state)
{
    (void)state;
    hf_distribution total = {0}, part = {0};
    for (uint64_t i = 0; i < 20000; i++) {
        hf_distribution_add(&part, 1 + i * 7919 % 10000);
        if (i % 3000 == 0)
            hf_distribution_absorb(&total, &part);
    }
    hf_distribution_absorb(&total, &part);
    assert_ok(hf_distribution_settle(&total, &test_error));
    require(total.count == 20000 && total.min == 1 && total.max == 10000);
    assert_int_equal(hf_distribution_percentile(&total, 50), 5000);
    assert_int_equal(hf_distribution_percentile(&total, 99), 9900);
    assert_int_equal(hf_distribution_between(&total, 500, 519), 40);
    assert_float_equal(hf_distribution_mean(&total), 5000.5, 0.001);
    assert_float_equal(hf_distribution_deviation(&total), 2886.8235, 0.001);
    hf_distribution_release(&total);
    hf_distribution_release(&part);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_and_columns_are_joined_across_parts),
        cmocka_unit_test(a_raw_key_is_no_more_than_its_bytes),
        cmocka_unit_test(a_distribution_is_exact_for_small_and_large_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
