/* The options that describe a bulk load, for the commands that predict one. */
#ifndef CLI_OPTIONS_LOADER_H
#define CLI_OPTIONS_LOADER_H

#include "cli/command/command.h"
#include "core/ops/verify/verify.h"

/* --hbase -D. A command that lists this lists table_options too. */
extern const struct option_spec loader_options[];

/* From these, table_options, log_options and --layout. What they point to lies in call->arena. */
hf_status read_verify_options(hf_verify_options *options, struct invocation *call, hf_error *err);
/* The same as a request without paths, for a command that asks more of it than hf_verify does. */
hf_status read_verify_request(hf_verify_request *request, struct invocation *call, hf_error *err);

#endif
