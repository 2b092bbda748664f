#include "core/view/loaded_table.h"

#include "core/cell/merge.h"

/* Each is NULL once the merge has taken it over. */
typedef struct {
    hf_cursor *cursors[2];
} cursor_pair;

static hf_status hand_over(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    cursor_pair *pair = state;
    (void)err;
    *out = pair->cursors[index];
    pair->cursors[index] = NULL;
    return HF_OK;
}

static void free_pair(void *state)
{
    cursor_pair *pair = state;
    hf_cursor_free(pair->cursors[0]);
    hf_cursor_free(pair->cursors[1]);
    free(pair);
}

static hf_status give_seqid(hf_batch *batch, void *state, hf_error *err)
{
    (void)err;
    for (size_t i = 0; i < batch->count; i++)
        batch->cells[i].seqid = *(const uint64_t *)state;
    return HF_OK;
}

hf_status hf_cursor_add_load(hf_cursor **out, hf_cursor *stored, hf_cursor *load, uint64_t seqid,
                             hf_error *err)
{
    static const uint32_t rank = HF_FROM_LOAD;
    *out = NULL;
    hf_status status =
        hf_cursor_rewrite_with(&load, load, give_seqid, &seqid, sizeof seqid, NULL, err);
    cursor_pair *pair = status == HF_OK ? malloc(sizeof *pair) : NULL;
    if (!pair) {
        hf_cursor_free(load);
        hf_cursor_free(stored);
        return hf_fail_memory(err);
    }
    *pair = (cursor_pair){{load, stored}};
    hf_merge_plan plan = {.count = 2,
                          .open = hand_over,
                          .state = pair,
                          .free_state = free_pair,
                          .ranks = &rank,
                          .ranked_count = 1,
                          .by_seqid = true};
    return hf_cursor_merge(out, &plan, err);
}

static uint64_t first_free_seqid(const hf_dataset *dataset)
{
    return (uint64_t)HF_MAX(dataset->max_seqid, 0) + 1;
}

uint64_t hf_next_load_seqid(const hf_loaded_table *table)
{
    if (hf_schema_is_read_only(table->dataset->schema))
        return 0;
    return first_free_seqid(table->dataset) + (table->load != NULL);
}

hf_status hf_loaded_table_merge(hf_cursor **out, const hf_input **inputs,
                                const hf_loaded_table *table, const hf_query *query,
                                hf_read_counts *counts, hf_error *err)
{
    HF_TRY(hf_dataset_merge(out, inputs, table->dataset, query, counts, err));
    if (!table->load)
        return HF_OK;
    hf_cursor *load;
    const hf_input *staged;
    hf_status status = hf_dataset_merge(&load, &staged, table->load,
                                        &(hf_query){.selection = query->selection}, NULL, err);
    if (status == HF_OK)
        return hf_cursor_add_load(out, *out, load, first_free_seqid(table->dataset), err);
    hf_cursor_free(*out);
    *out = NULL;
    return status;
}
