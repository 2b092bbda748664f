/*
 * Which files hold what has reached a table's stores since its state was recorded.
 *
 * A flushed or loaded file that was not recorded is new. A compaction's output is not, but names
 * its inputs, which are traced in turn, into the archive if need be: they still hold the markers
 * that a major compaction drops. Every recorded file must turn up on the way, or else rows may have
 * gone without a trace.
 */
#ifndef HF_OPS_SYNC_NEW_FILES_H
#define HF_OPS_SYNC_NEW_FILES_H

#include "core/ops/sync/table_state.h"

typedef struct {
    const char *path;
    hf_row_range rows;      /* those of the live region that it leads to */
    const hf_id_set *known; /* the cells with these sequence ids are not new; may be NULL */
    int64_t from;           /* nor are those below this one */
} hf_new_file;

typedef struct {
    HF_ARRAY(hf_new_file) files;
    /* For each live region: */
    const hf_region_state **recorded; /* its earlier state, or NULL */
    bool *rearranged;                 /* whether its files have changed */
    const char *lost;                 /* why the above is not all, or NULL */
    bool lost_only_expiring;          /* the rows of the lost files were due to expire */
    hf_arena arena;
} hf_new_files;

/* Fills {0}, which borrows from the table and both states. Release it even if this fails. */
hf_status hf_new_files_trace(hf_new_files *new_files, const hf_dataset *table,
                             const hf_table_state *before, const hf_table_state *now,
                             hf_error *err);
void hf_new_files_release(hf_new_files *new_files);

#endif
