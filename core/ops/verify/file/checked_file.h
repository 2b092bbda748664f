/* The cells of a file that has been checked, whatever state it is in. */
#ifndef HF_OPS_VERIFY_FILE_CHECKED_FILE_H
#define HF_OPS_VERIFY_FILE_CHECKED_FILE_H

#include "core/hfile/salvage/salvage.h"
#include "core/ops/verify/file/summary.h"
#include "core/view/gather.h"

/*
 * The cells of a checked file as they stand. If it is damaged they are salvaged, and the account,
 * which must outlive the cursor, says what is lost. `open_files` files may be open together.
 */
hf_status hf_checked_file_read(hf_cursor **out, hf_salvage_account *account, hf_context *context,
                               const hf_file_summary *file, size_t open_files, hf_error *err);

/* What the check alone tells. */
hf_gather_part hf_gather_part_of(const hf_file_summary *file);

#endif
