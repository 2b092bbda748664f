#include "cli/hbase_process/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/command/signals.h"
#include "core/io/io.h"

#define POLL_MS 20
#define CANNOT_RUN 126
#define SIGNAL_BASE 128
#define STREAM_COUNT 3 /* standard input, output and error */
#define MAX_CAPTURED_SIZE (1024 * HF_MIB)

static bool is_program(const char *path)
{
    struct stat status;
    return path && stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

hf_status find_hbase(const char **path, struct invocation *call, hf_error *err)
{
    const char *search = getenv("PATH"), *home = getenv("HBASE_HOME");
    for (char *rest = search ? hf_arena_printf(&call->arena, "%s", search) : NULL; rest;) {
        const char *directory = strsep(&rest, ":");
        if (*directory && is_program(*path = hf_arena_printf(&call->arena, "%s/hbase", directory)))
            return HF_OK;
    }
    if (home && is_program(*path = hf_arena_printf(&call->arena, "%s/bin/hbase", home)))
        return HF_OK;
    return hf_fail_fix(err, HF_EUSAGE, "put the cluster's hbase on PATH, or set HBASE_HOME",
                       "cannot find the hbase command");
}

static _Noreturn void become(const char *const *argv, const int streams[STREAM_COUNT])
{
    signals_restore_in_child();
    if (dup2(streams[0], STDIN_FILENO) >= 0 && dup2(streams[1], STDOUT_FILENO) >= 0 &&
        dup2(streams[2], STDERR_FILENO) >= 0)
        execvp(argv[0], (char *const *)argv);
    perror(argv[0]);
    _exit(CANNOT_RUN);
}

static hf_status run(int *exit_status, const char *const *argv, const int streams[STREAM_COUNT],
                     hf_error *err)
{
    pid_t child = fork();
    if (child == 0)
        become(argv, streams);
    if (child < 0)
        return hf_fail_errno(err, errno, "run", argv[0]);

    /* A wait that blocks would miss a signal that came just before it. */
    int status;
    bool passed_on = false;
    for (pid_t ended; (ended = waitpid(child, &status, WNOHANG)) != child; poll(NULL, 0, POLL_MS)) {
        if (ended < 0)
            return hf_fail_errno(err, errno, "wait for", argv[0]);
        if (signals_caught() && !passed_on)
            passed_on = kill(child, signals_caught()) == 0;
    }
    *exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_BASE + WTERMSIG(status);
    return HF_OK;
}

hf_status run_logged(int *exit_status, const char *const *argv, const char *log, hf_error *err)
{
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    int descriptor = nothing < 0 ? -1 : open(log, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    hf_status status = descriptor < 0
                           ? hf_fail_errno(err, errno, "create", log)
                           : run(exit_status, argv, (int[]){nothing, descriptor, descriptor}, err);
    if (descriptor >= 0)
        close(descriptor);
    if (nothing >= 0)
        close(nothing);
    return status;
}

static hf_status read_back(hf_bytes *text, int descriptor, const char *program, hf_arena *arena,
                           hf_error *err)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return hf_fail_errno(err, errno, "read the output of", program);
    size_t size = (size_t)HF_MIN((uint64_t)status.st_size, MAX_CAPTURED_SIZE);
    uint8_t *bytes = hf_arena_bytes(arena, size + 1);
    if (!bytes)
        return hf_fail_memory(err);
    *text = hf_bytes_at(bytes, size);
    return hf_descriptor_read_at(descriptor, 0, bytes, size, program, err);
}

/* Files, unlike pipes, need no reader while the program runs. */
static hf_status run_over_files(struct program_output *output, struct invocation *call,
                                const char *const *argv, hf_bytes input, int streams[STREAM_COUNT],
                                hf_error *err)
{
    for (size_t i = 0; i < STREAM_COUNT; i++)
        HF_TRY(hf_scratch_file_open(&streams[i], err));
    HF_TRY(hf_descriptor_write(streams[0], input, argv[0], err));
    if (lseek(streams[0], 0, SEEK_SET) != 0)
        return hf_fail_errno(err, errno, "write the input of", argv[0]);
    HF_TRY(run(&output->exit_status, argv, streams, err));
    if (signals_caught())
        return hf_fail(err, HF_ECANCELLED, "interrupted");
    HF_TRY(read_back(&output->out, streams[1], argv[0], &call->arena, err));
    return read_back(&output->messages, streams[2], argv[0], &call->arena, err);
}

hf_status run_captured(struct program_output *output, struct invocation *call,
                       const char *const *argv, hf_bytes input, hf_error *err)
{
    int streams[STREAM_COUNT] = {-1, -1, -1};
    hf_status status = run_over_files(output, call, argv, input, streams, err);
    for (size_t i = 0; i < STREAM_COUNT; i++) {
        if (streams[i] >= 0)
            close(streams[i]);
    }
    return status;
}
