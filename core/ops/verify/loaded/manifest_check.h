/* What a table shows of a load of which only the manifest is left. */
#ifndef HF_OPS_VERIFY_LOADED_MANIFEST_CHECK_H
#define HF_OPS_VERIFY_LOADED_MANIFEST_CHECK_H

#include "core/ops/verify/state/manifest.h"
#include "core/ops/verify/state/verifier.h"

/* As hf_check_loaded_cells. What cannot be told either way is the finding loaded.unconfirmed. */
hf_status hf_check_manifest(hf_verifier *verifier, const hf_dataset *table,
                            const hf_manifest *manifest, hf_error *err);

#endif
