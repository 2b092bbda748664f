#include "cli/shell/redirect.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/command/signals.h"
#include "cli/options/options.h"
#include "cli/run/invocation.h"
#include "cli/shell/state/state.h"

#define EXIT_NOT_RUN 127

/* The command is the user's own text. Cells reach it on its standard input alone. */
static bool start_program(struct redirection *redirection, const char *command)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    pid_t child = fork();
    if (child == 0) {
        signals_restore_in_child();
        if (dup2(ends[0], STDIN_FILENO) >= 0)
            execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(EXIT_NOT_RUN);
    }
    close(ends[0]);
    if (child < 0) {
        close(ends[1]);
        return false;
    }
    redirection->child = child;
    redirection->descriptor = ends[1];
    return true;
}

static bool write_all(int descriptor, hf_bytes bytes)
{
    while (bytes.len) {
        /* After a signal a write may come back short, and the next one would block again. */
        if (signals_caught()) {
            errno = EINTR;
            return false;
        }
        ssize_t written = write(descriptor, bytes.ptr, bytes.len);
        if (written < 0 && errno != EINTR)
            return false;
        bytes = hf_bytes_after(bytes, (size_t)HF_MAX(written, 0));
    }
    return true;
}

static ssize_t write_to_descriptor(void *cookie, const char *bytes, size_t size)
{
    const struct redirection *redirection = cookie;
    return write_all(redirection->descriptor, hf_bytes_at(bytes, size)) ? (ssize_t)size : 0;
}

static ssize_t write_to_output(void *cookie, const char *bytes, size_t size)
{
    struct redirection *redirection = cookie;
    if (redirection->output_failure.status == HF_OK &&
        hf_output_write(redirection->output, hf_bytes_at(bytes, size),
                        &redirection->output_failure) == HF_OK)
        return (ssize_t)size;
    errno = EIO;
    return 0;
}

/* Follows the cursor of an imagined screen. Colour codes and UTF-8's tail bytes take no room. */
static bool overflows_screen(struct redirection *screen, hf_bytes text)
{
    for (size_t i = 0; i < text.len && screen->row + 1 < screen->screen_rows; i++) {
        const uint8_t *code_end =
            text.ptr[i] == '\033' ? memchr(text.ptr + i, 'm', text.len - i) : NULL;
        if (code_end) {
            i = (size_t)(code_end - text.ptr);
        } else if (text.ptr[i] == '\n' ||
                   ((text.ptr[i] & 0xC0) != 0x80 && ++screen->column > screen->screen_width)) {
            screen->row++;
            screen->column = text.ptr[i] != '\n';
        }
    }
    return screen->row + 1 >= screen->screen_rows;
}

static ssize_t write_to_screen(void *cookie, const char *bytes, size_t size)
{
    struct redirection *screen = cookie;
    if (screen->descriptor < 0) {
        if (!overflows_screen(screen, hf_bytes_at(bytes, size))) {
            hf_buffer_append(&screen->first_screen, hf_bytes_at(bytes, size));
            errno = ENOMEM;
            return screen->first_screen.failed ? 0 : (ssize_t)size;
        }
        if (!start_program(screen, screen->pager) ||
            !write_all(screen->descriptor, hf_buffer_bytes(&screen->first_screen)))
            return 0;
    }
    return write_to_descriptor(cookie, bytes, size);
}

static hf_status check_is_no_input(const struct invocation *call, const char *file, hf_error *err)
{
    bool is_input = call->shell->path && hf_path_within(file, call->shell->path);
    for (size_t i = 0; i < call->arg_count; i++)
        is_input |= hf_path_within(file, call->args[i]);
    for (size_t i = 0; i < call->options.count; i++) {
        const struct given_option *given = &call->options.items[i];
        is_input |= given->spec->kind == VALUE_PATH && hf_path_within(file, given->value);
    }
    if (!is_input)
        return HF_OK;
    return hf_in_file(hf_fail_fix(err, HF_EUSAGE, "send the output somewhere else",
                                  "this is an input, or lies in one, and inputs are never changed"),
                      file, err);
}

static void follow_origins(struct invocation *call, hf_context *output_context)
{
    call->shell->output_context = output_context;
    if (call->context)
        call->context->output_context = output_context;
}

/* The commands of a script that is redirected have contexts of their own, and tell this one too. */
static hf_status create_context(struct redirection *redirection, struct invocation *call,
                                hf_error *err)
{
    HF_TRY(hf_context_create(&redirection->context, NULL, err));
    redirection->context->webhdfs = option_text(call, "webhdfs");
    redirection->context->notes_origins = true;
    redirection->context->output_context = call->shell->output_context;
    redirection->call = call;
    follow_origins(call, redirection->context);
    return HF_OK;
}

/* A new file appears whole or not at all. A device, or a file that grows, is written directly. */
static hf_status open_file(struct redirection *redirection, struct invocation *call,
                           const struct statement *statement, hf_error *err)
{
    const char *file = statement->target;
    struct stat status;
    bool exists = !hf_path_is_remote(file) && stat(file, &status) == 0;
    if (exists && S_ISREG(status.st_mode))
        HF_TRY(check_is_no_input(call, file, err));
    if (statement->destination == TO_END_OF_FILE || (exists && !S_ISREG(status.st_mode))) {
        redirection->descriptor = open(file, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
        if (redirection->descriptor < 0)
            return hf_fail_errno(err, errno, "open", file);
        if (exists)
            return HF_OK;
        HF_TRY(create_context(redirection, call, err));
        redirection->created = hf_path_resolve(&call->arena, file);
        return hf_arena_check(&call->arena, err);
    }
    if (hf_path_is_remote(file))
        HF_TRY(check_is_no_input(call, file, err));
    HF_TRY(create_context(redirection, call, err));
    return hf_output_create(&redirection->output, redirection->context, file, true, err);
}

hf_status redirection_begin(struct redirection *redirection, struct invocation *call,
                            const struct statement *statement, const char *pager, hf_error *err)
{
    cookie_io_functions_t functions = {.write = write_to_descriptor};
    redirection->descriptor = -1;
    if (statement->destination == TO_TERMINAL) {
        struct winsize size;
        if (!pager || ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_row == 0)
            return HF_OK;
        redirection->pager = pager;
        redirection->screen_rows = size.ws_row;
        redirection->screen_width = call->width;
        functions.write = write_to_screen;
    } else if (statement->destination == TO_PROGRAM) {
        if (!start_program(redirection, statement->target))
            return hf_fail_errno(err, errno, "start the program", NULL);
    } else {
        HF_TRY(open_file(redirection, call, statement, err));
        if (redirection->output)
            functions.write = write_to_output;
    }
    redirection->stream = fopencookie(redirection, "w", functions);
    if (!redirection->stream)
        return hf_fail_memory(err);
    call->out = redirection->stream;
    if (!redirection->pager)
        call->width = 0;
    return HF_OK;
}

static int wait_for(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (WIFSIGNALED(status))
        return WTERMSIG(status) == SIGPIPE ? EXIT_OK : EXIT_SIGNAL_BASE + WTERMSIG(status);
    return WEXITSTATUS(status);
}

hf_status redirection_end(int *exit_code, struct redirection *redirection, bool keep, hf_error *err)
{
    if (redirection->stream)
        fclose(redirection->stream);
    if (redirection->pager && !redirection->child && redirection->first_screen.len) {
        fwrite(redirection->first_screen.ptr, 1, redirection->first_screen.len, stdout);
        fflush(stdout);
    }
    hf_buffer_release(&redirection->first_screen);
    if (redirection->descriptor > 0)
        close(redirection->descriptor);
    *exit_code = redirection->child ? wait_for(redirection->child) : EXIT_OK;

    hf_status status = redirection->output_failure.status;
    if (status < 0)
        *err = redirection->output_failure;
    else if (redirection->output && keep)
        status = hf_output_commit(redirection->output, err);
    else if (redirection->created)
        status = hf_output_protect(redirection->context, redirection->created, err);
    hf_output_free(redirection->output);
    if (redirection->context)
        follow_origins(redirection->call, redirection->context->output_context);
    hf_context_free(redirection->context);
    return status;
}
