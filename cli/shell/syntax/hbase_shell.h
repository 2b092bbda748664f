/* Lines pasted from HBase's shell, turned into the words of our own commands. */
#ifndef CLI_SHELL_SYNTAX_HBASE_SHELL_H
#define CLI_SHELL_SYNTAX_HBASE_SHELL_H

#include "cli/shell/syntax/statement.h"

/* If *line starts with such a call, takes it off and fills the statement's words and table. */
hf_status hbase_shell_translate(struct statement *statement, const char **line, hf_arena *arena,
                                hf_error *err);

#endif
