#include "core/hfile/inspect/codec_trial.h"

#include "core/hfile/read/reader.h"
#include "tests/support/hfiles.h"

static hf_codec_trials try_on(test_cells cells)
{
    hf_codec_trials result;
    hf_cursor *cursor = test_cursor(cells);
    assert_ok(hf_try_codecs(&result, test_context(), cursor, &test_error));
    hf_cursor_free(cursor);
    return result;
}

static void each_size_is_that_of_the_blocks_that_would_be_written(void **state)
{
    (void)state;
    test_random random = {1};
    test_cells cells = test_random_cells(&random, 200, true);
    test_sort_cells(cells);
    hf_codec_trials result = try_on(cells);
    assert_int_equal(result.trials.count, (7 + HF_WITH_LZO) * 5);
    for (size_t i = 0; i < result.trials.count; i++) {
        const hf_codec_trial *trial = &result.trials.items[i];
        hf_write_settings settings = hf_write_defaults();
        settings.compression = trial->compression;
        settings.fast = trial->fast;
        settings.encoding = trial->encoding;
        hf_reader *reader;
        assert_ok(hf_reader_open(&reader, test_context(),
                                 test_write_hfile("tried", cells, &settings), &test_error));
        assert_int_equal(trial->size, reader->root.items[0].size);
        hf_reader_free(reader);
    }
    free(result.trials.items);
}

static void no_cells_give_no_trials(void **state)
{
    (void)state;
    assert_int_equal(try_on((test_cells){0}).trials.count, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_size_is_that_of_the_blocks_that_would_be_written),
        cmocka_unit_test(no_cells_give_no_trials),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
