#include "core/schema/names.h"
#include "tests/support/support.h"

static void a_name_tells_a_file_from_a_reference_and_a_link(void **state)
{
    (void)state;
    assert_true(hf_store_name_parse("0a_SeqId_7_").is_hfile);

    hf_store_name reference = hf_store_name_parse("0a_SeqId_7_.ff");
    assert_true(reference.is_reference && !reference.is_link && !reference.is_hfile);
    assert_bytes_text(reference.file, "0a_SeqId_7_");
    assert_bytes_text(reference.parent, "ff");

    hf_store_name both = hf_store_name_parse("ns=my-table.v2=ee-0a.ff");
    assert_true(both.is_reference && both.is_link);
    assert_bytes_text(both.link_table.namespace, "ns");
    assert_bytes_text(both.link_table.qualifier, "my-table.v2");
    assert_bytes_text(both.link_region, "ee");
    assert_bytes_text(both.file, "0a");
}

static void other_names_are_none_of_these(void **state)
{
    (void)state;
    static const char *const names[] = {"", "part-r-00000", "0A", "0a.", "..=ee-0a", "t=-0a"};
    for (size_t i = 0; i < HF_COUNT(names); i++) {
        hf_store_name name = hf_store_name_parse(names[i]);
        assert_false(name.is_hfile || name.is_reference || name.is_link);
    }
}

static void the_last_sequence_id_in_a_name_counts(void **state)
{
    (void)state;
    int64_t seqid;
    assert_true(hf_store_name_seqid(&seqid, "0a_SeqId_7__SeqId_12_.ff"));
    assert_int_equal(seqid, 12);
    assert_false(hf_store_name_seqid(&seqid, "0a_SeqId_7"));
    assert_false(hf_store_name_seqid(&seqid, "0a_SeqId_99999999999999999999_"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_tells_a_file_from_a_reference_and_a_link),
        cmocka_unit_test(other_names_are_none_of_these),
        cmocka_unit_test(the_last_sequence_id_in_a_name_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
