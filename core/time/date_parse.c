/* Dates as people and programs write them. Text that has none of the listed forms is refused. */
#include "core/base/number.h"
#include "core/time/calendar.h"
#include "core/time/time_text.h"

#define MOST_FORMS 19

/* Where a date keeps its parts. Of a list of forms, it keeps the place of the one that fitted. */
enum {
    UNUSED,
    YEAR,
    MONTH,
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    NANOS,
    FIRST,
    OTHER,
    HALF,
    ERA,
    SIGN,
    OFFSET_HOURS,
    OFFSET_MINUTES,
    PART_COUNT
};

/*
 * What each % stands for: a run of digits, or the first of some forms that fits. %2m is exactly two
 * digits, %b, %a and %Z are names, and a space is any number of them. %A and %B are the day and the
 * month in either order. An hour alone takes no zone, since 12-05 may be five past twelve.
 */
static const struct {
    int part;
    size_t fewest, most;
    const char *forms[MOST_FORMS + 1];
} codes[128] = {
    ['D'] = {.forms = {"%Y-%m-%d%T", "%A/%B/%Y%T", "%b%_%d%o%_%Y%T", "%Y/%m/%d%T", "%Y.%m.%d%T",
                       "%A. %B. %Y%T", "%A-%B-%Y%T", "%d%o%_%b%_%Y%T", "%d%/%b%/%Y%T",
                       "%4Y%2m%2d%K", "%b %d %C %Y%z%$", "%b-%d-%Y%T", "%Y%/%b%/%d%T", "%Y_%m_%d%T",
                       "%y%Y-%m-%d%T", "%Y %m %d%T", "%Y\u5E74%m\u6708%d\u65E5%T", "%Y%/%m%$",
                       "%b%_%Y%$"}},
    ['T'] = {.forms = {"t%C%$", "%$", " %C%$", "%_%C%$", "_%C%$", ":%C%$", "%!%z%$"}},
    ['K'] = {.forms = {"%2H%2M%2S%f%z%$", "%2H%2M%z%$", "%2H%$", "%T"}},
    ['C'] = {.forms = {"%H:%M:%S%E", "%H:%M%P%z", "%H.%M.%S%E", "%H-%M-%S%f%z", "%H %p%z",
                       "%2H%2M%2S%f%z", "%2H%2M%z", "%Hz", "%H"}},
    ['E'] = {.forms = {"%$", "%fz%$", "%f%P%z"}},
    ['z'] = {.forms = {"%$", " %O", " %Z %O", " %Z", ""}},
    ['O'] = {.forms = {"%s%h:%i%R", "%s%2h%2i%R", "%s%h%R"}},
    ['R'] = {.forms = {" [%*]", " (%*)", ""}},
    ['_'] = {.forms = {", at ", ", ", ". ", " at ", " of ", " "}},
    ['/'] = {.forms = {"-", "/", ".", " "}},
    ['o'] = {.forms = {"st", "nd", "rd", "th", ""}},
    ['f'] = {.forms = {".%N", ",%N", ""}},
    ['P'] = {.forms = {" %p", ""}},
    ['p'] = {HALF, .forms = {"am", "a.m.", "pm", "p.m."}},
    ['s'] = {SIGN, .forms = {"+", "-"}},
    ['y'] = {ERA, .forms = {"+", "-"}}, /* as HBase's shell prints far years */
    ['Y'] = {YEAR, 2, 10, {0}},
    ['m'] = {MONTH, 1, 2, {0}},
    ['d'] = {DAY, 1, 2, {0}},
    ['H'] = {HOUR, 1, 2, {0}},
    ['M'] = {MINUTE, 2, 2, {0}},
    ['S'] = {SECOND, 2, 2, {0}},
    ['N'] = {NANOS, 1, 18, {0}},
    ['A'] = {FIRST, 1, 2, {0}},
    ['B'] = {OTHER, 1, 2, {0}},
    ['h'] = {OFFSET_HOURS, 1, 2, {0}},
    ['i'] = {OFFSET_MINUTES, 2, 2, {0}},
};

static const char *const month_names[] = {"january",   "february", "march",    "april",
                                          "may",       "june",     "july",     "august",
                                          "september", "october",  "november", "december"};
static const char *const weekday_names[] = {"monday", "tuesday",  "wednesday", "thursday",
                                            "friday", "saturday", "sunday"};

/* Only names with one meaning: CST, IST, BST and their like have several. */
static const struct {
    const char *name;
    int hours;
} zones[] = {
    {"Z", 0},    {"UT", 0},   {"UTC", 0},  {"GMT", 0}, {"EST", -5}, {"EDT", -4},
    {"MDT", -6}, {"PST", -8}, {"PDT", -7}, {"CET", 1}, {"CEST", 2}, {"EET", 2},
    {"EEST", 3}, {"HKT", 8},  {"SGT", 8},  {"JST", 9}, {"KST", 9},
};

struct date {
    hf_bytes rest, zone;
    int64_t parts[PART_COUNT];
    bool has_short_year;
};

static bool take_number(struct date *date, uint8_t code, size_t width)
{
    hf_bytes after = date->rest, digits = hf_time_text_take_digits(&after);
    size_t length = width ? width : digits.len;
    int part = codes[code].part;
    if (length > digits.len || length < codes[code].fewest || length > codes[code].most)
        return false;
    int64_t value = 0;
    for (size_t i = 0; i < (part == NANOS ? 9 : length); i++)
        value = value * 10 + (i < length ? digits.ptr[i] - '0' : 0);
    date->parts[part] = value;
    date->has_short_year |= part == YEAR && length < 4;
    date->rest = hf_bytes_after(date->rest, length);
    return true;
}

static bool take_name(int64_t *number, hf_bytes *text, const char *const *names, size_t count)
{
    hf_bytes word = hf_time_text_take_word(text);
    for (size_t i = 0; word.len > 0 && i < count; i++) {
        if (hf_time_word_begins(word, names[i], 3))
            return (*number = (int64_t)i + 1);
    }
    return false;
}

static bool take_form(struct date *date, const char *form);

static bool take_code(struct date *date, uint8_t code)
{
    hf_bytes *rest = &date->rest;
    switch (code) {
    case 'b':
        return take_name(&date->parts[MONTH], rest, month_names, HF_COUNT(month_names));
    case 'a':
        return take_name(&date->parts[UNUSED], rest, weekday_names, HF_COUNT(weekday_names));
    case 'Z':
        return (date->zone = hf_time_text_take_word(rest)).len > 0;
    case '*': /* all but the last byte */
        *rest = hf_bytes_after(*rest, rest->len - (rest->len > 0));
        return true;
    case '!': /* no hyphen, as 2024-01-31-12 is not in the zone -12 */
        return !hf_bytes_starts_with(*rest, HF_LITERAL("-"));
    case '$': /* the end */
        hf_time_text_take_spaces(rest);
        return rest->len == 0;
    default:
        break;
    }
    struct date start = *date;
    for (size_t i = 0; codes[code].forms[i]; i++, *date = start) {
        if (take_form(date, codes[code].forms[i]))
            return (date->parts[codes[code].part] = (int64_t)i + 1);
    }
    return false;
}

static bool take_form(struct date *date, const char *form)
{
    hf_bytes *rest = &date->rest;
    for (const uint8_t *at = (const uint8_t *)form; *at; at++) {
        if (*at == '%') {
            size_t width = at[1] == '2' || at[1] == '4' ? (size_t)(*++at - '0') : 0;
            uint8_t code = *++at;
            if (!(codes[code].most ? take_number(date, code, width) : take_code(date, code)))
                return false;
        } else if (*at == ' ') {
            hf_time_text_take_spaces(rest);
        } else if (rest->len > 0 && (rest->ptr[0] == *at ||
                                     (*at >= 'a' && *at <= 'z' && (rest->ptr[0] | 0x20) == *at))) {
            *rest = hf_bytes_after(*rest, 1);
        } else if (*at != '-' || !hf_time_text_take_minus(rest)) {
            return false;
        }
    }
    return true;
}

static hf_status refuse(hf_bytes text, const char *reason, hf_error *err)
{
    return hf_fail_fix(err, HF_EUSAGE,
                       "write a number, or a date such as 2012-06-30 19:37:39+08:00",
                       "'%s' is not a time: %s", hf_show(text).text, reason);
}

/* 30/06/2012 and 06/30/2012 are plain enough; 01/02/2012 is not. */
static hf_status order_day_and_month(int64_t *parts, hf_bytes text, hf_date_order order,
                                     hf_error *err)
{
    int year = (int)parts[YEAR], first = (int)parts[FIRST], other = (int)parts[OTHER];
    if (!order && first != other && HF_MIN(first, other) >= 1 && HF_MAX(first, other) <= 12) {
        hf_error_set(err, HF_EUSAGE, NULL, -1,
                     "'%s' is ambiguous: the day or the month may come first", hf_show(text).text);
        hf_error_advise(err, "put the year first: %04d-%02d-%02d or %04d-%02d-%02d", year, other,
                        first, year, first, other);
        return HF_EUSAGE;
    }
    bool day_first = order ? order == HF_DAY_FIRST : first > other;
    parts[DAY] = day_first ? first : other;
    parts[MONTH] = day_first ? other : first;
    return HF_OK;
}

static hf_status find_offset(int64_t *minutes, const struct date *date, hf_bytes text,
                             hf_error *err)
{
    const int64_t *parts = date->parts;
    size_t i = 0;
    while (date->zone.len > 0 && i < HF_COUNT(zones) && !hf_time_word_is(date->zone, zones[i].name))
        i++;
    if (i == HF_COUNT(zones))
        return hf_fail_fix(err, HF_EUSAGE, "give the offset from UTC instead, as in +08:00",
                           "in '%s', the zone '%s' is unknown or ambiguous", hf_show(text).text,
                           hf_show(date->zone).text);
    if (parts[OFFSET_HOURS] > 18 || parts[OFFSET_MINUTES] > 59 || (parts[SIGN] && zones[i].hours))
        return refuse(text, "its offset from UTC is malformed", err);
    *minutes = zones[i].hours * 60 +
               (parts[OFFSET_HOURS] * 60 + parts[OFFSET_MINUTES]) * (parts[SIGN] == 2 ? -1 : 1);
    return HF_OK;
}

hf_status hf_date_parse(hf_instant *instant, hf_bytes text, hf_date_order order, hf_error *err)
{
    struct date date = {.rest = text, .parts[DAY] = 1};
    int64_t *parts = date.parts, offset;
    if (!take_form(&date, " %D") && !take_form(&date, " %a%_%D"))
        return refuse(text, "it is neither a number nor a date in a known form", err);
    if (date.has_short_year)
        return refuse(text, "a year of two digits is ambiguous", err);
    HF_TRY(find_offset(&offset, &date, text, err));
    if (parts[FIRST] || parts[OTHER])
        HF_TRY(order_day_and_month(parts, text, order, err));
    int64_t hour = parts[HALF] ? parts[HOUR] % 12 + (parts[HALF] > 2 ? 12 : 0) : parts[HOUR];
    hf_civil_time civil = {parts[YEAR] * (parts[ERA] == 2 ? -1 : 1),
                           parts[MONTH],
                           parts[DAY],
                           hour,
                           parts[MINUTE],
                           parts[SECOND]};
    if (!hf_civil_time_valid(&civil) || (parts[HALF] && (parts[HOUR] < 1 || parts[HOUR] > 12)))
        return refuse(text, "there is no such day, or time of day", err);
    *instant = (hf_instant){hf_civil_time_seconds(&civil) - offset * 60, parts[NANOS]};
    return HF_OK;
}
