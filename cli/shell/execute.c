/* From a statement to a run of its command, with what the shell remembers filled in. */
#include <glob.h>
#include <signal.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

#include "cli/command/signals.h"
#include "cli/options/arguments.h"
#include "cli/options/names.h"
#include "cli/options/options.h"
#include "cli/output/output.h"
#include "cli/run/invocation.h"
#include "cli/shell/redirect.h"
#include "cli/shell/shell.h"
#include "cli/shell/state/open_path.h"

#define DEFAULT_PAGER "if command -v less >/dev/null; then LESS=\"${LESS-FRX}\" less; else more; fi"

static hf_status find_command(struct invocation *call, const char *name, hf_error *err)
{
    static const char *const habits[][2] = {
        {"exit", "quit"}, {"\\q", "quit"}, {"?", "help"}, {"cd", "open"}, {"desc", "describe"}};
    for (size_t i = 0; i < HF_COUNT(habits); i++)
        if (strcasecmp(name, habits[i][0]) == 0)
            name = habits[i][1];
    return command_find(&call->command, name, err);
}

static bool is_pattern(const struct statement *statement, const char *word)
{
    for (size_t i = 0; i < statement->patterns.count; i++)
        if (statement->patterns.items[i] == word)
            return true;
    return false;
}

static void expand_home(const char **word, struct invocation *call,
                        const struct statement *statement)
{
    if (*word && is_pattern(statement, *word))
        *word = with_home_expanded(call, *word);
}

/* Only a command that takes any number of paths can use what a pattern matches. */
static hf_status expand_patterns(struct invocation *call, const struct statement *statement,
                                 hf_error *err)
{
    hf_buffer expanded = {0};
    for (size_t i = 0; i < call->arg_count; i++) {
        glob_t found = {0};
        if (!is_pattern(statement, call->args[i]) ||
            glob(call->args[i], GLOB_TILDE, NULL, &found) != 0)
            hf_buffer_append(&expanded, hf_bytes_at(&call->args[i], sizeof *call->args));
        for (size_t j = 0; j < found.gl_pathc; j++) {
            const char *path = hf_arena_printf(&call->arena, "%s", found.gl_pathv[j]);
            hf_buffer_append(&expanded, hf_bytes_at(&path, sizeof path));
        }
        globfree(&found);
    }
    size_t count = expanded.len / sizeof *call->args;
    const char **args = hf_arena_array(&call->arena, count + 2, sizeof *args);
    bool failed = !args || expanded.failed || call->arena.failed;
    if (!failed) {
        hf_bytes_put((uint8_t *)args, hf_buffer_bytes(&expanded));
        call->args = args;
        call->arg_count = count;
    }
    hf_buffer_release(&expanded);
    return failed ? hf_fail_memory(err) : HF_OK;
}

/* A web address is a row, lest it be sent to its host. */
static bool names_path(const char *word)
{
    if (hf_path_is_remote(word))
        return strncasecmp(word, "http", strlen("http")) != 0;
    return access(word, F_OK) == 0 && strcmp(word, "/") != 0;
}

/* Before FAMILY:QUALIFIER it is a row, which spares a look at the root. */
static bool is_table_name(struct invocation *call, const char *word)
{
    const char *path;
    hf_error ignored;
    return call->shell->names && !strchr(call->args[1], ':') && may_be_name(word) &&
           invocation_prepare(call, &ignored) == HF_OK &&
           find_member(&path, call, word, &ignored) == HF_OK;
}

/*
 * `get A B` has a row and a column, whatever A looks like, or with nothing open a path and a row.
 * A path is also meant if there is one, and B is no column of what is open.
 */
static hf_status starts_with_row(bool *is_row, struct invocation *call,
                                 const struct statement *statement, hf_error *err)
{
    const struct shell *shell = call->shell;
    const char *first = call->args[0];
    expand_home(&first, call, statement);
    *is_row = shell->path || shell->edits.made.count || shell->table.created;
    if (*is_row && shell->root && strcmp(shell->path ? shell->path : "", shell->root) == 0)
        *is_row = false;
    if (!*is_row || !(names_path(first) || is_table_name(call, first)))
        return HF_OK;
    hf_column column;
    HF_TRY(hf_column_parse_typed(&column, hf_bytes_of(call->args[1]), &call->arena, err));
    HF_TRY(invocation_prepare(call, err));
    return holds_family(is_row, call, column.family, err);
}

/* Whether the user has left out the path, so that what is open should stand in for it. */
static hf_status wants_open_path(bool *wants, struct invocation *call,
                                 const struct statement *statement, hf_error *err)
{
    const struct command *command = call->command;
    *wants = command->takes_open_path &&
             (statement->table || call->arg_count < HF_MAX(fewest_arguments(call), 1));
    if (*wants || !command->takes_open_path || call->arg_count >= command->max_args ||
        (command->arg_kinds[1] == VALUE_ROW && call->arg_count < 2))
        return HF_OK;
    *wants = command->arg_kinds[1] == VALUE_PATH;
    return command->arg_kinds[1] == VALUE_ROW ? starts_with_row(wants, call, statement, err)
                                              : HF_OK;
}

static hf_status settle_table(size_t *visit, struct invocation *call, struct statement *statement,
                              hf_error *err)
{
    HF_TRY(invocation_prepare(call, err));
    if (statement->table_may_be_path && access(statement->table, F_OK) == 0 &&
        !table_is_known(call, statement->table)) {
        call->args[call->arg_count++] = statement->table;
        statement->table = NULL;
        return HF_OK;
    }
    if (statement->remark)
        warn(call, "%s", statement->remark);
    return table_enter(visit, call, statement->table, statement->table_use, err);
}

/* What reads, edits or saves a table from `create` goes by its schema. */
static hf_status apply_created(struct invocation *call, bool reads_open_path, hf_error *err)
{
    const struct command *command = call->command;
    bool edits = command->shell_only && !command->takes_open_path &&
                 command->arg_kinds[0] != VALUE_SHELL_PATH;
    if (!call->shell->table.created || !(reads_open_path || edits) ||
        !find_option(command, "schema"))
        return HF_OK;
    HF_TRY(invocation_prepare(call, err));
    return assume_schema(call, call->shell->table.created, err);
}

static hf_status settle_paths(struct invocation *call, struct statement *statement, hf_error *err)
{
    const struct command *command = call->command;
    if (command->max_args == ANY_NUMBER && argument_kind(command, SIZE_MAX) == VALUE_PATH)
        HF_TRY(expand_patterns(call, statement, err));
    for (size_t i = 0; i < call->options.count; i++)
        if (call->options.items[i].spec->kind == VALUE_PATH)
            expand_home(&call->options.items[i].value, call, statement);
    bool supplied;
    HF_TRY(wants_open_path(&supplied, call, statement, err));
    for (size_t i = 0; i < call->arg_count; i++)
        if (argument_kind(command, i + supplied) == VALUE_PATH ||
            command->arg_kinds[0] == VALUE_SHELL_PATH)
            expand_home(&call->args[i], call, statement);
    expand_home(&statement->target, call, statement);

    const char *path = call->shell->path;
    HF_TRY(apply_created(call, supplied, err));
    if (!supplied)
        return HF_OK;
    if (!path && !command->sees_edits && call->shell->names_lead)
        path = call->shell->names;
    if (!path && !command->sees_edits)
        return hf_fail_fix(err, HF_EUSAGE, "give it a path, or `open` one first",
                           "nothing is open");
    return supply_path(call, path, command->sees_edits, err);
}

/* What makes or ships things reports as it goes, and must not be held back for a screenful. */
static const char *pager_for(const struct invocation *call)
{
    enum command_group group = call->command->group;
    bool streams =
        group == GROUP_MAKE || group == GROUP_SHIP || strcmp(call->command->name, "source") == 0;
    if (!call->shell->interactive || call->shell->script_depth ||
        (streams && !option_given(call, "help")))
        return NULL;
    const char *pager = settings_value(&call->shell->settings, "pager");
    if (!pager)
        pager = getenv("PAGER");
    if (!pager)
        return DEFAULT_PAGER;
    return *pager && strcmp(pager, "off") != 0 ? pager : NULL;
}

static hf_status run_statement(size_t *visit, struct invocation *call, struct statement *statement,
                               struct redirection *redirection, hf_error *err)
{
    /* The fixes that verify prints start with the program's name. */
    size_t first = statement->words.count > 1 && strcmp(statement->words.items[0], "hfsh") == 0;
    const char *const *words = statement->words.items + first;
    HF_TRY(find_command(call, words[0], err));
    if (strcmp(call->command->name, "put") != 0 && strcmp(call->command->name, "delete") != 0)
        kept_dataset_forget(&call->shell->kept);
    HF_TRY(parse_arguments(call, words + 1, statement->words.count - first - 1, err));
    if (!call->command->ignores_settings)
        HF_TRY(settings_apply(&call->shell->settings, call, err));
    if (statement->table)
        HF_TRY(settle_table(visit, call, statement, err));
    if (!option_given(call, "help"))
        HF_TRY(settle_paths(call, statement, err));
    HF_TRY(hf_arena_check(&call->arena, err));
    HF_TRY(redirection_begin(redirection, call, statement, pager_for(call), err));
    return invocation_run(call, err);
}

static struct invocation begin_call(struct shell *shell, const char *origin)
{
    struct invocation call = invocation_begin(NULL);
    call.shell = shell;
    call.origin = origin;
    if (shell->out) {
        call.out = shell->out;
        call.width = 0;
    }
    return call;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int execute(bool *failed, struct shell *shell, struct statement *statement,
                   const char *origin)
{
    hf_error err;
    struct redirection redirection = {0};
    struct invocation call = begin_call(shell, origin);
    size_t visit = 0;
    hf_status status = run_statement(&visit, &call, statement, &redirection, &err);
    if (redirection.output_failure.status < 0) {
        /* redirection_end names the file and the cause. */
        status = HF_OK;
        call.write_errno = 0;
    }

    /* A message must not appear under the pager, or before the output that it follows. */
    hf_error late;
    if (status >= 0 && redirection.stream && redirection.output_failure.status == HF_OK)
        status = flush_output(&call, &err);
    int program_code;
    bool keep = status >= 0 || (hf_is_data_fault(status) && flush_output(&call, &late) == HF_OK);
    progress_hide(&call);
    hf_status ended = redirection_end(&program_code, &redirection, keep, &late);
    call.out = shell->out ? shell->out : stdout;
    if (ended < 0 && status >= 0) {
        status = ended;
        err = late;
    }

    int code = invocation_end(&call, status, &err);
    if (statement->table)
        table_leave(shell, visit, status >= 0 && statement->table_use != TABLE_READ);
    if (code == EXIT_SIGNAL_BASE + SIGPIPE && redirection.child) {
        code = EXIT_OK;
        status = HF_OK;
    }
    *failed = code != EXIT_OK &&
              !(code == EXIT_DATA_FAULT && call.command && call.command->faults_are_trouble);
    if (!*failed && program_code != EXIT_OK && !redirection.pager) {
        code = program_code;
        *failed = true;
    }
    if (*failed && status >= 0 && !shell->interactive && code < EXIT_SIGNAL_BASE &&
        !(call.command && call.command->shell_only))
        fprintf(stderr, "%s: stopped by exit status %d\n", origin, code);
    return code;
}

int shell_run_line(bool *failed, struct shell *shell, const char *line, const char *origin)
{
    int code = NOTHING_RAN;
    *failed = false;
    while (*line && !*failed && !shell->leaving) {
        hf_error err;
        hf_arena arena = {0};
        struct statement statement = {0};
        hf_status status = signals_caught() ? hf_fail(&err, HF_ECANCELLED, "interrupted")
                                            : statement_parse(&statement, &line, &arena, &err);
        if (status < 0) {
            struct invocation call = begin_call(shell, origin);
            code = invocation_end(&call, status, &err);
            *failed = true;
        } else if (statement.words.count) {
            bool timed = settings_value(&shell->settings, "timing");
            double started = seconds_now();
            code = execute(failed, shell, &statement, origin);
            if (timed)
                fprintf(stderr, "Time: %.3f s\n", seconds_now() - started);
        }
        statement_release(&statement);
        hf_arena_release(&arena);
    }
    return code;
}
