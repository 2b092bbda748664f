/* What `info` says of one file: a summary, the trailer and the file info. */
#ifndef CLI_COMMANDS_INFO_FILE_REPORT_H
#define CLI_COMMANDS_INFO_FILE_REPORT_H

#include "cli/output/output.h"
#include "core/hfile/inspect/pieces.h"

/* The pieces must have a reader. What did not load is left out. */
hf_status print_file_report(struct invocation *call, const hf_pieces *pieces, hf_error *err);
hf_status file_report_json(json_t **out, struct invocation *call, const hf_pieces *pieces,
                           hf_error *err);

/* A key as text in call->arena; under a raw order, its bytes alone. */
const char *key_text(struct invocation *call, const hf_key *key, hf_order order);
/* An object of its parts, or null. */
json_t *key_json(const hf_key *key, hf_order order);

#endif
