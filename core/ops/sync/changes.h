/* The rows that may show something else than they did when the table's state was recorded. */
#ifndef HF_OPS_SYNC_CHANGES_H
#define HF_OPS_SYNC_CHANGES_H

#include "core/ops/sync/checkpoint.h"
#include "core/ops/sync/marks.h"
#include "core/ops/sync/new_files.h"

/* {0} has none. */
typedef struct {
    const hf_dataset *table;
    hf_new_files new_files;
    hf_marks marks; /* of the rows that are known without reading a file */
} hf_changed_rows;

/*
 * Since the checkpoint. Its watched rows (see rows.h) count if their region's files have
 * changed, and with `retry` also those that were refused; so do the rows whose time has come.
 * Release the changes even if this fails.
 */
hf_status hf_changed_rows_find(hf_changed_rows *changes, const hf_dataset *table,
                               const hf_checkpoint *before, const hf_table_state *now, bool retry,
                               hf_error *err);
/* In place of those: every row that the checkpoint names, to see whether it is still there. */
hf_status hf_changed_rows_list_known(hf_changed_rows *changes, const hf_dataset *table,
                                     const hf_checkpoint *before, hf_error *err);
/* Marks, in no order and with repeats. The changes must outlive the cursor. */
hf_status hf_changed_rows_cursor(hf_cursor **out, hf_changed_rows *changes, hf_error *err);
void hf_changed_rows_release(hf_changed_rows *changes);

static inline bool hf_changed_rows_exist(const hf_changed_rows *changes)
{
    return changes->marks.count > 0 || changes->new_files.files.count > 0;
}

#endif
