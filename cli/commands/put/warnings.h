#ifndef CLI_COMMANDS_PUT_WARNINGS_H
#define CLI_COMMANDS_PUT_WARNINGS_H

#include "cli/shell/state/edit_target.h"

/* Warns if the put, which is not pending yet, will not do what it seems to. */
hf_status warn_about_put(struct edit_target *target, const hf_cell *put, hf_error *err);

#endif
