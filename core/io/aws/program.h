/* Running another program for the little that it prints. */
#ifndef HF_IO_AWS_PROGRAM_H
#define HF_IO_AWS_PROGRAM_H

#include "core/base/context.h"

/*
 * Appends its standard output, which is never on a disk. It is found on PATH, and has no input.
 * HF_ENOTFOUND if there is no such program; HF_EIO, with its own words, if it fails.
 */
hf_status hf_program_run(hf_buffer *out, hf_context *context, const char *const *argv,
                         hf_error *err);

#endif
