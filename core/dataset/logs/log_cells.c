#include "core/dataset/logs/log_cells.h"

#define RECORDS_PER_WRITE (256 * HF_KIB)

struct hf_new_cell {
    hf_cell cell;
    size_t position;
};

hf_status hf_log_cells_create(hf_log_cells **out, hf_context *context, hf_order order, size_t limit,
                              hf_error *err)
{
    if (!(*out = malloc(sizeof **out)))
        return hf_fail_memory(err);
    **out = (hf_log_cells){
        .order = order, .limit = limit, .runs = {.context = context, .by.order = order}};
    return HF_OK;
}

hf_status hf_log_cells_add(hf_log_cells *cells, const hf_cell *cell, hf_error *err)
{
    /* The cells of one entry stay together. */
    if (cells->added_size > cells->limit &&
        cells->added.items[cells->added.count - 1].cell.seqid != cell->seqid)
        HF_TRY(hf_log_cells_settle(cells, true, err));
    struct hf_new_cell copy = {hf_cell_copy(&cells->arena, cell), cells->added.count};
    HF_TRY(hf_arena_check(&cells->arena, err));
    HF_TRY(HF_ARRAY_PUSH(&cells->added, copy, err));
    cells->added_size += sizeof copy + hf_key_size(&cell->key) + cell->value.len + cell->tags.len;
    cells->max_seqid = HF_MAX(cells->max_seqid, (int64_t)cell->seqid);
    return HF_OK;
}

static int compare_cells(const hf_cell *a, const hf_cell *b, hf_order order)
{
    int keys = hf_key_compare_by(order, &a->key, &b->key);
    return keys != 0 ? keys : (a->seqid < b->seqid) - (a->seqid > b->seqid);
}

static int compare_new_cells(const void *a, const void *b, void *order)
{
    const struct hf_new_cell *one = a;
    const struct hf_new_cell *other = b;
    int cells = compare_cells(&one->cell, &other->cell, *(hf_order *)order);
    return cells != 0 ? cells : one->position < other->position ? 1 : -1;
}

/* Within one entry, a later cell takes the place of an earlier one with its key, as in a memstore.
 */
static void sort_added(hf_log_cells *cells)
{
    struct hf_new_cell *added = cells->added.items;
    qsort_r(added, cells->added.count, sizeof *added, compare_new_cells, &cells->order);
    size_t kept = 1;
    for (size_t i = 1; i < cells->added.count; i++) {
        const hf_cell *before = &added[kept - 1].cell, *cell = &added[i].cell;
        if (before->seqid != cell->seqid || compare_cells(before, cell, cells->order) != 0)
            added[kept++] = added[i];
    }
    cells->added.count = kept;
}

static hf_status hold_added(hf_log_cells *cells, hf_error *err)
{
    size_t old = cells->held.count;
    HF_TRY(HF_ARRAY_RESERVE(&cells->held, old + cells->added.count, err));
    hf_cell *held = cells->held.items;
    cells->held.count += cells->added.count;
    for (size_t left = cells->added.count; left > 0;) {
        const hf_cell *last = &cells->added.items[left - 1].cell;
        hf_cell *to = &held[old + left - 1];
        if (old > 0 && compare_cells(&held[old - 1], last, cells->order) >= 0)
            *to = held[--old];
        else
            *to = cells->added.items[--left].cell;
    }
    return HF_OK;
}

static hf_status write_run(hf_log_cells *cells, hf_buffer *records, hf_buffer *packed,
                           hf_error *err)
{
    HF_TRY(hf_runs_begin(&cells->runs, err));
    for (size_t i = 0; i < cells->added.count;) {
        records->len = packed->len = 0;
        while (i < cells->added.count && records->len < RECORDS_PER_WRITE && !records->failed)
            hf_record_append(records, &cells->added.items[i++].cell);
        HF_TRY(hf_buffer_check(records, err));
        HF_TRY(hf_run_pack(packed, hf_buffer_bytes(records), err));
        HF_TRY(hf_runs_write(&cells->runs, hf_buffer_bytes(packed), err));
    }
    const struct hf_new_cell *first = cells->added.items, *last = first + cells->added.count - 1;
    hf_log_run run = {cells->added.count, hf_arena_copy(&cells->rows, first->cell.key.row),
                      hf_arena_copy(&cells->rows, last->cell.key.row)};
    HF_TRY(hf_arena_check(&cells->rows, err));
    return HF_ARRAY_PUSH(&cells->run_facts, run, err);
}

hf_status hf_log_cells_settle(hf_log_cells *cells, bool spill, hf_error *err)
{
    if (cells->added.count == 0)
        return HF_OK;
    sort_added(cells);
    hf_buffer records = {0}, packed = {0};
    hf_status status = spill ? write_run(cells, &records, &packed, err) : hold_added(cells, err);
    hf_buffer_release(&records);
    hf_buffer_release(&packed);
    if (spill)
        hf_arena_release(&cells->arena);
    free(cells->added.items);
    cells->added.items = NULL;
    cells->added.count = cells->added.capacity = cells->added_size = 0;
    return status;
}

hf_status hf_log_cells_read_run(hf_cursor **out, const hf_log_cells *cells, size_t run,
                                hf_row_range rows, hf_error *err)
{
    return hf_runs_read(out, &cells->runs, run, rows, err);
}

void hf_log_cells_free(hf_log_cells *cells)
{
    if (!cells)
        return;
    free(cells->added.items);
    free(cells->held.items);
    free(cells->run_facts.items);
    hf_arena_release(&cells->rows);
    hf_arena_release(&cells->arena);
    hf_runs_release(&cells->runs);
    free(cells);
}
