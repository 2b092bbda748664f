/* `load --undo`: the restore that takes a load back, made before the load. */
#ifndef CLI_COMMANDS_LOAD_UNDO_H
#define CLI_COMMANDS_LOAD_UNDO_H

#include "cli/commands/load/report.h"
#include "core/ops/verify/state/request.h"

/* Sets run->undo if it has saved a directory, and run->undo_json. A dry run only plans it. */
hf_status save_undo(struct load_run *run, const hf_verify_request *request, hf_error *err);

#endif
