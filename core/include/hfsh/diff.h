/* Comparing the cells of two datasets, whatever their codecs or their division into files. */
#ifndef HFSH_DIFF_H
#define HFSH_DIFF_H

#include <hfsh/scan.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The parts in which two cells of one column and type can differ. Sequence ids never count. */
enum {
    HF_PART_TIMESTAMP = 1,
    HF_PART_VALUE = 2,
    HF_PART_TAGS = 4,
};

typedef struct {
    size_t size;
    hf_selection selection; /* copied */
    unsigned ignored;       /* a set of parts */
    bool visible;           /* compares what a Scan returns, and not what is stored */
    uint32_t versions;      /* with `visible`, the rest is as in hf_scan_options */
    bool has_now;
    int64_t now_ms;
    bool has_as_of;
    int64_t as_of;
    unsigned *gaps;
    bool allow_gaps;
} hf_diff_options;

typedef struct hf_diff hf_diff;

/* The datasets must outlive it. */
HF_API hf_status hf_diff_create(hf_diff **out, const hf_dataset *a, const hf_dataset *b,
                                const hf_diff_options *options, hf_error *err);

/*
 * Without `a` the cell was added, and without `b` removed; with both, `parts` differ. They are lent
 * for the call. HF_END declines further differences, and a failure stops the comparison.
 */
typedef hf_status hf_diff_visitor(const hf_cell *a, const hf_cell *b, unsigned parts, void *state,
                                  hf_error *err);

typedef struct {
    size_t size;
    uint64_t same, added, removed, changed;
} hf_diff_counts;

/* Compares on all threads. The visitor may be NULL; it runs on the caller's, in key order. */
HF_API hf_status hf_diff_run(hf_diff_counts *counts, hf_diff *diff, hf_diff_visitor *visit,
                             void *state, hf_error *err);
HF_API void hf_diff_free(hf_diff *diff);

#ifdef __cplusplus
}
#endif

#endif
