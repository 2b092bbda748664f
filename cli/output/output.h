/*
 * What a command says. Data and reports go to call->out; a write that fails there is remembered,
 * and fails the command when it ends. All else goes to standard error.
 */
#ifndef CLI_OUTPUT_OUTPUT_H
#define CLI_OUTPUT_OUTPUT_H

#include "cli/command/command.h"
#include "core/base/json.h"

enum style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_RED,
    STYLE_GREEN,
    STYLE_YELLOW,
    STYLE_CYAN,
};

/* The escape sequence that starts a style (STYLE_PLAIN ends one); "" without colour. */
const char *style_code(const struct invocation *call, enum style style);

/* Prints as it is: pass user bytes through hf_show, safe_text or safe_bytes. */
void print(struct invocation *call, const char *format, ...) HF_PRINTF(2, 3);
/* For bulk data. Fails at once, so that the command stops at a full disk or a closed pipe. */
hf_status print_bytes(struct invocation *call, hf_bytes bytes, hf_error *err);
hf_status flush_output(struct invocation *call, hf_error *err);
/* jansson drops parts in silence when memory runs out. From this call on, that is noticed. */
void watch_json_memory(void);
hf_status check_json_memory(hf_error *err);
/*
 * Takes over the reference. NULL, which is how jansson reports it, is "out of memory". The document
 * is held until the command ends, so that a failure can join it; see json_result.h.
 */
hf_status print_json(struct invocation *call, json_t *document, hf_error *err);

/* Whole text made fit for a terminal. It lies in call->arena, so these are not for use per cell. */
const char *safe_text(struct invocation *call, const char *path_or_message);
const char *safe_bytes(struct invocation *call, hf_bytes bytes);
/* One word of a command that can be pasted. */
const char *shell_word(struct invocation *call, const char *word);

/* Moves what was built in the buffer to call->arena, as text. The buffer is released. */
const char *keep_text(struct invocation *call, hf_buffer *text);

/* A timestamp or sequence id: a decimal string, since JavaScript rounds above 2^53. */
json_t *json_exact(int64_t value);

/* A line on standard error, made safe for a terminal. --quiet silences notes, not warnings. */
void note(struct invocation *call, const char *format, ...) HF_PRINTF(2, 3);
void warn(struct invocation *call, const char *format, ...) HF_PRINTF(2, 3);
/* Has these lines, if any, shown under the failure that the command is about to return. */
void show_excerpt(struct invocation *call, const char *text);
/* The message, after its line or offset. */
void append_failure_message(hf_buffer *text, const hf_error *err);
/* For a command that goes on after a failure: prints it, and raises call->exit_code to match. */
void report_failure(struct invocation *call, const hf_error *err);
/* Reports a failure that concerns one input alone, and gives HF_OK; passes any other through. */
hf_status report_and_go_on(struct invocation *call, hf_status status, const hf_error *err);

/*
 * On a terminal, shows call->context->progress from half a second on. It steps aside for the
 * functions above, and ends with the command at the latest.
 */
void progress_show(struct invocation *call);
void progress_hide(struct invocation *call);
/* Clears the display for a moment, so that a line can be printed. */
void progress_step_aside(struct invocation *call);

#endif
