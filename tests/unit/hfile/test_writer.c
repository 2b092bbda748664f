#include <unistd.h>

#include "core/hfile/read/scan.h"
#include "core/hfile/read/seek.h"
#include "tests/support/hfiles.h"

static hf_reader *open_file(const char *path)
{
    hf_reader *reader;
    assert_ok(hf_reader_open(&reader, test_context(), path, &test_error));
    return reader;
}

static test_cells cells_in(const hf_reader *reader)
{
    hf_cursor *cursor;
    assert_ok(hf_reader_rows(&cursor, reader, HF_NO_BYTES, HF_NO_BYTES, &test_error));
    return test_collect(cursor);
}

static hf_bytes bytes_in(const char *path)
{
    hf_buffer content = {0};
    assert_ok(hf_read_file(&content, test_context(), path, HF_MIB, &test_error));
    hf_bytes kept = hf_arena_copy(test_arena(), hf_buffer_bytes(&content));
    hf_buffer_release(&content);
    return kept;
}

static test_cells numbered_rows(size_t count)
{
    test_cells cells = {hf_arena_array(test_arena(), count, sizeof(hf_cell)), count};
    require(cells.items);
    for (size_t i = 0; i < count; i++)
        cells.items[i] = test_cell(hf_arena_printf(test_arena(), "row%06zu/f:q/1", i));
    return cells;
}

static int64_t info_number(const hf_reader *reader, const char *name)
{
    int64_t number;
    require(hf_file_info_get_i64(&number, &reader->info, name));
    return number;
}

/* That takes the same settings, encodings, blocks, index and filters. */
static void rewriting_a_file_of_hbase_gives_its_bytes(void **state)
{
    (void)state;
    static const char *const names[] = {"codec-none",
                                        "codec-gz",
                                        "encoding-prefix",
                                        "encoding-diff",
                                        "encoding-fast_diff",
                                        "encoding-row_index_v1",
                                        "tags-plain",
                                        "tags-compressed",
                                        "no-mvcc",
                                        "bloom-prefix",
                                        "empty"};
    for (size_t i = 0; i < HF_COUNT(names); i++) {
        const char *path = hf_arena_printf(test_arena(), "tests/data/hfiles/%s.hfile", names[i]);
        hf_reader *theirs = open_file(path);
        hf_write_settings settings;
        assert_ok(hf_write_settings_of(&settings, theirs, &test_error));

        hf_bytes ours = bytes_in(test_write_hfile("copy", cells_in(theirs), &settings));
        if (hf_bytes_common(ours, bytes_in(path)) < theirs->trailer.file_info_offset)
            fail_msg("%s differs at %zu", path, hf_bytes_common(ours, bytes_in(path)));
        hf_reader_free(theirs);
    }
}

/* Padded batches take a path of their own. */
static void a_file_does_not_depend_on_how_its_cells_come(void **state)
{
    (void)state;
    require(setenv("SOURCE_DATE_EPOCH", "1", 1) == 0);
    for (uint64_t seed = 0; seed < 60; seed++) {
        test_random random = {seed};
        hf_write_settings settings = hf_write_defaults();
        settings.encoding = (hf_encoding)(seed % HF_ENCODING_PREFIX_TREE);
        settings.bloom = (hf_bloom_kind)(seed % 4);
        settings.bloom_prefix_length = 2;
        settings.block_size = 1U << test_random_below(&random, 14);
        settings.tags = seed % 3;
        settings.seqids = test_random_below(&random, 4);
        settings.clear_seqids = test_random_below(&random, 4) == 0;
        test_cells cells = test_random_cells(&random, 400, seed % 3 == 1);
        test_sort_cells(cells);
        for (size_t i = 0; i < cells.count; i++) {
            cells.items[i].seqid = test_random_below(&random, 2) * test_random_below(&random, 300);
            cells.items[i] = hf_cell_copy(test_arena(), &cells.items[i]);
        }
        const char *path = test_write_hfile("exact", cells, &settings);
        hf_reader *reader = open_file(path);

        for (int from_blocks = 0; from_blocks < 2; from_blocks++) {
            hf_output *output;
            hf_writer *writer;
            hf_cursor *cursor;
            assert_ok(
                hf_output_create(&output, test_context(), test_path("padded"), true, &test_error));
            assert_ok(hf_writer_create_on(&writer, test_context(), output, &settings, &test_error));
            assert_ok(hf_reader_rows(&cursor, reader, HF_NO_BYTES, HF_NO_BYTES, &test_error));
            hf_batch batch = {.cells = cells.items, .count = cells.count, .padded = true};
            assert_ok(from_blocks ? hf_writer_drain(writer, cursor, &test_error)
                                  : hf_writer_append_batch(writer, &batch, &test_error));
            assert_ok(hf_writer_commit(writer, &test_error));
            assert_bytes_equal(bytes_in(test_path("padded")), bytes_in(path));
            hf_cursor_free(cursor);
            hf_writer_free(writer);
        }
        hf_reader_free(reader);
    }
}

static hf_status append_after(hf_cell first, hf_cell second)
{
    hf_cell cells[] = {hf_cell_copy(test_arena(), &first), hf_cell_copy(test_arena(), &second)};
    cells[0].value = hf_arena_copy(test_arena(), HF_LITERAL("so that the next cell is smaller"));
    hf_write_settings settings = hf_write_defaults();
    hf_writer *writer;
    assert_ok(hf_writer_create_on(&writer, test_context(), NULL, &settings, &test_error));
    hf_batch batch = {.cells = cells, .count = 2, .padded = true};
    hf_status status = hf_writer_append_batch(writer, &batch, &test_error);
    hf_writer_free(writer);
    return status;
}

static void a_cell_out_of_order_is_refused_with_both_keys(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"9/f:q/1/Put", "10/f:q/1/Put"},
        {"\\x80/f:q/1/Put", "\\x7F/f:q/1/Put"},
        {"ab/f:c/1/Put", "a/f:z/1/Put"},
        {"0123456789abcdefgi/f:q/1/Put", "0123456789abcdefgh/f:q/1/Put"},
        {"r/f:name/1/Put", "r/f:age/1/Put"},
        {"r/f:q/1/Put", "r/f:q/2/Put"},
        {"r/f:q/5/Put", "r/f:q/5/DeleteColumn"},
    };
    for (size_t i = 0; i < HF_COUNT(pairs); i++) {
        hf_cell one = test_cell(pairs[i][0]), other = test_cell(pairs[i][1]);
        assert_fails(append_after(one, other), HF_EORDER, pairs[i][0]);
        assert_non_null(strstr(test_error.message, pairs[i][1]));
        assert_ok(append_after(other, one));
    }
}

static void what_hbase_could_not_read_is_refused(void **state)
{
    (void)state;
    static const uint8_t long_field[HF_MAX_ROW_LENGTH + 1] = {'s'};
    static const char *const ids[] = {"write.family", "write.timestamp", "write.type", "write.row",
                                      "write.tags",   "write.tags",      "write.seqid"};
    hf_cell cells[HF_COUNT(ids)];
    for (size_t i = 0; i < HF_COUNT(ids); i++)
        cells[i] = test_cell("s/f:q/1");
    cells[0].key.family = HF_LITERAL("g");
    cells[1].key.timestamp = -1;
    cells[2].key.type = 5;
    cells[3].key.row = cells[4].tags = hf_bytes_at(long_field, sizeof long_field);
    cells[5].tags = HF_LITERAL("\0\x09\x08");
    cells[6].seqid = UINT64_MAX;
    for (size_t i = 0; i < HF_COUNT(ids); i++) {
        assert_fails(append_after(test_cell("r/f:q/1"), cells[i]), HF_EDATA, "cell s");
        assert_string_equal(test_error.id, ids[i]);
    }
}

static void a_writer_outlives_a_refusal_but_not_its_commit(void **state)
{
    (void)state;
    const char *path = test_path("public");
    test_cells cells = TEST_CELLS("b/f:q/1", "c/f:q/1", "a/f:q/1");
    hf_cell huge = cells.items[1];
    huge.value.len = (size_t)1 << 31;
    hf_writer *writer;
    hf_writer_options options = {.compression = "zstd-framed", .encoding = "diff"};
    assert_ok(hf_writer_create(&writer, test_context(), path, &options, &test_error));
    assert_ok(hf_writer_append(writer, &cells.items[0], &test_error));
    assert_fails(hf_writer_append(writer, &cells.items[2], &test_error), HF_EORDER, "before");
    assert_fails(hf_writer_append(writer, &huge, &test_error), HF_EDATA, "limit");
    assert_ok(hf_writer_append(writer, &cells.items[1], &test_error));
    assert_int_equal(access(path, F_OK), -1);
    assert_ok(hf_writer_commit(writer, &test_error));
    assert_fails(hf_writer_append(writer, &cells.items[1], &test_error), HF_EUSAGE, "committed");
    hf_writer_free(writer);

    assert_fails(hf_writer_create(&writer, test_context(), path, NULL, &test_error), HF_EEXISTS,
                 "exists");
    options = (hf_writer_options){.replace = true};
    assert_ok(hf_writer_create(&writer, test_context(), path, &options, &test_error));
    hf_writer_free(writer);
    hf_reader *reader = open_file(path);
    assert_cells_equal(cells_in(reader), ((test_cells){cells.items, 2}));
    assert_int_equal(reader->format.compression, HF_COMPRESSION_ZSTD_FRAMED);
    hf_reader_free(reader);
}

static void equal_keys_share_a_block(void **state)
{
    (void)state;
    hf_write_settings settings = hf_write_defaults();
    settings.block_size = 1;
    test_cells cells = TEST_CELLS("r/f:q/2/Put/a", "r/f:q/2/Put/b", "r/f:q/2/Put/c", "r/f:q/1");
    hf_reader *reader = open_file(test_write_hfile("equal", cells, &settings));
    assert_int_equal(reader->root.count, 2);
    hf_reader_free(reader);
}

static void the_index_grows_levels_and_keeps_its_middle(void **state)
{
    (void)state;
    static const size_t rows_for_levels[] = {1, 16, 40, 120};
    hf_write_settings settings = hf_write_defaults();
    settings.block_size = 1;
    settings.index_block_size = 60;
    for (size_t i = 0; i < HF_COUNT(rows_for_levels); i++) {
        test_cells cells = numbered_rows(rows_for_levels[i]);
        hf_reader *reader = open_file(test_write_hfile("levels", cells, &settings));
        hf_key middle;
        assert_int_equal(reader->trailer.index_levels, i + 1);
        assert_ok(hf_reader_mid_key(&middle, reader, test_arena(), &test_error));
        assert_bytes_equal(middle.row, cells.items[(cells.count - 1) / 2].key.row);
        hf_reader_free(reader);
    }
}

static void a_filter_holds_every_row_and_few_others(void **state)
{
    (void)state;
    hf_write_settings settings = hf_write_defaults();
    settings.bloom_block_size = 1024;
    test_cells cells = numbered_rows(4000);
    hf_reader *reader = open_file(test_write_hfile("bloom", cells, &settings));
    assert_int_equal(reader->bloom.key_count, 4000);
    assert_int_equal(reader->bloom.chunk_count, 5);
    hf_read_scratch scratch = {0};
    size_t strangers = 0;
    for (size_t i = 0; i < cells.count; i++) {
        bool present;
        hf_key key = cells.items[i].key;
        assert_ok(hf_reader_probe(&present, reader, &reader->bloom, &key, &scratch, &test_error));
        assert_true(present);
        key.row = hf_bytes_of(hf_arena_printf(test_arena(), "row%06zu+", i));
        assert_ok(hf_reader_probe(&present, reader, &reader->bloom, &key, &scratch, &test_error));
        strangers += present;
    }
    assert_in_range(strangers, 1, 80);
    hf_read_scratch_release(&scratch);
    hf_reader_free(reader);
}

static void markers_widen_the_time_range_and_get_a_filter(void **state)
{
    (void)state;
    test_cells cells = TEST_CELLS("a/f:/9/DeleteFamily", "a/f:/8/DeleteFamilyVersion", "b/f:q/7");
    hf_reader *reader = open_file(test_write_hfile("markers", cells, NULL));
    hf_time_range range;
    require(hf_file_info_get_time_range(&range, &reader->info, HF_INFO_TIME_RANGE));
    assert_true(range.min == 0 && range.max == 9);
    assert_int_equal(info_number(reader, HF_INFO_EARLIEST_PUT), 7);
    assert_int_equal(info_number(reader, HF_INFO_DELETE_FAMILY_COUNT), 2);
    assert_int_equal(reader->delete_bloom.key_count, 1);
    hf_reader_free(reader);
}

static void only_what_an_application_added_is_inherited(void **state)
{
    (void)state;
    hf_named_bytes info[] = {{HF_LITERAL(HF_INFO_COMPACTION_EVENT), HF_LITERAL("PBUF")},
                             {HF_LITERAL(HF_INFO_SKIP_RESET_SEQ_ID), HF_LITERAL("\xFF")},
                             {HF_LITERAL("schema"), HF_LITERAL("")}};
    hf_write_settings settings = hf_write_defaults();
    settings.info = info;
    settings.meta_blocks = &(hf_named_bytes){HF_LITERAL("index"), HF_LITERAL("content")};
    settings.meta_block_count = 1;
    settings.info_count = HF_COUNT(info);
    hf_reader *reader = open_file(test_write_hfile("extras", numbered_rows(1), &settings));
    assert_ok(hf_write_settings_add_extras(&settings, reader, test_arena(), &test_error));
    hf_reader_free(reader);
    assert_int_equal(settings.info_count, 1);
    assert_bytes_text(settings.info[0].name, "schema");
    assert_non_null(settings.info[0].value.ptr);
    assert_int_equal(settings.meta_block_count, 1);
    assert_bytes_text(settings.meta_blocks[0].value, "content");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rewriting_a_file_of_hbase_gives_its_bytes),
        cmocka_unit_test(a_file_does_not_depend_on_how_its_cells_come),
        cmocka_unit_test(a_cell_out_of_order_is_refused_with_both_keys),
        cmocka_unit_test(what_hbase_could_not_read_is_refused),
        cmocka_unit_test(a_writer_outlives_a_refusal_but_not_its_commit),
        cmocka_unit_test(equal_keys_share_a_block),
        cmocka_unit_test(the_index_grows_levels_and_keeps_its_middle),
        cmocka_unit_test(a_filter_holds_every_row_and_few_others),
        cmocka_unit_test(markers_widen_the_time_range_and_get_a_filter),
        cmocka_unit_test(only_what_an_application_added_is_inherited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
