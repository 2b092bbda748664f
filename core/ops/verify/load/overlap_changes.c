/* Counts what a load changes in a default scan, by judging the table's cells without it too. */
#include "core/ops/verify/file/cell_checks.h"
#include "core/ops/verify/load/overlap.h"

hf_status hf_change_counter_mark(uint64_t *mark, hf_change_counter *counter, const hf_cell *cell,
                                 bool is_staged, hf_error *err)
{
    hf_cell resolved = *cell;
    hf_bytes mob_file;
    if (!is_staged && cell->tags.len > 0 && hf_mob_file_name(&mob_file, cell)) {
        if (!counter->mob)
            HF_TRY(hf_mob_resolver_create(&counter->mob, counter->overlap->prediction->table, err));
        hf_arena_reset(&counter->mob_value);
        HF_TRY(hf_mob_resolve(&resolved, counter->mob, &counter->mob_value, err));
    }
    *mark = hf_value_mark(resolved.value);
    return HF_OK;
}

static void count_column(hf_change_counter *counter)
{
    hf_load_changes *changes = &counter->overlap->changes;
    hf_shown_cell before = counter->before, after = counter->after;
    counter->before = counter->after = (hf_shown_cell){0};
    if (!before.exists)
        changes->added += after.exists;
    else if (after.is_staged && after.value == before.value)
        changes->same++;
    else if (after.is_staged)
        changes->replaced++;
    else
        changes->hidden += !before.stays;
}

static hf_status judge_table_alone(hf_change_counter *counter, const hf_batch *batch, hf_error *err)
{
    const hf_overlap *overlap = counter->overlap;
    if (!counter->judge)
        HF_TRY(hf_overlap_judge(&counter->judge, overlap, err));
    HF_TRY(HF_ARRAY_RESERVE(&counter->cells, batch->count, err));
    HF_TRY(HF_ARRAY_RESERVE(&counter->verdicts, batch->count, err));
    hf_batch present = {.cells = counter->cells.items, .offset = -1};
    for (size_t i = 0; i < batch->count; i++) {
        if (!overlap->inputs.items[batch->inputs[i]].staged)
            present.cells[present.count++] = batch->cells[i];
    }
    return hf_judge_batch(counter->verdicts.items, counter->judge, &present, err);
}

hf_status hf_change_counter_add(hf_change_counter *counter, const hf_batch *batch,
                                const hf_verdict *verdicts, const hf_key *previous, hf_error *err)
{
    HF_TRY(judge_table_alone(counter, batch, err));
    const hf_verdict *alone = counter->verdicts.items;
    for (size_t i = 0; i < batch->count; previous = &batch->cells[i++].key) {
        const hf_cell *cell = &batch->cells[i];
        if (previous && !hf_key_same_column(previous, &cell->key))
            count_column(counter);
        bool is_staged = counter->overlap->inputs.items[batch->inputs[i]].staged;
        counter->overlap->staged_puts += is_staged && cell->key.type == HF_TYPE_PUT;
        bool led = !is_staged && (alone++)->kind == HF_VERDICT_SHOWN && !counter->before.exists;
        bool leads = verdicts[i].kind == HF_VERDICT_SHOWN && !counter->after.exists;
        hf_shown_cell shown = {.exists = true, .is_staged = is_staged, .stays = led && leads};
        if (led != leads)
            HF_TRY(hf_change_counter_mark(&shown.value, counter, cell, is_staged, err));
        if (led)
            counter->before = shown;
        if (leads)
            counter->after = shown;
    }
    return HF_OK;
}

void hf_change_counter_finish(hf_change_counter *counter)
{
    count_column(counter);
    hf_judge_free(counter->judge);
    hf_mob_resolver_free(counter->mob);
    hf_arena_release(&counter->mob_value);
    free(counter->cells.items);
    free(counter->verdicts.items);
}
