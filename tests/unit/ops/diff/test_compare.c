/* Files large enough to be compared in parts, with disorder where only one part could see it. */
#include <stdio.h>

#include "core/dataset/open/open.h"
#include "core/ops/diff/compare.h"
#include "tests/support/hfiles.h"

#define CELLS 30000
#define VALUE_SIZE 200

static test_cells many_cells(uint8_t filler)
{
    test_cells cells = {hf_arena_array(test_arena(), CELLS, sizeof(hf_cell)), CELLS};
    uint8_t *value = hf_arena_bytes(test_arena(), VALUE_SIZE);
    memset(value, filler, VALUE_SIZE);
    for (size_t i = 0; i < CELLS; i++) {
        cells.items[i] = test_cell(hf_arena_printf(test_arena(), "%05zu/f:q/5", i));
        cells.items[i].value = hf_bytes_at(value, VALUE_SIZE);
    }
    return cells;
}

static hf_dataset *open_cells(const char *name, test_cells cells)
{
    hf_write_settings settings = hf_write_defaults();
    settings.unchecked = true;
    settings.bloom = HF_BLOOM_NONE;
    hf_dataset *dataset;
    assert_ok(hf_dataset_build(&dataset, test_context(), test_write_hfile(name, cells, &settings),
                               NULL, &test_error));
    return dataset;
}

/* The row, and enough after it that all changes together are more than is held back. */
static hf_status format(hf_buffer *out, const hf_change *change, const void *state, hf_error *err)
{
    (void)state;
    hf_bytes row = (change->a ? change->a : change->b)->key.row;
    hf_buffer_printf(out, "%-400.5s", (const char *)row.ptr);
    return hf_buffer_check(out, err);
}

static hf_status emit(hf_bytes text, void *state, hf_error *err)
{
    hf_buffer_append(state, text);
    return hf_buffer_check(state, err);
}

/* Every `step`th cell has changed. */
static void check(test_cells a, test_cells b, size_t step, bool in_disorder)
{
    hf_buffer text = {0};
    hf_dataset *datasets[] = {open_cells("a", a), open_cells("b", b)};
    hf_diff comparison = {{{.dataset = datasets[0]}, {.dataset = datasets[1]}},
                          .limit = UINT64_MAX,
                          .format = format,
                          .emit = emit,
                          .state = &text};
    assert_ok(hf_compare(&comparison, &test_error));
    hf_diff_totals totals = comparison.totals;
    require(totals.changed == CELLS / step && totals.same == CELLS - totals.changed);
    require(totals.added + totals.removed == 0 && text.len == 400 * totals.changed);
    for (size_t i = 0; i < totals.changed; i++)
        require(strtoul((const char *)text.ptr + 400 * i, NULL, 10) == i * step);
    require(!comparison.sides[0].disorder.status);
    require((comparison.sides[1].disorder.status != HF_OK) == in_disorder);
    hf_buffer_release(&text);
    hf_dataset_free(datasets[0]);
    hf_dataset_free(datasets[1]);
}

static void test_disorder_never_shows_as_a_difference(void **state)
{
    (void)state;
    static const size_t steps[] = {1, 1000};
    test_random random = {3};
    test_cells a = many_cells('a');
    for (size_t round = 0; round < 6; round++) {
        size_t step = steps[round % 2];
        test_cells b = many_cells('b');
        for (size_t i = 0; i < CELLS; i++)
            b.items[i] = i % step ? a.items[i] : b.items[i];
        if (round >= 2) {
            hf_cell *early = &b.items[1 + test_random_below(&random, CELLS / 2)];
            hf_cell *late = &b.items[CELLS - 2 - test_random_below(&random, CELLS / 4)];
            hf_cell moved = *early;
            memmove(early, early + 1, (size_t)(late - early) * sizeof moved);
            *late = moved;
        }
        check(a, b, step, round >= 2);
    }
}

static hf_status compare(hf_diff_totals *totals, const char *a, const char *b, hf_selection rows)
{
    hf_dataset *left, *right;
    assert_ok(hf_dataset_build(&left, test_context(), test_path(a), NULL, &test_error));
    assert_ok(hf_dataset_build(&right, test_context(), test_path(b), NULL, &test_error));
    hf_diff comparison = {{{.dataset = left}, {.dataset = right}}, .query.selection = rows};
    hf_status status = hf_compare(&comparison, &test_error);
    *totals = comparison.totals;
    hf_dataset_free(left);
    hf_dataset_free(right);
    return status;
}

static void expect(const char *a, const char *b, hf_selection selection, hf_diff_totals expected)
{
    hf_diff_totals totals;
    assert_ok(compare(&totals, a, b, selection));
    require(totals.same == expected.same && totals.changed == expected.changed);
    require(totals.added == expected.added && totals.removed == expected.removed);
}

static void test_shared_cells_are_counted_and_checked(void **state)
{
    (void)state;
    test_cells cells = many_cells('a');
    test_write_hfile("before/old", cells, NULL);
    test_write_hfile("after/old", cells, NULL);
    test_write_hfile("before/new", TEST_CELLS("00007/f:q/6/Put/x", "29000/f:q/5/Put/x"), NULL);
    test_write_hfile("after/new", TEST_CELLS("00007/f:q/6/Put/y", "10000/f:r/5/Put/x"), NULL);
    hf_selection all = {0}, some = {.rows = {HF_LITERAL("00100"), HF_LITERAL("20100")}};
    expect("before", "after", all, (hf_diff_totals){CELLS, 1, 1, .changed = 1});
    expect("before", "after", some, (hf_diff_totals){20000, .added = 1});
    expect("before", "after", (hf_selection){.min_ts = 6, .has_min_ts = true},
           (hf_diff_totals){.changed = 1});
    expect("before/old", "before", all, (hf_diff_totals){CELLS, .added = 2});

    test_write_hfile("shorter", (test_cells){cells.items, CELLS - 100}, NULL);
    expect("shorter", "after/old", all, (hf_diff_totals){CELLS - 100, .added = 100});
    cells.items[CELLS / 2].value = many_cells('b').items->value;
    const char *path = test_write_hfile("changed", cells, NULL);
    expect("changed", "after/old", all, (hf_diff_totals){CELLS - 1, .changed = 1});

    FILE *file = fopen(path, "r+");
    require(file && fseek(file, 3 * (long)HF_MIB, SEEK_SET) == 0 && fputs("damage", file) >= 0);
    require(fclose(file) == 0);
    hf_diff_totals totals;
    assert_fails(compare(&totals, "after/old", "changed", all), HF_EDATA, "checksum");
    assert_fails(compare(&totals, "changed", "changed", all), HF_EDATA, "checksum");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_disorder_never_shows_as_a_difference),
        cmocka_unit_test(test_shared_cells_are_counted_and_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
