/*
 * The fast path through a plain data block: its cells are checked where they lie, and not decoded.
 * It only ever says that a block is unremarkable. Any other is left to hf_cell_checks_add.
 */
#ifndef HF_OPS_VERIFY_FILE_FAST_PATH_H
#define HF_OPS_VERIFY_FILE_FAST_PATH_H

#include "core/ops/verify/file/cell_checks.h"

/*
 * `block` has just begun, and the payload is padded. HF_OK makes it what hf_cell_checks_add
 * would have; HF_END leaves it unusable.
 */
hf_status hf_check_block_in_place(hf_cell_checks *block, const hf_cell_layout *layout,
                                  hf_bytes payload, int64_t offset, hf_bloom_probe *probe,
                                  hf_error *err);

#endif
