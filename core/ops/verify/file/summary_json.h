/* Summaries as lines of JSON, so that files can be checked on one machine and judged on another. */
#ifndef HF_OPS_VERIFY_FILE_SUMMARY_JSON_H
#define HF_OPS_VERIFY_FILE_SUMMARY_JSON_H

#include "core/ops/verify/file/summary.h"

hf_status hf_summary_append_json(hf_buffer *out, const hf_file_summary *file, hf_error *err);

/* The summary that has this path, or NULL. */
typedef hf_file_summary *hf_summary_finder(const char *path, void *state);
/*
 * Fills each summary that has a line, and marks it as known, unless its file's size or time has
 * changed. A line that this release did not write is HF_EUSAGE.
 */
hf_status hf_summaries_parse(hf_bytes lines, hf_summary_finder *find, void *state, hf_error *err);

#endif
