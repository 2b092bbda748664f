#include "tests/support/support.h"

#include "core/ops/import/reader.h"

#define LINES 60000

static hf_status keep_records(hf_bytes records, void *kept, hf_error *err)
{
    hf_buffer_append(kept, records);
    return hf_buffer_check(kept, err);
}

static hf_import_options options_for(const char *const *inputs, size_t count)
{
    return (hf_import_options){.inputs = inputs,
                               .input_count = count,
                               .dialect.separator = '\t',
                               .max_line = HF_DEFAULT_MAX_LINE,
                               .columns = "HBASE_ROW_KEY,f:q",
                               .combine = HF_COMBINE_NONE};
}

static hf_status read_all(hf_buffer *records, hf_import_counts *counts,
                          const hf_import_options *options)
{
    hf_import_reader *reader;
    *counts = (hf_import_counts){0};
    assert_ok(hf_import_reader_open(&reader, test_context(), options, &test_error));
    hf_status status = hf_import_reader_run(counts, reader, keep_records, records, &test_error);
    hf_import_reader_free(reader);
    return status;
}

/* Several chunks of them, with every line end, and a bad one in the place that is asked for. */
static const char *write_lines(const char *name, unsigned count, unsigned bad)
{
    static const char *const ends[] = {"\n", "\r\n", "\r"};
    hf_buffer text = {0};
    for (unsigned line = 1; line <= count; line++)
        hf_buffer_printf(&text, "row%u%s%u%s", line, line == bad ? "\t\t" : "\t", line,
                         ends[line % 3]);
    const char *path = test_write_file(name, hf_buffer_bytes(&text));
    hf_buffer_release(&text);
    return path;
}

static void a_bad_line_has_its_number_in_its_own_file(void **state)
{
    (void)state;
    const char *inputs[] = {write_lines("good", LINES, 0), write_lines("bad", LINES, 51234)};
    hf_import_options options = options_for(inputs, 2);
    hf_buffer records = {0};
    hf_import_counts counts;
    options.skip_lines = 3;
    assert_fails(read_all(&records, &counts, &options), HF_EDATA, "3 fields");
    assert_string_equal(test_error.path, inputs[1]);
    assert_int_equal(test_error.line, 51234);

    options.skip_bad_lines = true;
    assert_ok(read_all(&records, &counts, &options));
    assert_int_equal(counts.lines, 2 * (LINES - 3));
    assert_int_equal(counts.bad_lines, 1);
    assert_int_equal(counts.remarks[HF_REMARK_BAD_LINE].line, 51234);
    hf_buffer_release(&records);
}

static void check_parts(hf_import_options options, uint64_t parts)
{
    hf_buffer whole = {0}, joined = {0};
    hf_import_counts counts;
    assert_ok(read_all(&whole, &counts, &options));
    assert_true(counts.lines > 0);
    for (options.parts = parts; options.part < parts; options.part++)
        assert_ok(read_all(&joined, &counts, &options));
    assert_bytes_equal(hf_buffer_bytes(&joined), hf_buffer_bytes(&whole));
    hf_buffer_release(&whole);
    hf_buffer_release(&joined);
}

static void parts_take_each_line_once(void **state)
{
    (void)state;
    const char *inputs[] = {write_lines("short", 7, 0), write_lines("empty", 0, 0),
                            test_write_file("marked", HF_LITERAL("\xEF\xBB\xBFr\t1\ns\t2")),
                            write_lines("long", LINES, 0)};
    hf_import_options options = options_for(inputs, 3);
    for (uint64_t parts = 2; parts < 80; parts += 7)
        check_parts(options, parts);
    options.header = HF_HEADER_PRESENT;
    check_parts(options, 64);
    options.input_count = 4;
    check_parts(options, 5);
    options.dialect.quoted = true;
    check_parts(options, 5);
}

static const char *write_table(const char *top, const char *line, const char *bottom)
{
    hf_buffer text = {0};
    hf_buffer_append_text(&text, top);
    for (unsigned i = 0; i < 40; i++)
        hf_buffer_printf(&text, "r%u%s", i, line);
    hf_buffer_append_text(&text, bottom);
    const char *path = test_write_file("table", hf_buffer_bytes(&text));
    hf_buffer_release(&text);
    return path;
}

static void parts_have_the_layout_of_the_whole(void **state)
{
    (void)state;
    const char *path = write_table("Stock\n\n|id|q|\n", "|k|a,b|\n", "");
    hf_import_options options = options_for(&path, 1);
    options.header = HF_HEADER_PRESENT;
    for (uint64_t parts = 2; parts < 200; parts += 33)
        check_parts(options, parts);
}

static void parts_stop_only_where_the_whole_does(void **state)
{
    (void)state;
    static const char *const cases[][3] = {{"", "Total\t40\n\n\t\n", "totals"},
                                           {"", "Total\t40\n\n\nz\t1\n", NULL},
                                           {"", "z\t\"1\"\n", "quotes"},
                                           {"", "z\t\xE9\n", "--charset"},
                                           {"Stock report\t\n", "", "title"}};
    for (size_t i = 0; i < HF_COUNT(cases); i++) {
        const char *path = write_table(cases[i][0], "\t1\n", cases[i][1]);
        hf_import_options options = options_for(&path, 1);
        for (options.parts = 1; options.parts < 300; options.parts += 73) {
            hf_buffer records = {0};
            hf_import_counts counts;
            hf_status status = HF_OK;
            for (options.part = 0; status == HF_OK && options.part < options.parts; options.part++)
                status = read_all(&records, &counts, &options);
            if (cases[i][2])
                assert_fails(status, HF_EDATA, cases[i][2]);
            else
                assert_ok(status);
            hf_buffer_release(&records);
        }
    }
}

/* Such a chunk makes more records than are held at once. */
static void a_long_key_in_many_columns_loses_no_line(void **state)
{
    (void)state;
    hf_buffer text = {0}, list = {0}, records = {0};
    hf_buffer_append_text(&list, "HBASE_ROW_KEY,f:0");
    for (unsigned column = 1; column < 50; column++)
        hf_buffer_printf(&list, "+f:%u", column);
    for (unsigned line = 0; line < 100; line++)
        hf_buffer_printf(&text, "%01000u\tv\n", line);
    const char *path = test_write_file("wide", hf_buffer_bytes(&text));
    hf_import_options options = options_for(&path, 1);
    options.columns = hf_buffer_text(&list);
    hf_import_counts counts;
    assert_ok(read_all(&records, &counts, &options));
    size_t count = 0;
    for (size_t at = 0; at < records.len; at += hf_record_size(records.ptr + at))
        count++;
    assert_int_equal(count, 5000);
    assert_int_equal(counts.lines, 100);
    hf_buffer_release(&text);
    hf_buffer_release(&list);
    hf_buffer_release(&records);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_line_has_its_number_in_its_own_file),
        cmocka_unit_test(parts_take_each_line_once),
        cmocka_unit_test(parts_have_the_layout_of_the_whole),
        cmocka_unit_test(parts_stop_only_where_the_whole_does),
        cmocka_unit_test(a_long_key_in_many_columns_loses_no_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
