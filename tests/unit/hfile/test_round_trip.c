/* Seeded cells through the writer and the reader, under seeded settings. */
#include "core/hfile/read/scan.h"
#include "core/hfile/read/seek.h"
#include "tests/support/hfiles.h"

static hf_write_settings random_settings(test_random *random)
{
    hf_write_settings settings = hf_write_defaults();
    do
        settings.compression = (hf_compression)test_random_below(random, HF_COMPRESSION_LZO + 1);
    while (!hf_compression_linked(settings.compression));
    settings.fast = test_random_below(random, 2);
    settings.encoding = (hf_encoding)test_random_below(random, HF_ENCODING_PREFIX_TREE);
    settings.bloom = (hf_bloom_kind)test_random_below(random, HF_BLOOM_ROW_PREFIX + 1);
    settings.bloom_prefix_length = 1 + (uint32_t)test_random_below(random, 6);
    settings.block_size = 1U << test_random_below(random, 14);
    settings.index_block_size = 1U << test_random_below(random, 12);
    settings.bloom_block_size = 1U << test_random_below(random, 10);
    settings.checksum = (hf_checksum_type)test_random_below(random, 3);
    settings.bytes_per_checksum = 33 + (uint32_t)test_random_below(random, 2000);
    settings.tags = test_random_below(random, 4);
    settings.compress_tags = test_random_below(random, 2);
    settings.seqids = test_random_below(random, 4);
    return settings;
}

static void assert_rows_are_found(const hf_reader *reader, test_cells cells, test_random *random)
{
    for (size_t tries = HF_MIN(cells.count, 10); tries > 0; tries--) {
        size_t start = test_random_below(random, cells.count), end = start;
        hf_bytes row = cells.items[start].key.row;
        while (start > 0 && hf_bytes_equal(cells.items[start - 1].key.row, row))
            start--;
        while (end < cells.count && hf_bytes_equal(cells.items[end].key.row, row))
            end++;
        hf_selection selection = {0};
        hf_read_scratch scratch = {0};
        bool present;
        assert_ok(hf_reader_probe(&present, reader, &reader->bloom, &cells.items[start].key,
                                  &scratch, &test_error));
        hf_read_scratch_release(&scratch);
        require(present);
        hf_cursor_options options = {.selection = &selection};
        hf_cursor *cursor;
        assert_ok(hf_selection_set_row(&selection, row, test_arena(), &test_error));
        assert_ok(hf_reader_cursor(&cursor, reader, &options, &test_error));
        assert_cells_equal(test_collect(cursor), ((test_cells){cells.items + start, end - start}));
    }
}

static void every_cell_comes_back_and_is_found(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 200; seed++) {
        test_random random = {seed};
        hf_write_settings settings = random_settings(&random);
        size_t most = settings.compression == HF_COMPRESSION_BZIP2 ? 40 : 600;
        test_cells cells =
            test_random_cells(&random, test_random_below(&random, most), settings.tags);
        test_sort_cells(cells);
        const char *path = test_write_hfile("random", cells, &settings);
        for (size_t i = 0; i < cells.count && !settings.seqids; i++)
            cells.items[i].seqid = 0;

        hf_reader *reader;
        hf_cursor *cursor;
        assert_ok(hf_reader_open(&reader, test_context(), path, &test_error));
        assert_ok(hf_reader_rows(&cursor, reader, HF_NO_BYTES, HF_NO_BYTES, &test_error));
        assert_cells_equal(test_collect(cursor), cells);
        assert_rows_are_found(reader, cells, &random);
        hf_reader_free(reader);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cell_comes_back_and_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
