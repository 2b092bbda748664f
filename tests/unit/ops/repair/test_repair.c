/* Whatever the files' order, names and damage, a repair yields the stable sort of their cells. */
#include "core/dataset/open/open.h"
#include "core/ops/repair/repair.h"
#include "tests/support/hfiles.h"

#define NOW 1700000000000

static const hf_repair_choices no_choices = {.family_source = HF_FAMILY_UNDECIDED};

static void write_as_is(const char *directory, const char *name, test_cells cells)
{
    hf_write_settings settings = hf_write_defaults();
    settings.unchecked = true;
    settings.bloom = HF_BLOOM_NONE;
    settings.block_size = 300;
    test_write_hfile(hf_arena_printf(test_arena(), "%s/%s", directory, name), cells, &settings);
}

static hf_repair survey(const char *directory, hf_repair_choices choices)
{
    hf_dataset *dataset;
    hf_dataset_options how = {.lenient = true};
    assert_ok(hf_dataset_build(&dataset, test_context(), test_path(directory), &how, &test_error));
    hf_repair repair = {.dataset = dataset, .choices = choices};
    assert_ok(hf_repair_examine(&repair, NOW, &test_error));
    return repair;
}

static void release(hf_repair *repair)
{
    hf_repair_release(repair);
    hf_dataset_free((hf_dataset *)repair->dataset);
}

static test_cells without_seqids(test_cells cells)
{
    for (size_t i = 0; i < cells.count; i++)
        cells.items[i].seqid = 0;
    return cells;
}

static test_cells repaired(const char *directory, hf_repair_choices choices)
{
    hf_repair repair = survey(directory, choices);
    require(!hf_repair_has_needs(&repair));
    hf_cursor *cursor;
    assert_ok(hf_repair_cells(&cursor, &repair, &test_error));
    test_cells cells = test_collect(cursor);
    release(&repair);
    return without_seqids(cells);
}

static void assert_needs(const char *directory, hf_repair_choices choices, hf_need_kind kind)
{
    hf_repair repair = survey(directory, choices);
    for (hf_need_kind each = 0; each < HF_NEED_COUNT; each++)
        require((repair.inputs.items[0].needs[each].message != NULL) == (each == kind));
    release(&repair);
}

static void test_the_first_of_equal_keys_is_that_of_the_first_path(void **state)
{
    (void)state;
    static const char *const names[] = {".tmp/a.top", "1.hfile", "_part", "a1", "deep/b", "z"};
    test_random random = {1};
    for (int round = 0; round < 20; round++) {
        const char *directory = hf_arena_printf(test_arena(), "mixed%d", round);
        test_cells all = without_seqids(test_random_cells(&random, 100 * HF_COUNT(names), true));
        for (size_t i = 0; i < all.count; i++)
            all.items[i].key.timestamp = NOW + (all.items[i].key.timestamp & 3);
        for (size_t i = 0; i < HF_COUNT(names); i++) {
            test_cells part = {all.items + 100 * i, 100};
            if (test_random_below(&random, 2))
                test_sort_cells(part);
            write_as_is(directory, names[i], part);
        }
        test_sort_cells(all);
        size_t kept = 1;
        for (size_t i = 1; i < all.count; i++) {
            if (hf_key_compare(&all.items[kept - 1].key, &all.items[i].key) != 0)
                all.items[kept++] = all.items[i];
        }
        require(kept < all.count);
        all.count = kept;
        hf_repair_choices choices = {.family_source = HF_FAMILY_FROM_CELLS,
                                     .empty_row = HF_LITERAL("unused"),
                                     .settles_duplicates = true,
                                     .duplicates = HF_DUPLICATES_FIRST};
        assert_cells_equal(repaired(directory, choices), all);
    }
}

static void test_only_differing_duplicates_need_a_choice(void **state)
{
    (void)state;
    write_as_is("ties", "f/a1", TEST_CELLS("a/f:q/5/Put/x", "b/f:q/5/Put/x"));
    write_as_is("ties", "f/a2", TEST_CELLS("a/f:q/5/Put/x"));
    require(repaired("ties", no_choices).count == 3);

    write_as_is("ties", "f/a3", TEST_CELLS("b/f:q/5/Put/y"));
    hf_repair repair = survey("ties", no_choices);
    hf_cursor *cursor;
    assert_ok(hf_repair_cells(&cursor, &repair, &test_error));
    hf_batch batch;
    while (hf_cursor_next_batch(&batch, cursor, &test_error) == HF_OK)
        continue;
    hf_cursor_free(cursor);
    require(hf_repair_has_needs(&repair));
    release(&repair);
}

static void test_only_cells_in_the_wrong_unit_are_converted(void **state)
{
    (void)state;
    write_as_is("units", "f/a1",
                TEST_CELLS("a/f:q/1600000000000/Put/ms", "a/f:q/1700000000/Put/s"));
    assert_needs("units", no_choices, HF_NEED_TIME_UNIT);
    hf_repair_choices choices = no_choices;
    choices.changes.retiming = (hf_retiming){.from = HF_TIME_US, .to = HF_TIME_MS};
    assert_needs("units", choices, HF_NEED_TIME_UNIT);
    choices.changes.retiming.from = HF_TIME_S;
    assert_cells_equal(repaired("units", choices),
                       TEST_CELLS("a/f:q/1700000000000/Put/s", "a/f:q/1600000000000/Put/ms"));
}

static void test_a_negative_timestamp_cannot_be_kept(void **state)
{
    (void)state;
    write_as_is("negative", "f/a1", TEST_CELLS("a/f:q/5", "a/f:q/-5"));
    hf_repair_choices choices = no_choices;
    choices.keeps_timestamps = true;
    assert_needs("negative", choices, HF_NEED_STAMP);
    choices.changes.restamps = true;
    choices.changes.stamp = 9;
    assert_cells_equal(repaired("negative", choices), TEST_CELLS("a/f:q/9", "a/f:q/5"));
}

static void test_a_stray_family_deep_in_a_file(void **state)
{
    (void)state;
    write_as_is("stray", "f/a1", TEST_CELLS("a/f:z/5", "a/g:a/5", "b/f:q/5"));
    assert_needs("stray", no_choices, HF_NEED_FAMILY_SOURCE);
    hf_repair_choices choices = {.family_source = HF_FAMILY_FROM_DIRECTORY};
    assert_cells_equal(repaired("stray", choices), TEST_CELLS("a/f:a/5", "a/f:z/5", "b/f:q/5"));
    choices.family_source = HF_FAMILY_FROM_CELLS;
    assert_cells_equal(repaired("stray", choices), TEST_CELLS("a/f:z/5", "a/g:a/5", "b/f:q/5"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_first_of_equal_keys_is_that_of_the_first_path),
        cmocka_unit_test(test_only_differing_duplicates_need_a_choice),
        cmocka_unit_test(test_only_cells_in_the_wrong_unit_are_converted),
        cmocka_unit_test(test_a_negative_timestamp_cannot_be_kept),
        cmocka_unit_test(test_a_stray_family_deep_in_a_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
