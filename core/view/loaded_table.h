/* A table as it will be once a staging directory has been loaded into it. */
#ifndef HF_VIEW_LOADED_TABLE_H
#define HF_VIEW_LOADED_TABLE_H

#include "core/view/read.h"

typedef struct {
    const hf_dataset *dataset;
    const hf_dataset *load; /* NULL for the table as it is */
} hf_loaded_table;

/* What batch.inputs says of a cell that a load brings. */
#define HF_FROM_LOAD UINT32_MAX

/* As hf_dataset_merge. The load's cells win their ties. */
hf_status hf_loaded_table_merge(hf_cursor **out, const hf_input **inputs,
                                const hf_loaded_table *table, const hf_query *query,
                                hf_read_counts *counts, hf_error *err);

/* The sequence id that a further load gets; 0 if it gets none, and so loses its ties. */
uint64_t hf_next_load_seqid(const hf_loaded_table *table);

/* Merges the cells of a load, under this sequence id, into the stored ones. */
hf_status hf_cursor_add_load(hf_cursor **out, hf_cursor *stored, hf_cursor *load, uint64_t seqid,
                             hf_error *err);

/* ---- some_rows.c ---- */

/*
 * The stored cells of just those rows in which `rows` has a cell. It seeks over wide gaps, and
 * reads through narrow ones. The table and the query are borrowed.
 */
hf_status hf_loaded_table_some_rows(hf_cursor **out, hf_cursor *rows, const hf_loaded_table *table,
                                    const hf_query *query, hf_error *err);

#endif
