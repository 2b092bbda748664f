#include "core/cell/as_of.h"

hf_as_of hf_as_of_time(int64_t time)
{
    hf_timestamp_class class = hf_timestamp_classify(time);
    hf_as_of as_of = {true, class.kind == HF_TIMESTAMP_DATE, class.time, .gaps = NULL};
    for (hf_time_unit unit = 0; unit < HF_TIME_UNIT_COUNT; unit++) {
        if (!as_of.is_date || !hf_time_convert(&as_of.in_unit[unit], class.time, class.unit, unit))
            as_of.in_unit[unit] = class.time;
    }
    return as_of;
}

bool hf_as_of_excludes(const hf_as_of *as_of, int64_t timestamp)
{
    if (!as_of->is_set)
        return false;
    hf_timestamp_class class = hf_timestamp_classify(timestamp);
    return class.time > as_of->in_unit[class.unit];
}

static hf_status drop_later(hf_batch *batch, void *state, hf_error *err)
{
    (void)err;
    size_t kept = 0;
    bool is_later = false;
    int64_t judged = 0;
    for (size_t i = 0; i < batch->count; i++) {
        /* The cells of a row mostly share their timestamp. */
        int64_t timestamp = batch->cells[i].key.timestamp;
        if (i == 0 || timestamp != judged)
            is_later = hf_as_of_excludes(state, timestamp);
        judged = timestamp;
        if (is_later)
            continue;
        if (kept != i) {
            batch->cells[kept] = batch->cells[i];
            if (batch->inputs)
                batch->inputs[kept] = batch->inputs[i];
        }
        kept++;
    }
    batch->count = kept;
    return HF_OK;
}

hf_status hf_cursor_as_of(hf_cursor **out, hf_cursor *input, const hf_as_of *as_of, hf_error *err)
{
    if (as_of->is_set)
        return hf_cursor_rewrite_with(out, input, drop_later, as_of, sizeof *as_of, NULL, err);
    *out = input;
    return HF_OK;
}
