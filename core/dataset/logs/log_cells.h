/* The unflushed cells of one log, put in order: in memory, and past a limit in a temporary file. */
#ifndef HF_DATASET_LOGS_LOG_CELLS_H
#define HF_DATASET_LOGS_LOG_CELLS_H

#include "core/sort/runs.h"

typedef struct {
    size_t count;
    hf_bytes first_row, last_row;
} hf_log_run;

/* Of equal keys, the latest comes first. */
typedef struct hf_log_cells {
    hf_order order;
    size_t limit;                       /* on the memory of those that are new */
    HF_ARRAY(struct hf_new_cell) added; /* since the last settling, as they came */
    size_t added_size;
    HF_ARRAY(hf_cell) held; /* in order */
    hf_arena arena;
    hf_runs runs;
    HF_ARRAY(hf_log_run) run_facts;
    hf_arena rows; /* for those */
    int64_t max_seqid;
} hf_log_cells;

/* With the limit SIZE_MAX, all stay in memory. Otherwise it is settled only once. */
hf_status hf_log_cells_create(hf_log_cells **out, hf_context *context, hf_order order, size_t limit,
                              hf_error *err);
/* Copies the cell. */
hf_status hf_log_cells_add(hf_log_cells *cells, const hf_cell *cell, hf_error *err);
/* Puts those that were added among the held ones, or with `spill` in a run. */
hf_status hf_log_cells_settle(hf_log_cells *cells, bool spill, hf_error *err);
/* Safe on any thread. The rows' bytes must outlive the cursor. */
hf_status hf_log_cells_read_run(hf_cursor **out, const hf_log_cells *cells, size_t run,
                                hf_row_range rows, hf_error *err);
void hf_log_cells_free(hf_log_cells *cells);

#endif
