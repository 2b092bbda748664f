/* Finding things through the index and the blooms, in files that HBase wrote and in seeded ones. */
#include "core/hfile/read/scan.h"
#include "core/hfile/read/seek.h"
#include "tests/support/hfiles.h"
#include "tests/support/specimens.h"

static test_cells read_rows(const hf_reader *reader, hf_row_range rows)
{
    hf_cursor *cursor;
    assert_ok(hf_reader_rows(&cursor, reader, rows.start, rows.stop, &test_error));
    return test_collect(cursor);
}

static test_cells within(test_cells all, hf_row_range rows)
{
    size_t start = 0;
    while (start < all.count && hf_bytes_compare(all.items[start].key.row, rows.start) < 0)
        start++;
    size_t end = start;
    while (end < all.count &&
           (!rows.stop.len || hf_bytes_compare(all.items[end].key.row, rows.stop) < 0))
        end++;
    return (test_cells){all.items + start, end - start};
}

/* A row of the file, the start of one (which may be empty), or what follows one at once. */
static hf_bytes bound_near(test_cells all, test_random *random)
{
    hf_bytes row =
        hf_arena_copy(test_arena(), all.items[test_random_below(random, all.count)].key.row);
    size_t lengths[] = {row.len, row.len + 1, test_random_below(random, row.len + 1)};
    return hf_bytes_at(row.ptr, lengths[test_random_below(random, HF_COUNT(lengths))]);
}

static void check_ranges(const hf_reader *reader, test_random *random)
{
    test_cells all = read_rows(reader, (hf_row_range){0});
    for (int round = 0; round < 12 && all.count > 0; round++) {
        hf_row_range rows = {bound_near(all, random), bound_near(all, random)};
        assert_cells_equal(read_rows(reader, rows), within(all, rows));
    }
}

static void a_range_holds_what_a_full_scan_has_in_it(void **state)
{
    (void)state;
    test_random random = {1};
    for (const char *const *name = test_specimen_names(); *name; name++) {
        hf_reader *reader = test_open_specimen(*name);
        check_ranges(reader, &random);
        hf_reader_free(reader);
    }
}

static hf_reader *open_deep_file(test_random *random)
{
    hf_write_settings settings = hf_write_defaults();
    settings.block_size = 1U << test_random_below(random, 8);
    settings.index_block_size = 1U << test_random_below(random, 8);
    settings.bloom_block_size = 16;
    test_cells cells = test_random_cells(random, 500, false);
    test_sort_cells(cells);
    hf_reader *reader;
    const char *path = test_write_hfile("deep", cells, &settings);
    assert_ok(hf_reader_open(&reader, test_context(), path, &test_error));
    return reader;
}

static void so_it_does_under_any_depth_of_index(void **state)
{
    (void)state;
    uint32_t deepest = 0;
    for (uint64_t seed = 1; seed <= 20; seed++) {
        test_random random = {seed};
        hf_reader *reader = open_deep_file(&random);
        deepest = HF_MAX(deepest, reader->trailer.index_levels);
        check_ranges(reader, &random);
        hf_reader_free(reader);
    }
    require(deepest > 3);
}

static void a_row_is_found_without_reading_the_rest(void **state)
{
    (void)state;
    hf_reader *reader = test_open_specimen("index-3-levels");
    test_cells all = read_rows(reader, (hf_row_range){0});
    for (size_t i = 0; i < all.count; i++) {
        hf_selection selection = {0};
        hf_extent extent;
        assert_ok(
            hf_selection_set_row(&selection, all.items[i].key.row, test_arena(), &test_error));
        assert_ok(hf_reader_locate(&extent, reader, selection.rows, &test_error));
        assert_in_range(extent.end - extent.start, 1, reader->size / 8);
    }
    hf_reader_free(reader);
}

static void a_key_is_found_within_a_wide_row(void **state)
{
    (void)state;
    test_cells cells = {hf_arena_array(test_arena(), 500, sizeof(hf_cell)), 500};
    for (size_t i = 0; i < cells.count; i++)
        cells.items[i] = test_cell(hf_arena_printf(test_arena(), "wide/f:%03zu/1", i));
    hf_write_settings settings = hf_write_defaults();
    settings.block_size = settings.index_block_size = 100;
    hf_reader *reader;
    const char *path = test_write_hfile("wide", cells, &settings);
    assert_ok(hf_reader_open(&reader, test_context(), path, &test_error));
    for (size_t i = 0; i < cells.count; i += 37) {
        hf_cursor_options options = {.from = &cells.items[i].key};
        hf_cursor *cursor;
        assert_ok(hf_reader_cursor(&cursor, reader, &options, &test_error));
        assert_in_range(test_collect(cursor).count, cells.count - i, cells.count - i + 4);
    }
    hf_reader_free(reader);
}

static void the_halves_at_the_mid_key_make_the_whole(void **state)
{
    (void)state;
    static const char *const names[] = {"codec-none", "index-3-levels", "v1", "v2.0"};
    for (size_t i = 0; i < HF_COUNT(names); i++) {
        hf_reader *reader = test_open_specimen(names[i]);
        hf_key middle;
        assert_ok(hf_reader_mid_key(&middle, reader, test_arena(), &test_error));
        test_cells all = read_rows(reader, (hf_row_range){0});
        test_cells bottom = read_rows(reader, (hf_row_range){.stop = middle.row});
        assert_in_range(bottom.count, all.count / 4, all.count * 3 / 4);
        assert_cells_equal(bottom, ((test_cells){all.items, bottom.count}));
        assert_cells_equal(read_rows(reader, (hf_row_range){.start = middle.row}),
                           ((test_cells){all.items + bottom.count, all.count - bottom.count}));
        hf_reader_free(reader);
    }
}

static void cut_rows_ascend_and_follow_the_spacing(void **state)
{
    (void)state;
    hf_reader *reader = test_open_specimen("index-3-levels");
    hf_row_list rows = {0};
    uint64_t spacing = (uint64_t)reader->trailer.last_data_offset / 5;
    assert_ok(hf_reader_cut_rows(&rows, reader, spacing, 0, test_arena(), &test_error));
    assert_in_range(rows.count, 3, 5);
    for (size_t i = 1; i < rows.count; i++)
        require(hf_bytes_compare(rows.items[i - 1], rows.items[i]) < 0);
    free(rows.items);
    hf_reader_free(reader);
}

static void a_bloom_holds_every_key_and_few_others(void **state)
{
    (void)state;
    static const char *const names[] = {"codec-gz", "bloom-rowcol", "bloom-prefix", "v1", "v2.0"};
    hf_read_scratch scratch = {0};
    for (size_t i = 0; i < HF_COUNT(names); i++) {
        hf_reader *reader = test_open_specimen(names[i]);
        test_cells all = read_rows(reader, (hf_row_range){0});
        size_t false_hits = 0;
        for (size_t j = 0; j < all.count; j++) {
            hf_key key = all.items[j].key;
            bool present;
            assert_ok(
                hf_reader_probe(&present, reader, &reader->bloom, &key, &scratch, &test_error));
            require(present);
            key.row = hf_bytes_of(hf_arena_printf(test_arena(), "%c%zu!", key.row.ptr[0], j));
            assert_ok(
                hf_reader_probe(&present, reader, &reader->bloom, &key, &scratch, &test_error));
            false_hits += present;
        }
        assert_in_range(false_hits, 0, all.count / 5);
        hf_reader_free(reader);
    }
    hf_read_scratch_release(&scratch);
}

static void a_foreign_comparator_stops_seeks_but_not_selections(void **state)
{
    (void)state;
    hf_bytes file = test_specimen("codec-none");
    uint8_t *name =
        memmem(file.ptr + file.len - HF_TRAILER_MAX_SIZE, HF_TRAILER_MAX_SIZE, "hbase", 5);
    require(name);
    *name = 'x';
    hf_reader *reader;
    assert_ok(test_open_bytes(&reader, file));
    assert_int_equal(reader->order, HF_ORDER_UNKNOWN);
    reader->root.items[0] = reader->root.items[reader->root.count - 1];
    check_ranges(reader, &(test_random){1});
    hf_reader_free(reader);
}

static hf_status count_entry(const hf_index_entry *entry, unsigned level, uint64_t holder,
                             void *state, hf_error *err)
{
    (void)entry, (void)holder, (void)err;
    *(size_t *)state += level == 1;
    return HF_OK;
}

static void a_wrong_index_is_an_error_and_not_an_absent_row(void **state)
{
    (void)state;
    hf_reader *reader;
    assert_ok(hf_reader_open(&reader, test_context(), "samples/orders.hfile", &test_error));
    hf_row_range rows = {.start = reader->last_key.row};
    hf_extent extent;
    size_t count = 0;
    assert_ok(hf_reader_visit_index(reader, count_entry, &count, &test_error));
    require(count > reader->root.count && reader->root.count > 1);

    hf_index_entry *last = &reader->root.items[reader->root.count - 1];
    last->size++;
    assert_fails(hf_reader_locate(&extent, reader, rows, &test_error), HF_EDATA,
                 "gives this block");
    last->offset = 0;
    assert_fails(hf_reader_locate(&extent, reader, rows, &test_error), HF_EDATA, "promises");
    assert_fails(hf_reader_visit_index(reader, count_entry, &count, &test_error), HF_EDATA,
                 "points back");
    last->offset = UINT64_MAX;
    assert_fails(hf_reader_locate(&extent, reader, rows, &test_error), HF_EDATA, "no block can be");
    reader->trailer.index_levels = 1;
    assert_fails(hf_reader_locate(&extent, reader, rows, &test_error), HF_EDATA, "no data block");
    hf_reader_free(reader);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_range_holds_what_a_full_scan_has_in_it),
        cmocka_unit_test(so_it_does_under_any_depth_of_index),
        cmocka_unit_test(a_row_is_found_without_reading_the_rest),
        cmocka_unit_test(a_key_is_found_within_a_wide_row),
        cmocka_unit_test(the_halves_at_the_mid_key_make_the_whole),
        cmocka_unit_test(cut_rows_ascend_and_follow_the_spacing),
        cmocka_unit_test(a_bloom_holds_every_key_and_few_others),
        cmocka_unit_test(a_foreign_comparator_stops_seeks_but_not_selections),
        cmocka_unit_test(a_wrong_index_is_an_error_and_not_an_absent_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
