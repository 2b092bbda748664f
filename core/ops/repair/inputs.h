/* Which files a repair takes: also those that the loader, and other commands, pass over. */
#ifndef HF_OPS_REPAIR_INPUTS_H
#define HF_OPS_REPAIR_INPUTS_H

#include "core/ops/repair/repair.h"

/* Fills repair->inputs, with their summaries. */
hf_status hf_repair_find_inputs(hf_repair *repair, int64_t now, hf_error *err);
/* The nearest directory above the file that is named as this family, or NULL. */
const hf_node *hf_directory_of_family(const hf_node *file, hf_bytes family);

/* ---- choices.c ---- */

/*
 * Corrects what the file itself has wrong: a family that its directory overrules, and an empty row.
 * What the choices' changes will do is only counted. It adds to input->counts and input->needs.
 */
hf_status hf_apply_choices(hf_batch *batch, hf_repair_input *input, const hf_repair *repair,
                           hf_error *err);
/* The family that cells of this one get in this input. It notes no need. */
hf_bytes hf_repaired_family(const hf_repair_input *input, const hf_repair *repair, hf_bytes family);

/* Only the first of each kind is kept. Ask hf_finding_list_check of the summary afterwards. */
#define hf_note_need(input, kind, value, ...)                                                      \
    ((input)->needs[kind].message                                                                  \
         ? (void)0                                                                                 \
         : (void)((input)->needs[kind] = (hf_need){                                                \
                      hf_arena_printf(&(input)->summary.findings.arena, __VA_ARGS__), value}))

static inline bool hf_input_has_needs(const hf_repair_input *input)
{
    for (size_t kind = 0; kind < HF_NEED_COUNT; kind++) {
        if (input->needs[kind].message)
            return true;
    }
    return false;
}

#endif
