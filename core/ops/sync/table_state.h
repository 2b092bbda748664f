/*
 * What a table held at one moment: its regions, the names of their files, and the sequence ids of
 * the unflushed edits. The JSON is the "regions" of a checkpoint; see hfsh-sync(1).
 */
#ifndef HF_OPS_SYNC_TABLE_STATE_H
#define HF_OPS_SYNC_TABLE_STATE_H

#include <jansson.h>

#include "core/dataset/logs/unflushed.h"

typedef struct {
    const char *name;
    hf_row_range rows;
    int64_t newest;  /* the greatest sequence id of a file or an edit, or -1 */
    hf_id_set edits; /* the log entries that were read, back to the oldest unflushed one */
    json_t *stores;  /* by family in \xHH form: {"flushed": id, "files": {name: size or null}} */
} hf_region_state;

/* {0} is the state of a table without regions. */
typedef struct {
    json_t *json;
    HF_ARRAY(hf_region_state) regions; /* by start key */
    hf_arena arena;
} hf_table_state;

/* Both fill an empty state. Release it even if they fail. `unflushed` may be NULL. */
hf_status hf_table_state_take(hf_table_state *table_state, const hf_dataset *table,
                              const hf_unflushed *unflushed, const hf_selection *selection,
                              hf_error *err);
/* HF_EDATA if it is malformed, or contradicts itself. */
hf_status hf_table_state_parse(hf_table_state *table_state, json_t *json, hf_error *err);
void hf_table_state_release(hf_table_state *table_state);

/* `region` is a position among the table's. */
typedef hf_status hf_unflushed_visitor(const hf_cell *cell, size_t region, void *state,
                                       hf_error *err);
hf_status hf_each_unflushed_cell(const hf_dataset *table, hf_unflushed_visitor *visit, void *state,
                                 hf_error *err);

/* The HFile at the end of any link and reference in a store file's name. */
hf_bytes hf_hfile_name(const char *name);
/* Bytes in \xHH form, or NULL if the arena fails. */
const char *hf_arena_escape(hf_arena *arena, hf_bytes bytes);

#endif
