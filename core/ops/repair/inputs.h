/* Which files a repair takes: also those that the loader, and other commands, pass over. */
#ifndef HF_OPS_REPAIR_INPUTS_H
#define HF_OPS_REPAIR_INPUTS_H

#include "core/ops/repair/repair.h"

/* Fills repair->inputs, with their summaries. */
hf_status hf_repair_find_inputs(hf_repair *repair, int64_t now, hf_error *err);
/* The nearest directory above the file that is named as this family, or NULL. */
const hf_node *hf_directory_of_family(const hf_node *file, hf_bytes family);

#endif
