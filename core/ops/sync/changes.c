#include "core/ops/sync/changes.h"

#include "core/hfile/read/reader.h"
#include "core/time/timestamp.h"

static hf_status mark_unflushed(const hf_cell *cell, size_t region, void *state, hf_error *err)
{
    hf_changed_rows *changes = state;
    hf_marks *marks = &changes->marks;
    const hf_region_state *recorded = changes->new_files.recorded[region];
    if ((recorded && hf_id_set_holds(&recorded->edits, (int64_t)cell->seqid)) ||
        (marks->count > 0 && hf_bytes_equal(cell->key.row, marks->items[marks->count - 1].key.row)))
        return HF_OK;
    hf_bytes row = hf_arena_copy(&changes->new_files.arena, cell->key.row);
    HF_TRY(hf_arena_check(&changes->new_files.arena, err));
    return HF_ARRAY_PUSH(marks, hf_mark(row, HF_MARK_TOUCHED), err);
}

/* The rows of a list whose time is before `end`. One without a time counts as 0. */
static hf_status mark_rows(hf_changed_rows *changes, json_t *rows, int64_t end, hf_mark_kind kind,
                           hf_error *err)
{
    const char *key;
    json_t *time;
    json_object_foreach(rows, key, time)
    {
        if (json_integer_value(time) >= end)
            continue;
        hf_bytes row;
        HF_TRY(hf_unescape_typed(&row, hf_bytes_of(key), &changes->new_files.arena, err));
        HF_TRY(HF_ARRAY_PUSH(&changes->marks, hf_mark(row, kind), err));
    }
    return HF_OK;
}

static hf_status mark_watched(hf_changed_rows *changes, json_t *watched, bool retry, hf_error *err)
{
    const char *key;
    json_t *digest;
    json_object_foreach(watched, key, digest)
    {
        hf_bytes row;
        HF_TRY(hf_unescape_typed(&row, hf_bytes_of(key), &changes->new_files.arena, err));
        if ((retry && json_is_null(digest)) ||
            changes->new_files.rearranged[hf_dataset_region_from(changes->table, row)])
            HF_TRY(HF_ARRAY_PUSH(&changes->marks, hf_mark(row, HF_MARK_WATCHED), err));
    }
    return HF_OK;
}

hf_status hf_changed_rows_find(hf_changed_rows *changes, const hf_dataset *table,
                               const hf_checkpoint *before, const hf_table_state *now, bool retry,
                               hf_error *err)
{
    changes->table = table;
    HF_TRY(hf_new_files_trace(&changes->new_files, table, &before->table_state, now, err));
    if (changes->new_files.lost)
        return HF_OK;
    HF_TRY(hf_each_unflushed_cell(table, mark_unflushed, changes, err));
    HF_TRY(mark_rows(changes, before->known.expiries.rows, hf_time_now(HF_TIME_MS), HF_MARK_TOUCHED,
                     err));
    return mark_watched(changes, before->known.watched, retry, err);
}

hf_status hf_changed_rows_list_known(hf_changed_rows *changes, const hf_dataset *table,
                                     const hf_checkpoint *before, hf_error *err)
{
    hf_changed_rows_release(changes);
    changes->table = table;
    HF_TRY(mark_rows(changes, before->known.watched, HF_NEVER, HF_MARK_LISTED, err));
    return mark_rows(changes, before->known.expiries.rows, HF_NEVER, HF_MARK_LISTED, err);
}

typedef struct {
    const hf_new_file *file;
    hf_reader *reader;
} file_marker;

static hf_status mark_new_cells(hf_batch *batch, void *state, hf_error *err)
{
    const hf_new_file *file = ((const file_marker *)state)->file;
    (void)err;
    size_t count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        int64_t id = (int64_t)batch->cells[i].seqid;
        hf_bytes row = batch->cells[i].key.row;
        if (id >= file->from && !(file->known && hf_id_set_holds(file->known, id)) &&
            (count == 0 || !hf_bytes_equal(row, batch->cells[count - 1].key.row)))
            batch->cells[count++] = hf_mark(row, HF_MARK_TOUCHED);
    }
    batch->count = count;
    batch->padded = false;
    return HF_OK;
}

static void free_file_marker(void *state)
{
    hf_reader_free(((file_marker *)state)->reader);
    free(state);
}

static hf_status open_marks(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    const hf_changed_rows *changes = state;
    if (index == changes->new_files.files.count)
        return hf_cursor_over_cells(out, changes->marks.items, changes->marks.count, err);
    file_marker *marker = calloc(1, sizeof *marker);
    if (!marker)
        return hf_fail_memory(err);
    const hf_new_file *file = marker->file = &changes->new_files.files.items[index];
    hf_status status = hf_reader_open(&marker->reader, changes->table->context, file->path, err);
    if (status == HF_OK)
        status = hf_reader_rows(out, marker->reader, file->rows.start, file->rows.stop, err);
    if (status == HF_OK)
        return hf_cursor_rewrite(out, *out, mark_new_cells, marker, free_file_marker, err);
    free_file_marker(marker);
    return status;
}

hf_status hf_changed_rows_cursor(hf_cursor **out, hf_changed_rows *changes, hf_error *err)
{
    return hf_cursor_chain(out, changes->new_files.files.count + 1, open_marks, changes, NULL, err);
}

void hf_changed_rows_release(hf_changed_rows *changes)
{
    hf_new_files_release(&changes->new_files);
    free(changes->marks.items);
    *changes = (hf_changed_rows){0};
}
