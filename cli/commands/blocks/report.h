/* What `blocks` prints. Damage is reported as it is met, and raises call->exit_code. */
#ifndef CLI_COMMANDS_BLOCKS_REPORT_H
#define CLI_COMMANDS_BLOCKS_REPORT_H

#include "cli/output/output.h"
#include "core/hfile/inspect/pieces.h"

/* A line for each piece of the file. */
hf_status print_block_map(struct invocation *call, hf_pieces *pieces, bool as_json, hf_error *err);

/* An examined piece, field by field. */
hf_status print_block_fields(struct invocation *call, const hf_pieces *pieces,
                             const hf_piece *piece, uint64_t number, bool as_json, hf_error *err);

#endif
