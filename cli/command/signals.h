/*
 * SIGINT, SIGTERM and SIGHUP cancel the running command, which then unwinds and removes its
 * temporary files. A closed pipe or a file size limit is an error from write, and no signal.
 */
#ifndef CLI_COMMAND_SIGNALS_H
#define CLI_COMMAND_SIGNALS_H

#include <hfsh/hfsh.h>

void signals_install(void);
/* The context that a signal cancels, or NULL. Returns the one before. */
hf_context *signals_watch(hf_context *context);
/* The signal caught since signals_forget, or 0. */
int signals_caught(void);
void signals_forget(void);
/* Without this, a signal that is repeated after two seconds ends the process at once. */
void signals_never_force(void);
/* Ends the process as the signal would have, so that the parent knows. */
void signals_die_of(int number);
/* Between fork and exec: gives the child the signals that we ignore. */
void signals_restore_in_child(void);

#endif
