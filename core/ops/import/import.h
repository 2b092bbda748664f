/*
 * Delimited rows to a staging directory. On one machine that is hf_import_read and then
 * hf_import_write. A cluster runs hf_import_map on each part of the input, and for each region
 * hf_import_gather and hf_import_write.
 */
#ifndef HF_OPS_IMPORT_IMPORT_H
#define HF_OPS_IMPORT_IMPORT_H

#include "core/cell/cursor.h"
#include "core/cell/policy.h"
#include "core/ops/import/combine.h"
#include "core/ops/import/reader.h"
#include "core/sort/duplicates.h"
#include "core/sort/sorter.h"
#include "core/staging/staging.h"

/* Where the cells go. It borrows all that it points to. */
typedef struct {
    const char *path; /* NULL to check and count, but write nothing */
    hf_splits splits;
    size_t regions;             /* if not 0, this many even ones take the place of `splits` */
    hf_staging_options staging; /* `splits` go before those of its table */
    hf_duplicates duplicates;
    bool earliest_keeps_first; /* with HF_DUPLICATES_LAST, which then spares earliest columns */
    bool checks_row_key;       /* if it was assumed, one key with two values is an error */
    uint32_t versions;         /* how many of a column to write; 0 for what `policies` say */
    hf_policies policies;
    const hf_dataset *existing; /* what to combine with, or NULL */
} hf_import_target;

/* Start from {.context, .options, .target}. What has been done so far can be read from the rest. */
typedef struct {
    hf_context *context;
    hf_import_options options;
    hf_import_target target;

    hf_import_counts counts;
    uint64_t duplicates, surplus_versions;
    hf_combine_counts combined;
    hf_staging_summary written;

    hf_import_reader *reader;
    hf_sorter *sorter;
    hf_staging *staging;
    hf_arena arena;
} hf_import;

/* Finds what faults it can without reading the data. */
hf_status hf_import_open(hf_import *import, hf_error *err);
/* Reads the inputs, and settles target.splits. Unless `keep` is set, that is all it is for. */
hf_status hf_import_read(hf_import *import, bool keep, hf_error *err);
/* Reads the inputs into the frames that shuffle.h describes. */
hf_status hf_import_map(hf_import *import, hf_record_sink *emit, void *state, hf_error *err);
/* Reads one region's frames from a file or "-". */
hf_status hf_import_gather(hf_import *import, const char *path, size_t region, hf_error *err);
/* Sorts, folds and writes what was read or gathered. */
hf_status hf_import_write(hf_import *import, hf_error *err);
void hf_import_release(hf_import *import);

/* ---- versions.c ---- */

/*
 * Of sorted Puts with distinct keys, passes the first `limit` of each column, or if that is 0, as
 * many as its family's policy keeps. *dropped must outlive the cursor.
 */
hf_status hf_cursor_newest_versions(hf_cursor **out, hf_cursor *input, uint32_t limit,
                                    hf_policies policies, uint64_t *dropped, hf_error *err);

/* ---- region_writers.c ---- */

/* Folding and writing an import's sorted cells, with ranges of regions side by side. */

/* The sorter must be finished. Without a staging, the cells are only counted. */
hf_status hf_import_write_regions(hf_import *import, hf_error *err);

#endif
