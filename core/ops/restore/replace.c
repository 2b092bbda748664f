#include "core/ops/restore/replace.h"

#include "core/ops/restore/column.h"
#include "core/view/loaded_table.h"

static hf_status add_stored(hf_column_planner *planner, const hf_batch *batch,
                            const hf_input *inputs, const hf_key *column, hf_error *err)
{
    for (size_t i = 0; i < batch->count; i++) {
        const hf_cell *cell = &batch->cells[i];
        const hf_key *key = &cell->key;
        if (hf_type_is_family_marker(key->type) ? hf_key_same_row_and_family(key, column)
                                                : hf_key_same_column(key, column))
            HF_TRY(hf_planner_add(planner, cell, hf_input_is_unflushed(&inputs[batch->inputs[i]]),
                                  false, err));
    }
    return HF_OK;
}

static hf_status read_column(hf_column_planner *planner, const hf_dataset *dataset,
                             const hf_key *key, hf_arena *arena, hf_error *err)
{
    hf_column family = {key->family, .whole_family = true};
    hf_query query = {
        HF_READ_VISIBLE, {.columns = &family, .column_count = 1}, .now = planner->now.time};
    HF_TRY(hf_dataset_require_schema(dataset, err));
    HF_TRY(hf_selection_set_row(&query.selection, key->row, arena, err));
    HF_TRY(hf_planner_begin_family(
        planner, hf_policy_of(hf_schema_policies(dataset->schema), key->family), err));
    hf_cursor *stored;
    const hf_input *inputs;
    HF_TRY(hf_dataset_merge(&stored, &inputs, dataset, &query, NULL, err));
    hf_batch batch;
    hf_status status;
    while ((status = hf_cursor_next_batch(&batch, stored, err)) == HF_OK &&
           (status = add_stored(planner, &batch, inputs, key, err)) == HF_OK)
        continue;
    hf_cursor_free(stored);
    return status < 0 ? status : HF_OK;
}

static hf_status keep_plan(hf_replacement *out, const hf_column_planner *planner,
                           const hf_cell *put, hf_arena *arena, hf_error *err)
{
    hf_cell *cells = hf_arena_array(arena, planner->plan.count, sizeof *cells);
    *out = (hf_replacement){cells, .count = planner->plan.count};
    for (size_t i = 0; cells && i < out->count; i++) {
        hf_cell *cell = &cells[i];
        *cell = hf_planned_cell(&planner->plan.items[i], put);
        cell->tags = hf_arena_copy(arena, cell->tags);
        out->is_future = hf_planner_is_future(planner, cell->key.timestamp) &&
                         !hf_planner_is_future(planner, put->key.timestamp);
    }
    return hf_arena_check(arena, err);
}

hf_status hf_plan_replacement(hf_replacement *out, const hf_dataset *dataset, const hf_cell *put,
                              int64_t now, hf_arena *arena, hf_error *err)
{
    hf_column_planner planner = {
        hf_as_of_time(now), .seqid = hf_next_load_seqid(&(hf_loaded_table){.dataset = dataset})};
    hf_status status = read_column(&planner, dataset, &put->key, arena, err);
    if (status == HF_OK)
        status = hf_plan_value(&planner, put, err);
    if (status == HF_OK)
        status = keep_plan(out, &planner, put, arena, err);
    hf_planner_release(&planner);
    return status;
}
