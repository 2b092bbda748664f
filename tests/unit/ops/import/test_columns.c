#include "tests/support/support.h"

#include "core/ops/import/columns.h"

static hf_columns columns;

static hf_status parse(const char *list, hf_naming naming)
{
    return hf_columns_parse(&columns, list, &naming, test_arena(), &test_error);
}

/* Each use as FIELD>family:qualifier=type, in key order. */
static void check_uses(const char *list, hf_naming naming, size_t row_field, const char *expected)
{
    assert_ok(parse(list, naming));
    hf_buffer shown = {0};
    for (const hf_field_use *use = columns.uses; use < columns.uses + columns.use_count; use++)
        hf_buffer_printf(&shown, "%s%zu>%s=%s", shown.len ? " " : "", use->field,
                         hf_show_column(&use->key).text, hf_value_type_names[use->type]);
    assert_string_equal(hf_buffer_text(&shown), expected);
    assert_int_equal(columns.row_field, row_field);
    hf_buffer_release(&shown);
}

static void a_list_names_skips_types_and_joins(void **state)
{
    (void)state;
    hf_naming typed = {0};
    check_uses("g, hbase_row_key ,-,f:b:c=LONG,f:\\x2C", typed, 1,
               "4>f:,=text 3>f:b:c=long 0>g:=text");
    assert_int_equal(columns.family_count, 2);
    check_uses("HBASE_ROW_KEY+f:id,HBASE_TS_KEY+f:c++", typed, 0, "1>f:c++=text 0>f:id=text");
    assert_int_equal(columns.time_field, 1);
    check_uses("HBASE_ROW_KEY=hex,HBASE_ATTRIBUTES_KEY,HBASE_CELL_TTL,f:q", typed, 0, "3>f:q=text");
    assert_int_equal(columns.row_type, HF_VALUE_HEX);
    assert_int_equal(columns.ttl_field, 2);
}

static void the_list_of_importtsv_is_literal(void **state)
{
    (void)state;
    check_uses("HBASE_ROW_KEY,f:a=b,f:x+f:y,f:z\\x41", (hf_naming){.style = HF_NAMES_IMPORTTSV}, 0,
               "1>f:a=b=text 2>f:x+f:y=text 3>f:z\\x5Cx41=text");
}

static void a_header_takes_its_family_and_key_from_options(void **state)
{
    (void)state;
    hf_naming header = {.style = HF_NAMES_HEADER, .family = HF_LITERAL("f")};
    check_uses("id,f:name,g:age=int", header, 0, "2>f:g:age=int 1>f:name=text");
    hf_family other = {.name = HF_LITERAL("g")};
    header.schema = &(hf_schema){.families = &other, .family_count = 1};
    check_uses("id,name,g:age=int", header, 0, "1>f:name=text 2>g:age=int");
    assert_bytes_text(columns.assumed_row_key, "id");
    assert_fails(parse("id,a,a", header), HF_EUSAGE, "fields 2 and 3 are both f:a");
    header.row_key = HF_LITERAL("name");
    check_uses("id,Name", header, 1, "0>f:id=text");
    assert_fails(parse("id,age", header), HF_EUSAGE, "no field is named \"name\"");
    assert_fails(parse("id,age", (hf_naming){.style = HF_NAMES_HEADER}), HF_EUSAGE, "--family");
}

static void only_the_earliest_columns_are_inverted(void **state)
{
    (void)state;
    hf_column first = hf_column_parse(HF_LITERAL("f:first"));
    hf_naming naming = {.timestamp = 7, .earliest = &first, .earliest_count = 1};
    assert_ok(parse("HBASE_ROW_KEY,f:first+f:last", naming));
    assert_int_equal(columns.known.keys[0].timestamp, INT64_MAX - 7);
    assert_int_equal(columns.known.keys[1].timestamp, 7);
    assert_fails(parse("HBASE_ROW_KEY,f:last", naming), HF_EUSAGE, "none of the columns");
}

static void mistakes_are_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"f:a,f:b", "no field is the row key"},
        {"HBASE_ROW_KEY,HBASE_TS_KEY", "no field is a column"},
        {"HBASE_ROW_KEY,f:a,HBASE_ROW_KEY", "fields 1 and 3 are both"},
        {"HBASE_ROW_KEY,,f:a", "field 2 has no name"},
        {"HBASE_ROWKEY,f:a", "unknown name"},
        {"HBASE_ROW_KEY,f:a=lnog", "unknown type"},
        {"HBASE_ROW_KEY,f:a=int,f:a", "fields 2 and 3 are both f:a"},
        {"HBASE_ROW_KEY,HBASE_TS_KEY=int,f:a", "takes no type"},
        {"HBASE_ROW_KEY,../f:a", "cannot be a family"},
    };
    for (size_t i = 0; i < HF_COUNT(cases); i++)
        assert_fails(parse(cases[i][0], (hf_naming){0}), HF_EUSAGE, cases[i][1]);
    assert_fails(parse("HBASE_ROW_KEY,HBASE_CELL_VISIBILITY,f:a", (hf_naming){0}), HF_EUNSUPPORTED,
                 "labels");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_names_skips_types_and_joins),
        cmocka_unit_test(the_list_of_importtsv_is_literal),
        cmocka_unit_test(a_header_takes_its_family_and_key_from_options),
        cmocka_unit_test(only_the_earliest_columns_are_inverted),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
