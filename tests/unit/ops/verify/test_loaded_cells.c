#include "core/dataset/open/open.h"
#include "core/ops/verify/file/files.h"
#include "core/ops/verify/loaded/loaded_cells.h"
#include "tests/support/hfiles.h"

#define NOW 1000000

static void check(test_cells staged, test_cells stored, const char *family,
                  hf_loaded_cells expected, const char *finding)
{
    const hf_schema *schema;
    assert_ok(hf_schema_parse(&schema, hf_bytes_of(family), test_arena(), &test_error));
    hf_dataset *table;
    assert_ok(hf_dataset_build(&table, test_context(), test_write_hfile("stored", stored, NULL),
                               &(hf_dataset_options){.schema = schema}, &test_error));
    hf_file_summary file = {.path = test_write_hfile("staged", staged, NULL)}, *files = &file;
    assert_ok(hf_check_files(test_context(), &files, 1, NOW, &test_error));

    hf_report report = {0};
    assert_ok(hf_check_loaded_cells(&report, test_context(), table, &files, 1, NOW, &test_error));
    assert_memory_equal(&report.loaded_cells, &expected, sizeof expected);
    require(report.findings.count == (finding != NULL));
    require(!finding || hf_finding_list_find(&report.findings, finding));
    hf_finding_list_release(&report.findings);
    hf_summary_release(&file);
    hf_dataset_free(table);
}

#define ONE "{NAME => 'f', VERSIONS => '1'}"
#define TWO "{NAME => 'f', VERSIONS => '2'}"
#define BRIEF "{NAME => 'f', TTL => '10'}"

static void test_each_fate(void **state)
{
    (void)state;
    test_cells put = TEST_CELLS("b/f:q/5/Put/x");
    test_cells older = TEST_CELLS("b/f:q/6/Put/y", "b/f:q/5/Put/x");
    hf_loaded_cells visible = {.visible = 1}, shadowed = {.shadowed = 1}, expired = {.expired = 1};
    check(put, put, ONE, visible, NULL);
    check(put, TEST_CELLS("a/f:q/5", "b/f:q/4", "c/f:q/5"), ONE, (hf_loaded_cells){.absent = 1},
          "loaded.absent");
    check(put, older, ONE, shadowed, "loaded.shadowed");
    check(put, older, TWO, visible, "loaded.superseded");
    check(older, older, TWO, (hf_loaded_cells){.visible = 2}, NULL);
    check(put, TEST_CELLS("b/f:q/5/Put/y", "b/f:q/5/Put/x"), TWO, shadowed, "loaded.shadowed");
    check(put, TEST_CELLS("b/f:/7/DeleteFamily", "b/f:q/5/Put/x"), ONE,
          (hf_loaded_cells){.masked = 1}, "loaded.masked");
    check(put, put, BRIEF, expired, "loaded.expired");
    check(TEST_CELLS("b/f:q/5/Delete"), put, ONE, (hf_loaded_cells){0}, "loaded.marker");
}

static void test_what_a_compaction_has_removed_is_not_absent(void **state)
{
    (void)state;
    test_cells put = TEST_CELLS("b/f:q/5/Put/x"), newer = TEST_CELLS("b/f:q/6/Put/y");
    check(put, newer, ONE, (hf_loaded_cells){.shadowed = 1}, "loaded.shadowed");
    check(put, newer, TWO, (hf_loaded_cells){.absent = 1}, "loaded.absent");
    check(put, TEST_CELLS("a/f:q/5"), BRIEF, (hf_loaded_cells){.expired = 1}, "loaded.expired");
}

static void test_rows_far_apart_in_a_large_table(void **state)
{
    (void)state;
    test_cells stored = {hf_arena_array(test_arena(), 90000, sizeof(hf_cell)), 90000};
    for (size_t i = 0; i < stored.count; i++)
        stored.items[i] = test_cell(hf_arena_printf(test_arena(), "%05zu/f:q/5/Put/x", i));
    test_cells staged = TEST_CELLS("00001/f:q/5/Put/x", "30000/f:q/5/Put/x", "60000a/f:q/5/Put/x",
                                   "89999/f:q/5/Put/x", "9/f:q/5/Put/x");
    check(staged, stored, ONE, (hf_loaded_cells){.visible = 3, .absent = 2}, "loaded.absent");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_fate),
        cmocka_unit_test(test_what_a_compaction_has_removed_is_not_absent),
        cmocka_unit_test(test_rows_far_apart_in_a_large_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
