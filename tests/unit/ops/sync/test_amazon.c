#include "core/ops/sync/server.h"

#include "tests/support/support.h"

static void the_region_is_read_from_amazons_names_alone(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"https://search-a-b.eu-west-1.es.amazonaws.com/i", "eu-west-1"},
        {"https://vpc-a-b.cn-north-1.es.amazonaws.com.cn:443/i", "cn-north-1"},
        {"https://abc.us-east-2.aoss.amazonaws.com/i", "us-east-2"},
        {"https://search-a-b.aos.ap-south-1.on.aws/", "ap-south-1"},
        {"https://a.eu-west-1.es.amazonaws.com.example/i", ""},
        {"https://example/a.eu-west-1.es.amazonaws.com", ""},
        {"https://a.es.amazonaws.com/i", ""},
        {"http://127.0.0.1:9200/i", ""},
    };
    for (size_t i = 0; i < HF_COUNT(cases); i++)
        assert_bytes_equal(hf_amazon_region(cases[i][0]), hf_bytes_of(cases[i][1]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_region_is_read_from_amazons_names_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
