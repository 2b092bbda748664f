/* Why a Get or Scan shows each stored cell, or does not. */
#ifndef HF_VIEW_EXPLAIN_H
#define HF_VIEW_EXPLAIN_H

#include "core/view/inputs.h"

typedef struct {
    const hf_cell *cell; /* a MOB reference is resolved if some number of versions shows it */
    hf_verdict verdict;
    hf_origin origin;
    hf_origin cause;  /* of the marker that masks it, or of the cell that it lost a tie to */
    hf_tie_break tie; /* DUPLICATE */
    uint32_t version; /* SHOWN and BEYOND_REQUEST: its place in the column, from 1 */
    /* Instead of the verdict: what makes HBase miss it, as hf_file_skipped_by says; or NULL. */
    const char *skipped_by;
} hf_judged_cell;

typedef hf_status hf_judged_visitor(const hf_judged_cell *judged, void *state, hf_error *err);

/*
 * Visits every stored cell of the selected rows and columns, with the family markers that bear on
 * them. The query is a Get or a Scan. The visitor may stop it with HF_END.
 */
hf_status hf_dataset_explain(const hf_dataset *dataset, const hf_query *query,
                             hf_judged_visitor *visit, void *state, hf_error *err);

#endif
