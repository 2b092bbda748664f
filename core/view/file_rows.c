#include "core/view/file_rows.h"

#include "core/cell/order.h"
#include "core/hfile/read/scan.h"
#include "core/hfile/read/seek.h"
#include "core/view/read.h"

/* A seek reads the index, so a gap of a few blocks is read through. */
#define IDLE_BLOCKS_BEFORE_SEEK 3

typedef struct {
    hf_cursor base;
    const hf_dataset *dataset;
    const hf_store_file *file;
    const hf_reader *reader;
    hf_cursor *blocks;
    hf_selection selection; /* what `blocks` was given */
    bool for_merge;
    hf_row_range rows; /* to trim whole blocks to */
    hf_held_cell last;
    hf_read_counts *counts;

    /* For a Get that names columns. */
    const hf_selection *columns;
    unsigned idle_blocks; /* in a row, which ended in a column that it does not need */
    hf_key wanted;
} file_cursor;

size_t hf_cells_before(const hf_cell *cells, size_t count, hf_bytes row)
{
    size_t low = 0;
    size_t high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (hf_bytes_compare(cells[middle].key.row, row) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void hf_batch_trim(hf_batch *batch, hf_row_range rows)
{
    if (rows.stop.len)
        batch->count = hf_cells_before(batch->cells, batch->count, rows.stop);
    size_t skipped = hf_cells_before(batch->cells, batch->count, rows.start);
    batch->cells += skipped;
    batch->count -= skipped;
}

/*
 * The merge checks the order of what it is given. The cells that are trimmed away are checked here,
 * or a cell that is out of place would vanish between two ranges.
 */
static hf_status trim(hf_batch *batch, file_cursor *cursor, hf_error *err)
{
    hf_row_range rows = cursor->rows;
    const hf_key *last = &batch->cells[batch->count - 1].key;
    if (hf_row_range_holds(rows, HF_ORDER_CELL, batch->cells[0].key.row) &&
        hf_row_range_holds(rows, HF_ORDER_CELL, last->row)) {
        hf_batch seam = *batch;
        seam.count = 1;
        HF_TRY(hf_batch_check_order(&cursor->last, HF_ORDER_CELL, &seam, err));
        return hf_hold_key(&cursor->last, last, err);
    }
    HF_TRY(hf_batch_check_order(&cursor->last, HF_ORDER_CELL, batch, err));
    hf_batch_trim(batch, rows);
    return HF_OK;
}

/* Called between blocks. A seek may come back to the last block, whose cells are then left out. */
static hf_status skip_unwanted_columns(file_cursor *cursor, hf_error *err)
{
    const hf_key *last = &cursor->last.cell.key;
    if (!cursor->last.present || !hf_bytes_equal(last->row, cursor->columns->row) ||
        hf_selection_has_column(cursor->columns, last)) {
        cursor->idle_blocks = 0;
        return HF_OK;
    }
    hf_key wanted;
    if (hf_next_wanted_key(&wanted, cursor->columns, last) == HF_END)
        return HF_END;
    if (hf_key_compare(&wanted, last) <= 0 || hf_key_compare(&wanted, &cursor->wanted) == 0 ||
        ++cursor->idle_blocks < IDLE_BLOCKS_BEFORE_SEEK)
        return HF_OK;
    hf_cursor_free(cursor->blocks);
    cursor->wanted = wanted;
    cursor->last.present = false;
    cursor->idle_blocks = 0;
    hf_cursor_options options = {
        .selection = &cursor->selection, .from = &cursor->wanted, .whole_blocks = true};
    return hf_reader_cursor(&cursor->blocks, cursor->reader, &options, err);
}

static hf_status file_cursor_next(hf_cursor *self, hf_batch *batch, hf_error *err)
{
    file_cursor *cursor = (file_cursor *)self;
    hf_status status = cursor->blocks ? HF_OK : HF_END;
    if (status == HF_OK && cursor->columns)
        status = skip_unwanted_columns(cursor, err);
    if (status == HF_OK)
        status = hf_cursor_next_batch(batch, cursor->blocks, err);
    if (status != HF_OK || !cursor->for_merge)
        return status;
    if (cursor->rows.start.len || cursor->rows.stop.len)
        HF_TRY(trim(batch, cursor, err));
    for (; cursor->wanted.row.len && batch->count; batch->cells++, batch->count--) {
        if (hf_key_compare(&batch->cells->key, &cursor->wanted) >= 0)
            break;
    }
    hf_read_counts_add(cursor->counts, cursor->file, batch->count);
    if (cursor->file->is_bulk) {
        uint64_t seqid = (uint64_t)HF_MAX(cursor->file->seqid, 0);
        for (size_t i = 0; i < batch->count; i++)
            batch->cells[i].seqid = seqid;
    }
    return HF_OK;
}

static void file_cursor_free(hf_cursor *self)
{
    file_cursor *cursor = (file_cursor *)self;
    hf_cursor_free(cursor->blocks);
    hf_dataset_return_reader(cursor->dataset, cursor->reader);
    hf_held_release(&cursor->last);
    free(cursor);
}

static hf_status create(file_cursor **out, const hf_dataset *dataset, const hf_store_file *file,
                        hf_error *err)
{
    static const hf_cursor_ops ops = {file_cursor_next, file_cursor_free};
    const hf_reader *reader;
    HF_TRY(hf_dataset_borrow_reader(&reader, dataset, file->target, err));
    *out = malloc(sizeof **out);
    if (!*out) {
        hf_dataset_return_reader(dataset, reader);
        return hf_fail_memory(err);
    }
    **out = (file_cursor){.base.ops = &ops, .dataset = dataset, .file = file, .reader = reader};
    return HF_OK;
}

static hf_status deliver(hf_cursor **out, file_cursor *cursor, hf_status status)
{
    if (status < 0)
        file_cursor_free(&cursor->base);
    *out = status < 0 ? NULL : &cursor->base;
    return status;
}

hf_status hf_dataset_read_file(hf_cursor **out, const hf_dataset *dataset,
                               const hf_store_file *file, const hf_selection *selection,
                               hf_error *err)
{
    file_cursor *cursor;
    HF_TRY(create(&cursor, dataset, file, err));
    if (selection)
        cursor->selection = *selection;
    cursor->selection.rows = hf_row_range_intersect(cursor->selection.rows, file->rows);
    hf_cursor_options options = {.selection = &cursor->selection};
    return deliver(out, cursor, hf_reader_cursor(&cursor->blocks, cursor->reader, &options, err));
}

static bool time_range_misses(const hf_dataset *dataset, const hf_reader *reader,
                              const hf_query *query)
{
    const hf_selection *selection = &query->selection;
    hf_time_range times;
    if (!hf_file_info_get_time_range(&times, &reader->info, HF_INFO_TIME_RANGE) ||
        times.min > times.max || times.max < 0 || !reader->has_last_key)
        return false;
    hf_policy policy = hf_policy_of(hf_schema_policies(dataset->schema), reader->last_key.family);
    return (selection->has_min_ts && times.max < selection->min_ts) ||
           (selection->has_max_ts && times.min >= selection->max_ts) ||
           (query->mode == HF_READ_VISIBLE && policy.min_versions == 0 &&
            times.max < hf_policy_cutoff(&policy, query->now));
}

static hf_status bloom_may_hold(bool *present, const hf_reader *reader,
                                const hf_selection *selection, hf_read_scratch *scratch,
                                hf_error *err)
{
    *present = true;
    if (!selection->one_row || reader->order != HF_ORDER_CELL || !reader->has_last_key)
        return HF_OK;
    hf_key key = hf_key_first_of_row(selection->row);
    if (reader->bloom.kind != HF_BLOOM_ROWCOL)
        return hf_reader_probe(present, reader, &reader->bloom, &key, scratch, err);
    if (!hf_selection_names_columns(selection, reader->last_key.family))
        return HF_OK;
    *present = false;
    for (size_t i = 0; i < selection->column_count && !*present; i++) {
        key.qualifier = selection->columns[i].qualifier;
        HF_TRY(hf_reader_probe(present, reader, &reader->bloom, &key, scratch, err));
    }
    return HF_OK;
}

static hf_status find_skip(const char **reason, const hf_dataset *dataset,
                           const hf_store_file *file, const hf_reader *reader,
                           const hf_query *query, hf_error *err)
{
    *reason = HF_SKIPPED_AS_HISTORICAL;
    if (file->is_historical && query->mode == HF_READ_VISIBLE && !query->as_of.is_set &&
        !(query->selection.has_max_ts && query->selection.max_ts < INT64_MAX))
        return HF_OK;
    *reason = "time range";
    if (time_range_misses(dataset, reader, query))
        return HF_OK;
    bool present;
    hf_read_scratch scratch = {0};
    hf_status status = bloom_may_hold(&present, reader, &query->selection, &scratch, err);
    hf_read_scratch_release(&scratch);
    *reason = present ? NULL : "bloom filter";
    return status;
}

hf_status hf_file_skipped_by(const char **reason, const hf_dataset *dataset,
                             const hf_store_file *file, const hf_query *query, hf_error *err)
{
    const hf_reader *reader;
    HF_TRY(hf_dataset_borrow_reader(&reader, dataset, file->target, err));
    hf_status status = find_skip(reason, dataset, file, reader, query, err);
    hf_dataset_return_reader(dataset, reader);
    return status;
}

hf_row_range hf_file_bounds(const hf_store_file *file, hf_row_range rows)
{
    if (hf_bytes_compare(rows.start, file->first_row) <= 0)
        rows.start = HF_NO_BYTES;
    if (file->last_row.len && hf_bytes_compare(rows.stop, file->last_row) > 0)
        rows.stop = HF_NO_BYTES;
    return rows;
}

static bool is_left_out(const hf_store_file *file, const hf_query *query)
{
    size_t low = 0;
    for (size_t high = query->left_out_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (query->left_out[middle] < file->rank)
            low = middle + 1;
        else
            high = middle;
    }
    return low < query->left_out_count && query->left_out[low] == file->rank;
}

hf_status hf_file_rows(hf_cursor **out, const hf_dataset *dataset, const hf_input *input,
                       const hf_query *query, hf_read_counts *counts, hf_error *err)
{
    const hf_store_file *file = input->origin.file;
    hf_row_range rows = input->rows;
    if (is_left_out(file, query))
        return hf_cursor_over_cells(out, NULL, 0, err);
    file_cursor *cursor;
    HF_TRY(create(&cursor, dataset, file, err));
    cursor->for_merge = true;
    cursor->counts = counts;
    const char *skipped_by = NULL;
    hf_status status = hf_query_is_clients(query)
                           ? find_skip(&skipped_by, dataset, file, cursor->reader, query, err)
                           : HF_OK;
    if (skipped_by)
        hf_read_counts_excuse(counts, file);
    if (status < 0 || skipped_by)
        return deliver(out, cursor, status);

    hf_cursor_options options = {.selection = &cursor->selection,
                                 .whole_blocks = dataset->order == HF_ORDER_CELL};
    cursor->selection.rows = options.whole_blocks ? hf_file_bounds(file, rows) : rows;
    if (options.whole_blocks)
        cursor->rows = rows;
    if (options.whole_blocks && query->selection.one_row && query->selection.column_count)
        cursor->columns = &query->selection;
    return deliver(out, cursor, hf_reader_cursor(&cursor->blocks, cursor->reader, &options, err));
}
