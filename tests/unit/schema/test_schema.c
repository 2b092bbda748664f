#include "core/schema/schema.h"
#include "tests/support/support.h"

#define FAMILY_SETTINGS                                                                            \
    "{NAME => 'f', VERSIONS => '3', KEEP_DELETED_CELLS => 'TTL', MIN_VERSIONS => '1', "            \
    "TTL => '90000 SECONDS (1 DAY 1 HOUR)', COMPRESSION => 'snappy', "                             \
    "BLOCKSIZE => '8192 B (8KB)', METADATA => {'NEW_VERSION_BEHAVIOR' => 'true'}}"

static const char modern[] =
    "hbase:001:0> describe 'ns:t'\n"
    "Table ns:t is ENABLED\n"
    "ns:t, {TABLE_ATTRIBUTES => {MAX_FILESIZE => '1024 B (1KB)', METADATA => {'k' => 'it's'}}}\n"
    "COLUMN FAMILIES DESCRIPTION\n"
    "{NAME => 'g'}\n\n" FAMILY_SETTINGS "\n\n"
    "2 row(s)\nQUOTAS\n TYPE => THROTTLE, LIMIT => 1req/sec\nTook 0.0200 seconds\n";

static hf_status parse(const hf_schema **schema, const char *text)
{
    return hf_schema_parse(schema, hf_bytes_of(text), test_arena(), &test_error);
}

static const hf_schema *assert_describes_f(const char *text)
{
    const hf_schema *schema;
    assert_ok(parse(&schema, text));
    const hf_family *family = hf_schema_family(schema, HF_LITERAL("f"));
    require(family);
    assert_int_equal(family->policy.versions, 3);
    assert_int_equal(family->policy.min_versions, 1);
    assert_int_equal(family->policy.ttl, 90000);
    assert_int_equal(family->policy.keep_deleted, HF_KEEP_DELETED_TTL);
    assert_true(family->policy.new_version_behavior);
    assert_int_equal(family->block_size, 8192);
    assert_string_equal(family->compression, "SNAPPY");
    return schema;
}

static void settings_that_are_left_out_have_their_defaults(void **state)
{
    (void)state;
    const hf_schema *schema = assert_describes_f(modern);
    assert_string_equal(schema->table, "ns:t");
    assert_int_equal(schema->max_file_size, 1024);
    assert_int_equal(schema->family_count, 2);
    assert_int_equal(schema->families[1].policy.versions, 1);
    assert_int_equal(schema->families[1].policy.ttl, HF_TTL_FOREVER);
    assert_string_equal(schema->families[1].bloom, "ROW");
}

static void older_shells_and_bare_families_are_read(void **state)
{
    (void)state;
    assert_describes_f(FAMILY_SETTINGS);
    assert_describes_f("{NAME\u00A0=>\u00A0'g'}, " FAMILY_SETTINGS);
    assert_describes_f(" create 't', " FAMILY_SETTINGS "\r\n");
    assert_describes_f("Table t is DISABLED\nt, {TABLE_ATTRIBUTES => {METADATA => {'k' => 'v'}}\n"
                       "COLUMN FAMILIES DESCRIPTION\n" FAMILY_SETTINGS
                       "\n1 row(s) in 0.02 seconds");
    assert_describes_f("DESCRIPTION          ENABLED\n 't', " FAMILY_SETTINGS " true\n1 row(s)");
    assert_describes_f("DESCRIPTION          ENABLED\n {NAME => 't', FAMILI true\n"
                       " ES => [" FAMILY_SETTINGS "]}\n1 row(s)");
}

static void a_terminal_of_any_width_may_wrap_the_text(void **state)
{
    (void)state;
    for (int width = 30; width < 140; width++) {
        hf_buffer wrapped = {0};
        for (const char *at = modern; *at;) {
            int length = HF_MIN((int)strcspn(at, "\n"), width);
            hf_buffer_printf(&wrapped, "%-*.*s\r\n", width, length, at);
            at += length + (at[length] == '\n');
        }
        assert_int_equal(assert_describes_f(hf_buffer_text(&wrapped))->family_count, 2);
        hf_buffer_release(&wrapped);
    }
}

static void create_is_read_in_its_forms(void **state)
{
    (void)state;
    static const char *const scripts[] = {
        "create 'ns:t', 'g', " FAMILY_SETTINGS,
        "# {NAME => 'x'}\r\ndisable 'ns:t'; drop 'ns:t'\r\nt = create('ns:t',\r\n ['g', # "
        "why\r\n" FAMILY_SETTINGS "])\r\nexit",
        "=begin\ncreate 'old', 'x'\n=end\ncreate \"ns:t\", {NAME => 'g', VERSIONS => 9}, "
        "'g', " FAMILY_SETTINGS,
        "hbase:001:0> create 'ns:t', 'g', {NAME => 'f', VERSIONS => 0x3, MIN_VERSIONS => 1},\n"
        "hbase:002:0* NAME => 'f', TTL => 25 * 60 * 60, KEEP_DELETED_CELLS => 'ttl', BLOCKSIZE => "
        "'8KB',"
        " COMPRESSION => 'snappy', NEW_VERSION_BEHAVIOR => true\n"
        "Created table ns:t\nTook 1.2 seconds\n=> Hbase::Table - ns:t\n"};
    for (size_t i = 0; i < HF_COUNT(scripts); i++) {
        const hf_schema *schema = assert_describes_f(scripts[i]);
        assert_string_equal(schema->table, "ns:t");
        assert_int_equal(schema->family_count, 2);
        assert_int_equal(schema->families[1].policy.versions, 1);
        assert_false(schema->splits.are_stated);
    }
    const hf_schema *schema;
    assert_ok(parse(&schema, "create 't', {NAME => 'f', TTL => '1 DAY 2 hours'}, SPLITS => ['m']"));
    assert_int_equal(schema->families[0].policy.ttl, 93600);
    assert_int_equal(schema->splits.splits.count, 1);
    assert_fails(parse(&schema, "\ncreate 't',\n{NAME => 'f',\nTLL => 1}"), HF_EDATA, "TTL?");
    assert_int_equal(test_error.line, 4);
}

static void a_schema_reads_back_from_its_description(void **state)
{
    (void)state;
    hf_buffer text = {0};
    hf_schema_describe(&text, assert_describes_f(modern), "t");
    assert_non_null(strstr(hf_buffer_text(&text), "TTL => '90000 SECONDS (1 DAY 1 HOUR)'"));
    assert_int_equal(assert_describes_f(hf_buffer_text(&text))->max_file_size, 1024);
    hf_buffer_release(&text);
}

static void mistakes_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"{NAME => 'f', VERSIONS => '3'", "a comma or }"},
        {"VERSIONS => '3'}\n{NAME => 'g'}", "an earlier {"},
        {"{VERSIONS => '3'}", "a NAME"},
        {"{NAME => 'f', VERSIONS => 'three'}", "family f: VERSIONS is 'three'"},
        {"{NAME => 'f', VERSIONS => '0'}", "at least 1"},
        {"{NAME => 'f', TTL => '2 WEEKS'}", "TTL is '2 WEEKS'"},
        {"{NAME => 'f', KEEP_DELETED_CELLS => 'yes'}", "TRUE, FALSE or TTL"},
        {"{NAME => 'f'}\n{NAME => 'f'}", "described twice"},
        {"{NAME => 'a/b'}", "no family of this name"},
        {"{NAME => \u2018f\u2019}", "plain ' quotes"},
        {"Table a is ENABLED\n{NAME => 'f'}\nTable b is ENABLED\n", "a second description"},
        {"ERROR: Unknown table t!", "does not exist"},
        {"{NAME => 'f', VERSION => '3'}", "did you mean VERSIONS?"},
        {"Table t is ENABLED\n{NAME => 'f', MIN_VERSION => '1'}", "did you mean MIN_VERSIONS?"},
        {"create 't', {NAME => 'f', 'versions' => 3}", "did you mean VERSIONS?"},
        {"create 't', {NAME => 'f', VERSIONS: 3}", "a symbol"},
        {"create 't', {NAME => 'f', 'hbase.x' => 3}", "CONFIGURATION"},
        {"create 't', 'f', VERSIONS => 3", "without a NAME"},
        {"create 't', {NAME => family}", "name in quotes"},
        {"create 't', {NAME => 'f', COMPRESSION => codec}", "variable"},
        {"create 't', {NAME => 'f', MIN_VERSIONS => 2}", "above VERSIONS"},
        {"create 't', 'f'\n  {NAME => 'g'}", "no part of"},
        {"create 't', 'f'; alter 't', NAME => 'f', VERSIONS => 3", "`alter`"},
        {"create 't', 'f'\ncreate 'u', 'f'", "a second `create`"},
        {"echo \"create 't', {NAME => 'f'}, 'g'\"", "an earlier {"},
        {"items", "no family is described"},
        {"PBUF\x7F", "damaged"},
    };
    const hf_schema *schema;
    for (size_t i = 0; i < HF_COUNT(cases); i++)
        assert_fails(parse(&schema, cases[i][0]), HF_EDATA, cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(settings_that_are_left_out_have_their_defaults),
        cmocka_unit_test(older_shells_and_bare_families_are_read),
        cmocka_unit_test(a_terminal_of_any_width_may_wrap_the_text),
        cmocka_unit_test(create_is_read_in_its_forms),
        cmocka_unit_test(a_schema_reads_back_from_its_description),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
