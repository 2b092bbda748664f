#include <stdio.h>
#include <time.h>

#include "core/cell/selection.h"
#include "core/time/timestamp.h"
#include "tests/support/support.h"

#define JUNE_30 INT64_C(1341014400000)
#define EVENING INT64_C(1341085059000) /* 2012-06-30 19:37:39 */
#define HOUR INT64_C(3600000)

static int64_t parsed(const char *text, hf_time_unit unit)
{
    int64_t value = 0;
    assert_ok(hf_time_parse(&value, hf_bytes_of(text), unit, &test_error));
    return value;
}

static void reads_times_as_people_type_them(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int64_t value;
    } cases[] = {
        {"0", 0},
        {" -5 ", -5},
        {"20120630", 20120630},
        {"1,341,085,059,000", EVENING},
        {"1341085059000L", EVENING},
        {"9223372036854775807", INT64_MAX},
        {"-9223372036854775808", INT64_MIN},
        {"MAX", INT64_MAX},
        {"max-1", INT64_MAX - 1},
        {"Long.MAX_VALUE - 20120630193739", INT64_C(9223351916224582068)},
        {"Long.MAX \u2212 20120630193739", INT64_C(9223351916224582068)},
        {"MAX-2012-06-30 19:37:39", INT64_MAX - EVENING},
        {"2012-06-30", JUNE_30},
        {"2012/6/30", JUNE_30},
        {"30.06.2012", JUNE_30},
        {"06/30/2012", JUNE_30},
        {"30-Jun-2012", JUNE_30},
        {"2012\u5E746\u670830\u65E5", JUNE_30},
        {"2012-06", JUNE_30 - 29 * 24 * HOUR},
        {"June 2012", JUNE_30 - 29 * 24 * HOUR},
        {"06/06/2012", JUNE_30 - 24 * 24 * HOUR},
        {"2012-06-30 -05:00", JUNE_30 + 5 * HOUR},
        {"2012-06-30 12:00 am", JUNE_30},
        {"June 30th, 2012 at 12 PM", JUNE_30 + 12 * HOUR},
        {"2012-06-30T19:37:39Z", EVENING},
        {"2012-06-30t19:37:39.25z", EVENING + 250},
        {"2012-06-30 19:37:39,250999", EVENING + 250},
        {"2012/07/01 03:37 +08:00", EVENING - 39000},
        {"June 30th, 2012 7:37 PM EDT", EVENING - 39000 + 4 * HOUR},
        {"2012-06-30_19-37-39", EVENING},
        {"2012-06-30 19:37", EVENING - 39000},
        {"2012/07/01 03:37:39 +08:00", EVENING},
        {"2012-07-01T03:37:39+08:00[Asia/Shanghai]", EVENING},
        {"2012-07-01 01:07:39+0530", EVENING},
        {"2012-06-30 14:37:39-05", EVENING},
        {"2012-06-30 12:37:39 PDT", EVENING},
        {"20120630T193739Z", EVENING},
        {"20120630193739 UTC", EVENING},
        {"Sat Jun 30 19:37:39 UTC 2012", EVENING},
        {"Sat, 30 Jun 2012 19:37:39 GMT", EVENING},
        {"Sun Jul 01 2012 03:37:39 GMT+0800 (China Standard Time)", EVENING},
        {"30/Jun/2012:19:37:39 +0000", EVENING},
        {"Jun 30, 2012, 7:37:39\u202FPM", EVENING},
        {"1969-12-31 23:59:59.999", -1},
        {"+292278357-01-11T15:16:22.068", INT64_C(9223351916224582068)},
    };
    for (size_t i = 0; i < HF_COUNT(cases); i++)
        if (parsed(cases[i].text, HF_TIME_MS) != cases[i].value)
            test_fail(__FILE__, __LINE__, "%s was misread", cases[i].text);
}

static void a_unit_changes_dates_and_leaves_numbers(void **state)
{
    (void)state;
    const char *date = "2012-07-01 03:37:39.123456789 +08:00";
    assert_int_equal(parsed(date, HF_TIME_S), 1341085059);
    assert_int_equal(parsed(date, HF_TIME_US), 1341085059123456);
    assert_int_equal(parsed(date, HF_TIME_NS), 1341085059123456789);
    assert_int_equal(parsed(date, HF_TIME_COMPACT), 20120630193739);
    assert_int_equal(parsed("77", HF_TIME_COMPACT), 77);
    int64_t value;
    assert_fails(hf_time_parse(&value, HF_LITERAL("2300-01-01"), HF_TIME_NS, &test_error),
                 HF_EUSAGE, "range of nanoseconds");
}

static void now_is_the_clock(void **state)
{
    (void)state;
    int64_t before = hf_time_now(HF_TIME_MS);
    int64_t now = parsed("now", HF_TIME_MS);
    int64_t earlier = parsed("now - 1h30m", HF_TIME_MS);
    int64_t after = hf_time_now(HF_TIME_MS);
    assert_in_range(now, before, after);
    assert_in_range(earlier + HOUR * 3 / 2, before, after);
}

static void refuses_with_the_reason(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"9223372036854775809", "64-bit"},
        {"1.34109E+12", "whole number"},
        {"1341085059.5", "whole number"},
        {"MAX+1", "above Long.MAX"},
        {"MAX--1", "above Long.MAX"},
        {"01/02/2024", "2024-02-01 or 2024-01-02"},
        {"30/06/12", "two digits"},
        {"30 Jun 12", "two digits"},
        {"2012-06-30 19:37 CST", "'CST' is unknown or ambiguous"},
        {"2012-06-30 19:37 +25:00", "offset"},
        {"2012-06-30 19:37 PST +01:00", "offset"},
        {"2012-06-30 19:3", "known form"},
        {"2012-06-30 19:37 PM", "time of day"},
        {"2012-06-30 24:00", "no such day"},
        {"2100-02-29", "no such day"},
        {"2012-30-06", "no such day"},
        {"13/13/2012", "no such day"},
        {"19:37:39", "known form"},
        {"June 30", "two digits"},
        {"2024-01-31_12-05", "known form"},
        {"2024-01-31-12", "known form"},
        {"2024 31 Jan 7", "known form"},
        {"", "known form"},
        {"soon", "neither a number nor a date"},
        {"nowhere", "now-7d"},
    };
    for (size_t i = 0; i < HF_COUNT(cases); i++) {
        int64_t value;
        assert_fails(hf_time_parse(&value, hf_bytes_of(cases[i][0]), HF_TIME_MS, &test_error),
                     HF_EUSAGE, cases[i][1]);
    }
}

static void dates_agree_with_the_c_library(void **state)
{
    (void)state;
    test_random random = {1};
    for (int round = 0; round < 20000; round++) {
        /* From the year 1000 to 9999. */
        time_t seconds = (time_t)test_random_below(&random, 284012524800) - 30610224000;
        struct tm fields;
        char expected[32];
        require(gmtime_r(&seconds, &fields));
        strftime(expected, sizeof expected, "%Y-%m-%d %H:%M:%S", &fields);
        assert_string_equal(hf_show_date(seconds, HF_TIME_S).text, expected);
        int64_t compact;
        require(hf_time_convert(&compact, seconds, HF_TIME_S, HF_TIME_COMPACT));
        assert_string_equal(hf_show_date(compact, HF_TIME_COMPACT).text, expected);
        assert_int_equal(parsed(expected, HF_TIME_COMPACT), compact);
    }
}

static void every_shown_date_reads_back(void **state)
{
    (void)state;
    static const hf_time_unit units[] = {HF_TIME_MS, HF_TIME_US, HF_TIME_NS};
    test_random random = {2};
    for (size_t round = 0; round < 20000; round++) {
        int64_t time = (int64_t)test_random_next(&random) >> test_random_below(&random, 40);
        if (round < 6)
            time = round % 2 ? INT64_MAX : INT64_MIN;
        hf_time_unit unit = units[round % 3];
        assert_int_equal(parsed(hf_show_iso_date(time, unit).text, unit), time);
    }
}

static void shuffled_text_is_read_or_refused(void **state)
{
    (void)state;
    static const char *const pieces[] = {"2012", "06", "1", "99999999999", "-",   "/",  ":",   " ",
                                         "T",    "+",  ".", "MAX",         "now", "pm", "jun", "("};
    test_random random = {3};
    for (int round = 0; round < 50000; round++) {
        hf_buffer text = {0};
        for (size_t count = test_random_below(&random, 12); count > 0; count--)
            hf_buffer_append_text(&text, pieces[test_random_below(&random, HF_COUNT(pieces))]);
        int64_t value;
        hf_status status = hf_time_parse(&value, hf_buffer_bytes(&text),
                                         (hf_time_unit)(round % HF_TIME_UNIT_COUNT), &test_error);
        hf_buffer_release(&text);
        require(status == HF_OK || status == HF_EUSAGE);
    }
}

static void recognises_each_unit_plain_and_inverted(void **state)
{
    (void)state;
    test_random random = {4};
    for (int round = 0; round < 10000; round++) {
        int64_t seconds = 315532800 + (int64_t)test_random_below(&random, 3786912000);
        hf_time_unit unit = (hf_time_unit)(round % HF_TIME_UNIT_COUNT);
        int64_t time;
        require(hf_time_convert(&time, seconds, HF_TIME_S, unit));
        int64_t stored = time;
        if (round % 2)
            assert_ok(hf_timestamp_invert(&stored, time, &test_error));
        hf_timestamp_class found = hf_timestamp_classify(stored);
        require(found.kind == HF_TIMESTAMP_DATE && found.unit == unit);
        require(found.time == time && found.inverted == round % 2);
    }
    assert_int_equal(hf_timestamp_classify(-1).kind, HF_TIMESTAMP_NEGATIVE);
    assert_int_equal(hf_timestamp_classify(7).kind, HF_TIMESTAMP_COUNTER);
    assert_int_equal(hf_timestamp_classify(20121330000000).kind, HF_TIMESTAMP_OTHER);
    assert_int_equal(hf_timestamp_classify(INT64_MAX).kind, HF_TIMESTAMP_LATEST);
}

static void describes_timestamps(void **state)
{
    (void)state;
    assert_string_equal(hf_show_timestamp(9223351916224582068).text,
                        "9223351916224582068 (MAX-20120630193739 2012-06-30 19:37:39)");
    assert_string_equal(hf_show_timestamp(7).text, "7");
    assert_string_equal(hf_show_timestamp_meaning(EVENING + 50).text, "2012-06-30 19:37:39.050");
    assert_string_equal(hf_show_timestamp_meaning(INT64_MAX - 1).text, "MAX-1");
    assert_string_equal(hf_show_timestamp_meaning(INT64_MAX).text, "MAX");
}

static void guards_the_traps_of_inversion(void **state)
{
    (void)state;
    int64_t stored;
    assert_fails(hf_timestamp_invert(&stored, 0, &test_error), HF_EUSAGE, "replaces with now");
    assert_fails(hf_timestamp_invert(&stored, -1, &test_error), HF_EUSAGE, "overflows");
    assert_fails(hf_timestamp_invert(&stored, INT64_MAX - 9, &test_error), HF_EUSAGE, "already");
}

static void an_inverted_range_holds_the_same_times(void **state)
{
    (void)state;
    static const int64_t times[] = {INT64_MIN, -1, 0, 1, 2, 9, HF_FIRST_INVERTED - 1, INT64_MAX};
    const size_t count = HF_COUNT(times);
    for (size_t i = 0; i < count * count * 3; i++) {
        size_t open = i / (count * count);
        hf_selection real = {.min_ts = times[i % count],
                             .max_ts = times[i / count % count],
                             .has_min_ts = open != 1,
                             .has_max_ts = open != 2};
        hf_selection stored = real;
        hf_selection_invert_times(&stored);
        for (size_t at = 3; at < count - 1; at++) {
            assert_int_equal(hf_selection_has_time(&stored, INT64_MAX - times[at]),
                             hf_selection_has_time(&real, times[at]));
            assert_false(hf_selection_has_time(&stored, times[at]));
        }
    }
}

static void reads_and_shows_durations(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int64_t milliseconds;
    } cases[] = {{"86400000", 24 * HOUR}, {"90s", 90000},        {"7d", 168 * HOUR},
                 {"1h30m", HOUR * 3 / 2}, {"2 Days", 48 * HOUR}, {"0.25s", 250},
                 {"5 min", 300000},       {"20ms", 20},          {"0", 0}};
    int64_t value;
    for (size_t i = 0; i < HF_COUNT(cases); i++) {
        assert_ok(hf_duration_parse(&value, hf_bytes_of(cases[i].text), &test_error));
        assert_int_equal(value, cases[i].milliseconds);
        assert_ok(
            hf_duration_parse(&value, hf_bytes_of(hf_show_duration(value).text), &test_error));
        assert_int_equal(value, cases[i].milliseconds);
    }
    static const char *const refused[] = {"", "-1", "1.5", "1h30", "3 months", "99999999999999w"};
    for (size_t i = 0; i < HF_COUNT(refused); i++)
        assert_fails(hf_duration_parse(&value, hf_bytes_of(refused[i]), &test_error), HF_EUSAGE,
                     "not a duration");
    assert_string_equal(hf_show_duration(90061001).text, "1d1h1m1s1ms");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_times_as_people_type_them),
        cmocka_unit_test(a_unit_changes_dates_and_leaves_numbers),
        cmocka_unit_test(now_is_the_clock),
        cmocka_unit_test(refuses_with_the_reason),
        cmocka_unit_test(dates_agree_with_the_c_library),
        cmocka_unit_test(every_shown_date_reads_back),
        cmocka_unit_test(shuffled_text_is_read_or_refused),
        cmocka_unit_test(recognises_each_unit_plain_and_inverted),
        cmocka_unit_test(describes_timestamps),
        cmocka_unit_test(guards_the_traps_of_inversion),
        cmocka_unit_test(an_inverted_range_holds_the_same_times),
        cmocka_unit_test(reads_and_shows_durations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
