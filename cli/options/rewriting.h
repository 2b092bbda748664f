/* What the commands that copy cells share: the options that change them, and the way to the output.
 */
#ifndef CLI_OPTIONS_REWRITING_H
#define CLI_OPTIONS_REWRITING_H

#include "cli/options/cell_inputs.h"
#include "core/ops/write/copy.h"

/* --set-family --retime --duplicates */
extern const struct option_spec change_options[];

hf_status read_changes(hf_copy *copy, struct invocation *call, hf_error *err);
/* Says what was left out so that the copy shows what its source showed. */
void note_applied(struct invocation *call, const hf_copy *copy);

/* Start from {.inputs.call = call}. */
struct rewriting {
    struct cell_inputs inputs;
    struct destination to;
    hf_copy copy; /* its policies are filled in */
    struct written written;
};

/* Opens the inputs, and gives their cells to `write`, whose state is the job. */
hf_status rewrite(struct rewriting *job, hf_copy_writer *write, hf_error *err);
/* The plain one, which writes them to the destination. */
hf_copy_writer write_to_destination;

#endif
