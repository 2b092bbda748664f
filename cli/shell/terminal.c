/* The conversation on a terminal. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include <readline/readline.h>

#include "cli/command/signals.h"
#include "cli/run/invocation.h"
#include "cli/shell/shell.h"
#include "cli/shell/syntax/statement.h"
#include "cli/shell/terminal.h"
#include "core/base/number.h"
#include "core/base/text.h"

#define LONGEST_PROMPT_NAME 40

static const char *build_prompt(hf_buffer *prompt, const struct shell *shell)
{
    hf_buffer_set(prompt, HF_LITERAL("hfsh"));
    const char *name = shell->path ? shell->path : shell->table.name;
    if (name) {
        size_t length = strlen(name);
        hf_buffer_append_text(prompt, length > LONGEST_PROMPT_NAME ? " ..." : " ");
        hf_escape_controls(prompt,
                           hf_bytes_of(name + length - HF_MIN(length, LONGEST_PROMPT_NAME)));
    }
    if (tables_unsaved(shell))
        hf_buffer_printf(prompt, " (%zu pending)", tables_unsaved(shell));
    if (settings_value(&shell->settings, "as-of")) {
        hf_buffer_append_text(prompt, " as of ");
        hf_escape_controls(prompt, hf_bytes_of(settings_value(&shell->settings, "as-of")));
    }
    hf_buffer_append_text(prompt, "> ");
    return hf_buffer_text(prompt);
}

bool shell_may_leave(struct shell *shell)
{
    size_t unsaved = tables_unsaved(shell);
    if (!unsaved || !shell->interactive)
        return true;
    char question[128];
    snprintf(question, sizeof question, "Leave, and discard %.64s? [y/N] ",
             hf_show_amount(unsaved, "unsaved edit").text);
    char *answer = keyboard_read_line(question);
    hf_bytes word = hf_bytes_trim(hf_bytes_of(answer ? answer : ""));
    shell->discards_edits = word.len && strncasecmp((const char *)word.ptr, "yes", word.len) == 0;
    free(answer);
    return shell->discards_edits;
}

static bool read_line(struct line_joiner *line, const char *prompt)
{
    *line = (struct line_joiner){.text = line->text};
    line->text.len = 0;
    for (char *piece; (piece = keyboard_read_line(line->text.len ? "... " : prompt));) {
        hf_buffer_append_text(&line->text, piece);
        free(piece);
        if (!line_goes_on(line))
            return true;
    }
    return false;
}

int shell_converse(struct shell *shell)
{
    rl_readline_name = "hfsh";
    rl_outstream = isatty(STDOUT_FILENO) ? stdout : stderr;
    signals_never_force();
    completion_install(shell);
    char *history_file = history_load();
    if (!settings_value(&shell->settings, "quiet"))
        fprintf(rl_outstream, "hfsh %s. `help` lists the commands; Tab completes.\n", HF_VERSION);

    struct line_joiner line = {0};
    hf_buffer prompt = {0};
    while (!shell->leaving && !signals_caught() && isatty(STDIN_FILENO)) {
        if (read_line(&line, build_prompt(&prompt, shell))) {
            bool failed;
            history_record(history_file, hf_buffer_text(&line.text));
            shell_run_line(&failed, shell, hf_buffer_text(&line.text), "hfsh");
            hf_buffer_release(&line.text);
            if (signals_caught() == SIGINT)
                rl_crlf();
        } else if (!signals_caught()) {
            shell->leaving = shell_may_leave(shell);
        }
        if (signals_caught() == SIGINT)
            signals_forget();
    }
    hf_buffer_release(&line.text);
    hf_buffer_release(&prompt);
    free(history_file);
    return signals_caught() ? EXIT_SIGNAL_BASE + signals_caught() : EXIT_OK;
}
