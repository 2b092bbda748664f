#include <errno.h>
#include <stdlib.h>

#include "core/base/json.h"
#include "tests/support/support.h"

static long calls_left;

static void *fail_once(size_t size)
{
    if (calls_left-- != 0)
        return malloc(size);
    errno = ENOMEM;
    return NULL;
}

static void no_failed_allocation_goes_unnoticed(void **state)
{
    (void)state;
    hf_bytes text =
        HF_LITERAL("[\"a string that outgrows the first buffer of the lexer\", -12.5e1]");
    json_t *whole, *parsed;
    assert_ok(hf_json_parse(&whole, text, 0, NULL, &test_error));
    assert_true(json_real_value(json_array_get(whole, 1)) == -125);
    json_set_alloc_funcs(fail_once, free);
    for (long call = 0; call < 16; call++) {
        calls_left = call;
        if (hf_json_parse(&parsed, text, 0, NULL, &test_error) != HF_ENOMEM)
            assert_true(json_equal(parsed, whole));
        json_decref(parsed);
    }
    json_decref(whole);
}

static void values_are_counted_in_the_first_object_and_outside_strings(void **state)
{
    (void)state;
    hf_bytes three = HF_LITERAL("{\"a,[\\\",{\":[1],\"}\\\\\":2},{\"b\":[1,2,3,4]}");
    assert_true(hf_json_has_more_values(three, 2));
    assert_false(hf_json_has_more_values(three, 3));
    assert_false(hf_json_has_more_values(HF_LITERAL("[\",,,,\\"), 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_failed_allocation_goes_unnoticed),
        cmocka_unit_test(values_are_counted_in_the_first_object_and_outside_strings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
