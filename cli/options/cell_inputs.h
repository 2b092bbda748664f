/* A command's arguments as one view of cells: HFiles and directories of them, or dumped text. */
#ifndef CLI_OPTIONS_CELL_INPUTS_H
#define CLI_OPTIONS_CELL_INPUTS_H

#include "cli/options/destination.h"
#include "core/view/view.h"

/* --from --family --charset */
extern const struct option_spec text_input_options[];

/* Start from {.call = call}. */
struct cell_inputs {
    struct invocation *call;
    hf_view view;
    const hf_schema *schema; /* the first that an input has, or NULL */
    uint64_t size;           /* of the files; 0 if unknown */

    HF_ARRAY(hf_dataset *) datasets;
    HF_ARRAY(const char *) dumps;
    hf_dataset *mob_table;
};

/*
 * Opens every argument with its logs, spares it from the destination, and gives that the settings
 * of an only file. Only the selection's rows and families may be read.
 */
hf_status open_cell_inputs(struct cell_inputs *inputs, struct destination *to,
                           const hf_selection *selection, hf_error *err);
void release_cell_inputs(struct cell_inputs *inputs);

/* The table that the options name, as far as finding its MOB files needs; or NULL. */
hf_status open_mob_table(hf_dataset **out, const struct destination *to, hf_error *err);

#endif
