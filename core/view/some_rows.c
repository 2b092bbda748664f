/* Reading scattered rows of a table, at a cost that follows their number and not its size. */
#include "core/view/loaded_table.h"

/* About what a seek costs, which reads a block of each file. */
#define IDLE_CELLS_BEFORE_SEEK 1024

typedef struct {
    hf_cursor base;
    hf_cursor *rows;
    const hf_cell *wanted; /* lent by `rows`; NULL before the first, and after the last */
    bool started;

    const hf_loaded_table *table;
    hf_query query; /* its rows are those of `cells`: from a wanted one to its region's end */
    hf_buffer start;
    hf_cursor *cells;
    size_t idle_cells;
} some_rows;

/* Passes over the wanted rows that lie before this one. */
static hf_status want_from(some_rows *self, hf_bytes row, hf_error *err)
{
    while (self->wanted && hf_bytes_compare(self->wanted->key.row, row) < 0) {
        hf_status status = hf_cursor_next(&self->wanted, self->rows, err);
        HF_TRY(status);
        if (status == HF_END)
            self->wanted = NULL;
    }
    return HF_OK;
}

static void close_cells(some_rows *self)
{
    hf_cursor_free(self->cells);
    self->cells = NULL;
    self->idle_cells = 0;
}

static hf_status seek(some_rows *self, hf_error *err)
{
    hf_buffer_set(&self->start, self->wanted->key.row);
    HF_TRY(hf_buffer_check(&self->start, err));
    hf_bytes start = hf_buffer_bytes(&self->start);
    const hf_region *region = hf_dataset_region_of(self->table->dataset, start);
    self->query.selection.rows = (hf_row_range){start, region ? region->rows.stop : HF_NO_BYTES};
    const hf_input *inputs;
    return hf_loaded_table_merge(&self->cells, &inputs, self->table, &self->query, NULL, err);
}

static hf_status keep_wanted(hf_batch *batch, some_rows *self, hf_error *err)
{
    size_t kept = 0;
    for (size_t i = 0; i < batch->count && self->wanted; i++) {
        hf_bytes row = batch->cells[i].key.row;
        int order = hf_bytes_compare(row, self->wanted->key.row);
        if (order > 0)
            HF_TRY(want_from(self, row, err));
        if (order > 0 && self->wanted)
            order = hf_bytes_compare(row, self->wanted->key.row);
        self->idle_cells = order == 0 ? 0 : self->idle_cells + 1;
        if (order == 0)
            batch->cells[kept++] = batch->cells[i];
    }
    batch->count = kept;
    batch->inputs = NULL;
    return HF_OK;
}

static hf_status next_rows(hf_cursor *base, hf_batch *batch, hf_error *err)
{
    some_rows *self = (some_rows *)base;
    if (!self->started)
        HF_TRY(hf_cursor_next(&self->wanted, self->rows, err));
    self->started = true;
    if (!self->wanted)
        return HF_END;
    if (self->idle_cells >= IDLE_CELLS_BEFORE_SEEK)
        close_cells(self);
    if (!self->cells)
        HF_TRY(seek(self, err));
    hf_status status = hf_cursor_next_batch(batch, self->cells, err);
    if (status != HF_END)
        return status < 0 ? status : keep_wanted(batch, self, err);
    close_cells(self);
    hf_bytes stop = self->query.selection.rows.stop;
    return stop.len ? want_from(self, stop, err) : HF_END;
}

static void free_rows(hf_cursor *base)
{
    some_rows *self = (some_rows *)base;
    hf_cursor_free(self->cells);
    hf_cursor_free(self->rows);
    hf_buffer_release(&self->start);
    free(self);
}

hf_status hf_loaded_table_some_rows(hf_cursor **out, hf_cursor *rows, const hf_loaded_table *table,
                                    const hf_query *query, hf_error *err)
{
    static const hf_cursor_ops ops = {next_rows, free_rows};
    some_rows *self = malloc(sizeof *self);
    *out = self ? &self->base : NULL;
    if (!self) {
        hf_cursor_free(rows);
        return hf_fail_memory(err);
    }
    *self = (some_rows){.base.ops = &ops, .rows = rows, .table = table, .query = *query};
    return HF_OK;
}
