/* What the shell has open, and how the names that the user types relate to it. */
#ifndef CLI_SHELL_STATE_OPEN_PATH_H
#define CLI_SHELL_STATE_OPEN_PATH_H

#include "cli/options/dataset.h"

/* "~" and "~/...". The result lies in call->arena. */
const char *with_home_expanded(struct invocation *call, const char *word);

/* For open and ls: "..", a name in or beside what is open, a path, or a table of the root. */
hf_status resolve_shell_path(const char **path, struct invocation *call, const char *word,
                             hf_error *err);
/* Makes the path what is open. Pending edits come along; saved ones are dropped. */
hf_status shell_open_path(struct invocation *call, const char *path, hf_error *err);
/* The path of a table or snapshot under shell->names. */
hf_status find_member(const char **path, struct invocation *call, const char *name, hf_error *err);
/* Sets that, unless the root is NULL. */
hf_status shell_keep_names(struct shell *shell, const char *root, hf_error *err);
/* Whether what is open, with its edits, has this family. */
hf_status holds_family(bool *holds, struct invocation *call, hf_bytes family, hf_error *err);

/* Puts the path, or NULL for none, before the arguments, and with `edits` the pending edits too. */
hf_status supply_path(struct invocation *call, const char *path, bool edits, hf_error *err);
/* These rows of what is open, with the edits to them. Its problems surface only in a read. */
hf_status open_rows(hf_dataset **out, struct invocation *call, hf_row_range rows, hf_logs_mode logs,
                    hf_error *err);
/* The same without the edits. */
hf_status open_stored_rows(hf_dataset **out, struct invocation *call, hf_row_range rows,
                           hf_logs_mode logs, hf_error *err);

#endif
