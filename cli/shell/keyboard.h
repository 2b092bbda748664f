/* A line from readline, which a signal ends at whatever moment it comes. */
#ifndef CLI_SHELL_KEYBOARD_H
#define CLI_SHELL_KEYBOARD_H

/* The caller frees it. NULL at the end of the input, and after a signal: see signals_caught. */
char *keyboard_read_line(const char *prompt);

#endif
