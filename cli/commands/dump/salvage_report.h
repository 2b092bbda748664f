/* What was lost from a damaged file. */
#ifndef CLI_COMMANDS_DUMP_SALVAGE_REPORT_H
#define CLI_COMMANDS_DUMP_SALVAGE_REPORT_H

#include "cli/output/output.h"
#include "core/hfile/salvage/salvage.h"

/* Warns of each loss, and of cells that no checksum vouches for. A loss raises call->exit_code. */
void warn_of_losses(struct invocation *call, const hf_salvage_account *account);
/* "the cells after KEY and before KEY". It is safe for a terminal, and lies in call->arena. */
const char *lost_keys(struct invocation *call, const hf_loss *loss);
/* An array; NULL if memory runs out. */
json_t *losses_json(const hf_salvage_account *account);

#endif
