#include "core/staging/staging.h"

#include <unistd.h>

#include "core/schema/splits.h"
#include "tests/support/hfiles.h"

static hf_status stage(hf_staging **staging, const char *path, const hf_staging_options *options,
                       test_cells cells)
{
    assert_ok(hf_staging_create(staging, test_context(), path, options, &test_error));
    hf_cursor *cursor = test_cursor(cells);
    hf_status status = hf_staging_drain(*staging, cursor, &test_error);
    hf_cursor_free(cursor);
    return status;
}

static test_cells read_staged(const char *directory, const hf_staged_file *file)
{
    const char *path =
        hf_arena_printf(test_arena(), "%s/%s/%s", directory, file->family, file->name);
    hf_reader *reader;
    hf_cursor *cursor;
    assert_ok(hf_reader_open(&reader, test_context(), path, &test_error));
    assert_ok(hf_reader_rows(&cursor, reader, HF_NO_BYTES, HF_NO_BYTES, &test_error));
    test_cells cells = test_collect(cursor);
    hf_reader_free(reader);
    return cells;
}

/* Holds a file to its region and size, and to the end of the file before it. */
static void assert_well_cut(test_cells cells, const hf_staged_file *file,
                            const hf_staging_options *options, const hf_key *before)
{
    hf_splits splits = *options->table->splits;
    hf_bytes last_row = cells.items[cells.count - 1].key.row;
    assert_int_equal(hf_splits_region_of(&splits, cells.items[0].key.row), file->region);
    assert_int_equal(hf_splits_region_of(&splits, last_row), file->region);
    if (before && hf_bytes_equal(before->family, cells.items[0].key.family))
        assert_true(hf_bytes_compare(before->row, cells.items[0].key.row) < 0);
    size_t size = 0;
    for (const hf_cell *cell = cells.items; !hf_bytes_equal(cell->key.row, last_row); cell++)
        size += hf_plain_cell_size(cell, &(hf_cell_layout){0});
    assert_true(size < options->max_file_size);
}

static void every_cell_lands_in_its_family_and_region(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 12; seed++) {
        test_random random = {seed};
        test_cells cells = test_random_cells(&random, 1200, false);
        for (size_t i = 0; i < cells.count; i++) {
            cells.items[i].key.family =
                hf_bytes_at("ff", 1 + test_random_below(&random, 1 + seed % 2));
            cells.items[i].seqid = i;
        }
        test_sort_cells(cells);
        hf_bytes keys[] = {cells.items[300].key.row, cells.items[900].key.row};
        hf_table table = {.splits = &(hf_splits){keys, seed % 3}};
        hf_staging_options options = {sizeof options, &table, .max_file_size = 8000U << seed % 5};
        const char *path = test_path(hf_arena_printf(test_arena(), "staged-%d", (int)seed));
        hf_staging *staging;
        const hf_staging_summary *summary;
        assert_ok(stage(&staging, path, &options, cells));
        assert_ok(hf_staging_commit(&summary, staging, &test_error));
        assert_int_equal(summary->family_count, 1 + seed % 2);
        assert_int_equal(summary->cells, cells.count);

        test_cells found = {hf_arena_array(test_arena(), cells.count, sizeof(hf_cell)), 0};
        require(found.items);
        for (size_t i = 0; i < summary->file_count; i++) {
            test_cells part = read_staged(path, &summary->files[i]);
            assert_well_cut(part, &summary->files[i], &options,
                            i ? &found.items[found.count - 1].key : NULL);
            memcpy(found.items + found.count, part.items, part.count * sizeof(hf_cell));
            found.count += part.count;
        }
        for (size_t i = 0; i < cells.count; i++)
            cells.items[i].seqid = 0;
        test_sort_cells(found);
        assert_cells_equal(found, cells);
        hf_staging_free(staging);
    }
}

static void assert_refused(test_cells cells, hf_status expected, const char *text)
{
    hf_table table = {.splits = &(hf_splits){&HF_LITERAL("m"), 1}};
    hf_staging_options options = {sizeof options, &table, .max_file_size = 50};
    hf_staging *staging;
    assert_fails(stage(&staging, test_path("refused"), &options, cells), expected, text);
    hf_staging_free(staging);
    assert_int_equal(access(test_path("refused"), F_OK), -1);
}

static void disorder_does_not_slip_between_files(void **state)
{
    (void)state;
    assert_refused(TEST_CELLS("x/f:q/1", "a/f:q/1"), HF_EORDER, "before");
    assert_refused(TEST_CELLS("a/f:q/1", "x/f:q/1", "b/f:q/1"), HF_EORDER, "before");
    assert_refused(TEST_CELLS("b/f:q/1", "c/f:q/1", "d/f:q/1", "a/f:q/1"), HF_EORDER, "before");
}

static void a_family_must_name_a_directory_that_loads(void **state)
{
    (void)state;
    assert_refused(TEST_CELLS("a/..:q/1"), HF_EDATA, "no family named");
    assert_refused(TEST_CELLS("a/:q/1"), HF_EDATA, "no family named");
    assert_refused(TEST_CELLS("a/recovered.edits:q/1"), HF_EDATA, "no family named");
}

static void families_are_limited(void **state)
{
    (void)state;
    hf_cell cells[HF_MAX_STAGED_FAMILIES + 1];
    for (size_t i = 0; i < HF_COUNT(cells); i++)
        cells[i] = test_cell(hf_arena_printf(test_arena(), "r/f%03zu:q/1", i));
    assert_refused((test_cells){cells, HF_COUNT(cells)}, HF_ELIMIT, "256 families");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cell_lands_in_its_family_and_region),
        cmocka_unit_test(disorder_does_not_slip_between_files),
        cmocka_unit_test(a_family_must_name_a_directory_that_loads),
        cmocka_unit_test(families_are_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
