#include "tests/support/support.h"

#include "core/dataset/hbase_conf.h"
#include "core/io/hdfs/address.h"

#define PROPERTY(name, value) "<property><name>" name "</name><value>" value "</value></property>"
#define SITE(properties) HF_LITERAL("<configuration>" properties "</configuration>")

static hf_hadoop_conf read_conf(hf_bytes text)
{
    hf_hadoop_conf conf = {0};
    assert_ok(
        hf_hadoop_conf_read(&conf, test_context(), test_write_file("site.xml", text), &test_error));
    return conf;
}

static void values_are_trimmed_expanded_and_overridden(void **state)
{
    (void)state;
    setenv("SITE_HOST", "example", 1);
    test_write_file("more.xml", SITE(PROPERTY("included", "yes")));
    /* clang-format off */
    hf_hadoop_conf conf = read_conf(SITE(
        PROPERTY("url", "first")
        PROPERTY(" url ", "\r\n  ${env.SITE_HOST}:${port}${env.SITE_UNSET:-/}\n")
        PROPERTY("port", "80")
        PROPERTY("loop", "x${loop}")
        "<property><name>fixed</name><value>1</value><final>true</final></property>"
        PROPERTY("fixed", "2")
        "<!-- " PROPERTY("port", "81") " -->"
        "<xi:include xmlns:xi='http://www.w3.org/2001/XInclude' href='more.xml'/>"));
    /* clang-format on */
    assert_string_equal(hf_hadoop_conf_get(&conf, "url", test_arena()), "example:80/");
    assert_string_equal(hf_hadoop_conf_get(&conf, "fixed", test_arena()), "1");
    assert_string_equal(hf_hadoop_conf_get(&conf, "included", test_arena()), "yes");
    assert_non_null(strstr(hf_hadoop_conf_get(&conf, "loop", test_arena()), "${loop}"));
    assert_null(hf_hadoop_conf_get(&conf, "absent", test_arena()));
    hf_hadoop_conf_release(&conf);
}

static void a_file_is_read_as_hadoop_reads_it(void **state)
{
    (void)state;
    setenv("SITE_EMPTY", "", 1);
    test_write_file("there.xml", SITE(PROPERTY("first", "included")));
    /* clang-format off */
    hf_hadoop_conf conf = read_conf(HF_LITERAL(
        "<?xml version='1.0' encoding='GBK'?><configuration xmlns:x='any'>"
        "<property name='short' value='\xD6\xD0' final='true'/>" PROPERTY("short", "later")
        "<x:include href='there.xml'><x:fallback>" PROPERTY("first", "spare") "</x:fallback></x:include>"
        "<x:include href='absent.xml'><x:fallback>" PROPERTY("second", "spare") "</x:fallback></x:include>"
        PROPERTY("second", "")
        PROPERTY("which", "first")
        PROPERTY("nested", "${${which}}${env.SITE_EMPTY-a}${env.SITE_EMPTY:-b}${env.SITE_UNSET-c}")
        "</configuration>"));
    /* clang-format on */
    assert_string_equal(hf_hadoop_conf_get(&conf, "short", test_arena()), "\u4E2D");
    assert_string_equal(hf_hadoop_conf_get(&conf, "second", test_arena()), "spare");
    assert_string_equal(hf_hadoop_conf_get(&conf, "nested", test_arena()), "includedbc");
    hf_hadoop_conf_release(&conf);
}

static void a_umask_is_octal_or_symbolic(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int umask;
    } cases[] = {
        {"", 022}, {"0077", 077}, {"u=rwx, g=rx,o=", 027}, {"a=rwx,go-w", 022}, {"888", -1}};
    for (size_t i = 0; i < HF_COUNT(cases); i++) {
        hf_hadoop_property property = {"fs.permissions.umask-mode", cases[i].text, false};
        hf_hadoop_conf conf = {.properties = {.items = &property, .count = 1}};
        int umask;
        hf_status status = hf_hadoop_umask(&umask, &conf, test_arena(), &test_error);
        assert_int_equal(status < 0 ? -1 : umask, cases[i].umask);
    }
}

static void a_bad_file_is_named_with_its_line(void **state)
{
    (void)state;
    hf_hadoop_conf conf = {0};
    const char *path = test_write_file("bad.xml", SITE("\n<property>\n</name>"));
    assert_fails(hf_hadoop_conf_read(&conf, test_context(), path, &test_error), HF_EUSAGE, "XML");
    assert_string_equal(test_error.path, path);
    assert_int_equal(test_error.line, 3);

    path = test_write_file("self.xml", SITE("<xi:include href='self.xml'/>"));
    assert_fails(hf_hadoop_conf_read(&conf, test_context(), path, &test_error), HF_EUSAGE,
                 "include itself");
    path = test_write_file("lost.xml", SITE("<xi:include href='absent.xml'/>"));
    assert_fails(hf_hadoop_conf_read(&conf, test_context(), path, &test_error), HF_EUSAGE,
                 "absent.xml, which does not exist");
    path = test_write_file("entity.xml",
                           HF_LITERAL("<!DOCTYPE c [<!ENTITY e SYSTEM 'e'>]><c>&e;</c>"));
    assert_fails(hf_hadoop_conf_read(&conf, test_context(), path, &test_error), HF_EUSAGE,
                 "entity");
    hf_hadoop_conf_release(&conf);
}

static void the_root_directory_is_made_whole(void **state)
{
    (void)state;
    const char *root;
    assert_fails(hf_hbase_root_directory(&root, test_context(), test_arena(), &test_error),
                 HF_EUSAGE, "HBASE_CONF_DIR");
    test_write_file("hbase/conf/hbase-site.xml", SITE(PROPERTY("hbase.rootdir", "/hbase")));
    test_write_file("hbase/conf/core-site.xml", SITE(PROPERTY("fs.defaultFS", "hdfs://main")));
    setenv("HBASE_HOME", test_path("hbase"), 1);
    assert_ok(hf_hbase_root_directory(&root, test_context(), test_arena(), &test_error));
    assert_string_equal(root, "hdfs://main/hbase");

    const char *logs;
    test_write_file("hbase/conf/hbase-site.xml",
                    SITE(PROPERTY("hbase.rootdir", "/hbase") PROPERTY("hbase.wal.dir", "/logs")));
    assert_ok(hf_hbase_log_directory(&logs, test_context(), "hdfs://main:8020/hbase", test_arena(),
                                     &test_error));
    assert_string_equal(logs, "hdfs://main/logs");
    assert_ok(hf_hbase_log_directory(&logs, test_context(), "hdfs://other/hbase", test_arena(),
                                     &test_error));
    assert_null(logs);

    test_write_file(
        "hbase/conf/hbase-site.xml",
        SITE(PROPERTY("hbase.rootdir", "viewfs://all/hbase") PROPERTY("hbase.wal.dir", "/logs")));
    assert_ok(hf_hbase_log_directory(&logs, test_context(), "hdfs://main/hbase", test_arena(),
                                     &test_error));
    assert_string_equal(logs, "hdfs://main/logs");
    assert_ok(
        hf_hbase_log_directory(&logs, test_context(), "s3://all/hbase", test_arena(), &test_error));
    assert_null(logs);
}

/* The addresses for a path, each followed by a space. Nothing is contacted. */
static const char *addresses(const hf_hadoop_conf *conf, const char *path, const char *given)
{
    hf_name_nodes nodes;
    hf_url url = hf_url_split(path);
    if (hf_name_nodes_find(&nodes, &url, conf, given, test_arena(), &test_error) < 0)
        return "refused";
    const char *text = "";
    for (size_t i = 0; i < nodes.count; i++)
        text = hf_arena_printf(test_arena(), "%s%s ", text, nodes.items[i]);
    return text;
}

static void without_settings_the_path_or_the_user_names_the_name_node(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"hdfs://hadoop.Master:8020/f", NULL, "http://hadoop.Master:9870 "},
        {"swebhdfs://[::1]/f", NULL, "https://[::1]:9871 "},
        {"webhdfs://h:50070/f", "other:1", "http://h:50070 "},
        {"hdfs:///f", "a:1, https://b/gate/webhdfs/v1/", "http://a:1 https://b/gate "},
        {"hdfs:///f", NULL, "refused"},
        {"hdfs://h/f", "ftp://a", "refused"},
        {"hdfs://h#x/f", NULL, "refused"},
    };
    for (size_t i = 0; i < HF_COUNT(cases); i++)
        assert_string_equal(addresses(&(hf_hadoop_conf){0}, cases[i][0], cases[i][1]), cases[i][2]);
}

static void settings_apply_only_to_their_own_cluster(void **state)
{
    (void)state;
    /* clang-format off */
    hf_hadoop_conf conf = read_conf(SITE(
        PROPERTY("fs.defaultFS", "hdfs://lone:9000")
        PROPERTY("dfs.namenode.http-address", "0.0.0.0:50070")
        PROPERTY("dfs.nameservices", "pair, single")
        PROPERTY("dfs.ha.namenodes.pair", "x,\n y")
        PROPERTY("dfs.namenode.rpc-address.pair.x", "a:8020")
        PROPERTY("dfs.namenode.rpc-address.pair.y", "b:8020")
        PROPERTY("dfs.namenode.http-address.pair.x", "a:1")
        PROPERTY("dfs.namenode.http-address.single", "c:3")));
    /* clang-format on */
    static const char *const cases[][2] = {
        {"hdfs:///f", "http://lone:50070 "},
        {"hdfs://LONE:9000/f", "http://LONE:50070 "},
        {"hdfs://lone/f", "http://lone:50070 "},
        {"hdfs://lone:9001/f", "refused"},
        {"hdfs://a:9000/f", "refused"},
        {"hdfs://other:9000/f", "http://other:9870 "},
        {"hdfs://pair/f", "http://a:1 http://b:9870 "},
        {"hdfs://b/f", "http://a:1 http://b:9870 "},
        {"swebhdfs://pair/f", "https://a:9871 https://b:9871 "},
        {"webhdfs://single/f", "http://c:3 "},
    };
    for (size_t i = 0; i < HF_COUNT(cases); i++)
        assert_string_equal(addresses(&conf, cases[i][0], NULL), cases[i][1]);
    hf_hadoop_conf_release(&conf);

    conf = read_conf(SITE(PROPERTY("dfs.http.policy", "HTTPS_ONLY")));
    assert_string_equal(addresses(&conf, "hdfs://h:8020/f", NULL), "https://h:9871 ");
    hf_hadoop_conf_release(&conf);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_trimmed_expanded_and_overridden),
        cmocka_unit_test(a_file_is_read_as_hadoop_reads_it),
        cmocka_unit_test(a_umask_is_octal_or_symbolic),
        cmocka_unit_test(a_bad_file_is_named_with_its_line),
        cmocka_unit_test(the_root_directory_is_made_whole),
        cmocka_unit_test(without_settings_the_path_or_the_user_names_the_name_node),
        cmocka_unit_test(settings_apply_only_to_their_own_cluster),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
