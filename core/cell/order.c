#include "core/cell/order.h"

static hf_status fail_unsorted(const hf_batch *batch, const hf_key *before, const hf_key *key,
                               hf_error *err)
{
    hf_error_set(err, HF_EORDER, NULL, batch->offset, "cells are out of order: %s comes after %s",
                 hf_show_key(key).text, hf_show_key(before).text);
    hf_error_advise(err, "`hfsh verify` names the mistake, and `hfsh repair` sorts the file");
    hf_error_locate(err, batch->path, -1);
    return HF_EORDER;
}

static hf_batch_checks check_padded(const hf_cell *cells, size_t count)
{
    hf_batch_checks known = hf_check_next_cell(HF_BATCH_PLAIN, NULL, cells);
    for (size_t i = 1; i < count && known != HF_BATCH_UNCHECKED; i++)
        known = hf_check_next_cell(known, &cells[i - 1].key, &cells[i]);
    return known;
}

hf_status hf_batch_check_order(hf_held_cell *last, hf_order order, hf_batch *batch, hf_error *err)
{
    const hf_cell *cells = batch->cells;
    if (batch->count == 0)
        return HF_OK;
    if (last->present && hf_key_compare_by(order, &last->cell.key, &cells->key) > 0)
        return fail_unsorted(batch, &last->cell.key, &cells->key, err);
    if (!batch->padded || order != HF_ORDER_CELL)
        batch->known = HF_BATCH_UNCHECKED;
    else if (batch->known == HF_BATCH_UNCHECKED)
        batch->known = check_padded(cells, batch->count);
    for (size_t i = 1; batch->known == HF_BATCH_UNCHECKED && i < batch->count; i++) {
        if (HF_UNLIKELY(hf_key_compare_by(order, &cells[i - 1].key, &cells[i].key) > 0))
            return fail_unsorted(batch, &cells[i - 1].key, &cells[i].key, err);
    }
    return hf_hold_key(last, &cells[batch->count - 1].key, err);
}
