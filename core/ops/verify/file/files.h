/* Checking many files on one pipeline. */
#ifndef HF_OPS_VERIFY_FILE_FILES_H
#define HF_OPS_VERIFY_FILE_FILES_H

#include "core/ops/verify/file/summary.h"

/* Each summary comes with its path and entry alone. The results are the same on any threads. */
hf_status hf_check_files(hf_context *context, hf_file_summary *const *files, size_t count,
                         int64_t now, hf_error *err);

#endif
