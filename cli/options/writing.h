/* The options that shape written files, for every command that writes them. */
#ifndef CLI_OPTIONS_WRITING_H
#define CLI_OPTIONS_WRITING_H

#include "cli/command/command.h"
#include "core/staging/staging.h"

/*
 * --compression --encoding --bloom --bloom-prefix-length --block-size --index-block-size
 * --bloom-block-size --compress-tags --fast --encrypt --no-encrypt --max-file-size. A command lists
 * -o itself.
 */
extern const struct option_spec output_options[];

/*
 * Lays the options that were given over `settings`, and checks the result. It only reads `call`, so
 * a staging's settings_for may use it on any thread.
 */
hf_status read_write_settings(hf_write_settings *settings, const struct invocation *call,
                              hf_error *err);
/* Leaves *size alone if --max-file-size is absent. */
hf_status read_max_file_size(uint64_t *size, const struct invocation *call, hf_error *err);

#endif
