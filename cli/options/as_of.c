#include "cli/options/as_of.h"

#include "cli/options/options.h"
#include "cli/options/select.h"
#include "cli/output/output.h"
#include "core/view/gaps.h"

const struct option_spec as_of_options[] = {
    {"as-of", "T", .help = "as if no cell or marker stamped after T had been written"},
    {"allow-gaps", .help = "go ahead though a compaction may have dropped cells of that time"},
    {0},
};

hf_status read_as_of(hf_as_of *as_of, struct invocation *call, hf_error *err)
{
    *as_of = (hf_as_of){0};
    if (!option_given(call, "as-of"))
        return HF_OK;
    int64_t time = 0;
    HF_TRY(option_time(&time, call, "as-of", err));
    *as_of = hf_as_of_time(time);
    as_of->gaps = hf_arena_array(&call->arena, 1, sizeof *as_of->gaps);
    as_of->refuses_gaps = !option_given(call, "allow-gaps");
    if (!option_typed(call, "as-of"))
        note(call, "as of %s, by `set as-of`", hf_show_timestamp(as_of->time).text);
    return hf_arena_check(&call->arena, err);
}

void report_gaps(struct invocation *call, const unsigned *gaps)
{
    unsigned found = gaps ? *gaps : 0;
    const char *cause = hf_gap_cause(found);
    /* Most tables flush all the time, and lose little by it. */
    if (found == HF_GAP_FLUSH && call->command->group != GROUP_MAKE)
        note(call, "cells of that time may be missing: %s", cause);
    else if (found)
        warn(call, "cells of that time may be missing: %s", cause);
}
