/* What every row of the table of formats must hold to. */
#include <inttypes.h>
#include <jansson.h>

#include "core/base/names.h"
#include "core/text/dump_input.h"
#include "core/text/dump_line.h"
#include "core/time/timestamp.h"
#include "tests/support/support.h"

static hf_bytes printed(hf_cell_style style, test_cells cells)
{
    hf_buffer text = {0};
    assert_ok(hf_format_batch(
        &text, &style, &(hf_batch){.cells = cells.items, .count = cells.count}, &test_error));
    hf_bytes kept = hf_arena_copy(test_arena(), hf_buffer_bytes(&text));
    hf_buffer_release(&text);
    return kept;
}

static hf_bytes plain_line(hf_format format)
{
    hf_cell cell = test_cell("r/f:q/5/Put/v");
    return printed((hf_cell_style){.format = format}, (test_cells){&cell, 1});
}

static void no_row_lacks_a_part(void **state)
{
    (void)state;
    for (hf_format format = 0; format < HF_FORMAT_COUNT; format++) {
        const char *name = hf_format_names[format];
        const hf_parser *parser = hf_parsers[format];
        assert_int_equal(hf_format_named(name), format);
        assert_non_null(hf_printers[format]->loops);
        assert_int_equal(hf_name_index(hf_parsed_format_names, name) >= 0, parser != NULL);
        if (!parser)
            continue;
        assert_true(parser->dialect.separator);
        assert_true(!parser->parse_line != !parser->take_cell);
        assert_true(parser->read_header || !hf_printers[format]->header);
        assert_true(parser->parse_line || !hf_printers[format]->count_prefix);
    }
}

static void a_line_is_known_for_what_it_is(void **state)
{
    (void)state;
    for (hf_format format = 0; format < HF_FORMAT_COUNT; format++) {
        hf_bytes line = plain_line(format);
        assert_int_equal(hf_format_of_line(line), hf_parsers[format] ? format : HF_NO_FORMAT);
        json_t *object = json_loadb((const char *)line.ptr, line.len, 0, NULL);
        assert_int_equal(hf_format_is_json(hf_format_names[format]), object != NULL);
        json_decref(object);
        for (hf_format other = 0; other < format; other++)
            assert_false(hf_bytes_equal(plain_line(other), line));
    }
}

/* --limit counts lines, and a terminal must get no control bytes. */
static void a_cell_of_any_bytes_is_one_printable_line(void **state)
{
    (void)state;
    uint8_t all[256];
    for (size_t i = 0; i < sizeof all; i++)
        all[i] = (uint8_t)i;
    hf_cell cell = test_cell("r/f:q/5/Put/v");
    cell.key.row = cell.key.qualifier = cell.value = hf_bytes_at(all, sizeof all);
    cell.key.family = hf_bytes_at(all, HF_MAX_FAMILY_LENGTH);
    for (hf_format format = 0; format < HF_FORMAT_COUNT; format++) {
        hf_bytes line = printed((hf_cell_style){.format = format}, (test_cells){&cell, 1});
        assert_int_equal(line.ptr[line.len - 1], '\n');
        for (size_t i = 0; i + 1 < line.len; i++)
            assert_true(line.ptr[i] == '\t' || (line.ptr[i] >= ' ' && line.ptr[i] <= '~'));
    }
}

static void a_tables_timestamp_does_not_depend_on_those_before(void **state)
{
    (void)state;
    static const int64_t times[] = {
        0, 7, 1700000000, 1700000000000, 1700000000001, 20240301120000, 1700000000123456789, -5};
    test_random random = {3};
    hf_cell cells[2000];
    hf_buffer expected = {0};
    for (size_t i = 0; i < HF_COUNT(cells); i++) {
        int64_t time = times[test_random_below(&random, HF_COUNT(times))];
        time = time >= 0 && test_random_below(&random, 2) ? INT64_MAX - time : time;
        cells[i] = test_cell("r/f:q/5/Put/v");
        cells[i].key.timestamp = time;
        hf_shown meaning = hf_show_timestamp_meaning(time);
        hf_buffer_printf(&expected, "r\tf:q\t%" PRId64 "%s%s\tv\n", time,
                         meaning.text[0] ? " " : "", meaning.text);
    }
    hf_cell_style style = {.format = HF_FORMAT_TABLE};
    assert_bytes_text(printed(style, (test_cells){cells, HF_COUNT(cells)}),
                      hf_buffer_text(&expected));
    hf_buffer_release(&expected);
}

static void what_has_a_parser_reads_back_with_its_header_and_count(void **state)
{
    (void)state;
    test_random random = {7};
    test_cells cells = test_random_cells(&random, 500, true);
    for (size_t i = 0; i < cells.count; i++)
        cells.items[i].seqid = 0;
    for (hf_format format = 0; format < HF_FORMAT_COUNT; format++) {
        const hf_printer *printer = hf_printers[format];
        hf_buffer text = {0};
        if (printer->header)
            hf_buffer_printf(&text, "%s\n", printer->header);
        hf_buffer_append(&text, printed((hf_cell_style){format, .tag_field = true}, cells));
        if (printer->count_prefix)
            hf_buffer_printf(&text, "%s%zu\n", printer->count_prefix, cells.count);
        const char *path = test_write_file("dump", hf_buffer_bytes(&text));
        hf_buffer_release(&text);

        hf_dump_options options = {.format = format, .family = cells.items[0].key.family};
        hf_cursor *cursor;
        hf_status status =
            hf_cursor_over_dump(&cursor, test_context(), path, &options, &test_error);
        if (hf_parsers[format]) {
            assert_ok(status);
            assert_cells_equal(test_collect(cursor), cells);
        } else {
            assert_fails(status, HF_EUSAGE, "cannot be read back");
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_row_lacks_a_part),
        cmocka_unit_test(a_line_is_known_for_what_it_is),
        cmocka_unit_test(a_cell_of_any_bytes_is_one_printable_line),
        cmocka_unit_test(a_tables_timestamp_does_not_depend_on_those_before),
        cmocka_unit_test(what_has_a_parser_reads_back_with_its_header_and_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
