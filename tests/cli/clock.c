/*
 * Lets a test say what time it is for hfsh: the ms that are in the file $HFSH_TEST_CLOCK names. The
 * linker's --wrap sends the calls here.
 */
#include <stdio.h>
#include <stdlib.h>

#include "core/time/timestamp.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

int64_t __wrap_hf_time_now(hf_time_unit unit);

int64_t __wrap_hf_time_now(hf_time_unit unit)
{
    const char *path = getenv("HFSH_TEST_CLOCK");
    FILE *file = path ? fopen(path, "r") : NULL;
    char text[32];
    int64_t time;
    if (!file || !fgets(text, sizeof text, file) ||
        !hf_time_convert(&time, strtoll(text, NULL, 10), HF_TIME_MS, unit))
        abort();
    fclose(file);
    return time;
}

/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
