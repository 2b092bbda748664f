/* The words that could finish a partly typed one. A source that fails just offers nothing. */
#ifndef CLI_SHELL_CANDIDATES_H
#define CLI_SHELL_CANDIDATES_H

#include "cli/command/command.h"

struct candidates {
    struct invocation *call; /* prepared, with the shell's settings */
    const char *partial;
    HF_ARRAY(const char *) words; /* in call->arena; each starts with `partial` */
};

/* Adds a copy of the word, if it fits and is not the last one added. */
void offer(struct candidates *found, const char *word);
/* The list ends with NULL. The rest of a name takes the letter case that was typed. */
void offer_names(struct candidates *found, const char *const *names);
/* Names under `base`, which is NULL for the working directory. A directory's ends in a slash. */
void offer_paths(struct candidates *found, const char *base);
/* These read what is open, and the pending edits. `row` is as it was typed, or NULL. */
void offer_tables(struct candidates *found);
void offer_rows(struct candidates *found);
void offer_columns(struct candidates *found, const char *row);

#endif
