/* What `info` says of a directory: its layout, families, regions and files, or its members. */
#ifndef CLI_COMMANDS_INFO_DATASET_REPORT_H
#define CLI_COMMANDS_INFO_DATASET_REPORT_H

#include "cli/output/output.h"
#include "core/dataset/dataset.h"

/* Open the dataset leniently. Its problems, and files that do not open, raise call->exit_code. */
hf_status print_dataset_report(struct invocation *call, const hf_dataset *dataset, hf_error *err);
/* The same as an object; NULL if memory runs out. */
json_t *dataset_report_json(struct invocation *call, const hf_dataset *dataset);

/* HBase names regions and files with this many hex digits; the first few stand for them. */
#define RANDOM_NAME_LENGTH 32
#define SHORT_NAME_LENGTH 8

/* Without the dataset's own path before it, if it lies there. */
const char *path_in_dataset(const hf_dataset *dataset, const char *path);
/* "-" if the file has none yet. */
hf_shown show_file_seqid(const hf_dataset *dataset, const hf_store_file *file);

#endif
