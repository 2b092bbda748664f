/* The verdict on a stored cell, in words. */
#ifndef CLI_COMMANDS_VERSIONS_VERDICT_WORDS_H
#define CLI_COMMANDS_VERSIONS_VERDICT_WORDS_H

#include "core/view/explain.h"

/* A stable word such as "masked". */
const char *verdict_id(const hf_judged_cell *judged);
/* Appends a phrase, in which `cause` names the file of a marker or of the winner of a tie. */
void append_verdict(hf_buffer *out, const hf_judged_cell *judged, const hf_schema *schema,
                    const char *cause);

#endif
