/* Sending one command's output to a program, a file or the pager. */
#ifndef CLI_SHELL_REDIRECT_H
#define CLI_SHELL_REDIRECT_H

#include <sys/types.h>

#include "cli/shell/syntax/statement.h"
#include "core/io/io.h"

/* Start from {0}. It must not move while it is in use. */
struct redirection {
    FILE *stream; /* NULL if the output stays where it was */
    int descriptor;
    pid_t child;

    struct invocation *call;
    hf_context *context; /* of a new file, which notes what the command reads */
    const char *created; /* a new file that is written directly, or NULL */
    hf_output *output;
    hf_error output_failure;

    const char *pager;
    hf_buffer first_screen; /* held back until it is clear whether it fits */
    unsigned screen_rows, screen_width, row, column;
};

/* Points call->out at the statement's destination. `pager` is for the terminal, and may be NULL. */
hf_status redirection_begin(struct redirection *redirection, struct invocation *call,
                            const struct statement *statement, const char *pager, hf_error *err);
/* Waits for the program, or gives the file its name if `keep`. *exit_code is the program's. */
hf_status redirection_end(int *exit_code, struct redirection *redirection, bool keep,
                          hf_error *err);

#endif
