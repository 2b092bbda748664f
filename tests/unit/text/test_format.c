#include "core/text/format.h"
#include "core/text/vector_escape.h"
#include "tests/support/support.h"

static void vector_escapers_agree_with_the_plain_one(void **state)
{
    (void)state;
    enum {
        LONGEST = 70
    };
    static hf_escapes escapes;
    hf_escapes_init(&escapes, '"');
    for (unsigned byte = 0; byte < 256; byte++)
        if (!hf_is_plain_byte((uint8_t)byte) || byte == '"')
            hf_escapes_set(&escapes, (uint8_t)byte, byte % 2 ? "<odd>" : "<>");
    hf_escaper *const *escapers = hf_escapers();
    require(escapers[1]);
    uint8_t input[LONGEST + HF_SLACK];
    uint8_t expected[HF_LONGEST_ESCAPE * LONGEST + HF_SLACK], actual[sizeof expected];
    for (unsigned trial = 0; trial < 256 * LONGEST; trial++) {
        memset(input, 'a', sizeof input);
        input[trial / 256] = (uint8_t)trial;
        hf_bytes bytes = hf_bytes_at(input, trial % 3 ? LONGEST : trial / 256 + trial % 2);
        hf_bytes plain = {expected, (size_t)(escapers[0](expected, bytes, &escapes) - expected)};
        for (size_t i = 1; escapers[i]; i++)
            assert_bytes_equal(
                hf_bytes_at(actual, (size_t)(escapers[i](actual, bytes, &escapes) - actual)),
                plain);
        uint8_t *end = hf_vector_escape(actual, bytes, &escapes, hf_copy_16);
        assert_bytes_equal(hf_bytes_at(actual, (size_t)(end - actual)), plain);
    }
}

/* Cells without slack go through hf_escape, a byte at a time. */
static void the_vector_loop_prints_what_the_plain_one_does(void **state)
{
    (void)state;
    test_random random = {3};
    test_cells cells = test_random_cells(&random, 3000, true);
    for (size_t i = 0; i < cells.count; i++) {
        cells.items[i].value = test_random_bytes(&random, i % 50 ? 70 : 2000);
        cells.items[i] = hf_cell_copy(test_arena(), &cells.items[i]);
    }
    for (int format = 0; hf_format_names[format]; format++) {
        hf_buffer text[2] = {{0}};
        for (int padded = 0; padded < 2; padded++) {
            hf_batch batch = {cells.items, cells.count, .padded = padded};
            assert_ok(hf_format_batch(&text[padded], &(hf_cell_style){.format = (hf_format)format},
                                      &batch, &test_error));
        }
        assert_bytes_equal(hf_buffer_bytes(&text[1]), hf_buffer_bytes(&text[0]));
        hf_buffer_release(&text[0]);
        hf_buffer_release(&text[1]);
    }
}

static void malformed_tags_end_the_text_after_the_sound_cells(void **state)
{
    (void)state;
    hf_cell cells[] = {test_cell("a/f:q/9223372036854775807/Put/v"), test_cell("b/f:q/1")};
    cells[1].tags = HF_LITERAL("\x00\x09\x08");
    hf_buffer text = {0};
    hf_batch batch = {cells, HF_COUNT(cells), .path = "file"};
    assert_fails(hf_format_batch(&text, &(hf_cell_style){0}, &batch, &test_error), HF_EDATA,
                 "b/f:q/1");
    assert_bytes_text(hf_buffer_bytes(&text),
                      "K: a/f:q/LATEST_TIMESTAMP/Put/vlen=1/seqid=0 V: v\n");
    hf_buffer_release(&text);
}

static void typed_values_have_javas_bytes(void **state)
{
    (void)state;
    const struct {
        hf_value_type type;
        const char *text;
        hf_bytes stored;
    } values[] = {
        {HF_VALUE_LONG, "-9223372036854775808", HF_LITERAL("\x80\0\0\0\0\0\0\0")},
        {HF_VALUE_INT, "-2", HF_LITERAL("\xFF\xFF\xFF\xFE")},
        {HF_VALUE_DOUBLE, "0.1", HF_LITERAL("\x3F\xB9\x99\x99\x99\x99\x99\x9A")},
        {HF_VALUE_HEX, "00ff", HF_LITERAL("\0\xFF")},
    };
    hf_buffer out = {0};
    for (size_t i = 0; i < HF_COUNT(values); i++) {
        out.len = 0;
        assert_ok(hf_value_parse(&out, values[i].type, hf_bytes_of(values[i].text), &test_error));
        assert_bytes_equal(hf_buffer_bytes(&out), values[i].stored);
        out.len = 0;
        assert_true(hf_value_print(&out, values[i].type, values[i].stored));
        assert_bytes_text(hf_buffer_bytes(&out), values[i].text);
    }
    assert_false(hf_value_print(&out, HF_VALUE_LONG, HF_LITERAL("42")));
    assert_fails(hf_value_parse(&out, HF_VALUE_INT, HF_LITERAL("2147483648"), &test_error),
                 HF_EDATA, "int");
    hf_buffer_release(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vector_escapers_agree_with_the_plain_one),
        cmocka_unit_test(the_vector_loop_prints_what_the_plain_one_does),
        cmocka_unit_test(malformed_tags_end_the_text_after_the_sound_cells),
        cmocka_unit_test(typed_values_have_javas_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
