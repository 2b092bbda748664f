/* What `get`, `scan` and `versions` share: a query as options put it, and the data to ask. */
#ifndef CLI_OPTIONS_QUERY_H
#define CLI_OPTIONS_QUERY_H

#include "cli/options/as_of.h"
#include "cli/options/cell_printer.h"
#include "cli/options/dataset.h"
#include "cli/options/select.h"
#include "core/view/scan.h"

/* --versions --now */
extern const struct option_spec query_options[];
/* --raw */
extern const struct option_spec raw_options[];

/* The selection, --limit, --versions, --now and --raw, as a Get or Scan. */
hf_status read_scan_options(hf_scan_options *options, uint64_t *limit, struct invocation *call,
                            hf_error *err);

struct query_request {
    hf_scan_options options;
    hf_query query;                 /* what they come to */
    uint64_t cell_limit, row_limit; /* or NO_LIMIT */
    hf_cell_style style;
    hf_dataset *dataset;
};

/*
 * Reads the options and the arguments PATH [ROW [COLUMN...]], and opens the dataset, which the
 * caller frees even after a failure.
 */
hf_status open_query(struct query_request *request, struct invocation *call, hf_error *err);

#endif
