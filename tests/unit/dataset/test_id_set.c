#include "core/dataset/logs/id_set.h"

#include "tests/support/support.h"

#define SPAN 200

static void a_set_holds_what_was_added_in_the_fewest_runs(void **state)
{
    (void)state;
    test_random random = {1};
    for (size_t round = 0; round < 100; round++) {
        hf_id_set set = {0};
        bool added[SPAN] = {false};
        for (size_t i = 0; i < round; i++) {
            size_t first = test_random_below(&random, SPAN - 5);
            size_t last = first + test_random_below(&random, 5);
            assert_ok(hf_id_set_add(&set, (hf_id_run){(int64_t)first, (int64_t)last}, &test_error));
            while (first <= last)
                added[first++] = true;
        }
        hf_id_set_tidy(&set);
        size_t runs = 0;
        for (size_t id = 0; id < SPAN; id++) {
            require(hf_id_set_holds(&set, (int64_t)id) == added[id]);
            runs += added[id] && (id == 0 || !added[id - 1]);
        }
        require(set.count == runs);
        free(set.items);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_set_holds_what_was_added_in_the_fewest_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
