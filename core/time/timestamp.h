/*
 * Timestamps and the times that they stand for. HBase orders a timestamp and nothing more;
 * applications put a date there in one of five units, or Long.MAX minus that ("inverted"), so that
 * the earliest value wins. Dates are in UTC. Text that is refused gives HF_EUSAGE and the reason.
 */
#ifndef HF_TIME_TIMESTAMP_H
#define HF_TIME_TIMESTAMP_H

#include "core/base/escape.h"

typedef enum {
    HF_TIME_MS,
    HF_TIME_S,
    HF_TIME_US,
    HF_TIME_NS,
    HF_TIME_COMPACT, /* yyyyMMddHHmmss as a number */
} hf_time_unit;

#define HF_TIME_UNIT_COUNT 5

/* By hf_time_unit: "ms", "s", "us", "ns", "compact"; ends with NULL. */
extern const char *const hf_time_unit_names[];
/* By hf_time_unit, for sentences: "milliseconds" and so on. */
extern const char *const hf_time_unit_words[];

/* ---- Typed times ---- */

/*
 * A number, taken as it is; a date, `now` or `now-DURATION`, turned into a number in `unit`, which
 * drops any finer fraction; `MAX`; or `MAX-T` with T any of the others.
 */
hf_status hf_time_parse(int64_t *value, hf_bytes text, hf_time_unit unit, hf_error *err);
/* Milliseconds, not negative: 86400000, or with units (ms s m h d w) 90s, 7d, 1h30m, "2 days". */
hf_status hf_duration_parse(int64_t *milliseconds, hf_bytes text, hf_error *err);
/* The wall clock. */
int64_t hf_time_now(hf_time_unit unit);
/* False if the time is no date in `from`, or `to` cannot hold it. Rounds down. */
bool hf_time_convert(int64_t *converted, int64_t time, hf_time_unit from, hf_time_unit to);

/* ---- Inversion ---- */

/* Timestamps from here up are taken for inverted. Plain nanoseconds get here in the year 2116. */
#define HF_FIRST_INVERTED (INT64_MAX / 2 + 1)

static inline bool hf_timestamp_is_inverted(int64_t timestamp)
{
    return timestamp >= HF_FIRST_INVERTED && timestamp != INT64_MAX;
}

/* What --earliest stores: Long.MAX - time. Refuses a time below 1, or one already inverted. */
hf_status hf_timestamp_invert(int64_t *stored, int64_t time, hf_error *err);

/* ---- Recognition ---- */

typedef enum {
    HF_TIMESTAMP_DATE,     /* from 1980 to 2099 in one of the units, whose ranges do not meet */
    HF_TIMESTAMP_COUNTER,  /* from 0 up to the first date in seconds */
    HF_TIMESTAMP_OTHER,    /* a larger number that is no such date */
    HF_TIMESTAMP_NEGATIVE, /* which no client of HBase can write */
    HF_TIMESTAMP_LATEST,   /* Long.MAX, which a Put turns into now */
} hf_timestamp_kind;

#define HF_TIMESTAMP_KIND_COUNT 5

/* By hf_timestamp_kind: "date", "counter", "other", "negative", "latest"; ends with NULL. */
extern const char *const hf_timestamp_kind_names[];

typedef struct {
    int64_t time;           /* the timestamp or, if that is inverted, Long.MAX minus it */
    hf_timestamp_kind kind; /* of `time` */
    hf_time_unit unit;      /* of a date; otherwise HF_TIME_MS */
    bool inverted;
} hf_timestamp_class;

/* A few comparisons: cheap enough for every cell. */
hf_timestamp_class hf_timestamp_classify(int64_t timestamp);

/* ---- For people ---- */

/* "2012-06-30 19:37:39", with the unit's fraction unless it is 0; "" if the time is no date. */
hf_shown hf_show_date(int64_t time, hf_time_unit unit);
/* The same in ISO 8601: "2012-06-30T19:37:39Z". */
hf_shown hf_show_iso_date(int64_t time, hf_time_unit unit);
/*
 * What to put beside the exact number: "2012-06-30 19:37:39.250" for a plain date,
 * "MAX-20120630193739 2012-06-30 19:37:39" for an inverted one, "MAX-1", "MAX", or "".
 */
hf_shown hf_show_timestamp_meaning(int64_t timestamp);
/* The same without a NUL. It needs HF_TIMESTAMP_MEANING_MAX bytes of room, and returns the end. */
#define HF_TIMESTAMP_MEANING_MAX 64
uint8_t *hf_store_timestamp_meaning(uint8_t *to, int64_t timestamp);
/* For a sentence: the exact number, then any meaning in parentheses. */
hf_shown hf_show_timestamp(int64_t timestamp);
/* "7d", "1h30m", "250ms": exact, and hf_duration_parse reads it back. */
hf_shown hf_show_duration(int64_t milliseconds);

#endif
