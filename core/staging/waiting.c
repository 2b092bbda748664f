#include "core/staging/waiting.h"

#define RUN_SIZE (32 * HF_KIB)

static hf_status write_run(hf_waiting_cells *waiting, hf_runs *runs, hf_error *err)
{
    HF_TRY(hf_buffer_check(&waiting->records, err));
    HF_TRY(hf_context_check(runs->context, err));
    HF_TRY(HF_ARRAY_PUSH(&waiting->runs, runs->list.count, err));
    HF_TRY(hf_runs_begin(runs, err));
    hf_buffer packed = {0};
    hf_status status = hf_run_pack(&packed, hf_buffer_bytes(&waiting->records), err);
    if (status == HF_OK)
        status = hf_runs_write(runs, hf_buffer_bytes(&packed), err);
    hf_buffer_release(&packed);
    waiting->records.len = 0;
    if (waiting->records.capacity > 2 * RUN_SIZE)
        hf_buffer_release(&waiting->records);
    return status;
}

hf_status hf_waiting_add(hf_waiting_cells *waiting, hf_runs *runs, const hf_batch *batch,
                         hf_error *err)
{
    for (size_t i = 0; i < batch->count; i++) {
        hf_record_append(&waiting->records, &batch->cells[i]);
        if (waiting->records.len >= RUN_SIZE)
            HF_TRY(write_run(waiting, runs, err));
    }
    return hf_buffer_check(&waiting->records, err);
}

typedef struct {
    const hf_waiting_cells *waiting;
    const hf_runs *runs;
    bool has_lent_rest;
} reading;

static hf_status supply_rest(hf_bytes *records, void *state, hf_error *err)
{
    reading *self = state;
    (void)err;
    if (self->has_lent_rest)
        return HF_END;
    self->has_lent_rest = true;
    *records = hf_buffer_bytes(&self->waiting->records);
    return HF_OK;
}

static void leave(void *state)
{
    (void)state;
}

/* What has not filled a run is still in memory, so a few cells need no temporary file. */
static hf_status open_part(hf_cursor **out, size_t index, void *state, hf_error *err)
{
    reading *self = state;
    const hf_row_range all = {0};
    if (index < self->waiting->runs.count)
        return hf_runs_read(out, self->runs, self->waiting->runs.items[index], all, err);
    return hf_cursor_over_records(out, &self->runs->by, all, supply_rest, self, leave, err);
}

hf_status hf_waiting_read(hf_cursor **out, const hf_waiting_cells *waiting, const hf_runs *runs,
                          hf_error *err)
{
    reading *self = malloc(sizeof *self);
    if (!self)
        return hf_fail_memory(err);
    *self = (reading){waiting, .runs = runs};
    return hf_cursor_chain(out, waiting->runs.count + 1, open_part, self, free, err);
}

void hf_waiting_release(hf_waiting_cells *waiting)
{
    hf_buffer_release(&waiting->records);
    free(waiting->runs.items);
    *waiting = (hf_waiting_cells){0};
}
