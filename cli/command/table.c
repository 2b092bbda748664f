#include <strings.h>

#include "cli/command/command.h"
#include "core/base/escape.h"
#include "core/base/names.h"

#define COMMAND(name) extern const struct command name##_command;
#include <commands.inc>
#undef COMMAND

const struct command *const command_table[] = {
#define COMMAND(name) &name##_command,
#include <commands.inc>
#undef COMMAND
    NULL,
};

hf_status command_find(const struct command **command, const char *name, hf_error *err)
{
    hf_suggestion suggestion = {.typed = name};
    for (size_t i = 0; command_table[i]; i++) {
        *command = command_table[i];
        if (strcasecmp((*command)->name, name) == 0)
            return HF_OK;
        hf_suggestion_offer(&suggestion, (*command)->name);
    }
    *command = NULL;
    hf_error_set(err, HF_EUSAGE, NULL, -1, "unknown command \"%s\"",
                 hf_show(hf_bytes_of(name)).text);
    if (suggestion.nearest)
        hf_error_advise(err, "did you mean `%s`?", suggestion.nearest);
    else
        hf_error_advise(err, "`help` lists the commands");
    return HF_EUSAGE;
}
