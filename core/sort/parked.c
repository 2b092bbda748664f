#include "core/sort/parked.h"

#define PIECE_SIZE (4 * HF_KIB)
#define PIECE_CELLS 64

hf_status hf_park_batch(hf_parked_batch *parked, hf_parking *parking, const hf_batch *batch,
                        hf_error *err)
{
    hf_buffer *records = &parking->records;
    records->len = parking->packed.len = 0;
    for (size_t i = 1, first = 0; i <= batch->count; i++) {
        hf_record_append(records, &batch->cells[i - 1]);
        if (records->len < PIECE_SIZE && i - first < PIECE_CELLS && i < batch->count)
            continue;
        HF_TRY(hf_buffer_check(records, err));
        HF_TRY(hf_run_pack(&parking->packed, hf_buffer_bytes(records), err));
        records->len = 0;
        first = i;
    }
    parking->runs.list.count = parking->runs.marks.count = 0;
    HF_TRY(hf_runs_begin(&parking->runs, err));
    HF_TRY(hf_runs_write(&parking->runs, hf_buffer_bytes(&parking->packed), err));
    parked->whole = parked->unread = parking->runs.list.items[0];
    parked->model = (hf_batch){
        .path = batch->path, .offset = batch->offset, .padded = true, .known = batch->known};
    return HF_OK;
}

hf_status hf_parked_next(hf_batch *batch, hf_parked_batch *parked, hf_parking *parking,
                         hf_error *err)
{
    if (parked->unread.start == parked->unread.end)
        return HF_END;
    HF_TRY(HF_ARRAY_RESERVE(&parked->cells, PIECE_CELLS, err));
    HF_TRY(hf_runs_read_block(&parked->records, &parking->packed, &parking->runs, &parked->unread,
                              err));
    if (parked->unread.start == parked->unread.end)
        hf_runs_discard(&parking->runs, &parked->whole);
    *batch = parked->model;
    batch->cells = parked->cells.items;
    const uint8_t *end = parked->records.ptr + parked->records.len;
    for (const uint8_t *at = parked->records.ptr; at < end && batch->count < PIECE_CELLS;)
        at = hf_record_read(&batch->cells[batch->count++], at, &parking->runs.by.known);
    return HF_OK;
}

size_t hf_parked_memory(const hf_parked_batch *parked)
{
    return parked->records.capacity + parked->cells.capacity * sizeof(hf_cell);
}

void hf_parked_release(hf_parked_batch *parked)
{
    hf_buffer_release(&parked->records);
    free(parked->cells.items);
    *parked = (hf_parked_batch){0};
}

void hf_parking_release(hf_parking *parking)
{
    hf_runs_release(&parking->runs);
    hf_buffer_release(&parking->records);
    hf_buffer_release(&parking->packed);
}
