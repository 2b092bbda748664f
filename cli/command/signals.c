#include "cli/command/signals.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

#include "core/base/bytes.h"

#define PATIENCE_SECONDS 2

static _Atomic(hf_context *) watched;
static atomic_int caught;
static atomic_long first_caught_at;
static atomic_bool never_force;

static void handle(int number, void (*handler)(int))
{
    /* No SA_RESTART, so that a read from a terminal or a pipe comes back and sees the signal. */
    struct sigaction action = {.sa_handler = handler};
    sigaction(number, &action, NULL);
}

void signals_die_of(int number)
{
    handle(number, SIG_DFL);
    raise(number);
}

static void cancel(int number)
{
    long now = time(NULL);
    if (!caught)
        first_caught_at = now;
    else if (!never_force && now - first_caught_at > PATIENCE_SECONDS)
        signals_die_of(number);
    if (!caught || caught == SIGINT)
        caught = number;
    hf_context *context = watched;
    if (context)
        hf_context_cancel(context);
}

void signals_install(void)
{
    static const int stopping[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < HF_COUNT(stopping); i++) {
        /* nohup, and a shell that runs us in the background, ignore some on purpose. */
        struct sigaction inherited;
        if (sigaction(stopping[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            handle(stopping[i], cancel);
    }
    handle(SIGPIPE, SIG_IGN);
    handle(SIGXFSZ, SIG_IGN);
}

void signals_restore_in_child(void)
{
    handle(SIGPIPE, SIG_DFL);
    handle(SIGXFSZ, SIG_DFL);
}

hf_context *signals_watch(hf_context *context)
{
    hf_context *before = atomic_exchange(&watched, context);
    if (context && caught)
        hf_context_cancel(context);
    return before;
}

int signals_caught(void)
{
    return caught;
}

void signals_forget(void)
{
    caught = 0;
}

void signals_never_force(void)
{
    never_force = true;
}
