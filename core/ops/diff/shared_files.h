/*
 * Stored cells that both sides have in one file, or in blocks that are byte for byte the same, need
 * no comparison. They are still read once, and checked.
 */
#ifndef HF_OPS_DIFF_SHARED_FILES_H
#define HF_OPS_DIFF_SHARED_FILES_H

#include "core/view/read.h"

/* Which file of the second dataset is likely to be a copy of each of the first; {0} is none. */
typedef struct {
    const hf_dataset *datasets[2];
    const hf_store_file **partners; /* by rank, or NULL; free ends it */
} hf_file_pairs;

hf_status hf_pair_files(hf_file_pairs *pairs, const hf_dataset *a, const hf_dataset *b,
                        hf_error *err);

/* Of one range of rows; {0} is ready. */
typedef struct {
    uint64_t cell_count;       /* that are selected */
    HF_ARRAY(size_t) ranks[2]; /* of each side's files that need no more reading, ascending */
} hf_shared_files;

/* `counts` are each side's, or NULL. */
hf_status hf_find_shared_files(hf_shared_files *shared, const hf_file_pairs *pairs,
                               const hf_query *query, hf_read_counts *const counts[2],
                               hf_error *err);
void hf_shared_files_release(hf_shared_files *shared);

#endif
