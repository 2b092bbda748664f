/* The options that say where cells go and how files are written; and the report of the result. */
#ifndef CLI_OPTIONS_DESTINATION_H
#define CLI_OPTIONS_DESTINATION_H

#include "cli/options/dataset.h"
#include "cli/output/output.h"
#include "core/ops/write/destination.h"

/* --staging --force. A command lists -o itself, and output_options and table_options too. */
extern const struct option_spec destination_options[];
/*
 * --compression --encoding --bloom --bloom-prefix-length --block-size --index-block-size
 * --bloom-block-size --compress-tags --fast --encrypt --no-encrypt --max-file-size
 */
extern const struct option_spec output_options[];

/* Both check what they read. */
hf_status read_output_options(hf_staging_options *options, const struct invocation *call,
                              hf_error *err);
/* With `staging`, or --staging, the path is a directory to make. */
hf_status read_destination(hf_destination *to, struct invocation *call, const char *path,
                           bool staging, hf_error *err);

/* A note such as "wrote 12 cells to out (4.9 KiB)", or a warning if there were none. */
void note_written(struct invocation *call, const hf_destination *to,
                  const hf_staging_summary *written);
/* {"path", "cells", "size", "files": [{"path", "family", "region", "cells", "size"}]} */
json_t *json_written(struct invocation *call, const hf_destination *to,
                     const hf_staging_summary *written);

#endif
