/* One file of a dataset as a cursor. */
#ifndef HF_VIEW_FILE_ROWS_H
#define HF_VIEW_FILE_ROWS_H

#include "core/cell/selection.h"
#include "core/view/inputs.h"
#include "core/view/read_counts.h"

/*
 * The input's rows for a merge, with the sequence ids that a store gives them. For a Get or Scan,
 * nothing if HBase would pass over the file. A Get may get only the columns that it
 * needs. The query is borrowed, and `counts` may be NULL.
 */
hf_status hf_file_rows(hf_cursor **out, const hf_dataset *dataset, const hf_input *input,
                       const hf_query *query, hf_read_counts *counts, hf_error *err);

/*
 * What makes HBase pass over the file for a Get or Scan: "time range", "bloom filter",
 * HF_SKIPPED_AS_HISTORICAL or NULL.
 */
hf_status hf_file_skipped_by(const char **reason, const hf_dataset *dataset,
                             const hf_store_file *file, const hf_query *query, hf_error *err);

/* What to seek to: a bound beyond the file's own is dropped, so that no block escapes notice. */
hf_row_range hf_file_bounds(const hf_store_file *file, hf_row_range rows);

/* How many of these sorted cells have a row before this one. */
size_t hf_cells_before(const hf_cell *cells, size_t count, hf_bytes row);
/* Drops the cells of a sorted batch that lie outside the rows. */
void hf_batch_trim(hf_batch *batch, hf_row_range rows);

/* ---- wanted_key.c ---- */

/*
 * In the selection's one row, the start of the first column from that of `key` on which the read
 * needs: one that it names, or the empty one of such a family, which has the family's markers.
 * It borrows from the selection. HF_END if there is none.
 */
hf_status hf_next_wanted_key(hf_key *wanted, const hf_selection *selection, const hf_key *key);

#endif
