#include <inttypes.h>

#include "cli/command/command.h"
#include "cli/options/options.h"
#include "cli/options/select.h"
#include "cli/output/text_table.h"
#include "core/time/timestamp.h"

static const struct text_column unit_columns[] = {
    {.title = "UNIT"},
    {.title = "PLAIN", .right_aligned = true},
    {.title = "INVERTED", .right_aligned = true},
};

static const hf_time_unit listed_units[] = {HF_TIME_S, HF_TIME_MS, HF_TIME_US, HF_TIME_NS,
                                            HF_TIME_COMPACT};

static hf_status print_units(struct invocation *call, hf_timestamp_class meaning, hf_error *err)
{
    struct text_table table = {
        .call = call, .columns = unit_columns, .column_count = HF_COUNT(unit_columns)};
    print(call, "\n");
    for (size_t i = 0; i < HF_COUNT(listed_units); i++) {
        int64_t plain;
        int64_t inverted;
        hf_error refusal;
        if (!hf_time_convert(&plain, meaning.time, meaning.unit, listed_units[i]))
            continue;
        text_table_add(&table, "%s", hf_time_unit_names[listed_units[i]]);
        text_table_add(&table, "%" PRId64, plain);
        if (hf_timestamp_invert(&inverted, plain, &refusal) == HF_OK)
            text_table_add(&table, "%" PRId64, inverted);
        else
            text_table_add(&table, "-");
    }
    return text_table_finish(&table, err);
}

static hf_status print_time_report(struct invocation *call, int64_t timestamp,
                                   hf_timestamp_class meaning, hf_error *err)
{
    static const char *const phrases[HF_TIMESTAMP_KIND_COUNT] = {
        [HF_TIMESTAMP_COUNTER] = "too small for a date: perhaps a counter or a version number",
        [HF_TIMESTAMP_OTHER] = "no date from 1980 to 2099 in any unit",
        [HF_TIMESTAMP_NEGATIVE] = "negative, which no client of HBase can write",
        [HF_TIMESTAMP_LATEST] = "Long.MAX, which HBase replaces with the time of the write",
    };
    print(call, "%" PRId64, timestamp);
    if (call->quiet) {
        print(call, "\n");
        return HF_OK;
    }
    print(call, " is ");
    if (meaning.inverted)
        print(call, "Long.MAX - %" PRId64 ", ", meaning.time);
    if (meaning.kind != HF_TIMESTAMP_DATE) {
        print(call, "%s\n", phrases[meaning.kind]);
        if (meaning.kind != HF_TIMESTAMP_LATEST)
            print(call, "As milliseconds it would be %s UTC.\n",
                  hf_show_date(meaning.time, HF_TIME_MS).text);
        return HF_OK;
    }
    hf_shown date = hf_show_date(meaning.time, meaning.unit);
    if (meaning.unit == HF_TIME_COMPACT)
        print(call, "the compact date %s\n", date.text);
    else
        print(call, "%s UTC in %s\n", date.text, hf_time_unit_words[meaning.unit]);
    return print_units(call, meaning, err);
}

static hf_status print_time_json(struct invocation *call, int64_t timestamp,
                                 hf_timestamp_class meaning, hf_error *err)
{
    bool is_date = meaning.kind == HF_TIMESTAMP_DATE;
    hf_shown date = hf_show_iso_date(meaning.time, meaning.unit);
    return print_json(call,
                      json_pack("{so sb so ss ss? ss?}", "timestamp", json_exact(timestamp),
                                "inverted", meaning.inverted, "time", json_exact(meaning.time),
                                "kind", hf_timestamp_kind_names[meaning.kind], "unit",
                                is_date ? hf_time_unit_names[meaning.unit] : NULL, "date",
                                is_date ? date.text : NULL),
                      err);
}

static const struct option_spec own_options[] = {
    {.name = "earliest", .value = "T", .help = "the inverted timestamp for this time"},
    {0},
};

/* A date may be typed without quotes, so all the words make one value. */
static const char *typed_value(struct invocation *call, const char *first)
{
    const char *text = first;
    for (size_t i = 0; i < call->arg_count && !call->arena.failed; i++)
        text = text ? hf_arena_printf(&call->arena, "%s %s", text, call->args[i]) : call->args[i];
    return text;
}

/* A number is the same in every unit, and a date is not. */
static bool is_date(hf_bytes text, int64_t time, hf_time_unit unit)
{
    int64_t other;
    hf_error unwanted;
    hf_time_unit other_unit = unit == HF_TIME_COMPACT ? HF_TIME_MS : HF_TIME_COMPACT;
    return hf_time_parse(&other, text, other_unit, &unwanted) < 0 || other != time;
}

static hf_status run_time(struct invocation *call, hf_error *err)
{
    const char *earliest = option_text(call, "earliest");
    const char *text = typed_value(call, earliest);
    HF_TRY(hf_arena_check(&call->arena, err));
    if (!text)
        return hf_fail_fix(err, HF_EUSAGE, "for example: hfsh time 1341085059000",
                           "time needs a timestamp or a date");
    hf_time_unit unit = (hf_time_unit)option_choice(call, "time-unit", HF_TIME_MS);
    int64_t time;
    HF_TRY(hf_time_parse(&time, hf_bytes_of(text), unit, err));
    int64_t timestamp = time;
    if (earliest)
        HF_TRY(hf_timestamp_invert(&timestamp, time, err));

    hf_timestamp_class meaning = hf_timestamp_classify(timestamp);
    bool unit_is_known =
        option_given(call, "time-unit") ||
        (!hf_timestamp_is_inverted(time) && is_date(hf_bytes_of(text), time, unit));
    if (unit_is_known && timestamp != INT64_MAX && hf_show_date(meaning.time, unit).text[0]) {
        meaning.kind = HF_TIMESTAMP_DATE;
        meaning.unit = unit;
    }
    return option_given(call, "json") ? print_time_json(call, timestamp, meaning, err)
                                      : print_time_report(call, timestamp, meaning, err);
}

const struct command time_command = {
    .name = "time",
    .group = GROUP_ASK,
    .arguments = "[VALUE...]",
    .summary = "Turn a timestamp into a date or back, plain and inverted",
    .details =
        "The unit of a number is inferred from its size. Dates are UTC unless they name a zone.\n"
        "With --quiet, only the timestamp is printed.\n",
    .examples = "time 9223351916224582068\n"
                "time 2012-07-01 03:37:39 +08:00\n"
                "time --earliest '2012-06-30 19:37:39' --time-unit compact\n",
    .manual = "hfsh-time(1)",
    .max_args = ANY_NUMBER,
    .options = {own_options, time_options, report_options},
    .run = run_time,
};
