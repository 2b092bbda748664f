#include "core/schema/splits.h"
#include "tests/support/support.h"

static hf_status parse(hf_splits *splits, const char *text)
{
    return hf_splits_parse(splits, NULL, hf_bytes_of(text), test_arena(), &test_error);
}

static void keys_are_sorted_and_each_starts_a_region(void **state)
{
    (void)state;
    hf_splits splits;
    assert_ok(parse(&splits, "m\r\n\n\\xFF\\x00\rc\nm"));
    assert_int_equal(splits.count, 3);
    assert_bytes_equal(splits.keys[2], HF_LITERAL("\xFF\0"));
    assert_int_equal(hf_splits_region_of(&splits, HF_LITERAL("b")), 0);
    assert_int_equal(hf_splits_region_of(&splits, HF_LITERAL("c")), 1);
    assert_int_equal(hf_splits_region_of(&splits, HF_LITERAL("\xFF")), 2);
    assert_bytes_text(hf_splits_region_rows(&splits, 1).start, "c");
    assert_bytes_text(hf_splits_region_rows(&splits, 1).stop, "m");
    assert_bytes_text(hf_splits_region_rows(&splits, 3).stop, "");
}

static void what_hbase_would_read_otherwise_is_refused(void **state)
{
    (void)state;
    hf_splits splits;
    assert_fails(parse(&splits, "a\n\\xab"), HF_EDATA, "upper-case");
    assert_int_equal(test_error.line, 2);
    assert_fails(parse(&splits, "a\\x4"), HF_EDATA, "does not read");
    assert_fails(parse(&splits, "caf\u00E9"), HF_EDATA, "caf\\xC3\\xA9");
}

/* `expected` has each key, escaped, and a comma after it. */
static void assert_keys(const char *text, const char *expected)
{
    hf_splits splits;
    hf_buffer keys = {0};
    assert_ok(parse(&splits, text));
    for (size_t i = 0; i < splits.count; i++) {
        hf_escape(&keys, splits.keys[i]);
        hf_buffer_append_byte(&keys, ',');
    }
    assert_string_equal(hf_buffer_text(&keys), expected);
    hf_buffer_release(&keys);
}

static void likely_slips_stop_unless_escaped_or_among_binary_keys(void **state)
{
    (void)state;
    static const char *const slips[] = {"a\nb ",
                                        "'b'",
                                        "# keys",
                                        "a\nTook 0.1 seconds",
                                        "\\x01 \n\\x02 ",
                                        "{NAME => 'd'}",
                                        "ERROR: Unknown table t!"};
    hf_splits splits;
    for (size_t i = 0; i < HF_COUNT(slips); i++)
        assert_fails(parse(&splits, slips[i]), HF_EDATA, "all of it for a key");
    assert_keys("b\\x20\n\\x27b\\x27", "'b',b ,");
    assert_keys("\\x10\\x00\n \\x00\n0\\x00", "\\x10\\x00, \\x00,0\\x00,");
    assert_keys("a\n \t\nb\n", "a,b,");
    assert_keys("\\x1F\n \n!\n", "\\x1F, ,!,");
    assert_keys("[\ncreate\nSPLITS\n", "SPLITS,[,create,");
}

static void ruby_lists_them_or_has_them_computed(void **state)
{
    (void)state;
    assert_keys("SPLITS => ['p', \"\\x01\",\r\n  '\\xFF'] # three", "\\x01,p,\\xFF,");
    assert_keys("# ours\n{SPLITS => %w[a b]}", "a,b,");
    assert_keys("=> [\"a\", \"\\\\x80\"]", "a,\\x80,");
    assert_keys("create 't', 'd'", "");
    assert_keys("create 't', 'd', NUMREGIONS => 3, SPLITALGO => 'HexStringSplit'",
                "55555555,aaaaaaaa,");
    assert_keys("NUMREGIONS => 3, SPLITALGO => 'DecimalStringSplit'", "33333333,66666666,");
    assert_keys("NUMREGIONS => 2, SPLITALGO => 'UniformSplit'",
                "\\x80\\x00\\x00\\x00\\x00\\x00\\x00\\x00,");
}

/* As the shell printed them, but for two columns. */
#define REGIONS_HEADING                                                                            \
    "              REGION_NAME |  START_KEY |    END_KEY |\n"                                      \
    " ------------------------ | ---------- | ---------- |\n"
#define FIRST_REGION "   t,,1798720699758.c6df. |            |          a |\n"
#define LATER_REGIONS                                                                              \
    "t, a ,1798720699758.424a. |          a |         z| |\n"                                      \
    " t,z|,1798720699758.fac5. |         z| |            |\n"

static void the_shells_listings_are_read(void **state)
{
    (void)state;
    assert_keys("hbase:001:0> get_splits 't'\nTotal number of splits = 3\n a \nz|\n"
                "Took 0.0100 seconds\n=> [\" a \", \"z|\"]\n",
                " a ,z|,");
    assert_keys("Total number of splits = 2\n\n0 row(s) in 0.02 seconds\n\nm\n", "m,");
    assert_keys("Total\u00A0number of splits = 2\nm\n", "m,");
    assert_keys("  Total number of splits = 2  \n  m    \n", "m,");
    assert_keys("Total number of splits = 1\nTook 0.0100 seconds\n", "");
    assert_keys(REGIONS_HEADING FIRST_REGION LATER_REGIONS " 3 rows\nTook 0.1 seconds", " a ,z|,");
    assert_keys("START_KEY | END_KEY |\n--- | --- |\n| m |\nm | |\n", "m,");
}

static void what_is_incomplete_or_ignored_by_hbase_stops(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"Total number of splits = 3\nA\nTook 0.01 seconds\n", "only 1 split key"},
        {"Total number of splits = 2\na\nb\n", "should have ended"},
        {"Total number of splits = 3\nb\na\n", "out of order"},
        {REGIONS_HEADING LATER_REGIONS " 2 rows\n", "a region is missing"},
        {REGIONS_HEADING FIRST_REGION " 1 rows\n", "a region is missing"},
        {REGIONS_HEADING "t,,17987\n", "does not fit"},
        {"SPLITS => [\"\\x80\"]", "single quotes"},
        {"SPLITS => [1]", "in quotes"},
        {"SPLIT => ['a']", "did you mean SPLITS"},
        {"SPLITS => ['a']\nb", "something follows"},
        {"SPLITS => ['a'], NUMREGIONS => 2", "given twice"},
        {"NUMREGIONS => 2", "go together"},
        {"NUMREGIONS => 2, SPLITALGO => 'my.Own'", "'my.Own' is not supported"},
        {"create 't', NAME => 'd', SPLITS => ['a']", "ignores it beside a NAME"},
    };
    hf_splits splits;
    for (size_t i = 0; i < HF_COUNT(cases); i++)
        assert_fails(parse(&splits, cases[i][0]), HF_EDATA, cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_are_sorted_and_each_starts_a_region),
        cmocka_unit_test(what_hbase_would_read_otherwise_is_refused),
        cmocka_unit_test(likely_slips_stop_unless_escaped_or_among_binary_keys),
        cmocka_unit_test(ruby_lists_them_or_has_them_computed),
        cmocka_unit_test(the_shells_listings_are_read),
        cmocka_unit_test(what_is_incomplete_or_ignored_by_hbase_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
