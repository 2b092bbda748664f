#include "core/staging/row_sums.h"

#include "core/codec/checksum.h"

typedef struct {
    hf_cursor *cursor;
    const hf_cell *head; /* NULL at the end */
} stream;

typedef struct {
    stream load, before, after;
    hf_buffer row;
} summing;

static hf_status advance(stream *self, hf_error *err)
{
    hf_status status = hf_cursor_next(&self->head, self->cursor, err);
    if (status == HF_END)
        self->head = NULL;
    return status < 0 ? status : HF_OK;
}

static bool is_in_row(const stream *self, hf_bytes row)
{
    return self->head && hf_bytes_equal(self->head->key.row, row);
}

static hf_status open_lasting(stream *self, const hf_loaded_table *table, hf_load_cells load,
                              bool is_loaded, int64_t now, hf_error *err)
{
    hf_query scan = {.mode = HF_READ_VISIBLE, .now = now};
    hf_query compaction = {.mode = HF_READ_COMPACTED, .now = now};
    hf_cursor **out = &self->cursor, *cells;
    HF_TRY(load.open(&cells, load.state, err));
    HF_TRY(hf_loaded_table_some_rows(out, cells, table, &scan, err));
    if (is_loaded) {
        HF_TRY(load.open(&cells, load.state, err));
        HF_TRY(hf_cursor_add_load(out, *out, cells, hf_next_load_seqid(table), err));
    }
    HF_TRY(hf_cursor_answer(out, *out, table->dataset, &compaction, err));
    HF_TRY(hf_cursor_answer(out, *out, table->dataset, &scan, err));
    return advance(self, err);
}

static uint64_t add_field(uint64_t sum, hf_bytes field)
{
    uint8_t length[8];
    hf_store_be64(length, field.len);
    return hf_crc64(hf_crc64(sum, hf_bytes_at(length, sizeof length)), field);
}

static hf_status add_row(uint64_t *sum, stream *cells, hf_bytes row, hf_error *err)
{
    *sum = add_field(*sum, row);
    while (is_in_row(cells, row)) {
        const hf_cell *cell = cells->head;
        uint8_t timestamp[8];
        hf_store_be64(timestamp, (uint64_t)cell->key.timestamp);
        *sum = add_field(add_field(*sum, cell->key.family), cell->key.qualifier);
        *sum = add_field(hf_crc64(*sum, hf_bytes_at(timestamp, sizeof timestamp)), cell->value);
        HF_TRY(advance(cells, err));
    }
    return HF_OK;
}

static hf_status visit_rows(summing *self, hf_row_sum_visitor *visit, void *state, hf_error *err)
{
    hf_status status = advance(&self->load, err);
    while (status == HF_OK && self->load.head) {
        hf_buffer_set(&self->row, self->load.head->key.row);
        HF_TRY(hf_buffer_check(&self->row, err));
        hf_bytes row = hf_buffer_bytes(&self->row);
        while (is_in_row(&self->load, row))
            HF_TRY(advance(&self->load, err));
        uint64_t sum = 0;
        HF_TRY(add_row(&sum, &self->before, row, err));
        HF_TRY(add_row(&sum, &self->after, row, err));
        /* A CRC is linear, so like changes in two rows could cancel when their sums are added. */
        sum = (sum ^ sum >> 31) * UINT64_C(0xD6E8FEB86659FD93);
        status = visit(row, sum ^ sum >> 32, state, err);
    }
    return status < 0 ? status : HF_OK;
}

hf_status hf_sum_rows(const hf_loaded_table *table, hf_load_cells load, int64_t now,
                      hf_row_sum_visitor *visit, void *state, hf_error *err)
{
    summing self = {0};
    hf_status status = load.open(&self.load.cursor, load.state, err);
    if (status == HF_OK)
        status = open_lasting(&self.before, table, load, false, now, err);
    if (status == HF_OK)
        status = open_lasting(&self.after, table, load, true, now, err);
    if (status == HF_OK)
        status = visit_rows(&self, visit, state, err);
    hf_cursor_free(self.load.cursor);
    hf_cursor_free(self.before.cursor);
    hf_cursor_free(self.after.cursor);
    hf_buffer_release(&self.row);
    return status;
}
