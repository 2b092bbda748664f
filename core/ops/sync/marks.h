/* Rows that call for a look. A mark is a cell with only a row, so that marks can be sorted. */
#ifndef HF_OPS_SYNC_MARKS_H
#define HF_OPS_SYNC_MARKS_H

#include "core/base/array.h"
#include "core/cell/cell.h"

/* In the place of the timestamp, so that a row's most demanding mark sorts first. */
typedef enum {
    HF_MARK_LISTED,  /* it has a document: delete that if the row is gone */
    HF_MARK_WATCHED, /* send it if it differs from what was sent */
    HF_MARK_TOUCHED, /* send it */
} hf_mark_kind;

typedef HF_ARRAY(hf_cell) hf_marks;

static inline hf_cell hf_mark(hf_bytes row, hf_mark_kind kind)
{
    return (hf_cell){.key = {.row = row, .timestamp = kind, .type = HF_TYPE_PUT}};
}

#endif
