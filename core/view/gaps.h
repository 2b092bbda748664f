/* Noticing where flushes and compactions may have dropped what a read of an earlier time needs. */
#ifndef HF_VIEW_GAPS_H
#define HF_VIEW_GAPS_H

#include "core/cell/rules.h"
#include "core/dataset/dataset.h"

/* Both add to query->as_of.gaps, and do nothing without it. */

/* What the selected stores show without being read. */
void hf_note_major_compactions(const hf_dataset *dataset, const hf_query *query);
/* Passes on the cells of the file, and looks at them. The query is borrowed. */
hf_status hf_cursor_note_gaps(hf_cursor **out, hf_cursor *input, const hf_dataset *dataset,
                              const hf_store_file *file, const hf_query *query, hf_error *err);

#endif
