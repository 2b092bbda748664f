/* Comparing the cells of two datasets on all threads, a range of rows to each. */
#ifndef HF_OPS_DIFF_COMPARE_H
#define HF_OPS_DIFF_COMPARE_H

#include "core/cell/diff.h"
#include "core/ops/diff/side.h"

/*
 * Disorder or a wrong index would show differences that are none, so nothing is emitted before they
 * are ruled out. A side that has them is sorted, and says why; under read rules that is HF_EORDER.
 */
struct hf_diff {
    hf_diff_side sides[2];
    hf_query query;
    unsigned ignored; /* a set of parts */
    uint64_t limit;   /* of the changes that are formatted; all are counted */

    /* A caller may set these three in place of a visitor, to format changes on all threads. */
    hf_status (*format)(hf_buffer *out, const hf_change *change, const void *state, hf_error *err);
    /* Takes what `format` made, in order and on the caller's thread. HF_END declines the rest. */
    hf_status (*emit)(hf_bytes text, void *state, hf_error *err);
    void *state;

    hf_diff_totals totals;
    hf_arena arena;
};

/* Fills the totals. */
hf_status hf_compare(hf_diff *comparison, hf_error *err);

#endif
