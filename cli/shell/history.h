/* The lines typed so far, kept in $XDG_STATE_HOME/hfsh/history for the user's eyes alone. */
#ifndef CLI_SHELL_HISTORY_H
#define CLI_SHELL_HISTORY_H

/* Returns the file's path, which the caller frees; or NULL, with a warning, if it is unusable. */
char *history_load(void);
/* Leaves out a line that starts with a space, repeats the last, or holds a credential. */
void history_record(const char *file, const char *line);

#endif
