/* Whether cells come in order, and whether they are plain. */
#ifndef HF_CELL_ORDER_H
#define HF_CELL_ORDER_H

#include "core/base/padded.h"
#include "core/cell/cursor.h"

/* Encoded cells share the bytes of the fields that they repeat. */
static HF_ALWAYS_INLINE int hf_compare_fields_padded(hf_bytes a, hf_bytes b)
{
    return a.ptr == b.ptr && a.len == b.len ? 0 : hf_compare_padded(a, b);
}

/* Of padded keys, in one row. */
static HF_ALWAYS_INLINE int hf_compare_names_padded(const hf_key *a, const hf_key *b)
{
    int order = hf_compare_fields_padded(a->family, b->family);
    return order != 0 ? order : hf_compare_padded(a->qualifier, b->qualifier);
}

/* Of padded keys, by HF_ORDER_CELL. */
static HF_ALWAYS_INLINE int hf_compare_columns_padded(const hf_key *a, const hf_key *b)
{
    int order = hf_compare_fields_padded(a->row, b->row);
    return order != 0 ? order : hf_compare_names_padded(a, b);
}

static inline bool hf_cell_is_plain(const hf_cell *cell)
{
    return cell->key.type == HF_TYPE_PUT && cell->tags.len == 0;
}

/* What is known once a padded cell has been added to a batch. `before` is NULL for the first. */
static HF_ALWAYS_INLINE hf_batch_checks hf_check_next_cell(hf_batch_checks known,
                                                           const hf_key *before,
                                                           const hf_cell *cell)
{
    int order = before ? hf_compare_columns_padded(before, &cell->key) : -1;
    if (HF_LIKELY(order < 0))
        return hf_cell_is_plain(cell) ? known : HF_BATCH_SORTED;
    return order == 0 && hf_key_compare_in_column(before, &cell->key) <= 0 ? HF_BATCH_SORTED
                                                                           : HF_BATCH_UNCHECKED;
}

/*
 * Fails with HF_EORDER, naming the file and both keys, if the batch is unsorted or starts before
 * *last. Then holds its last key there, and notes in the batch what it found.
 */
hf_status hf_batch_check_order(hf_held_cell *last, hf_order order, hf_batch *batch, hf_error *err);

#endif
