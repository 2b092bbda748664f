/* A cell goes through a sort or a run with its origin as a number before its tags. */
#ifndef HF_SORT_ORIGIN_H
#define HF_SORT_ORIGIN_H

#include "core/base/array.h"
#include "core/base/wire.h"
#include "core/cell/cursor.h"

/* Room for the batch's tags with their origins, or NULL. */
static inline uint8_t *hf_origins_reserve(hf_buffer *tags, const hf_batch *batch)
{
    size_t size = batch->count * HF_VARINT_MAX;
    for (size_t i = 0; i < batch->count; i++)
        size += batch->cells[i].tags.len;
    return hf_buffer_reserve(tags, size);
}

/* Moves the cell's tags to that room, and returns what is left of it. Empty tags stand for 0. */
static inline uint8_t *hf_origin_add(uint8_t *room, hf_cell *cell, uint32_t origin)
{
    if (origin == 0 && cell->tags.len == 0)
        return room;
    uint8_t *end = hf_bytes_put(hf_store_uvar(room, origin), cell->tags);
    cell->tags = hf_bytes_at(room, (size_t)(end - room));
    return end;
}

typedef HF_ARRAY(uint32_t) hf_origin_list;

/* Takes them off again, into the list, which becomes batch->inputs. */
static inline hf_status hf_origins_remove(hf_batch *batch, hf_origin_list *origins, hf_error *err)
{
    HF_TRY(HF_ARRAY_RESERVE(origins, batch->count, err));
    batch->inputs = origins->items;
    for (size_t i = 0; i < batch->count; i++) {
        hf_bytes *tags = &batch->cells[i].tags;
        batch->inputs[i] = 0;
        if (tags->len == 0)
            continue;
        hf_wire wire = hf_wire_over(*tags);
        batch->inputs[i] = (uint32_t)hf_wire_uvar(&wire);
        *tags = hf_bytes_after(*tags, (size_t)(wire.at - tags->ptr));
    }
    return HF_OK;
}

#endif
