/* ImportTsv's -Dkey=value options, for command lines that are carried over unchanged. */
#ifndef CLI_COMMANDS_IMPORT_IMPORTTSV_H
#define CLI_COMMANDS_IMPORT_IMPORTTSV_H

#include "cli/command/command.h"
#include "core/ops/import/options.h"

/* -D */
extern const struct option_spec importtsv_options[];

/*
 * Adds to the call the option that each -D stands for, unless that was given too. What has no
 * option of its own goes into *options.
 */
hf_status adopt_importtsv_options(hf_import_options *options, struct invocation *call,
                                  hf_error *err);
/* Of ImportTsv's TABLE INPUT, takes the first off the arguments. NULL if it is an input too. */
const char *take_importtsv_table(struct invocation *call);

#endif
