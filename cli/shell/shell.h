/* The ways to feed the shell lines. */
#ifndef CLI_SHELL_SHELL_H
#define CLI_SHELL_SHELL_H

#include "cli/shell/state/state.h"

/* `hfsh [PATH] [SCRIPT]` as a command. Its options become settings. */
const struct command *shell_launcher(void);

/*
 * Runs the statements of one line, up to the first that fails. `origin` starts each message.
 * Gives an exit code, or NOTHING_RAN. *failed says whether that is a failure: the 1 of diff is not.
 */
#define NOTHING_RAN (-1)
int shell_run_line(bool *failed, struct shell *shell, const char *line, const char *origin);

/* Each gives the exit code of the first failure, or else of the last command. */
hf_status shell_run_script_file(int *exit_code, struct shell *shell, const char *path,
                                hf_error *err);
hf_status shell_run_script_text(int *exit_code, struct shell *shell, const char *text,
                                hf_error *err);
/* Whether the file reads as text, as no HFile does. */
bool looks_like_script(const char *path);

/* Reads lines from the terminal until the user leaves. */
int shell_converse(struct shell *shell);
/* With unsaved edits, it asks the user, if there is one. */
bool shell_may_leave(struct shell *shell);

#endif
