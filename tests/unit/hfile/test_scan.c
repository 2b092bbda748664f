/* The parallel scan: its order, its failures and its memory. */
#include "core/hfile/read/scan.h"
#include "tests/support/hfiles.h"
#include "tests/support/specimens.h"

#define FILES 4
#define LONG_VALUE 200

/* Cells whose timestamp is their number, so that a tally can tell whether they come in turn. */
static const char *write_numbered(const char *name, size_t count, size_t value_size,
                                  const hf_write_settings *settings)
{
    test_cells cells = {hf_arena_array(test_arena(), count, sizeof(hf_cell)), count};
    hf_bytes value = {hf_arena_array(test_arena(), value_size, 1), value_size};
    require(cells.items && value.ptr);
    for (size_t i = 0; i < count; i++) {
        cells.items[i] = test_cell(hf_arena_printf(test_arena(), "%06zu/f:q/%zu", i, i));
        cells.items[i].value = value;
    }
    return test_write_hfile(name, cells, settings);
}

typedef struct {
    int64_t first;
    size_t count, bytes;
} tally;

static void begin(const hf_scan_part *part, void *owner)
{
    (void)owner;
    *(tally *)part->output = (tally){0};
}

static hf_status consume(const hf_scan_part *part, hf_batch *batch, void *owner, hf_error *err)
{
    (void)owner;
    tally *seen = part->output;
    if (seen->count == 0)
        seen->first = batch->cells[0].key.timestamp;
    for (size_t i = 0; i < batch->count; i++, seen->count++) {
        seen->bytes += batch->cells[i].value.len;
        if (batch->cells[i].key.timestamp != seen->first + (int64_t)seen->count)
            return hf_fail(err, HF_EORDER, "out of turn");
    }
    return HF_OK;
}

typedef struct {
    tally files[FILES];
    const char *faults[FILES]; /* an id, or a message without one */
    size_t parts, largest_part;
} outcome;

static outcome scan_files(hf_scan_plan plan, unsigned threads)
{
    hf_context *context;
    hf_scan *scan;
    plan.output_size = sizeof(tally);
    plan.begin = begin;
    plan.consume = consume;
    assert_ok(hf_context_create(&context, &(hf_context_options){.threads = threads}, &test_error));
    assert_ok(hf_scan_create(&scan, context, &plan, NULL, &test_error));
    outcome result = {0};
    size_t file = 0;
    bool open = false;
    hf_scan_part part;
    for (hf_status status; (status = hf_scan_next(&part, scan, &test_error)) != HF_END;) {
        assert_int_equal(part.file, file);
        tally *total = &result.files[file];
        const tally *seen = part.output;
        if (status < 0) {
            result.faults[file] = test_error.id ? test_error.id : "unnamed";
        } else {
            require(part.first == !open);
            total->first = total->count ? total->first : seen->first;
            require(seen->count == 0 || seen->first == total->first + (int64_t)total->count);
            total->count += seen->count;
            result.parts++;
            result.largest_part = HF_MAX(result.largest_part, seen->bytes);
        }
        open = status == HF_OK && !part.last;
        file += !open;
    }
    assert_int_equal(file, plan.file_count);
    hf_scan_free(scan);
    hf_context_free(context);
    return result;
}

static hf_bytes content_of(const char *path)
{
    hf_buffer content = {0};
    assert_ok(hf_read_file(&content, test_context(), path, 8 * HF_MIB, &test_error));
    hf_bytes kept = hf_arena_copy(test_arena(), hf_buffer_bytes(&content));
    hf_buffer_release(&content);
    return kept;
}

static void parts_come_in_turn_and_a_failure_ends_only_its_file(void **state)
{
    (void)state;
    const char *sound = write_numbered("sound", 8000, LONG_VALUE, NULL);
    hf_bytes content = content_of(sound);
    ((uint8_t *)content.ptr)[content.len / 2] ^= 1;
    const char *paths[FILES] = {test_write_file("damaged", content), test_path("absent"),
                                test_specimen_path("empty"), sound};
    for (unsigned threads = 1; threads <= 4; threads += 3) {
        outcome result = scan_files((hf_scan_plan){.file_count = FILES, .paths = paths}, threads);
        assert_string_equal(result.faults[0], "block.checksum");
        assert_in_range(result.files[0].count, 3500, 4020);
        require(result.faults[1] && !result.faults[2] && !result.faults[3]);
        assert_int_equal(result.files[3].count, 8000);
        require(result.parts > 10);
    }
}

static void a_half_file_shows_only_its_rows_of_the_selection(void **state)
{
    (void)state;
    const char *path = write_numbered("parent", 4000, LONG_VALUE, NULL);
    hf_row_range halves[] = {{.stop = HF_LITERAL("002000")}, {.start = HF_LITERAL("002000")}};
    hf_selection selection = {.rows = {HF_LITERAL("000100"), HF_LITERAL("003999")}};
    hf_scan_plan plan = {.file_count = 2,
                         .paths = (const char *const[]){path, path},
                         .selection = &selection,
                         .file_rows = halves};
    outcome result = scan_files(plan, 2);
    require(result.files[0].first == 100 && result.files[0].count == 1900);
    require(result.files[1].first == 2000 && result.files[1].count == 1999);

    selection.rows.stop = HF_LITERAL("000200");
    result = scan_files(plan, 2);
    require(result.files[0].count == 100 && result.files[1].count == 0 && !result.faults[1]);
}

static void a_trailer_that_lies_fails_after_every_cell(void **state)
{
    (void)state;
    hf_reader *reader;
    assert_ok(hf_reader_open(&reader, test_context(),
                             write_numbered("file", 1000, LONG_VALUE, NULL), &test_error));
    hf_scan_plan plan = {.file_count = 1, .reader = reader};
    static const char *const ids[] = {"trailer.count", "trailer.last_block", "trailer.first_block"};
    int64_t *fields[] = {(int64_t *)&reader->trailer.cell_count, &reader->trailer.last_data_offset,
                         &reader->trailer.first_data_offset};
    for (size_t i = 0; i < HF_COUNT(ids); i++) {
        --*fields[i];
        outcome result = scan_files(plan, 2);
        assert_string_equal(result.faults[0], ids[i]);
        assert_int_equal(result.files[0].count, 1000);
    }

    hf_reader_free(reader);
}

static void cells_that_share_a_value_come_a_little_at_a_time(void **state)
{
    (void)state;
    hf_write_settings settings = hf_write_defaults();
    settings.encoding = HF_ENCODING_FAST_DIFF;
    settings.block_size = 8 * HF_MIB;
    const char *path = write_numbered("shared", 2500, 16 * HF_KIB, &settings);
    require(content_of(path).len < 192 * HF_KIB);
    outcome result = scan_files((hf_scan_plan){.file_count = 1, .paths = &path}, 2);
    require(result.files[0].count == 2500 && !result.faults[0]);
    assert_in_range(result.largest_part, 1, 8 * HF_MIB);
}

static void the_two_cursors_agree(void **state)
{
    (void)state;
    for (const char *const *name = test_specimen_names(); *name; name++) {
        hf_reader *reader = test_open_specimen(*name);
        hf_cursor *plain, *parallel;
        assert_ok(hf_reader_cursor(&plain, reader, &(hf_cursor_options){0}, &test_error));
        assert_ok(
            hf_reader_parallel_cursor(&parallel, reader, &(hf_cursor_options){0}, &test_error));
        test_cells cells = test_collect(plain);
        assert_int_equal(cells.count, reader->trailer.cell_count);
        assert_cells_equal(test_collect(parallel), cells);
        hf_reader_free(reader);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_come_in_turn_and_a_failure_ends_only_its_file),
        cmocka_unit_test(a_half_file_shows_only_its_rows_of_the_selection),
        cmocka_unit_test(a_trailer_that_lies_fails_after_every_cell),
        cmocka_unit_test(cells_that_share_a_value_come_a_little_at_a_time),
        cmocka_unit_test(the_two_cursors_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
