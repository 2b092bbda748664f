/*
 * A read in parts finds its cells through the files' indexes, so a wrong index, or a cell that is
 * out of order, could let cells slip between two parts. These count what the parts took from
 * each file, and hold that to the trailer.
 */
#ifndef HF_VIEW_READ_COUNTS_H
#define HF_VIEW_READ_COUNTS_H

#include "core/dataset/dataset.h"

typedef struct hf_read_counts hf_read_counts;

/* For the whole read. It fails at once if that needs something that the dataset lacks. */
hf_status hf_read_counts_create(hf_read_counts **out, const hf_dataset *dataset,
                                const hf_selection *selection, hf_error *err);
/* Safe from any thread. `counts` may be NULL. */
void hf_read_counts_add(hf_read_counts *counts, const hf_store_file *file, uint64_t cell_count);
void hf_read_counts_excuse(hf_read_counts *counts, const hf_store_file *file);
/* After every part has been read to its end. */
hf_status hf_read_counts_check(const hf_read_counts *counts, hf_error *err);
void hf_read_counts_free(hf_read_counts *counts);

#endif
