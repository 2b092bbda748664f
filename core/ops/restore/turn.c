/* The counts and examples of a restore. */
#include "core/ops/restore/range.h"

#define LONGEST_EXAMPLE 200

void hf_restore_turn_clear(hf_restore_turn *turn)
{
    turn->cells.count = turn->sums.count = turn->bytes = turn->bytes_before_row = 0;
    turn->totals = (hf_restore_totals){0};
    hf_arena_reset(&turn->arena);
}

void hf_restore_turn_release(hf_restore_turn *turn)
{
    free(turn->cells.items);
    free(turn->sums.items);
    hf_arena_release(&turn->arena);
}

static hf_cell cut_copy(const hf_cell *cell, hf_arena *arena)
{
    hf_bytes value = hf_bytes_at(cell->value.ptr, HF_MIN(cell->value.len, LONGEST_EXAMPLE));
    return hf_cell_copy(arena, &(hf_cell){.key = cell->key, .value = value});
}

static hf_restore_example copy_example(const hf_restore_example *example, hf_arena *arena)
{
    return (hf_restore_example){hf_key_copy(arena, &example->column),
                                cut_copy(&example->before, arena),
                                cut_copy(&example->after, arena)};
}

void hf_restore_turn_count(hf_restore_turn *turn, hf_change_kind kind,
                           const hf_restore_example *example)
{
    uint64_t index = turn->totals.columns[kind]++;
    if (index < HF_EXAMPLES_PER_KIND)
        turn->totals.examples[kind][index] = copy_example(example, &turn->arena);
}

void hf_restore_remark_add(hf_restore_remark *remark, uint64_t count, const hf_key *first,
                           hf_arena *arena)
{
    if (remark->count == 0 && count > 0)
        remark->first = hf_key_copy(arena, first);
    remark->count += count;
}

void hf_restore_totals_add(hf_restore_totals *totals, const hf_restore_totals *more,
                           hf_arena *arena)
{
    for (hf_change_kind kind = 0; kind < HF_CHANGE_KIND_COUNT; kind++) {
        uint64_t had = totals->columns[kind];
        for (uint64_t i = 0; i < more->columns[kind] && had + i < HF_EXAMPLES_PER_KIND; i++)
            totals->examples[kind][had + i] = copy_example(&more->examples[kind][i], arena);
        totals->columns[kind] += more->columns[kind];
    }
    totals->rows += more->rows;
    totals->puts += more->puts;
    totals->markers += more->markers;
    hf_restore_remark_add(&totals->restamped, more->restamped.count, &more->restamped.first, arena);
    hf_restore_remark_add(&totals->future_puts, more->future_puts.count, &more->future_puts.first,
                          arena);
    hf_restore_remark_add(&totals->future_markers, more->future_markers.count,
                          &more->future_markers.first, arena);
}
