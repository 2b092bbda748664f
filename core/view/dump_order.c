#include "core/view/dump_order.h"

#include "core/view/read.h"

typedef struct {
    const hf_store_file *opened;
    bool is_known, has_cells; /* whether `first` has been looked for, and found */
    hf_key first;             /* of those that are selected */
} dumped_file;

typedef struct {
    const hf_dataset *dataset;
    const hf_selection *selection;
    hf_arena *arena;
} ordering;

/* A file that cannot be read is the dump's to report. */
static hf_status find_first(dumped_file *file, const ordering *work, hf_error *err)
{
    if (file->is_known || file->opened->failure)
        return HF_OK;
    file->is_known = true;
    hf_cursor *cells = NULL;
    const hf_cell *cell;
    hf_status status =
        hf_dataset_read_file(&cells, work->dataset, file->opened, work->selection, err);
    if (status == HF_OK && (status = hf_cursor_next(&cell, cells, err)) == HF_OK) {
        file->has_cells = true;
        file->first = hf_key_copy(work->arena, &cell->key);
        status = hf_arena_check(work->arena, err);
    }
    hf_cursor_free(cells);
    return hf_only_fatal(status);
}

static hf_status ends_with(bool *ends, const dumped_file *file, const hf_key *key,
                           const ordering *work, hf_error *err)
{
    hf_selection rest = *work->selection;
    if (work->dataset->order == HF_ORDER_CELL)
        rest.rows = hf_row_range_intersect(rest.rows, (hf_row_range){.start = key->row});
    hf_cursor *cells = NULL;
    const hf_cell *cell;
    int order = -1;
    hf_status status = hf_dataset_read_file(&cells, work->dataset, file->opened, &rest, err);
    while (status == HF_OK && order <= 0 && (status = hf_cursor_next(&cell, cells, err)) == HF_OK)
        order = hf_key_compare_by(work->dataset->order, &cell->key, key);
    hf_cursor_free(cells);
    *ends = order == 0;
    return hf_only_fatal(status);
}

/* Moves the last of the files ahead of those that it meets and beats. */
static hf_status move_winner(dumped_file *files, size_t last, const ordering *work, hf_error *err)
{
    dumped_file *file = &files[last];
    size_t place = last;
    HF_TRY(find_first(file, work, err));
    for (size_t at = last; file->has_cells && at-- > 0;) {
        HF_TRY(find_first(&files[at], work, err));
        if (!files[at].has_cells)
            continue;
        bool meets = false;
        if (file->opened->rank < files[at].opened->rank)
            HF_TRY(ends_with(&meets, &files[at], &file->first, work, err));
        if (!meets)
            break;
        place = at;
    }
    dumped_file winner = *file;
    memmove(files + place + 1, files + place, (last - place) * sizeof *files);
    files[place] = winner;
    return HF_OK;
}

/* With every cell selected, the files' own keys rule out most meetings unread. */
static bool may_meet(const hf_store_file *file, const hf_store_file *before, hf_bytes reach,
                     const ordering *work)
{
    if (hf_selection_is_everything(work->selection) && !file->is_reference &&
        !before->is_reference && before->cell_count > 0)
        return hf_bytes_equal(before->last_row, file->first_row);
    return work->dataset->order != HF_ORDER_CELL || hf_bytes_compare(file->first_row, reach) <= 0;
}

static hf_status move_winners(const hf_store_file **listed, const ordering *work, hf_error *err)
{
    size_t count = work->dataset->files.count;
    dumped_file *files = hf_arena_array(work->arena, count, sizeof *files);
    if (!files)
        return hf_fail_memory(err);
    hf_bytes reach = HF_NO_BYTES; /* the last row of the files so far */
    for (size_t i = 0; i < count; i++) {
        const hf_store_file *file = work->dataset->files.items[i];
        files[i] = (dumped_file){.opened = file};
        if (i > 0 && may_meet(file, files[i - 1].opened, reach, work))
            HF_TRY(move_winner(files, i, work, err));
        if (hf_bytes_compare(file->last_row, reach) > 0)
            reach = file->last_row;
    }
    for (size_t i = 0; i < count; i++)
        listed[i] = files[i].opened;
    return HF_OK;
}

hf_status hf_order_for_dump(const hf_store_file ***out, const hf_dataset *dataset,
                            const hf_selection *selection, hf_arena *arena, hf_error *err)
{
    size_t count = dataset->files.count;
    if (!(*out = hf_arena_array(arena, count + 1, sizeof(hf_store_file *))))
        return hf_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        (*out)[i] = dataset->files.items[i];
    return selection ? move_winners(*out, &(ordering){dataset, selection, arena}, err) : HF_OK;
}
