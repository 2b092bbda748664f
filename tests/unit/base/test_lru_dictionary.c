#include "core/base/lru_dictionary.h"

#include "tests/support/support.h"

#define MOST_SLOTS 9

static void the_least_recently_used_slot_is_reused(void **state)
{
    (void)state;
    test_random random = {1};
    for (size_t size = 1; size <= MOST_SLOTS; size++) {
        hf_lru_slot room[MOST_SLOTS];
        hf_lru_dictionary dictionary = {size, .slots.items = room};
        uint32_t words[MOST_SLOTS], used_at[MOST_SLOTS];
        size_t count = 0;
        for (uint32_t now = 0; now < 1000; now++) {
            size_t slot = 0;
            if (count > 0 && test_random_below(&random, 3)) {
                slot = test_random_below(&random, count);
                assert_int_equal(hf_lru_use(&dictionary, (uint16_t)slot).len, words[slot]);
            } else {
                for (size_t i = 1; i < count; i++)
                    slot = used_at[i] < used_at[slot] ? i : slot;
                slot = count < size ? count++ : slot;
                assert_ptr_equal(hf_lru_next_slot(&dictionary), &room[slot]);
                room[slot].len = words[slot] = now;
            }
            used_at[slot] = now;
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_least_recently_used_slot_is_reused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
