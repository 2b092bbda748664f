/* A line from readline, which a signal ends at whatever moment it comes. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <readline/readline.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/command/signals.h"
#include "cli/shell/terminal.h"
#include "core/base/bytes.h"

#define NO_KEY_YET (-3)
#define PASTE_START "\033[200~"
#define PASTE_END "\033[201~"

/* Signals are held back between the look and the wait, so that none slips in unseen. */
static void await_key_or_signal(int descriptor)
{
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    if (!rl_pending_signal() && !signals_caught())
        ppoll(&(struct pollfd){.fd = descriptor, .events = POLLIN}, 1, NULL, &usual);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
}

/* Never blocks: Ctrl-C empties the terminal's queue, even of the key that ended the wait. */
static int take_key(int descriptor)
{
    int flags = fcntl(descriptor, F_GETFL);
    fcntl(descriptor, F_SETFL, flags | O_NONBLOCK);
    unsigned char key;
    ssize_t count = read(descriptor, &key, 1);
    bool try_again = count < 0 && (errno == EAGAIN || errno == EINTR);
    fcntl(descriptor, F_SETFL, flags);
    if (try_again)
        return NO_KEY_YET;
    return count == 1 ? key : EOF;
}

static bool within_paste(void)
{
    return hf_bytes_equal(hf_bytes_at(rl_executing_keyseq, (size_t)rl_key_sequence_length),
                          HF_LITERAL(PASTE_START));
}

/* Readline asks again after it has left a paste, a search, a question or a key sequence. */
static int key_to_leave(void)
{
    if (RL_ISSTATE(RL_STATE_READCMD)) {
        rl_done = 1;
        return '\n';
    }
    if (!within_paste())
        return EOF;
    /* On EOF here, readline 8.2 would insert the text without having terminated it. */
    for (const char *key = PASTE_END; *key; key++)
        rl_stuff_char(*key);
    return ' ';
}

/* rl_signal_event_hook would not do: it misses a signal that comes while the line is drawn. */
static int read_key(FILE *stream)
{
    for (rl_check_signals(); !signals_caught(); rl_check_signals()) {
        await_key_or_signal(fileno(stream));
        int key = take_key(fileno(stream));
        if (key == EOF && RL_ISSTATE(RL_STATE_READCMD))
            return READERR;
        if (key != NO_KEY_YET)
            return key;
    }
    return key_to_leave();
}

char *keyboard_read_line(const char *prompt)
{
    rl_getc_function = read_key;
    char *line = readline(prompt);
    if (!signals_caught())
        return line;
    free(line);
    return NULL;
}
