/* The options that tell `import` how lines become cells. */
#ifndef CLI_COMMANDS_IMPORT_OPTIONS_H
#define CLI_COMMANDS_IMPORT_OPTIONS_H

#include "cli/command/command.h"
#include "core/ops/import/options.h"

extern const struct option_spec import_options[];

/* Fills in what the options give, which lies in call->arena, and leaves the other fields alone. */
hf_status read_import_options(hf_import_options *options, struct invocation *call, hf_error *err);

#endif
