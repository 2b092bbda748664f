/* What a table holds where an import is about to put its totals. */
#ifndef HF_OPS_IMPORT_EXISTING_H
#define HF_OPS_IMPORT_EXISTING_H

#include "core/cell/masks.h"
#include "core/ops/import/columns.h"
#include "core/view/read.h"

typedef struct {
    hf_query query;
    hf_cursor *cursor;
    const hf_cell *next; /* NULL at the end */
} hf_existing_scan;

/* Start from {.table, .columns}, which it borrows. It must not move once it has been asked. */
typedef struct {
    const hf_dataset *table;
    const hf_columns *columns;

    hf_arena arena;
    hf_existing_scan visible, raw;
    hf_masks masks;
    hf_held_cell owner_of_masks; /* has the row and family that they are of */
} hf_existing;

/*
 * Lends what a Get would show in the total's column, or NULL. Totals must come in key order, one to
 * a column. Fails if the total, once loaded, would not take that cell's place, or has its timestamp
 * and so was probably added before.
 */
hf_status hf_existing_find(const hf_cell **found, hf_existing *existing, const hf_cell *total,
                           hf_error *err);
void hf_existing_release(hf_existing *existing);

#endif
