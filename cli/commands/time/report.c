#include "cli/commands/time/report.h"

#include <inttypes.h>

#include "cli/output/text_table.h"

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

hf_status print_time_report(struct invocation *call, int64_t timestamp, hf_timestamp_class meaning,
                            hf_error *err)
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

hf_status print_time_json(struct invocation *call, int64_t timestamp, hf_timestamp_class meaning,
                          hf_error *err)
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
