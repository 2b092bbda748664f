/* Applying a person's choices to the cells of one file, and noting where a choice is lacking. */
#ifndef HF_OPS_REPAIR_CHOICES_H
#define HF_OPS_REPAIR_CHOICES_H

#include "core/ops/repair/repair.h"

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
