/* The plan knows each column by a model of it. This reads the real cells, as a scan does. */
#include "core/cell/diff.h"
#include "core/ops/restore/column.h"
#include "core/ops/restore/range.h"
#include "core/staging/row_sums.h"

static hf_status open_cells(hf_cursor **out, const void *state, hf_error *err)
{
    const hf_restore_turn *turn = state;
    return hf_cursor_over_cells(out, turn->cells.items, turn->cells.count, err);
}

/* *out is the caller's to free, even after a failure. */
static hf_status open_side(hf_cursor **out, const hf_restore_turn *turn,
                           const hf_loaded_table *side, const hf_query *query, bool is_loaded,
                           hf_error *err)
{
    hf_cursor *cells;
    HF_TRY(open_cells(&cells, turn, err));
    HF_TRY(hf_loaded_table_some_rows(out, cells, side, query, err));
    if (is_loaded) {
        HF_TRY(open_cells(&cells, turn, err));
        HF_TRY(hf_cursor_add_load(out, *out, cells, hf_next_load_seqid(side), err));
    }
    return hf_cursor_answer(out, *out, side->dataset, query, err);
}

static int compare_columns(const void *left, const void *right)
{
    hf_key a = ((const hf_cell *)left)->key;
    const hf_key *b = &((const hf_cell *)right)->key;
    a.timestamp = b->timestamp;
    a.type = b->type;
    return hf_key_compare(&a, b);
}

static bool is_meant(const hf_change *change, const hf_restore_turn *turn,
                     const hf_selection *selection)
{
    if (change->a && change->b && hf_cells_hold_the_same(change->a, change->b))
        return true;
    return (selection->has_min_ts || selection->has_max_ts) &&
           !bsearch(change->a ? change->a : change->b, turn->cells.items, turn->cells.count,
                    sizeof(hf_cell), compare_columns);
}

static hf_status find_mistake(hf_differ *differ, const hf_restore_turn *turn,
                              const hf_selection *selection, hf_error *err)
{
    hf_change change;
    hf_status status;
    while ((status = hf_differ_next(&change, differ, err)) == HF_OK) {
        if (is_meant(&change, turn, selection))
            continue;
        hf_error_set(err, HF_EDATA, HF_RESTORE_BLOCKED, -1,
                     "with the restore loaded, the table would still differ from the source at %s",
                     hf_show_key(change.a ? &change.a->key : &change.b->key).text);
        hf_error_advise(err, "`hfsh versions` shows the row's history; run major_compact on the "
                             "table, and try again");
        return HF_EDATA;
    }
    return status == HF_END ? HF_OK : status;
}

static hf_status add_sum(hf_bytes row, uint64_t sum, void *state, hf_error *err)
{
    (void)row;
    return HF_ARRAY_PUSH(&((hf_restore_turn *)state)->sums, sum, err);
}

hf_status hf_restore_check(hf_restore_turn *turn, const hf_restore *restore, hf_error *err)
{
    if (turn->cells.count == 0)
        return HF_OK;
    hf_loaded_table source = {.dataset = restore->source};
    hf_query of_table = hf_restore_query(restore, (hf_row_range){0}, false);
    hf_query of_source = hf_restore_query(restore, (hf_row_range){0}, true);
    of_source.as_of.gaps = NULL; /* a seek reads rows that the restore does not */
    hf_cursor *restored = NULL, *wanted = NULL;
    hf_status status = open_side(&restored, turn, &restore->table, &of_table, true, err);
    if (status == HF_OK)
        status = open_side(&wanted, turn, &source, &of_source, false, err);
    if (status < 0) {
        hf_cursor_free(restored);
        hf_cursor_free(wanted);
        return status;
    }
    hf_differ *differ;
    HF_TRY(
        hf_differ_create(&differ, restored, wanted, HF_ORDER_CELL, HF_PART_TIMESTAMP, true, err));
    status = find_mistake(differ, turn, &restore->selection, err);
    hf_differ_free(differ);
    if (status < 0 || !restore->to)
        return status;
    return hf_sum_rows(&restore->table, (hf_load_cells){open_cells, turn}, restore->now, add_sum,
                       turn, err);
}
