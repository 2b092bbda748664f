/* Running another program for the little that it prints. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/io/aws/keys.h"
#include "core/io/http/client.h"

#define MAX_PRINTED HF_MIB
#define POLL_MS 5
#define PIECE_SIZE 4096
/* It may wait for someone to type a code, or to sign in. */
#define PATIENCE_MINUTES 5

/* Pipes, so that whatever it leaves running can print no more once they are closed. */
typedef struct {
    int out[2], messages[2];
    hf_buffer *printed, words;
    pid_t child;
} program;

static hf_status spawn(program *run, const char *const *argv, hf_error *err)
{
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int failure = ENOMEM;
    if (!posix_spawn_file_actions_adddup2(&actions, run->out[1], STDOUT_FILENO) &&
        !posix_spawn_file_actions_adddup2(&actions, run->messages[1], STDERR_FILENO) &&
        !posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0))
        failure =
            posix_spawnp(&run->child, argv[0], &actions, &attributes, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    run->child = failure ? 0 : run->child;
    return failure ? hf_fail_errno(err, failure, "run it", NULL) : HF_OK;
}

/* Appends what has come so far. */
static hf_status drain(hf_buffer *text, int descriptor, hf_error *err)
{
    uint8_t piece[PIECE_SIZE];
    for (ssize_t size; (size = read(descriptor, piece, sizeof piece)) > 0;) {
        hf_buffer_append(text, hf_bytes_at(piece, (size_t)size));
        HF_TRY(hf_buffer_check(text, err));
        if (text->len > MAX_PRINTED)
            return hf_fail(err, HF_EIO, "it printed more than 1 MiB");
    }
    return HF_OK;
}

/* HF_END once it has ended, which need not close its pipes: it may have started a browser. */
static hf_status attend(int *outcome, program *run, const hf_context *context, hf_error *err)
{
    pid_t ended = waitpid(run->child, outcome, WNOHANG);
    if (ended)
        run->child = 0;
    if (ended < 0)
        return hf_fail_errno(err, errno, "wait for it", NULL);
    HF_TRY(drain(run->printed, run->out[0], err));
    HF_TRY(drain(&run->words, run->messages[0], err));
    HF_TRY(hf_context_check(context, err));
    return ended ? HF_END : HF_OK;
}

static hf_status run_to_end(program *run, hf_context *context, const char *const *argv,
                            hf_error *err)
{
    if (pipe2(run->out, O_CLOEXEC) || pipe2(run->messages, O_CLOEXEC) ||
        fcntl(run->out[0], F_SETFL, O_NONBLOCK) || fcntl(run->messages[0], F_SETFL, O_NONBLOCK))
        return hf_fail_errno(err, errno, "make a pipe for it", NULL);
    HF_TRY(spawn(run, argv, err));

    int64_t deadline_ms = hf_monotonic_ms() + (int64_t)PATIENCE_MINUTES * 60 * 1000;
    int outcome;
    hf_status status;
    while ((status = attend(&outcome, run, context, err)) == HF_OK) {
        if (hf_monotonic_ms() > deadline_ms)
            return hf_fail(err, HF_EIO, "it did not end within %d minutes", PATIENCE_MINUTES);
        poll(NULL, 0, POLL_MS);
    }
    HF_TRY(status);
    if (WIFEXITED(outcome) && WEXITSTATUS(outcome) == 0)
        return HF_OK;
    hf_bytes words = hf_bytes_trim(hf_buffer_bytes(&run->words));
    return hf_fail(err, HF_EIO, "it failed%s%s", words.len ? ": " : "",
                   hf_show_reply(words, NULL, 0).text);
}

hf_status hf_program_run(hf_buffer *out, hf_context *context, const char *const *argv,
                         hf_error *err)
{
    program run = {.out = {-1, -1}, .messages = {-1, -1}, .printed = out};
    hf_status status = run_to_end(&run, context, argv, err);
    if (run.child > 0 && kill(run.child, SIGKILL) == 0) {
        while (waitpid(run.child, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    const int descriptors[] = {run.out[0], run.out[1], run.messages[0], run.messages[1]};
    for (size_t i = 0; i < HF_COUNT(descriptors); i++) {
        if (descriptors[i] >= 0)
            close(descriptors[i]);
    }
    hf_buffer_release(&run.words);
    return status;
}
