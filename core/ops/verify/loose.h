/* Checking what is no part of a table: a file, a staging directory, several, or any directory. */
#ifndef HF_OPS_VERIFY_LOOSE_H
#define HF_OPS_VERIFY_LOOSE_H

#include "core/ops/verify/state/verifier.h"

hf_status hf_enlist_loose(hf_verifier *verifier, const hf_dataset *dataset, hf_error *err);
hf_status hf_judge_loose(hf_layout *layout, hf_verifier *verifier, const hf_dataset *dataset,
                         hf_error *err);

#endif
