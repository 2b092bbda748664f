/* Writing and verifying staging directories through the public API. */
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/hfiles.h"

static hf_context *new_context(hf_context_options options)
{
    hf_context *context;
    assert_ok(hf_context_create(&context, &options, &test_error));
    return context;
}

static hf_table *open_table(hf_table_options options)
{
    hf_table *table;
    options.size = sizeof options;
    assert_ok(hf_table_open(&table, test_context(), &options, &test_error));
    return table;
}

static hf_status stage(hf_context *context, const char *path, hf_staging_options options,
                       test_cells cells)
{
    hf_staging *staging;
    const hf_staging_summary *summary;
    options.size = sizeof options;
    assert_ok(hf_staging_create(&staging, context, path, &options, &test_error));
    assert_ok(hf_staging_append(staging, cells.items, cells.count / 2, &test_error));
    for (size_t i = cells.count / 2; i < cells.count; i++)
        assert_ok(hf_staging_append(staging, &cells.items[i], 1, &test_error));
    hf_status status = hf_staging_commit(&summary, staging, &test_error);
    hf_staging_free(staging);
    assert_int_equal(access(path, F_OK) == 0, status == HF_OK);
    return status;
}

static test_cells stored_cells(hf_context *context, const char *path)
{
    hf_dataset *dataset;
    hf_cursor *cursor;
    hf_scan_options options = {.size = sizeof options, .stored = true};
    assert_ok(hf_dataset_open(&dataset, context, path, NULL, &test_error));
    assert_ok(hf_dataset_scan(&cursor, dataset, &options, &test_error));
    test_cells cells = test_collect(cursor);
    hf_dataset_free(dataset);
    for (size_t i = 0; i < cells.count; i++)
        cells.items[i].seqid = 0;
    return cells;
}

static hf_report *verify(const char *path, hf_verify_options options)
{
    hf_report *report;
    options.size = sizeof options;
    assert_ok(hf_verify(&report, test_context(), &path, 1, &options, &test_error));
    return report;
}

static void cells_in_any_order_load_without_a_split(void **state)
{
    (void)state;
    hf_context *context = new_context((hf_context_options){.memory = HF_MIB});
    for (uint64_t seed = 0; seed < 6; seed++) {
        test_random random = {seed};
        test_cells cells = test_random_cells(&random, (size_t)40 << 2 * seed, seed % 2);
        for (size_t i = 0; i < cells.count; i++) {
            cells.items[i].key.family = hf_bytes_at("ff", 1 + test_random_below(&random, 2));
            cells.items[i].seqid = 0;
        }
        hf_table *table =
            open_table((hf_table_options){.split_keys = &cells.items[0].key.row, .split_count = 1});
        const char *path = test_path(hf_arena_printf(test_arena(), "random-%d", (int)seed));
        assert_ok(stage(context, path, (hf_staging_options){.table = table, .duplicates = "keep"},
                        cells));
        test_sort_cells(cells);
        assert_cells_equal(stored_cells(context, path), cells);

        hf_report *report = verify(path, (hf_verify_options){.table = table});
        hf_load_file_info file = {.size = sizeof file};
        size_t files = 0;
        for (; hf_report_load_file(&file, report, 0, files, &test_error) == HF_OK; files++)
            require(file.fate == HF_FATE_LOADED && file.arrives);
        require(files >= 2);
        hf_report_free(report);
        hf_table_free(table);
    }
    hf_context_free(context);
}

static void equal_keys_need_a_choice(void **state)
{
    (void)state;
    hf_context *context = test_context();
    test_cells cells = TEST_CELLS("b/f:q/1/Put/first", "a/f:q/1", "b/f:q/1/Put/last");
    assert_fails(stage(context, test_path("ties"), (hf_staging_options){0}, cells), HF_EDATA,
                 "b/f:q/1");
    assert_ok(stage(context, test_path("ties"), (hf_staging_options){.duplicates = "last"}, cells));
    assert_cells_equal(stored_cells(context, test_path("ties")),
                       TEST_CELLS("a/f:q/1", "b/f:q/1/Put/last"));
}

static void what_failed_in_part_is_not_committed(void **state)
{
    (void)state;
    hf_staging *staging;
    const hf_staging_summary *summary;
    hf_cursor *unsorted = test_cursor(TEST_CELLS("b/f:q/1", "a/f:q/1"));
    assert_ok(hf_staging_create(&staging, test_context(), test_path("partial"), NULL, &test_error));
    assert_fails(hf_staging_drain(staging, unsorted, &test_error), HF_EORDER, "before");
    assert_fails(hf_staging_commit(&summary, staging, &test_error), HF_EUSAGE, "earlier call");
    hf_cursor_free(unsorted);
    hf_staging_free(staging);
    assert_int_equal(access(test_path("partial"), F_OK), -1);

    hf_cell late = test_cell("a/f:q/1");
    assert_ok(hf_staging_create(&staging, test_context(), test_path("whole"), NULL, &test_error));
    assert_ok(hf_staging_commit(&summary, staging, &test_error));
    assert_fails(hf_staging_append(staging, &late, 1, &test_error), HF_EUSAGE, "after its commit");
    hf_staging_free(staging);
}

static void a_table_refuses_what_hbase_would(void **state)
{
    (void)state;
    hf_table *table = open_table((hf_table_options){.directory = "samples/table"});
    assert_fails(stage(test_context(), test_path("family"), (hf_staging_options){.table = table},
                       TEST_CELLS("a/D:q/1")),
                 HF_EDATA, "no family 'D'");
    hf_table_free(table);
    hf_bytes keys[] = {HF_LITERAL("b"), HF_LITERAL("a")};
    hf_table_options unsorted = {.size = sizeof unsorted, .split_keys = keys, .split_count = 2};
    assert_fails(hf_table_open(&table, test_context(), &unsorted, &test_error), HF_EUSAGE,
                 "split key 1");
}

static void a_copy_is_as_well_protected_as_its_dataset(void **state)
{
    (void)state;
    hf_context *context =
        new_context((hf_context_options){.master_key = HF_LITERAL("0123456789abcdef")});
    const char *source = test_path("secret"), *copy = test_path("secret-copy");
    umask(022);
    assert_ok(stage(context, source, (hf_staging_options){.encrypt = true}, TEST_CELLS("a/f:q/1")));
    assert_int_equal(chmod(source, 0700), 0);
    assert_ok(stage(context, copy, (hf_staging_options){0}, stored_cells(context, source)));
    hf_context_free(context);

    struct stat entry;
    assert_int_equal(stat(copy, &entry), 0);
    assert_int_equal(entry.st_mode & 0777, 0700);
    hf_report *report = verify(copy, (hf_verify_options){0});
    hf_report_info info = {.size = sizeof info};
    assert_ok(hf_report_describe(&info, report, &test_error));
    bool lacks_key = false;
    for (const char *const *lack = info.unchecked; *lack; lack++)
        lacks_key |= strcmp(*lack, "key") == 0;
    require(lacks_key);
    hf_report_free(report);
}

static void a_report_names_the_file_that_the_loader_skips(void **state)
{
    (void)state;
    hf_table *table = open_table((hf_table_options){.splits_file = "samples/splits.txt"});
    hf_report *report = verify("samples/broken-staging", (hf_verify_options){.table = table});
    hf_report_info info = {.size = sizeof info};
    hf_finding_info finding = {.size = sizeof finding};
    hf_load_info load = {.size = sizeof load};
    assert_ok(hf_report_describe(&info, report, &test_error));
    assert_int_equal(info.errors, 2);
    for (size_t i = 0; !finding.id || strcmp(finding.id, "load.reference_name") != 0; i++)
        assert_ok(hf_report_finding(&finding, report, i, &test_error));
    assert_string_equal(finding.path, "samples/broken-staging/d/1.hfile");
    assert_bytes_text(finding.hbase, "Skipping reference");
    require(finding.severity == HF_ERROR && strstr(finding.command, "mv -n"));
    assert_ok(hf_report_load(&load, report, 0, &test_error));
    assert_int_equal(load.outcome, HF_OUTCOME_PARTIAL);
    hf_report_free(report);

    const char *const settings[] = {"hbase.mapreduce.bulkload.max.hfiles.perRegion.perFamily=0",
                                    NULL};
    report =
        verify("samples/staging", (hf_verify_options){.table = table, .loader_settings = settings});
    assert_ok(hf_report_load(&load, report, 0, &test_error));
    assert_int_equal(load.outcome, HF_OUTCOME_FAILS);
    hf_report_free(report);
    assert_fails(hf_verify(&report, test_context(), NULL, 0, NULL, &test_error), HF_EUSAGE,
                 "no path");
    hf_table_free(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_in_any_order_load_without_a_split),
        cmocka_unit_test(equal_keys_need_a_choice),
        cmocka_unit_test(what_failed_in_part_is_not_committed),
        cmocka_unit_test(a_table_refuses_what_hbase_would),
        cmocka_unit_test(a_copy_is_as_well_protected_as_its_dataset),
        cmocka_unit_test(a_report_names_the_file_that_the_loader_skips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
