#include "tests/support/support.h"

#include <unistd.h>

#include "core/io/http/http.h"
#include "core/io/path.h"

static void paths_have_names_and_parents(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"a/b", "b", "a"},
        {"a//b//", "b", "a"},
        {"a", "a", "."},
        {"/a", "a", "/"},
        {"/", "", "/"},
        {"file:/a/b", "b", "file:/a"},
        {"hdfs://host:8020/a", "a", "hdfs://host:8020/"},
        {"hdfs://host:8020", "", "hdfs://host:8020"},
        {"s3://bucket/a/b/../c/..", "a", "s3://bucket/"},
        {"/no/such/place/.", "place", "/no/such"},
    };
    for (size_t i = 0; i < HF_COUNT(cases); i++) {
        assert_string_equal(hf_path_name(test_arena(), cases[i][0]), cases[i][1]);
        assert_string_equal(hf_path_parent(test_arena(), cases[i][0]), cases[i][2]);
    }
    assert_string_equal(hf_path_join(test_arena(), "s3://b/", "f"), "s3://b/f");
    assert_string_equal(hf_path_join(test_arena(), "d", "f"), "d/f");
}

static void only_urls_are_remote(void **state)
{
    (void)state;
    assert_true(hf_path_is_remote("HDFS://host/a"));
    assert_true(hf_path_is_remote("hdfs:/a"));
    assert_false(hf_path_is_remote("file:///a"));
    assert_false(hf_path_is_remote("ns:table/a"));
    assert_false(hf_path_is_remote("./s3://a"));
    assert_string_equal(hf_path_local("file://localhost/a%20b"), "/a%20b");

    hf_entry entry;
    assert_fails(hf_stat(&entry, test_context(), "gs://b/k", test_arena(), &test_error),
                 HF_EUNSUPPORTED, "gs:// paths");
}

static void within_sees_through_spellings_and_links(void **state)
{
    (void)state;
    const char *file = test_write_file("in/file", HF_LITERAL("x"));
    require(symlink(test_path("in"), test_path("soft")) == 0);
    require(link(file, test_path("hard")) == 0);

    assert_true(hf_path_within(test_path("soft/new/../new"), test_path("in")));
    assert_true(hf_path_within(test_path("hard"), file));
    assert_true(hf_path_within(hf_arena_printf(test_arena(), "file://%s", file), "/"));
    assert_false(hf_path_within(test_path("input"), test_path("in")));
    assert_true(hf_path_within("s3a://b/x//y", "s3://b/x/"));
    assert_false(hf_path_within("s3://c/x/y", "s3://b/x"));
    assert_true(hf_path_within("webhdfs://h:9870/x", "hdfs://service/x"));
    assert_false(hf_path_within("/x", "hdfs://service/x"));
}

static void credentials_in_a_url_are_noticed(void **state)
{
    (void)state;
    assert_true(hf_text_holds_credentials("open s3a://KEY:secret@bucket/f"));
    assert_true(hf_text_holds_credentials("s3a://KEY:se/cr+et@bucket/f"));
    assert_true(hf_text_holds_credentials("webhdfs://h/f?delegation=abc"));
    assert_false(hf_text_holds_credentials("get hdfs://h:8020/user/a@b a@b.example"));
    assert_false(hf_text_holds_credentials("hdfs://[::1]/user/a@b"));
}

static void a_reply_is_shown_without_secrets_or_controls(void **state)
{
    (void)state;
    const char *secrets[] = {NULL, "hunter2"};
    hf_bytes reply = HF_LITERAL("bad \033 hunter2 in /f?delegation=abc&x=1\n\tat Stack.trace");
    assert_string_equal(hf_show_reply(reply, secrets, 2).text,
                        "bad \\x1B [secret] in /f?[secret]&x=1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_have_names_and_parents),
        cmocka_unit_test(only_urls_are_remote),
        cmocka_unit_test(within_sees_through_spellings_and_links),
        cmocka_unit_test(credentials_in_a_url_are_noticed),
        cmocka_unit_test(a_reply_is_shown_without_secrets_or_controls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
