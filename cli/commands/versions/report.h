/* What `versions` prints: each stored cell of a row with its verdict. */
#ifndef CLI_COMMANDS_VERSIONS_REPORT_H
#define CLI_COMMANDS_VERSIONS_REPORT_H

#include "cli/options/query.h"

/* A timeline for each column, and then the files that it names. */
hf_status print_versions(struct invocation *call, const struct query_request *request,
                         hf_error *err);
hf_status print_versions_json(struct invocation *call, const struct query_request *request,
                              hf_error *err);

#endif
