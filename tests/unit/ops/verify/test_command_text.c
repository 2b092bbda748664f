#include "core/ops/verify/state/command_text.h"
#include "tests/support/hfiles.h"

static void assert_move(const char *from, const char *to, const char *expected)
{
    hf_buffer command = {0};
    hf_command_add_tool(&command, "mv -n", "-mv", from, to);
    assert_string_equal(hf_buffer_text(&command), expected);
    hf_buffer_release(&command);
}

static void test_a_local_path_is_no_option_and_no_pattern(void **state)
{
    (void)state;
    assert_move("-a", "b*", "mv -n ./-a 'b*'");
}

static void test_hadoop_takes_the_source_for_a_pattern(void **state)
{
    (void)state;
    assert_move("s3://bucket/a*", "s3://bucket/b*",
                "hadoop fs -mv 's3a://bucket/a\\*' 's3a://bucket/b*'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_local_path_is_no_option_and_no_pattern),
        cmocka_unit_test(test_hadoop_takes_the_source_for_a_pattern),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
