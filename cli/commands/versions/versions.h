/* What the files of `versions` share. */
#ifndef CLI_COMMANDS_VERSIONS_VERSIONS_H
#define CLI_COMMANDS_VERSIONS_VERSIONS_H

#include "cli/options/query.h"
#include "core/view/explain.h"

/* ---- verdict_words.c ---- */

/* A stable word such as "masked". */
const char *verdict_id(const hf_judged_cell *judged);
/* Appends a phrase, in which `cause` names the file of a marker or of the winner of a tie. */
void append_verdict(hf_buffer *out, const hf_judged_cell *judged, const hf_schema *schema,
                    const char *cause);

/* ---- report.c ---- */

/* A timeline for each column, and then the files that it names. */
hf_status print_versions(struct invocation *call, const struct query_request *request,
                         hf_error *err);
hf_status print_versions_json(struct invocation *call, const struct query_request *request,
                              hf_error *err);

#endif
