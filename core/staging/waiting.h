/* The cells of families whose files cannot be open yet, in a temporary file. */
#ifndef HF_STAGING_WAITING_H
#define HF_STAGING_WAITING_H

#include "core/sort/runs.h"

/* {0} has no cells. All the families of a region writer share its runs. */
typedef struct {
    hf_buffer records;
    HF_ARRAY(size_t) runs;
} hf_waiting_cells;

hf_status hf_waiting_add(hf_waiting_cells *waiting, hf_runs *runs, const hf_batch *batch,
                         hf_error *err);
/* Gives them back as they came. The cursor borrows both. */
hf_status hf_waiting_read(hf_cursor **out, const hf_waiting_cells *waiting, const hf_runs *runs,
                          hf_error *err);
void hf_waiting_release(hf_waiting_cells *waiting);

#endif
