#include "core/view/read_counts.h"

#include "core/base/number.h"
#include "core/view/inputs.h"

struct hf_read_counts {
    const hf_dataset *dataset;
    struct {
        atomic_bool expected; /* every cell of it */
        atomic_uint_least64_t taken;
    } files[]; /* by rank */
};

hf_status hf_read_counts_create(hf_read_counts **out, const hf_dataset *dataset,
                                const hf_selection *selection, hf_error *err)
{
    hf_read_counts *counts =
        calloc(1, sizeof *counts + dataset->files.count * sizeof *counts->files);
    *out = NULL;
    if (!counts)
        return hf_fail_memory(err);
    counts->dataset = dataset;
    hf_input_list inputs = {0};
    hf_status status = hf_choose_inputs(&inputs, dataset, selection, err);
    for (size_t i = 0; i < inputs.count && dataset->order == HF_ORDER_CELL; i++) {
        const hf_store_file *file = inputs.items[i].origin.file;
        hf_row_range rows = inputs.items[i].rows;
        if (file && file->last_row.len && !selection->one_row)
            counts->files[file->rank].expected =
                hf_row_range_holds(rows, HF_ORDER_CELL, file->first_row) &&
                hf_row_range_holds(rows, HF_ORDER_CELL, file->last_row);
    }
    free(inputs.items);
    if (status < 0)
        free(counts);
    else
        *out = counts;
    return status;
}

void hf_read_counts_add(hf_read_counts *counts, const hf_store_file *file, uint64_t cell_count)
{
    if (counts)
        counts->files[file->rank].taken += cell_count;
}

void hf_read_counts_excuse(hf_read_counts *counts, const hf_store_file *file)
{
    if (counts)
        counts->files[file->rank].expected = false;
}

hf_status hf_read_counts_check(const hf_read_counts *counts, hf_error *err)
{
    for (size_t i = 0; i < counts->dataset->files.count; i++) {
        const hf_store_file *file = counts->dataset->files.items[i];
        uint64_t taken = counts->files[file->rank].taken;
        if (!counts->files[file->rank].expected || taken == file->cell_count)
            continue;
        hf_error_set(err, HF_EDATA, NULL, -1,
                     "the trailer counts %s, but reading by rows finds %s: cells are out of order, "
                     "or the index or the trailer is wrong",
                     hf_show_amount(file->cell_count, "cell").text, hf_show_count(taken).text);
        hf_error_advise(err, "`hfsh verify` names the mistake, and `hfsh repair` fixes the file");
        return hf_in_file(HF_EDATA, file->target, err);
    }
    return HF_OK;
}

void hf_read_counts_free(hf_read_counts *counts)
{
    free(counts);
}
