#include "core/time/timestamp.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/base/number.h"
#include "core/time/calendar.h"

/* A number is recognised as a date from the start of 1980 to the end of 2099. */
#define FIRST_SECOND INT64_C(315532800)
#define END_SECOND INT64_C(4102444800)
#define FIRST_COMPACT INT64_C(19800101000000)
#define END_COMPACT INT64_C(21000101000000)

const char *const hf_time_unit_names[] = {"ms", "s", "us", "ns", "compact", NULL};
const char *const hf_time_unit_words[] = {"milliseconds", "seconds", "microseconds", "nanoseconds",
                                          "compact dates"};
const char *const hf_timestamp_kind_names[] = {"date",     "counter", "other",
                                               "negative", "latest",  NULL};

int64_t hf_time_now(hf_time_unit unit)
{
    int64_t time = 0;
    return hf_instant_to_time(&time, hf_instant_now(), unit) ? time : 0;
}

bool hf_time_convert(int64_t *converted, int64_t time, hf_time_unit from, hf_time_unit to)
{
    hf_instant instant;
    return hf_instant_from_time(&instant, time, from) && hf_instant_to_time(converted, instant, to);
}

hf_status hf_timestamp_invert(int64_t *stored, int64_t time, hf_error *err)
{
    const char *fix = "an inverted time must be 1 or more";
    if (time == 0)
        return hf_fail_fix(err, HF_EUSAGE, fix,
                           "the time 0 inverts to Long.MAX, which HBase replaces with now, so the "
                           "earliest value would lose to every other");
    if (time < 0)
        return hf_fail_fix(err, HF_EUSAGE, fix,
                           "the time %" PRId64 " is negative, so Long.MAX minus it overflows",
                           time);
    if (time >= HF_FIRST_INVERTED)
        return hf_fail_fix(err, HF_EUSAGE, "give the real time, or store this one as it is",
                           "the time %s is inverted already", hf_show_timestamp(time).text);
    *stored = INT64_MAX - time;
    return HF_OK;
}

static bool is_date_in_ticks(int64_t time, int64_t ticks_per_second)
{
    return time >= FIRST_SECOND * ticks_per_second && time < END_SECOND * ticks_per_second;
}

static bool is_compact_date(int64_t time)
{
    hf_instant instant;
    return time >= FIRST_COMPACT && time < END_COMPACT &&
           hf_instant_from_time(&instant, time, HF_TIME_COMPACT);
}

static HF_ALWAYS_INLINE hf_timestamp_class classify(int64_t timestamp)
{
    bool inverted = hf_timestamp_is_inverted(timestamp);
    int64_t time = inverted ? INT64_MAX - timestamp : timestamp;
    hf_timestamp_class found = {time, HF_TIMESTAMP_DATE, HF_TIME_MS, inverted};
    if (is_date_in_ticks(time, 1000))
        return found;
    if (time < FIRST_SECOND)
        found.kind = time < 0 ? HF_TIMESTAMP_NEGATIVE : HF_TIMESTAMP_COUNTER;
    else if (is_date_in_ticks(time, 1))
        found.unit = HF_TIME_S;
    else if (is_date_in_ticks(time, 1000000))
        found.unit = HF_TIME_US;
    else if (is_date_in_ticks(time, HF_NANOS_PER_SECOND))
        found.unit = HF_TIME_NS;
    else if (is_compact_date(time))
        found.unit = HF_TIME_COMPACT;
    else
        found.kind = time == INT64_MAX ? HF_TIMESTAMP_LATEST : HF_TIMESTAMP_OTHER;
    return found;
}

hf_timestamp_class hf_timestamp_classify(int64_t timestamp)
{
    return classify(timestamp);
}

static inline uint8_t *store_pair(uint8_t *to, int64_t value)
{
    unsigned tens = (unsigned)value * 103 >> 10; /* a tenth of anything below 100 */
    hf_store_be16(to, (uint16_t)(0x3030 + (tens << 8) + (unsigned)value - 10 * tens));
    return to + 2;
}

static uint8_t *store_field(uint8_t *to, uint8_t separator, int64_t value)
{
    *to = separator;
    return store_pair(to + 1, value);
}

static uint8_t *store_any_day(uint8_t *to, int64_t seconds)
{
    hf_civil_time civil = hf_civil_time_at(seconds);
    int64_t year = imaxabs(civil.year);
    if (civil.year < 0 || year > 9999)
        *to++ = civil.year < 0 ? '-' : '+';
    to = year > 9999 ? hf_store_decimal(to, year)
                     : store_pair(store_pair(to, year / 100), year % 100);
    return store_field(store_field(to, '-', civil.month), '-', civil.day);
}

/* The cells of a table have many times but few days, so each thread remembers those. */
static inline uint8_t *store_day(uint8_t *to, int64_t seconds, int64_t day)
{
    static _Thread_local struct known_day {
        uint16_t number;
        uint8_t text[sizeof "2023-11-14" - 1];
    } days[1024];
    if (day < 1 || day > UINT16_MAX)
        return store_any_day(to, seconds);
    struct known_day *known = &days[(size_t)day % HF_COUNT(days)];
    if (known->number != day)
        store_any_day(known->text, seconds);
    known->number = (uint16_t)day;
    return hf_bytes_put(to, hf_bytes_at(known->text, sizeof known->text));
}

/* HH:MM:SS, with the three numbers split into digits at once. */
static inline uint8_t *store_time_of_day(uint8_t *to, uint32_t second)
{
    uint64_t minute = second / 60, hour = second / 3600;
    uint64_t numbers = hour << 48 | (minute - 60 * hour) << 24 | (second - 60 * minute);
    uint64_t tens = numbers * 103 >> 10 & UINT64_C(0x000F00000F00000F);
    hf_store_be64(to, numbers + tens * (0x100 - 10) + UINT64_C(0x30303A30303A3030));
    return to + 8;
}

static inline uint8_t *store_milliseconds(uint8_t *to, uint32_t ms)
{
    if (ms == 0)
        return to;
    to[0] = '.';
    return store_field(to + 1, (uint8_t)('0' + ms / 100), ms % 100);
}

/* The usual case of the next function: a time since 1970. A table has one for every cell. */
static inline uint8_t *store_date_in_ms(uint8_t *to, uint64_t time)
{
    uint64_t seconds = time / 1000, day = seconds / HF_SECONDS_PER_DAY;
    to = store_day(to, (int64_t)seconds, (int64_t)day);
    *to = ' ';
    to = store_time_of_day(to + 1, (uint32_t)(seconds - day * HF_SECONDS_PER_DAY));
    return store_milliseconds(to, (uint32_t)(time - 1000 * seconds));
}

/* Writes nothing if the time is no date. */
static uint8_t *store_date(uint8_t *to, int64_t time, hf_time_unit unit, uint8_t separator)
{
    static const int fraction_digits[HF_TIME_UNIT_COUNT] = {[HF_TIME_US] = 6, [HF_TIME_NS] = 9};
    hf_instant instant;
    if (!hf_instant_from_time(&instant, time, unit))
        return to;
    int64_t of_day =
        (instant.seconds % HF_SECONDS_PER_DAY + HF_SECONDS_PER_DAY) % HF_SECONDS_PER_DAY;
    to = store_day(to, instant.seconds, instant.seconds / HF_SECONDS_PER_DAY);
    *to = separator;
    to = store_time_of_day(to + 1, (uint32_t)of_day);
    if (instant.nanos == 0 || unit == HF_TIME_MS)
        return store_milliseconds(to, (uint32_t)instant.nanos / 1000000);
    /* The leading 1 keeps the zeros, and gives way to the point. */
    hf_store_decimal(to, HF_NANOS_PER_SECOND + instant.nanos);
    *to = '.';
    return to + 1 + fraction_digits[unit];
}

hf_shown hf_show_date(int64_t time, hf_time_unit unit)
{
    hf_shown shown;
    *store_date((uint8_t *)shown.text, time, unit, ' ') = '\0';
    return shown;
}

hf_shown hf_show_iso_date(int64_t time, hf_time_unit unit)
{
    hf_shown shown;
    uint8_t *end = store_date((uint8_t *)shown.text, time, unit, 'T');
    if (end != (uint8_t *)shown.text)
        *end++ = 'Z';
    *end = '\0';
    return shown;
}

uint8_t *hf_store_timestamp_meaning(uint8_t *to, int64_t timestamp)
{
    if (is_date_in_ticks(timestamp, 1000))
        return store_date_in_ms(to, (uint64_t)timestamp);
    hf_timestamp_class found = classify(timestamp);
    if (found.kind == HF_TIMESTAMP_LATEST)
        return hf_bytes_put(to, HF_LITERAL("MAX"));
    if (found.inverted)
        to = hf_store_decimal(hf_bytes_put(to, HF_LITERAL("MAX-")), found.time);
    if (found.kind != HF_TIMESTAMP_DATE)
        return to;
    if (found.inverted)
        *to++ = ' ';
    return found.unit == HF_TIME_MS ? store_date_in_ms(to, (uint64_t)found.time)
                                    : store_date(to, found.time, found.unit, ' ');
}

hf_shown hf_show_timestamp_meaning(int64_t timestamp)
{
    hf_shown shown;
    *hf_store_timestamp_meaning((uint8_t *)shown.text, timestamp) = '\0';
    return shown;
}

hf_shown hf_show_timestamp(int64_t timestamp)
{
    hf_shown meaning = hf_show_timestamp_meaning(timestamp);
    hf_shown shown;
    if (meaning.text[0])
        snprintf(shown.text, sizeof shown.text, "%" PRId64 " (%.128s)", timestamp, meaning.text);
    else
        snprintf(shown.text, sizeof shown.text, "%" PRId64, timestamp);
    return shown;
}
