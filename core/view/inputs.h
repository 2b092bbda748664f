/* The files and extra cells that a query must read, ranked for a merge. */
#ifndef HF_VIEW_INPUTS_H
#define HF_VIEW_INPUTS_H

#include "core/cell/rules.h"
#include "core/dataset/dataset.h"

#define HF_SKIPPED_AS_HISTORICAL "HISTORICAL mark"

/* Where a cell is stored: in a file, or else in the extra cells of this name. */
typedef struct {
    const hf_store_file *file;
    const char *name;
} hf_origin;

typedef struct {
    hf_origin origin;
    const hf_extra_cells *extra; /* unless it is a file */
    hf_row_range rows;
    hf_bytes first_row; /* none of its cells has an earlier one */
} hf_input;

static inline bool hf_input_is_unflushed(const hf_input *input)
{
    return input->extra && input->extra->own_seqids;
}

/* The winner of a tie first. It borrows from the dataset and the selection; free(items) ends it. */
typedef HF_ARRAY(hf_input) hf_input_list;

/* Fails if the table lacks something that the selected rows need. */
hf_status hf_choose_inputs(hf_input_list *inputs, const hf_dataset *dataset,
                           const hf_selection *selection, hf_error *err);
/* Whether a scan of the selection meets rows of this file that lie past the end of its region. */
bool hf_file_runs_past_region(const hf_dataset *dataset, const hf_store_file *file,
                              const hf_selection *selection);

#endif
