/* Telling whether the rows that a load touches are as they were, without keeping their cells. */
#ifndef HF_STAGING_ROW_SUMS_H
#define HF_STAGING_ROW_SUMS_H

#include "core/view/loaded_table.h"

/* Each call gives a new cursor over the cells of the load, in key order. */
typedef struct {
    hf_status (*open)(hf_cursor **out, const void *state, hf_error *err);
    const void *state;
} hf_load_cells;

typedef hf_status hf_row_sum_visitor(hf_bytes row, uint64_t sum, void *state, hf_error *err);

/*
 * For each row of the load, a sum over what a default scan shows of it, without the load and with
 * it. The cells are those that a major compaction leaves, so that one does not change the sum.
 * _RESTORE files hold these sums, so their arithmetic must never change. The visitor may stop it
 * with HF_END.
 */
hf_status hf_sum_rows(const hf_loaded_table *table, hf_load_cells load, int64_t now,
                      hf_row_sum_visitor *visit, void *state, hf_error *err);

#endif
