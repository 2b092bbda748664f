#include "core/base/escape.h"
#include "core/schema/ruby.h"
#include "tests/support/support.h"

static hf_status parse(hf_ruby_value **first, hf_ruby *reader, const char *text)
{
    *reader = (hf_ruby){.at = text, .arena = test_arena()};
    return hf_ruby_arguments(first, reader, &test_error);
}

/* The texts are those that HBase's shell stored. */
static void values_have_the_text_of_to_s(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"0123", "83"},
        {"0o17", "15"},
        {"0d19", "19"},
        {"0x1F", "31"},
        {"0b11", "3"},
        {"- 0_7", "-7"},
        {"-0", "0"},
        {"99999999999999999999", "99999999999999999999"},
        {"3.50", "3.5"},
        {"1e3", "1000.0"},
        {"1.0e15", "1000000000000000.0"},
        {"0.0001", "0.0001"},
        {"0.00001", "1.0e-05"},
        {"-0.0", "-0.0"},
        {"1 + 2 * 3", "7"},
        {"3 * (1 + 2)", "9"},
        {"-7 / 2", "-4"},
        {"-2**2", "-4"},
        {"java.lang.Long::MAX_VALUE - 7", "9223372036854775800"},
        {"nil", ""},
        {":word", "word"},
        {"'a' \"b\" \\\n 'c' + 'd'", "abcd"},
        {"'\\x00\\''", "\\x5Cx00'"},
        {"\"\\x7\\400\\8\\s#\"", "\\x07\\x008 #"},
        {"\"\\u{41 1F600}\"", "A\\xF0\\x9F\\x98\\x80"},
        {"\"a\\\nb\"", "ab"},
        {"Bytes.toBytes(258)", "\\x00\\x00\\x00\\x00\\x00\\x00\\x01\\x02"},
    };
    for (size_t i = 0; i < HF_COUNT(cases); i++) {
        hf_ruby reader;
        hf_ruby_value *value;
        assert_ok(parse(&value, &reader, cases[i][0]));
        assert_string_equal(hf_show(value->text).text, cases[i][1]);
        assert_null(value->next);
    }
}

static void code_and_mistakes_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"089", "octal"},
        {"1__0", "no number"},
        {"1e16", "not supported"},
        {"2**63", "does not fit"},
        {"\"#{x}\"", "Ruby code"},
        {"\"#$x\"", "Ruby code"},
        {"'a'.upcase", ".upcase is Ruby code"},
        {"Time.now", "Ruby code"},
        {"rand(5)", "Ruby code"},
        {"'a' * 3", "Ruby code"},
        {"0.1 + 0.2", "Ruby code"},
        {"\"\\cA\"", "not supported"},
        {"\"\\u{D800}\"", "a character"},
        {"'a' if b", "a comma"},
        {"A => 1, 'b' c", "expected =>"},
        {"{1, 2}", "expected =>"},
        {"[[[[[[[[[1]]]]]]]]]", "fewer"},
    };
    for (size_t i = 0; i < HF_COUNT(cases); i++) {
        hf_ruby reader;
        hf_ruby_value *value;
        assert_fails(parse(&value, &reader, cases[i][0]), HF_EDATA, cases[i][1]);
        assert_int_equal(reader.awaited, 0);
    }
}

static void an_open_statement_says_what_it_awaits(void **state)
{
    (void)state;
    static const char *const cases[][2] = {{"'a', # more", "\n"},
                                           {"'a'\\", "\n"},
                                           {"A =>", "\n"},
                                           {"{A => ['b',", "}"},
                                           {"['a', \"b", "\""}};
    for (size_t i = 0; i < HF_COUNT(cases); i++) {
        hf_ruby reader;
        hf_ruby_value *value;
        assert_int_equal(parse(&value, &reader, cases[i][0]), HF_EDATA);
        assert_int_equal(reader.awaited, cases[i][1][0]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_have_the_text_of_to_s),
        cmocka_unit_test(code_and_mistakes_are_named),
        cmocka_unit_test(an_open_statement_says_what_it_awaits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
