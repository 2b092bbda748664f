/* The options that change cells as they are copied. */
#ifndef CLI_OPTIONS_COPY_H
#define CLI_OPTIONS_COPY_H

#include "cli/command/command.h"
#include "core/ops/write/copy.h"

/* --set-family --retime --duplicates */
extern const struct option_spec change_options[];

hf_status read_changes(hf_copy *copy, struct invocation *call, hf_error *err);
/* Says what was left out so that the copy shows what its source showed. */
void note_applied(struct invocation *call, const hf_copy *copy);

#endif
