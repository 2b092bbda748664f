#include "core/view/partitions.h"

#include "core/hfile/read/seek.h"
#include "core/view/inputs.h"

/* All in decoded bytes. The distance is that between two marks of one file. */
#define MARK_DISTANCE (128 * HF_KIB)
#define SMALLEST_PART HF_MIB
#define LARGEST_PART (8 * HF_MIB)
#define MARKS_PER_PART 4

typedef struct {
    hf_bytes row;
    int64_t passed;  /* the distance from the mark before */
    int64_t overlap; /* a file's distance where it starts, and minus that where it ends */
} mark;

typedef struct {
    const hf_dataset *dataset;
    int64_t smallest_part;
    bool is_reversed;
    hf_part_list regions, cut; /* the second, of one of the first */
    hf_input_list inputs;
    HF_ARRAY(mark) marks;
    hf_row_list file_rows;
    hf_arena arena;
} cutting;

static bool lies_inside(hf_row_range rows, hf_bytes row)
{
    return hf_bytes_compare(row, rows.start) > 0 && hf_row_range_holds(rows, HF_ORDER_CELL, row);
}

/* A narrow range of a large file is not worth reading its whole index for. */
static hf_status read_index(int64_t *distance, cutting *work, const hf_input *input,
                            const hf_reader *reader, hf_error *err)
{
    const hf_store_file *file = input->origin.file;
    uint64_t expansion = HF_MAX(file->plain_size / HF_MAX(file->size, 1), 1);
    hf_extent extent;
    HF_TRY(hf_reader_locate(&extent, reader, input->rows, err));
    *distance = (int64_t)((extent.end - extent.start) * expansion);
    if (*distance <= (int64_t)SMALLEST_PART)
        return HF_OK;
    /* The parts would announce it piece by piece, in whatever order their threads get to it. */
    if (!work->is_reversed)
        hf_source_expect_later(reader->source, extent.start, extent.end - extent.start);
    /* A cut within a block has it read twice. Among several files, most are cut so anyway. */
    uint64_t patience = work->inputs.count == 1 ? SMALLEST_PART / 2 / expansion : 0;
    HF_TRY(hf_reader_cut_rows(&work->file_rows, reader, MARK_DISTANCE / expansion, patience,
                              &work->arena, err));
    *distance = (int64_t)(file->plain_size / (work->file_rows.count + 1));
    return HF_OK;
}

static hf_status mark_file(cutting *work, const hf_input *input, hf_error *err)
{
    const hf_store_file *file = input->origin.file;
    int64_t distance = (int64_t)file->plain_size;
    work->file_rows.count = 0;
    if (file->plain_size > SMALLEST_PART) {
        const hf_reader *reader;
        HF_TRY(hf_dataset_borrow_reader(&reader, work->dataset, file->target, err));
        hf_status status = read_index(&distance, work, input, reader, err);
        hf_dataset_return_reader(work->dataset, reader);
        HF_TRY(status);
    }
    HF_TRY(HF_ARRAY_PUSH(&work->marks, ((mark){input->first_row, 0, distance}), err));
    for (size_t i = 0; i < work->file_rows.count; i++) {
        mark inner = {work->file_rows.items[i], distance, 0};
        if (lies_inside(input->rows, inner.row))
            HF_TRY(HF_ARRAY_PUSH(&work->marks, inner, err));
    }
    return HF_ARRAY_PUSH(&work->marks, ((mark){file->last_row, distance, -distance}), err);
}

static int compare_marks(const void *a, const void *b)
{
    const mark *left = a;
    const mark *right = b;
    int order = hf_bytes_compare(left->row, right->row);
    return order != 0 ? order : (left->overlap < right->overlap) - (left->overlap > right->overlap);
}

static hf_status mark_files(cutting *work, const hf_selection *selection, hf_error *err)
{
    work->inputs.count = work->marks.count = 0;
    hf_arena_reset(&work->arena);
    HF_TRY(hf_choose_inputs(&work->inputs, work->dataset, selection, err));
    for (size_t i = 0; i < work->inputs.count; i++) {
        if (work->inputs.items[i].origin.file)
            HF_TRY(mark_file(work, &work->inputs.items[i], err));
    }
    HF_ARRAY_SORT(&work->marks, compare_marks);
    return HF_OK;
}

/* Where very many files overlap, each part would hold a block of each, and gain nothing by it. */
static bool is_worth_a_cut(const cutting *work, int64_t passed, int64_t overlap)
{
    int64_t wanted = HF_MIN(MARKS_PER_PART * overlap, (int64_t)LARGEST_PART);
    wanted =
        work->inputs.count == 1 ? work->smallest_part / 2 : HF_MAX(wanted, work->smallest_part);
    return overlap <= (int64_t)LARGEST_PART && passed >= wanted;
}

static hf_status cut_region(cutting *work, hf_selection selection, hf_row_range rest, hf_error *err)
{
    selection.rows = rest;
    hf_status status = mark_files(work, &selection, err);
    /* With a damaged index, the rows are read in one piece, which may not need it. */
    if (status < 0)
        return hf_is_data_fault(status) ? hf_part_list_add(rest, &work->cut, err) : status;
    int64_t passed = 0;
    int64_t overlap = 0;
    /* Each part seeks in every run of a log's cells, as it does in a file. */
    for (size_t i = 0; i < work->dataset->extras.count; i++)
        overlap += work->dataset->extras.items[i].spilled ? (int64_t)MARK_DISTANCE : 0;
    for (size_t i = 0; i + 1 < work->marks.count; i++) {
        const mark *at = &work->marks.items[i];
        passed += at->passed;
        overlap += at->overlap;
        if (!is_worth_a_cut(work, passed, overlap) || !lies_inside(rest, at->row) ||
            hf_bytes_equal(at->row, work->marks.items->row))
            continue;
        HF_TRY(hf_part_list_add((hf_row_range){rest.start, at->row}, &work->cut, err));
        rest.start = at->row;
        passed = 0;
    }
    return hf_part_list_add(rest, &work->cut, err);
}

hf_status hf_dataset_each_region(const hf_dataset *dataset, hf_row_range rows, hf_part_taker *take,
                                 void *state, hf_error *err)
{
    for (size_t i = hf_dataset_region_from(dataset, rows.start);
         i < dataset->regions.count && dataset->order == HF_ORDER_CELL; i++) {
        hf_bytes end = dataset->regions.items[i].rows.stop;
        if (!lies_inside(rows, end))
            break;
        HF_TRY(take((hf_row_range){rows.start, end}, state, err));
        rows.start = end;
    }
    return take(rows, state, err);
}

hf_status hf_query_each_range(const hf_query *query, hf_part_taker *take, void *state,
                              hf_error *err)
{
    if (!query->ranges)
        return take(query->selection.rows, state, err);
    for (size_t i = 0; i < query->ranges->count; i++) {
        hf_row_range rows = hf_row_range_intersect(query->ranges->items[i], query->selection.rows);
        if (!hf_row_range_is_empty(rows))
            HF_TRY(take(rows, state, err));
    }
    return HF_OK;
}

hf_status hf_part_list_add(hf_row_range rows, void *list, hf_error *err)
{
    hf_part_list *self = list;
    HF_TRY(HF_ARRAY_PUSH(&self->parts, hf_row_range_copy(&self->arena, rows), err));
    return hf_arena_check(&self->arena, err);
}

void hf_part_list_release(hf_part_list *list)
{
    free(list->parts.items);
    hf_arena_release(&list->arena);
    *list = (hf_part_list){0};
}

static hf_status add_regions(hf_row_range rows, void *state, hf_error *err)
{
    cutting *work = state;
    return hf_dataset_each_region(work->dataset, rows, hf_part_list_add, &work->regions, err);
}

/* Region by region, so that the first rows of a large table do not wait for all of its indexes. */
static hf_status cut_regions(cutting *work, const hf_query *query, hf_part_taker *take, void *state,
                             hf_error *err)
{
    HF_TRY(hf_query_each_range(query, add_regions, work, err));
    for (size_t i = 0, regions = work->regions.parts.count; i < regions; i++) {
        hf_part_list_release(&work->cut);
        HF_TRY(cut_region(work, query->selection,
                          work->regions.parts.items[query->reversed ? regions - 1 - i : i], err));
        for (size_t j = 0, parts = work->cut.parts.count; j < parts; j++)
            HF_TRY(take(work->cut.parts.items[query->reversed ? parts - 1 - j : j], state, err));
    }
    return HF_OK;
}

hf_status hf_dataset_each_part(const hf_dataset *dataset, const hf_query *query,
                               hf_part_taker *take, void *state, hf_error *err)
{
    if (dataset->order != HF_ORDER_CELL || query->selection.one_row)
        return hf_query_each_range(query, take, state, err);
    cutting work = {dataset,
                    .smallest_part = query->has_large_parts ? LARGEST_PART / 2 : SMALLEST_PART,
                    .is_reversed = query->reversed};
    hf_status status = cut_regions(&work, query, take, state, err);
    hf_part_list_release(&work.regions);
    hf_part_list_release(&work.cut);
    free(work.inputs.items);
    free(work.marks.items);
    free(work.file_rows.items);
    hf_arena_release(&work.arena);
    return status;
}
