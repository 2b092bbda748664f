#include "cli/commands/time/report.h"
#include "cli/options/options.h"
#include "cli/options/select.h"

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
    .details = "The unit of a number is told by its size. Dates are UTC unless they name a zone.\n"
               "With --quiet, only the timestamp is printed.\n",
    .examples = "time 9223351916224582068\n"
                "time 2012-07-01 03:37:39 +08:00\n"
                "time --earliest '2012-06-30 19:37:39' --time-unit compact\n",
    .manual = "hfsh-time(1)",
    .max_args = ANY_NUMBER,
    .options = {own_options, time_options, report_options},
    .run = run_time,
};
