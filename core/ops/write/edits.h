/* Writing the shell's edits, which are in key order and, of equal keys, the latest first. */
#ifndef HF_OPS_WRITE_EDITS_H
#define HF_OPS_WRITE_EDITS_H

#include "core/cell/cursor.h"
#include "core/schema/schema.h"

/* Walks the edits beside the merged cells. It borrows both, and needs no freeing. */
typedef struct {
    hf_cursor base;
    hf_cursor *input;
    const hf_cell *edits;
    size_t edit_count, next;
    bool is_written;
} hf_edited_cursor;

/* Of the cells with an edit's key, only the last edit is kept, so that no load can lose the tie. */
hf_edited_cursor hf_cursor_drop_replaced(hf_cursor *input, const hf_cell *edits, size_t count);

/* A file gives its edits one sequence id, and so cannot say which of them came first. */
hf_status hf_edits_check_order(const hf_cell *edits, size_t count, const hf_schema *schema,
                               hf_error *err);

#endif
