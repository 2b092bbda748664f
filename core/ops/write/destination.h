/* Where cells go: one HFile, or a staging directory cut at a table's regions. */
#ifndef HF_OPS_WRITE_DESTINATION_H
#define HF_OPS_WRITE_DESTINATION_H

#include "core/staging/staging.h"

/* It must stay where it is, since its options point to its table. */
typedef struct {
    hf_context *context;
    const char *path;
    bool is_staging, replaces;
    hf_table table;
    hf_staging_options options; /* of one file too */
    hf_write_settings base;     /* what the table and the options amend; an input's, perhaps */
} hf_destination;

/* Takes from the dataset the schema and the regions that nothing else has given. */
void hf_destination_follow(hf_destination *to, const hf_dataset *table);

/* Fails if writing would replace this input, or something in it. */
hf_status hf_destination_spare(const hf_destination *to, const char *input, hf_error *err);

/* Commits a staging directory at the destination. *written lies in the arena. */
hf_status hf_destination_commit(hf_staging_summary *written, hf_staging *staging, hf_arena *arena,
                                hf_error *err);
/*
 * Writes and commits all that the cursor yields, which must be in key order. The caller keeps the
 * cursor. After a failure nothing is left, so the caller may try again. One file has no `files`.
 */
hf_status hf_destination_write(hf_staging_summary *written, const hf_destination *to,
                               hf_cursor *cursor, hf_arena *arena, hf_error *err);

#endif
