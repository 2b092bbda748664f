/* Files large enough to be compared in parts, with disorder where only one part could see it. */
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

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_disorder_never_shows_as_a_difference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
