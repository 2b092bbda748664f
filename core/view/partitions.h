/* Dividing a dataset's rows into parts that threads can read side by side. */
#ifndef HF_VIEW_PARTITIONS_H
#define HF_VIEW_PARTITIONS_H

#include "core/dataset/dataset.h"

/* The rows are lent for the call. */
typedef hf_status hf_part_taker(hf_row_range rows, void *state, hf_error *err);

/*
 * Hands out the selection's rows in order, in parts of a megabyte or more that end at regions: the
 * more files overlap, the larger, since neighbours share a block of each. The parts depend on the
 * files alone. A dataset with an order of its own is one part.
 */
hf_status hf_dataset_each_part(const hf_dataset *dataset, const hf_selection *selection,
                               hf_part_taker *take, void *state, hf_error *err);

#endif
