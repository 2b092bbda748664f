/* Typed times and durations. The dates among them are read in date_parse.c. */
#include <inttypes.h>
#include <stdio.h>

#include "core/base/number.h"
#include "core/time/calendar.h"
#include "core/time/time_text.h"

static const struct {
    const char *symbol, *word;
    int64_t milliseconds;
} duration_units[] = {
    {"w", "weeks", 604800000}, {"d", "days", 86400000}, {"h", "hours", 3600000},
    {"m", "minutes", 60000},   {"s", "seconds", 1000},  {"ms", "milliseconds", 1},
};

static int64_t duration_unit(hf_bytes word)
{
    for (size_t i = 0; i < HF_COUNT(duration_units); i++)
        if (hf_time_word_is(word, duration_units[i].symbol) ||
            hf_time_word_begins(word, duration_units[i].word, 3))
            return duration_units[i].milliseconds;
    return 0;
}

/* Adds one term such as 90s or 1.5h. Only a duration's sole term may go without a unit. */
static bool take_duration_term(int64_t *total, hf_bytes *text, bool first)
{
    int64_t amount;
    if (!hf_parse_i64(&amount, hf_time_text_take_digits(text)))
        return false;
    hf_bytes fraction = hf_time_text_take(text, ".") ? hf_time_text_take_digits(text) : HF_NO_BYTES;
    hf_time_text_take_spaces(text);
    bool bare = first && text->len == 0 && fraction.len == 0;
    int64_t unit = bare ? 1 : duration_unit(hf_time_text_take_word(text));
    int64_t part = 0;
    for (size_t i = fraction.len; i-- > 0;)
        part = (part + (fraction.ptr[i] - '0') * unit) / 10;
    hf_time_text_take_spaces(text);
    return unit != 0 && !__builtin_mul_overflow(amount, unit, &amount) &&
           !__builtin_add_overflow(amount, part, &amount) &&
           !__builtin_add_overflow(*total, amount, total);
}

hf_status hf_duration_parse(int64_t *milliseconds, hf_bytes text, hf_error *err)
{
    hf_bytes rest = text;
    hf_time_text_take_spaces(&rest);
    int64_t total = 0;
    bool sound = take_duration_term(&total, &rest, true);
    while (sound && rest.len > 0)
        sound = take_duration_term(&total, &rest, false);
    if (!sound)
        return hf_fail_fix(
            err, HF_EUSAGE, "give milliseconds, or a number with a unit (ms s m h d w): 90s, 7d",
            "'%s' is not a duration from 0 to Long.MAX milliseconds", hf_show(text).text);
    *milliseconds = total;
    return HF_OK;
}

hf_shown hf_show_duration(int64_t milliseconds)
{
    hf_shown shown = {"0s"};
    uint64_t left = milliseconds < 0 ? -(uint64_t)milliseconds : (uint64_t)milliseconds;
    int length = 0;
    /* From days down: people do not count TTLs in weeks. */
    for (size_t i = 1; i < HF_COUNT(duration_units); i++) {
        uint64_t unit = (uint64_t)duration_units[i].milliseconds;
        if (left >= unit)
            length += snprintf(shown.text + length, sizeof shown.text - (size_t)length,
                               "%s%" PRIu64 "%s", length == 0 && milliseconds < 0 ? "-" : "",
                               left / unit, duration_units[i].symbol);
        left %= unit;
    }
    return shown;
}

/* Digits, perhaps in threes as in 1,000 or 1_000, and perhaps with Java's L. HF_END for a date. */
static hf_status parse_number(int64_t *value, hf_bytes text, hf_error *err)
{
    static const char *const group_marks[] = {",", "_", NULL};
    hf_bytes rest = text;
    int64_t sign = hf_time_text_take_minus(&rest) ? -1 : 1;
    if (sign > 0)
        hf_time_text_take(&rest, "+");
    int64_t number = 0;
    bool overflow = false;
    hf_bytes digits = hf_time_text_take_digits(&rest);
    if (digits.len == 0)
        return HF_END;
    for (;;) {
        for (size_t i = 0; i < digits.len; i++)
            overflow |= __builtin_mul_overflow(number, 10, &number) ||
                        __builtin_add_overflow(number, sign * (digits.ptr[i] - '0'), &number);
        if (!hf_time_text_take_any(&rest, group_marks))
            break;
        digits = hf_time_text_take_digits(&rest);
        if (digits.len != 3)
            return HF_END;
    }
    bool fraction = hf_time_text_take(&rest, ".") && hf_time_text_take_digits(&rest).len > 0;
    bool exponent = (hf_time_text_take(&rest, "e+") || hf_time_text_take(&rest, "e")) &&
                    hf_time_text_take_digits(&rest).len > 0;
    hf_time_text_take(&rest, "L");
    hf_time_text_take_spaces(&rest);
    if (rest.len > 0)
        return HF_END;
    if (fraction || exponent)
        return hf_fail_fix(err, HF_EUSAGE, "give all its digits, without a fraction, or a date",
                           "'%s' is not an exact whole number, as a timestamp must be",
                           hf_show(text).text);
    if (overflow)
        return hf_fail_fix(err, HF_EUSAGE,
                           "the greatest is Long.MAX, 9223372036854775807, which means now; for "
                           "an earliest value, subtract the time from it",
                           "%s does not fit in a signed 64-bit timestamp", hf_show(text).text);
    *value = number;
    return HF_OK;
}

/* What follows `now`: nothing, or a sign and a duration. */
static hf_status parse_from_now(hf_instant *instant, hf_bytes rest, hf_error *err)
{
    *instant = hf_instant_now();
    hf_time_text_take_spaces(&rest);
    if (rest.len == 0)
        return HF_OK;
    bool back = hf_time_text_take_minus(&rest);
    if (!back && !hf_time_text_take(&rest, "+"))
        return hf_fail(err, HF_EUSAGE, "expected + or - after now, as in now-7d, not '%s'",
                       hf_show(rest).text);
    int64_t shift;
    HF_TRY(hf_duration_parse(&shift, rest, err));
    hf_instant by;
    hf_instant_from_time(&by, back ? -shift : shift, HF_TIME_MS);
    int64_t nanos = instant->nanos + by.nanos;
    *instant = (hf_instant){instant->seconds + by.seconds + nanos / HF_NANOS_PER_SECOND,
                            nanos % HF_NANOS_PER_SECOND};
    return HF_OK;
}

static hf_status parse_plain_time(int64_t *value, hf_bytes text, hf_time_unit unit, hf_error *err)
{
    hf_time_text_take_spaces(&text);
    hf_status status = parse_number(value, text, err);
    if (status != HF_END)
        return status;
    hf_instant instant;
    hf_bytes rest = text;
    if (hf_time_text_take(&rest, "now"))
        HF_TRY(parse_from_now(&instant, rest, err));
    else
        HF_TRY(hf_date_parse(&instant, text, HF_DATE_ORDER_UNSTATED, err));
    int64_t time;
    if (!hf_instant_to_time(&time, instant, unit))
        return hf_fail_fix(err, HF_EUSAGE, "check the year and --time-unit",
                           "'%s' is out of the range of %s", hf_show(text).text,
                           hf_time_unit_words[unit]);
    *value = time;
    return HF_OK;
}

hf_status hf_time_parse(int64_t *value, hf_bytes text, hf_time_unit unit, hf_error *err)
{
    static const char *const spellings_of_max[] = {"Long.MAX_VALUE", "Long.MAX", "MAX", NULL};
    hf_bytes rest = text;
    hf_time_text_take_spaces(&rest);
    if (!hf_time_text_take_any(&rest, spellings_of_max))
        return parse_plain_time(value, text, unit, err);
    hf_time_text_take_spaces(&rest);
    int64_t time = 0;
    if (hf_time_text_take_minus(&rest))
        HF_TRY(parse_plain_time(&time, rest, unit, err));
    else if (rest.len > 0)
        time = -1;
    if (time < 0)
        return hf_fail_fix(err, HF_EUSAGE, "write MAX-T, with a time T that is not negative",
                           "'%s' is no timestamp: none lies above Long.MAX", hf_show(text).text);
    *value = INT64_MAX - time;
    return HF_OK;
}
