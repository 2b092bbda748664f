#include "core/ops/stats/time_census.h"

#define MS_PER_MINUTE 60000
#define MINUTES_PER_DAY 1440
/* No timestamp is taken for a date after 2099. */
#define DAYS (131 * 366)
#define MINUTES 2048
#define SCREENFUL 24

struct hf_date_counts {
    uint32_t first_minute, last_minute;
    uint64_t days[DAYS];
    uint64_t minutes[MINUTES]; /* modulo their number, so they serve only a short span */
};

static hf_status add_run(hf_time_census *census, int64_t timestamp, uint32_t count, hf_error *err)
{
    census->min = census->count ? HF_MIN(census->min, timestamp) : timestamp;
    census->max = census->count ? HF_MAX(census->max, timestamp) : timestamp;
    census->count += count;
    hf_timestamp_class class = hf_timestamp_classify(timestamp);
    census->classes[class.inverted][class.kind][class.unit] += count;

    int64_t ms = class.time;
    if (class.kind != HF_TIMESTAMP_DATE ||
        (class.unit != HF_TIME_MS && !hf_time_convert(&ms, class.time, class.unit, HF_TIME_MS)))
        return HF_OK;
    hf_minute_count run = {(uint32_t)(ms / MS_PER_MINUTE), count};
    hf_minute_count *last =
        census->recent.count ? &census->recent.items[census->recent.count - 1] : NULL;
    if (!last || last->minute != run.minute || last->count > UINT32_MAX - count)
        return HF_ARRAY_PUSH(&census->recent, run, err);
    last->count += count;
    return HF_OK;
}

hf_status hf_time_census_add(hf_time_census *census, const hf_batch *batch, hf_error *err)
{
    for (size_t start = 0, end = 0; start < batch->count; start = end) {
        int64_t timestamp = batch->cells[start].key.timestamp;
        while (end < batch->count && batch->cells[end].key.timestamp == timestamp)
            end++;
        HF_TRY(add_run(census, timestamp, (uint32_t)(end - start), err));
    }
    return HF_OK;
}

static hf_status absorb_dates(hf_time_census *total, const hf_time_census *part, hf_error *err)
{
    if (part->recent.count > 0 && !total->dates) {
        total->dates = calloc(1, sizeof *total->dates);
        if (!total->dates)
            return hf_fail_memory(err);
        total->dates->first_minute = UINT32_MAX;
    }
    struct hf_date_counts *dates = total->dates;
    for (size_t i = 0; i < part->recent.count; i++) {
        hf_minute_count run = part->recent.items[i];
        dates->first_minute = HF_MIN(dates->first_minute, run.minute);
        dates->last_minute = HF_MAX(dates->last_minute, run.minute);
        dates->days[run.minute / MINUTES_PER_DAY] += run.count;
        dates->minutes[run.minute % MINUTES] += run.count;
    }
    return HF_OK;
}

hf_status hf_time_census_absorb(hf_time_census *total, hf_time_census *part, hf_error *err)
{
    if (part->count == 0)
        return HF_OK;
    HF_TRY(absorb_dates(total, part, err));
    total->min = total->count ? HF_MIN(total->min, part->min) : part->min;
    total->max = total->count ? HF_MAX(total->max, part->max) : part->max;
    total->count += part->count;
    for (size_t inverted = 0; inverted < 2; inverted++) {
        for (size_t kind = 0; kind < HF_TIMESTAMP_KIND_COUNT; kind++) {
            for (size_t unit = 0; unit < HF_TIME_UNIT_COUNT; unit++)
                total->classes[inverted][kind][unit] += part->classes[inverted][kind][unit];
        }
    }
    memset(part->classes, 0, sizeof part->classes);
    part->count = part->recent.count = 0;
    return HF_OK;
}

/* Groups the dates by the first `length` characters of their text. 0 if that takes too many. */
static size_t group(hf_period *periods, size_t most, const struct hf_date_counts *dates, int length)
{
    bool by_minute = length > (int)strlen("2023-11-14");
    if (by_minute && dates->last_minute - dates->first_minute >= MINUTES)
        return 0;
    uint32_t step = by_minute ? 1 : MINUTES_PER_DAY;
    size_t count = 0;
    for (uint32_t at = dates->first_minute / step; at <= dates->last_minute / step; at++) {
        hf_period period = {.count = by_minute ? dates->minutes[at % MINUTES] : dates->days[at]};
        if (period.count == 0)
            continue;
        hf_shown date = hf_show_date((int64_t)at * step * MS_PER_MINUTE, HF_TIME_MS);
        memcpy(period.name, date.text, (size_t)length);
        if (count > 0 && strcmp(periods[count - 1].name, period.name) == 0)
            periods[count - 1].count += period.count;
        else if (count == most)
            return 0;
        else
            periods[count++] = period;
    }
    return count;
}

size_t hf_time_census_periods(hf_period periods[HF_MAX_PERIODS], const hf_time_census *census)
{
    static const char *const shapes[] = {"2023-11-14 22:13", "2023-11-14 22", "2023-11-14",
                                         "2023-11", "2023"};
    size_t count = 0;
    for (size_t i = 0; i < HF_COUNT(shapes) && census->dates && count == 0; i++) {
        size_t most = i + 1 < HF_COUNT(shapes) ? SCREENFUL : HF_MAX_PERIODS;
        count = group(periods, most, census->dates, (int)strlen(shapes[i]));
    }
    return count;
}

void hf_time_census_release(hf_time_census *census)
{
    free(census->recent.items);
    free(census->dates);
    *census = (hf_time_census){0};
}
