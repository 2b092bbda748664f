/* The words of a command that can be pasted into a shell, for local and remote paths alike. */
#ifndef HF_OPS_VERIFY_STATE_COMMAND_TEXT_H
#define HF_OPS_VERIFY_STATE_COMMAND_TEXT_H

#include "core/base/buffer.h"

/* Appends a space and the path, as an argument of hfsh. */
void hf_command_add_path(hf_buffer *command, const char *path);
/*
 * Appends a command on one or two paths (`second` may be NULL): the `local` program, such as
 * "mv -n", or else `hadoop fs` with the options `hadoop`, such as "-mv".
 */
void hf_command_add_tool(hf_buffer *command, const char *local, const char *hadoop,
                         const char *first, const char *second);

#endif
