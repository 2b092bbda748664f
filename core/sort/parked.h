/* A batch that waits in a temporary file, and comes back a few cells at a time. */
#ifndef HF_SORT_PARKED_H
#define HF_SORT_PARKED_H

#include "core/sort/runs.h"

/* What the batches of one merge share. Start from {.runs.context}. */
typedef struct {
    hf_runs runs;
    hf_buffer records, packed;
} hf_parking;

/* {0} has no cells. */
typedef struct {
    hf_sorted_run whole, unread;
    hf_batch model; /* all but the cells */
    hf_buffer records;
    HF_ARRAY(hf_cell) cells;
} hf_parked_batch;

hf_status hf_park_batch(hf_parked_batch *parked, hf_parking *parking, const hf_batch *batch,
                        hf_error *err);
/* Lends the next of its cells, or returns HF_END. */
hf_status hf_parked_next(hf_batch *batch, hf_parked_batch *parked, hf_parking *parking,
                         hf_error *err);
size_t hf_parked_memory(const hf_parked_batch *parked);
void hf_parked_release(hf_parked_batch *parked);
void hf_parking_release(hf_parking *parking);

#endif
