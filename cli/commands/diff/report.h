/* What `diff` prints: the changes as they are found, and then their summary. */
#ifndef CLI_COMMANDS_DIFF_REPORT_H
#define CLI_COMMANDS_DIFF_REPORT_H

#include "cli/output/output.h"
#include "core/ops/diff/compare.h"
#include "core/ops/diff/profile.h"
#include "core/text/format.h"

/* Start from {call, names, style, json}. */
struct diff_report {
    struct invocation *call;
    const char *names[2];
    hf_cell_style style;
    bool json;
    bool started;
};

/* An hf_diff's `format` and `emit`, whose state is a diff_report. */
hf_status format_change(hf_buffer *out, const hf_change *change, const void *state, hf_error *err);
hf_status emit_changes(hf_bytes text, void *state, hf_error *err);
hf_status finish_diff_report(struct diff_report *report, const hf_diff_totals *totals,
                             hf_error *err);

hf_status print_contrasts(const struct diff_report *report, const hf_contrasts *contrasts,
                          hf_error *err);

#endif
