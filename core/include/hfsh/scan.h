/* Reading a dataset as HBase would. */
#ifndef HFSH_SCAN_H
#define HFSH_SCAN_H

#include <hfsh/dataset.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Why the answer for an earlier time may lack cells. HBase has no record of what it drops. */
enum {
    HF_GAP_FLUSH = 1,            /* a flush met later cells, and dropped any that they hid */
    HF_GAP_COMPACTION = 2,       /* so did a compaction */
    HF_GAP_MAJOR_COMPACTION = 4, /* one has run since, and left no trace of deleted cells */
};

typedef struct {
    size_t size;
    hf_selection selection; /* copied */
    uint32_t versions;      /* of each column; default 1, and UINT32_MAX for all */
    bool raw;               /* as a raw Scan: delete markers and what they mask too */
    bool stored;            /* every cell, with no rule applied and no MOB value fetched */
    bool has_now;           /* by default, TTLs go by the clock */
    int64_t now_ms;
    bool has_as_of; /* reads as if no cell or marker stamped after `as_of` had been written */
    int64_t as_of;  /* an inverted timestamp counts by its real time */
    unsigned *gaps; /* NULL, or a set to which such a read adds HF_GAP_* until it ends */
    bool reversed;  /* the selected rows come last first, each with its cells in order */
    /* In the language of HBase's shell. For a mistake, the error's offset is its place here. */
    hf_bytes filter;
    bool allow_gaps; /* otherwise a gap that a compaction has left fails the read */
} hf_scan_options;

/*
 * The cells that a Scan returns, in its order. A part of the dataset that cannot be read fails the
 * cursor: the answer is never cut short. Of stored cells with equal keys, the winner comes first.
 */
HF_API hf_status hf_dataset_scan(hf_cursor **out, const hf_dataset *dataset,
                                 const hf_scan_options *options, hf_error *err);
/* The same for one row, found through the regions, the indexes and the bloom filters. */
HF_API hf_status hf_dataset_get(hf_cursor **out, const hf_dataset *dataset, hf_bytes row,
                                const hf_scan_options *options, hf_error *err);

#ifdef __cplusplus
}
#endif

#endif
