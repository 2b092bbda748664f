/* Tab: working out what kind of word is being typed, and handing readline the candidates. */
#ifndef CLI_SHELL_COMPLETION_H
#define CLI_SHELL_COMPLETION_H

#include "cli/shell/shell.h"

void completion_install(struct shell *shell);

#endif
