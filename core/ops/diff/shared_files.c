#include "core/ops/diff/shared_files.h"

#include "core/cell/order.h"
#include "core/cell/tags.h"
#include "core/hfile/read/same_blocks.h"
#include "core/view/file_rows.h"

typedef HF_ARRAY(const hf_store_file *) file_list;

static int compare_outlines(const hf_store_file *a, const hf_store_file *b)
{
    int order = hf_bytes_compare(a->first_row, b->first_row);
    return order != 0 ? order : (a->size > b->size) - (a->size < b->size);
}

static int compare_files(const void *left, const void *right)
{
    const hf_store_file *a = *(const hf_store_file *const *)left;
    const hf_store_file *b = *(const hf_store_file *const *)right;
    int order = compare_outlines(a, b);
    if (order == 0)
        order = hf_bytes_compare(a->store->family, b->store->family);
    return order != 0 ? order : strcmp(a->name, b->name);
}

static hf_status list_files(file_list *files, const hf_dataset *dataset, hf_error *err)
{
    for (size_t i = 0; i < dataset->files.count; i++) {
        if (!dataset->files.items[i]->failure)
            HF_TRY(HF_ARRAY_PUSH(files, dataset->files.items[i], err));
    }
    HF_ARRAY_SORT(files, compare_files);
    return HF_OK;
}

hf_status hf_pair_files(hf_file_pairs *pairs, const hf_dataset *a, const hf_dataset *b,
                        hf_error *err)
{
    *pairs = (hf_file_pairs){{a, b}, calloc(a->files.count + 1, sizeof(hf_store_file *))};
    file_list left = {0}, right = {0};
    hf_status status = pairs->partners ? list_files(&left, a, err) : hf_fail_memory(err);
    if (status == HF_OK)
        status = list_files(&right, b, err);
    /* One file may be the other with more at its end. */
    bool are_alone = left.count == 1 && right.count == 1;
    for (size_t i = 0, j = 0; status == HF_OK && i < left.count && j < right.count;) {
        int order = are_alone ? 0 : compare_outlines(left.items[i], right.items[j]);
        if (order == 0)
            pairs->partners[left.items[i]->rank] = right.items[j];
        i += order <= 0;
        j += order >= 0;
    }
    free(left.items);
    free(right.items);
    return status;
}

typedef struct {
    hf_row_range rows;
    hf_selection others; /* but for the rows */
    hf_held_cell last;
    uint64_t in_rows, selected;
} counter;

/* A reference to a MOB value may mean something else on the other side. */
static hf_status count_cells(hf_batch *batch, void *state, hf_error *err)
{
    counter *self = state;
    HF_TRY(hf_batch_check_order(&self->last, HF_ORDER_CELL, batch, err));
    for (size_t i = 0; batch->known != HF_BATCH_PLAIN && i < batch->count; i++) {
        if (hf_is_mob_reference(&batch->cells[i]))
            return HF_END;
    }
    hf_batch_trim(batch, self->rows);
    self->in_rows += batch->count;
    hf_selection_filter(&self->others, HF_ORDER_CELL, batch);
    self->selected += batch->count;
    return HF_OK;
}

static hf_status count_if_same(counter *count, const hf_file_pairs *pairs, const hf_input *a,
                               const hf_input *b, hf_error *err)
{
    const hf_store_file *file = a->origin.file, *partner = b->origin.file;
    hf_row_range rows = hf_file_bounds(file, a->rows), others = hf_file_bounds(partner, b->rows);
    if (!hf_bytes_equal(rows.start, others.start) || !hf_bytes_equal(rows.stop, others.stop) ||
        !hf_bytes_equal(file->first_row, partner->first_row))
        return HF_END;
    /* The cells are held to what the bounds assume, and the usual way says if they are not so. */
    hf_key floor = hf_key_first_of_row(file->first_row);
    HF_TRY(hf_hold_key(&count->last, &floor, err));
    count->rows = rows;
    const hf_reader *reader, *other = NULL;
    HF_TRY(hf_dataset_borrow_reader(&reader, pairs->datasets[0], file->target, err));
    hf_status status = HF_OK;
    if (strcmp(file->target, partner->target) != 0)
        status = hf_dataset_borrow_reader(&other, pairs->datasets[1], partner->target, err);
    if (status == HF_OK) {
        status = hf_read_same_blocks(reader, other, rows, count_cells, count, err);
        if (other)
            hf_dataset_return_reader(pairs->datasets[1], other);
    }
    hf_dataset_return_reader(pairs->datasets[0], reader);
    hf_bytes last = count->last.cell.key.row;
    if (status == HF_OK && !rows.stop.len &&
        (hf_bytes_compare(last, file->last_row) > 0 ||
         hf_bytes_compare(last, partner->last_row) > 0))
        return HF_END;
    return hf_is_data_fault(status) ? HF_END : status;
}

/* NULL unless just one input has the file. They are in the order of their ranks, extras first. */
static const hf_input *only_input_of(const hf_input_list *inputs, const hf_store_file *file)
{
    size_t low = 0;
    for (size_t high = inputs->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const hf_store_file *there = inputs->items[middle].origin.file;
        if (!there || there->rank < file->rank)
            low = middle + 1;
        else
            high = middle;
    }
    bool is_only = low < inputs->count && inputs->items[low].origin.file == file &&
                   (low + 1 == inputs->count || inputs->items[low + 1].origin.file != file);
    return is_only ? &inputs->items[low] : NULL;
}

static int compare_ranks(const void *a, const void *b)
{
    size_t left = *(const size_t *)a, right = *(const size_t *)b;
    return (left > right) - (left < right);
}

static hf_status try_inputs(hf_shared_files *shared, const hf_file_pairs *pairs,
                            const hf_input_list inputs[2], const hf_query *query,
                            hf_read_counts *const counts[2], hf_error *err)
{
    for (size_t i = 0; i < inputs[0].count; i++) {
        const hf_store_file *file = inputs[0].items[i].origin.file;
        const hf_store_file *files[2] = {file, file ? pairs->partners[file->rank] : NULL};
        const hf_input *a = files[1] ? only_input_of(&inputs[0], files[0]) : NULL;
        const hf_input *b = a ? only_input_of(&inputs[1], files[1]) : NULL;
        if (!b)
            continue;
        counter count = {.others = query->selection};
        count.others.rows = (hf_row_range){0};
        hf_status status = count_if_same(&count, pairs, a, b, err);
        hf_held_release(&count.last);
        HF_TRY(status);
        for (size_t side = 0; status == HF_OK && side < 2; side++) {
            hf_read_counts_add(counts[side], files[side], count.in_rows);
            HF_TRY(HF_ARRAY_PUSH(&shared->ranks[side], files[side]->rank, err));
        }
        shared->cell_count += status == HF_OK ? count.selected : 0;
    }
    HF_ARRAY_SORT(&shared->ranks[1], compare_ranks);
    return HF_OK;
}

hf_status hf_find_shared_files(hf_shared_files *shared, const hf_file_pairs *pairs,
                               const hf_query *query, hf_read_counts *const counts[2],
                               hf_error *err)
{
    shared->cell_count = shared->ranks[0].count = shared->ranks[1].count = 0;
    if (!pairs->partners)
        return HF_OK;
    hf_input_list inputs[2] = {{0}, {0}};
    hf_status status = HF_OK;
    for (size_t side = 0; status == HF_OK && side < 2; side++)
        status = hf_choose_inputs(&inputs[side], pairs->datasets[side], &query->selection, err);
    if (status == HF_OK)
        status = try_inputs(shared, pairs, inputs, query, counts, err);
    free(inputs[0].items);
    free(inputs[1].items);
    return status;
}

void hf_shared_files_release(hf_shared_files *shared)
{
    free(shared->ranks[0].items);
    free(shared->ranks[1].items);
}
