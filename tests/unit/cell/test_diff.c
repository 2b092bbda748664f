#include "core/cell/diff.h"
#include "tests/support/support.h"

typedef struct {
    test_cells gone, come; /* the `a` and the `b` of every change */
    hf_change first;
    hf_diff_totals totals;
} outcome;

static test_cells room_for(size_t count)
{
    return (test_cells){hf_arena_array(test_arena(), count + 1, sizeof(hf_cell)), 0};
}

static outcome diff(test_cells a, test_cells b, unsigned ignored)
{
    outcome found = {.gone = room_for(a.count), .come = room_for(b.count)};
    hf_differ *differ;
    assert_ok(hf_differ_create(&differ, test_cursor(a), test_cursor(b), HF_ORDER_CELL, ignored,
                               false, &test_error));
    hf_change change;
    hf_status status;
    while ((status = hf_differ_next(&change, differ, &test_error)) == HF_OK) {
        if (found.gone.count + found.come.count == 0)
            found.first = change;
        if (change.a)
            found.gone.items[found.gone.count++] = hf_cell_copy(test_arena(), change.a);
        if (change.b)
            found.come.items[found.come.count++] = hf_cell_copy(test_arena(), change.b);
    }
    require(status == HF_END);
    found.totals = *hf_differ_totals(differ);
    hf_differ_free(differ);
    return found;
}

static bool alike(const hf_cell *a, const hf_cell *b, unsigned ignored)
{
    return hf_key_same_column(&a->key, &b->key) && a->key.type == b->key.type &&
           ((ignored & HF_PART_TIMESTAMP) || a->key.timestamp == b->key.timestamp) &&
           ((ignored & HF_PART_VALUE) || hf_bytes_equal(a->value, b->value)) &&
           ((ignored & HF_PART_TAGS) || hf_bytes_equal(a->tags, b->tags));
}

static size_t count_alike(test_cells cells, const hf_cell *cell, unsigned ignored)
{
    size_t count = 0;
    for (size_t i = 0; i < cells.count; i++)
        count += alike(&cells.items[i], cell, ignored);
    return count;
}

/* Of each cell, the changes take away exactly as many as `ours` has more than `theirs`. */
static void check_surplus(test_cells reported, test_cells ours, test_cells theirs, unsigned ignored)
{
    for (const hf_cell *cell = ours.items; cell < ours.items + ours.count; cell++) {
        size_t here = count_alike(ours, cell, ignored), there = count_alike(theirs, cell, ignored);
        require(count_alike(reported, cell, ignored) == here - HF_MIN(here, there));
    }
}

static test_cells mutate(test_cells cells, test_random *random)
{
    test_cells changed = room_for(2 * cells.count);
    for (size_t i = cells.count; i-- > 0;) { /* backwards, so that equal keys swap places */
        hf_cell cell = cells.items[i];
        size_t choice = test_random_below(random, 12);
        cell.seqid = i;
        if (choice == 0)
            cell.value = test_random_bytes(random, 2);
        if (choice == 1)
            cell.key.timestamp ^= 1;
        if (choice == 2)
            cell.tags = HF_NO_BYTES;
        if (choice == 3)
            changed.items[changed.count++] = cell;
        if (choice != 4)
            changed.items[changed.count++] = cell;
    }
    test_sort_cells(changed);
    return changed;
}

static void test_changes_are_the_difference_of_two_multisets(void **state)
{
    (void)state;
    test_random random = {4};
    for (unsigned round = 0; round < 160; round++) {
        test_cells a = test_random_cells(&random, test_random_below(&random, 150), true);
        test_sort_cells(a);
        test_cells b = mutate(a, &random);
        unsigned ignored = round % 8;
        outcome found = diff(a, b, ignored);
        check_surplus(found.gone, a, b, ignored);
        check_surplus(found.come, b, a, ignored);
        require(found.totals.same + found.totals.changed + found.totals.removed == a.count);
        require(found.totals.same + found.totals.changed + found.totals.added == b.count);
    }
}

static void test_a_column_wider_than_the_window(void **state)
{
    (void)state;
    size_t count = 2 * HF_DIFF_WINDOW_CELLS;
    test_cells a = room_for(count);
    hf_cell cell = test_cell("r/f:q/1/Put/v");
    for (; a.count < count; a.count++) {
        a.items[a.count] = cell;
        a.items[a.count].key.timestamp = (int64_t)(count - a.count);
    }
    outcome found = diff(a, (test_cells){a.items + 1, count - 1}, 0);
    require(found.totals.removed == 1 && hf_diff_count(&found.totals) == 1);
}

static void test_a_value_that_moved_in_time_is_one_change(void **state)
{
    (void)state;
    hf_cell a = test_cell("r/f:q/1700000000123/Put/42");
    hf_cell b = test_cell("r/f:q/1700000000/Put/\\x00\\x00\\x00*");
    outcome found = diff((test_cells){&a, 1}, (test_cells){&b, 1}, 0);
    require(found.totals.changed == 1 && found.totals.representation_only == 1);
    require(found.first.parts == (HF_PART_TIMESTAMP | HF_PART_VALUE));

    b = test_cell("r/f:q/5/Put/43");
    found = diff((test_cells){&a, 1}, (test_cells){&b, 1}, 0);
    require(found.totals.added == 1 && found.totals.removed == 1);
}

static void assert_representations(hf_representations representations, const char *a, const char *b)
{
    assert_string_equal(representations.a ? representations.a : "", a);
    assert_string_equal(representations.b ? representations.b : "", b);
}

static void test_kinds_of_value(void **state)
{
    (void)state;
    const struct {
        hf_bytes a, b;
        const char *kind_a, *kind_b;
    } cases[] = {
        {HF_LITERAL("42"), HF_LITERAL("\0\0\0\0\0\0\0*"), "text", "an 8-byte integer"},
        {HF_LITERAL("\xFF\xFE"), HF_LITERAL("-2"), "a 2-byte integer", "text"},
        {HF_LITERAL("\0\0\0*"), HF_LITERAL("\0*"), "a 4-byte integer", "a 2-byte integer"},
        {HF_LITERAL("1.5"), HF_LITERAL("\x3F\xF8\0\0\0\0\0\0"), "text", "an 8-byte double"},
        {HF_LITERAL("1.5"), HF_LITERAL("\x3F\xC0\0\0"), "text", "a 4-byte float"},
        {HF_LITERAL("true"), HF_LITERAL("\xFF"), "text", "a 1-byte boolean"},
        {HF_LITERAL("\xCA\xFE"), HF_LITERAL("cafe"), "bytes", "hex text"},
        {HF_LITERAL("\"tea\""), HF_LITERAL("tea"), "quoted text", "bare text"},
        {HF_LITERAL("tea"), HF_LITERAL(" tea\r"), "bare text", "text with white space around it"},
        {HF_LITERAL("43"), HF_LITERAL("\0\0\0\0\0\0\0*"), "", ""},
        {HF_LITERAL(""), HF_LITERAL("\0\0\0\0"), "", ""},
    };
    for (size_t i = 0; i < HF_COUNT(cases); i++)
        assert_representations(hf_value_representations(cases[i].a, cases[i].b), cases[i].kind_a,
                               cases[i].kind_b);
}

static void test_kinds_of_timestamp(void **state)
{
    (void)state;
    assert_representations(hf_timestamp_representations(1700000000, 1700000000123456), "seconds",
                           "microseconds");
    assert_representations(hf_timestamp_representations(1700000000000, INT64_MAX - 20231114221320),
                           "milliseconds", "an inverted compact date");
    assert_representations(hf_timestamp_representations(5, INT64_MAX - 5), "a plain number",
                           "an inverted number");
    assert_representations(hf_timestamp_representations(1700000001, 1700000000000), "", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_changes_are_the_difference_of_two_multisets),
        cmocka_unit_test(test_a_column_wider_than_the_window),
        cmocka_unit_test(test_a_value_that_moved_in_time_is_one_change),
        cmocka_unit_test(test_kinds_of_value),
        cmocka_unit_test(test_kinds_of_timestamp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
