/* The lines typed so far, kept in $XDG_STATE_HOME/hfsh/history for the user's eyes alone. */
#include <errno.h>
#include <fcntl.h>
#include <readline/history.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/shell/terminal.h"
#include "core/io/io.h"

#define LINES_KEPT 5000

static char *history_path(void)
{
    const char *state = getenv("XDG_STATE_HOME");
    const char *home = getenv("HOME");
    char *path;
    if (state && state[0] == '/')
        return asprintf(&path, "%s/hfsh/history", state) < 0 ? NULL : path;
    return !home || asprintf(&path, "%s/.local/state/hfsh/history", home) < 0 ? NULL : path;
}

static bool make_private_file(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, S_IRWXU);
    }
    int descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0)
        return false;
    struct stat status;
    bool is_private = fstat(descriptor, &status) == 0 &&
                      (!S_ISREG(status.st_mode) || fchmod(descriptor, S_IRUSR | S_IWUSR) == 0);
    close(descriptor);
    return is_private;
}

char *history_load(void)
{
    using_history();
    stifle_history(LINES_KEPT);
    char *path = history_path();
    if (!path || !make_private_file(path)) {
        fprintf(stderr, "hfsh: warning: the history will not be kept: %s\n",
                path ? strerror(errno) : "HOME is not set");
        free(path);
        return NULL;
    }
    history_truncate_file(path, LINES_KEPT);
    read_history(path);
    return path;
}

void history_record(const char *file, const char *line)
{
    const HIST_ENTRY *last = history_get(history_base + history_length - 1);
    if (!*line || *line == ' ' || (last && strcmp(last->line, line) == 0) ||
        hf_text_holds_credentials(line))
        return;
    add_history(line);
    /* A line at a time, so that neither a crash nor a second shell loses any. */
    if (file)
        append_history(1, file);
}
