/* What hf_verify is asked to check, and what it is told about the table and the loader. */
#ifndef HF_OPS_VERIFY_STATE_REQUEST_H
#define HF_OPS_VERIFY_STATE_REQUEST_H

#include "core/ops/verify/state/loader_options.h"
#include "core/ops/verify/state/manifest.h"
#include "core/ops/verify/state/report.h"

/* All of it is borrowed, for as long as the report lasts. */
typedef struct {
    const char *const *paths;
    size_t path_count;
    hf_layout layout; /* HF_LAYOUT_STAGING takes a directory as the loader's, whatever it holds */

    /* The table that the files are meant for. Each part may be NULL. */
    const hf_schema *schema;
    const hf_splits *splits;
    const char *table_path; /* its directory, for the region chain and the present files */
    const char *table_name; /* it picks a table under a root, or in multi-table output */
    bool table_is_missing;  /* the loader would have to create it */
    hf_log_options logs;    /* of that table, and of any that the paths name */

    hf_loader_options loader; /* start from hf_loader_defaults */
    bool for_load;            /* the paths are meant for the loader, even if no table is given */
    int64_t now;              /* in ms */
    bool loaded; /* the paths are kept copies of what has been loaded into table_path */
    const hf_manifest *manifests; /* of more loads into it */
    size_t manifest_count;
    bool counts_changes; /* fills hf_load.changes, for which more rows are read */

    const char *context_words; /* quoted options that give `repair` the same context, or NULL */
    hf_bytes known_summaries;  /* lines from hf_verify_part, in any order */
} hf_verify_request;

#endif
