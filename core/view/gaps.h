/* Noticing where flushes and compactions may have dropped what a read of an earlier time needs. */
#ifndef HF_VIEW_GAPS_H
#define HF_VIEW_GAPS_H

#include <hfsh/scan.h>

#include "core/cell/rules.h"
#include "core/dataset/dataset.h"

#define HF_GAPS_OF_COMPACTIONS (HF_GAP_COMPACTION | HF_GAP_MAJOR_COMPACTION)

/* Of the gravest in a set of HF_GAP_*. */
const char *hf_gap_cause(unsigned gaps);

/* Both add to query->as_of.gaps, and fail with table.gaps if the query refuses what they find. */

/* What the selected stores show without being read. */
hf_status hf_note_major_compactions(const hf_dataset *dataset, const hf_query *query,
                                    hf_error *err);
/* Passes on the cells of the file, and looks at them. The query is borrowed. */
hf_status hf_cursor_note_gaps(hf_cursor **out, hf_cursor *input, const hf_dataset *dataset,
                              const hf_store_file *file, const hf_query *query, hf_error *err);

#endif
