/* What timestamps stand for, and how their dates are spread; {0} is an empty census. */
#ifndef HF_OPS_STATS_TIME_CENSUS_H
#define HF_OPS_STATS_TIME_CENSUS_H

#include "core/base/array.h"
#include "core/cell/cursor.h"
#include "core/time/timestamp.h"

typedef struct {
    uint32_t minute; /* since 1970 */
    uint32_t count;
} hf_minute_count;

typedef struct {
    uint64_t count;
    int64_t min, max;
    /* By whether they are inverted, by kind and by unit, which is 0 for all but dates. */
    uint64_t classes[2][HF_TIMESTAMP_KIND_COUNT][HF_TIME_UNIT_COUNT];

    HF_ARRAY(hf_minute_count) recent; /* dates that have yet to be absorbed */
    struct hf_date_counts *dates;
} hf_time_census;

hf_status hf_time_census_add(hf_time_census *census, const hf_batch *batch, hf_error *err);
/* Moves what was added to `part` to `total`. */
hf_status hf_time_census_absorb(hf_time_census *total, hf_time_census *part, hf_error *err);

typedef struct {
    char name[20]; /* the start of a date: "2023", "2023-11" and so on to "2023-11-14 22:13" */
    uint64_t count;
} hf_period;

#define HF_MAX_PERIODS 120

/*
 * The absorbed dates, real ones for the inverted, by the shortest of year, month, day, hour and
 * minute that fills no more than a screen. Empty periods are left out. Returns their number.
 */
size_t hf_time_census_periods(hf_period periods[HF_MAX_PERIODS], const hf_time_census *census);

void hf_time_census_release(hf_time_census *census);

#endif
