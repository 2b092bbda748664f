/* The ways in which a put can be stored, and yet not do what was meant. */
#ifndef CLI_COMMANDS_PUT_WARNINGS_H
#define CLI_COMMANDS_PUT_WARNINGS_H

#include "cli/shell/state/edit_target.h"

/* For a put that is not pending yet. */
hf_status warn_about_put(struct edit_target *target, const hf_cell *put, hf_error *err);

#endif
