/* What a table shows of files that were meant to be loaded into it. */
#ifndef HF_OPS_VERIFY_LOADED_LOADED_CELLS_H
#define HF_OPS_VERIFY_LOADED_LOADED_CELLS_H

#include "core/ops/verify/state/manifest.h"
#include "core/ops/verify/state/report.h"
#include "core/ops/verify/state/verifier.h"

/*
 * Looks up every readable cell of the checked files in the table. It adds to report->loaded_cells,
 * and makes the findings loaded.*, which borrow the files' paths.
 */
hf_status hf_check_loaded_cells(hf_report *report, hf_context *context, const hf_dataset *table,
                                hf_file_summary *const *files, size_t count, int64_t now,
                                hf_error *err);

/* ---- manifest_check.c ---- */

/* What a table shows of a load of which only the manifest is left. */

/* As hf_check_loaded_cells. What cannot be told either way is the finding loaded.unconfirmed. */
hf_status hf_check_manifest(hf_verifier *verifier, const hf_dataset *table,
                            const hf_manifest *manifest, hf_error *err);

#endif
