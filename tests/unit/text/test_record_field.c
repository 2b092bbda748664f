#include "core/text/record_field.h"
#include "tests/support/support.h"

static void quotes_are_doubled_wherever_they_lie(void **state)
{
    (void)state;
    test_random random = {1};
    hf_buffer actual = {0}, expected = {0};
    for (size_t round = 0; round < 5000; round++) {
        /* Without slack, so that a sanitizer sees a read past the end. */
        size_t length = 1 + round % 100, rarity = 1 + round % 7;
        uint8_t *text = malloc(length);
        require(text);
        actual.len = expected.len = 0;
        hf_buffer_append_byte(&expected, '"');
        for (size_t i = 0; i < length; i++) {
            text[i] = test_random_below(&random, rarity) ? (uint8_t)('a' + i % 26) : '"';
            if (i == round / 100 % length && rarity > 1)
                text[i] = ',';
            hf_buffer_append(&expected,
                             text[i] == '"' ? HF_LITERAL("\"\"") : hf_bytes_at(text + i, 1));
        }
        hf_buffer_append_byte(&expected, '"');
        hf_append_text_field(&actual, hf_bytes_at(text, length), ',');
        free(text);
        assert_bytes_equal(hf_buffer_bytes(&actual), hf_buffer_bytes(&expected));
    }
    hf_buffer_release(&actual);
    hf_buffer_release(&expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(quotes_are_doubled_wherever_they_lie)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
