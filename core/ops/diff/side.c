#include "core/ops/diff/side.h"

#include "core/cell/order.h"
#include "core/ops/verify/file/files.h"
#include "core/sort/sort.h"
#include "core/view/mob.h"
#include "core/view/view.h"

static void note_disorder(hf_diff_side *side, const hf_file_summary *file)
{
    static const unsigned misleading[] = {HF_IS_DISORDER, HF_IS_BAD_INDEX, HF_MISLEADS_READS};
    for (size_t i = 0; i < HF_COUNT(misleading) && !side->disorder.status; i++) {
        const hf_finding *found = hf_finding_list_with(&file->findings, misleading[i]);
        if (!found || !file->complete)
            continue;
        hf_error_set(&side->disorder, HF_EORDER, found->kind->id, found->offset, "%s",
                     found->message);
        hf_error_locate(&side->disorder, file->path, -1);
    }
}

/* Only the dataset holds a pipe's bytes, so all that can be checked is their order. */
static hf_status examine_pipe(hf_diff_side *side, hf_error *err)
{
    hf_cursor *cells;
    HF_TRY(hf_dataset_read_file(&cells, side->dataset, side->dataset->files.items[0], NULL, err));
    hf_held_cell last = {0};
    hf_batch batch;
    hf_status status;
    while ((status = hf_cursor_next_batch(&batch, cells, err)) == HF_OK &&
           (status = hf_batch_check_order(&last, side->dataset->order, &batch, err)) == HF_OK)
        continue;
    hf_held_release(&last);
    hf_cursor_free(cells);
    if (status == HF_EORDER)
        side->disorder = *err;
    return status == HF_EORDER || status == HF_END ? HF_OK : status;
}

static hf_status examine_files(hf_diff_side *side, hf_error *err)
{
    const hf_dataset *dataset = side->dataset;
    size_t count = 0;
    hf_arena arena = {0};
    hf_file_summary *summaries = hf_arena_array(&arena, dataset->files.count, sizeof *summaries);
    hf_file_summary **list =
        hf_arena_array(&arena, dataset->files.count, sizeof(hf_file_summary *));
    hf_status status = hf_arena_check(&arena, err);
    for (size_t i = 0; status == HF_OK && i < dataset->files.count; i++) {
        const hf_store_file *file = dataset->files.items[i];
        if (file->failure)
            continue; /* the read that needs it will say so */
        summaries[count] = (hf_file_summary){
            .path = file->target, .entry = {.name = file->name, .size = file->size, .mode = -1}};
        list[count] = &summaries[count];
        count++;
    }
    if (status == HF_OK)
        status = hf_check_files(dataset->context, list, count, 0, err);
    for (size_t i = 0; i < count; i++) {
        note_disorder(side, list[i]);
        hf_summary_release(list[i]);
    }
    hf_arena_release(&arena);
    return status;
}

hf_status hf_diff_side_examine(hf_diff_side *side, hf_error *err)
{
    const hf_dataset *dataset = side->dataset;
    if (side->examined || dataset->files.count == 0)
        return HF_OK;
    side->examined = true;
    bool is_pipe = strcmp(dataset->path, "-") == 0 || dataset->top->entry.kind == HF_ENTRY_OTHER;
    return is_pipe ? examine_pipe(side, err) : examine_files(side, err);
}

hf_status hf_diff_side_read(hf_cursor **out, const hf_diff_side *side, const hf_query *query,
                            hf_order order, hf_read_counts *counts, hf_error *err)
{
    const hf_dataset *dataset = side->dataset;
    if (side->disorder.status) {
        hf_view view = {dataset->context, order, &side->dataset, 1, .keeps_references = true};
        return hf_view_read(out, &view,
                            &(hf_view_request){.selection = query->selection, .sorts = true}, err);
    }
    HF_TRY(hf_dataset_read_part(out, dataset, query, counts, err));
    /* A MOB reference means nothing outside its table. A Scan has resolved it already. */
    if (hf_mob_table_of(dataset, NULL) && query->mode == HF_READ_STORED)
        HF_TRY(hf_cursor_resolve_mob(out, *out, dataset, err));
    return dataset->order == order ? HF_OK
                                   : hf_cursor_sort(out, dataset->context, *out, order, err);
}
