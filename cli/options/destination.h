/* Where a command's cells go: one HFile, or a staging directory cut at a table's regions. */
#ifndef CLI_OPTIONS_DESTINATION_H
#define CLI_OPTIONS_DESTINATION_H

#include "cli/options/dataset.h"
#include "cli/options/writing.h"
#include "cli/output/output.h"

/* --staging --force. A command lists output_options and table_options too. */
extern const struct option_spec destination_options[];

struct destination {
    struct invocation *call;
    const char *path;
    bool staging, replace;
    uint64_t max_file_size;
    struct table_context table;
    /* What the schema and then the options amend. A caller may set an input's here. */
    hf_write_settings base;
};

/* What was written. `files` lists those of a staging directory, and lies in call->arena. */
struct written {
    const hf_staged_file *files;
    size_t file_count;
    uint64_t cells, size;
};

/* Reads and checks the options. With `staging`, or --staging, the path is a directory to make. */
hf_status read_destination(struct destination *to, struct invocation *call, const char *path,
                           bool staging, hf_error *err);
/* Fails if writing would replace this input, or something in it. */
hf_status spare_input(const struct destination *to, const char *input, hf_error *err);

/* For a caller that runs the region writers itself. The destination must outlive the staging. */
hf_staging_plan destination_plan(struct destination *to);
hf_status commit_staging(struct written *result, const struct destination *to, hf_staging *staging,
                         hf_error *err);

/*
 * Writes and commits all that the cursor yields, which must be in key order. The caller keeps the
 * cursor. After a failure nothing is left, so the caller may try again.
 */
hf_status write_cells(struct written *result, struct destination *to, hf_cursor *cursor,
                      hf_error *err);

/* A note such as "wrote 12 cells to out (4.9 KiB)", or a warning if there were none. */
void note_written(const struct destination *to, const struct written *result);
/* {"path", "cells", "size", "files": [{"path", "family", "region", "cells", "size"}]} */
json_t *json_written(const struct destination *to, const struct written *result);

#endif
