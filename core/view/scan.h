/* From the public API's options to a query. */
#ifndef HF_VIEW_SCAN_H
#define HF_VIEW_SCAN_H

#include "core/view/read.h"

/* The query borrows from the arena. It fails if the dataset cannot answer it. */
hf_status hf_query_for_scan(hf_query *query, const hf_dataset *dataset,
                            const hf_scan_options *options, hf_arena *arena, hf_error *err);
/* The same without a dataset, for options of this release. */
hf_status hf_query_of(hf_query *query, const hf_scan_options *options, hf_arena *arena,
                      hf_error *err);
/* Refuses a family that the table lacks, as HBase does: no answer would pass for an absent value.
 */
hf_status hf_check_families(const hf_dataset *dataset, const hf_selection *selection,
                            hf_error *err);

#endif
