/* The fields of a line that are no values: its time and its TTL. A bad one gives HF_EDATA. */
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/cell/tags.h"
#include "core/ops/import/rows.h"

#define LONGEST_NUMBER 64

/* The zero of each set of decimal digits that fits a Java char, from Arabic to full-width. */
static const uint16_t zeros[] = {
    0x0660, 0x06F0, 0x07C0, 0x0966, 0x09E6, 0x0A66, 0x0AE6, 0x0B66, 0x0BE6, 0x0C66, 0x0CE6, 0x0D66,
    0x0DE6, 0x0E50, 0x0ED0, 0x0F20, 0x1040, 0x1090, 0x17E0, 0x1810, 0x1946, 0x19D0, 0x1A80, 0x1A90,
    0x1B50, 0x1BB0, 0x1C40, 0x1C50, 0xA620, 0xA8D0, 0xA900, 0xA9D0, 0xA9F0, 0xAA50, 0xABF0, 0xFF10};

static bool parse_any_digits(int64_t *value, hf_bytes text)
{
    uint8_t ascii[LONGEST_NUMBER];
    size_t count = 0;
    while (text.len > 0) {
        uint32_t code_point;
        size_t length = hf_utf8_decode(&code_point, text);
        if (length == 0 || count == sizeof ascii)
            return false;
        ascii[count] = text.ptr[0];
        for (size_t i = 0; i < HF_COUNT(zeros); i++) {
            if (code_point - zeros[i] < 10)
                ascii[count] = (uint8_t)('0' + code_point - zeros[i]);
        }
        count++;
        text = hf_bytes_after(text, length);
    }
    return hf_parse_i64(value, hf_bytes_at(ascii, count));
}

static bool is_packed_day(int64_t number)
{
    hf_instant day;
    return number >= 19000101 && number <= 20991231 &&
           hf_instant_from_time(&day, number * 1000000, HF_TIME_COMPACT);
}

static hf_status parse_date(int64_t *time, hf_bytes field, const hf_import_options *options,
                            hf_error *err)
{
    hf_instant instant;
    hf_error other;
    if (hf_date_parse(&instant, field, options->date_order, err) == HF_OK)
        return hf_instant_to_time(time, instant, options->time_unit)
                   ? HF_OK
                   : hf_fail(err, HF_EDATA, "'%s' is out of the range of %s", hf_show(field).text,
                             hf_time_unit_words[options->time_unit]);
    if (options->date_order || hf_date_parse(&instant, field, HF_DAY_FIRST, &other) < 0)
        return err->status = HF_EDATA;
    hf_error_advise(err, "add --day-first or --month-first");
    return err->status = options->as_is ? HF_EDATA : HF_EUSAGE;
}

hf_status hf_field_parse_time(int64_t *time, hf_bytes field, hf_time_form form,
                              const hf_import_options *options, hf_error *err)
{
    /* To ImportTsv, a number with spaces or a point is bad. */
    bool is_strict = options->naming.style == HF_NAMES_IMPORTTSV;
    bool is_number =
        form != HF_TIME_FORM_DATE &&
        ((is_strict ? hf_parse_i64(time, field) : hf_parse_whole(time, field)) ||
         (field.len > 1 && field.ptr[field.len - 1] >= 0x80 && parse_any_digits(time, field)));
    if (!is_number)
        HF_TRY(parse_date(time, field, options, err));
    else if (form == HF_TIME_FORM_ANY && !options->as_is && is_packed_day(*time))
        return hf_fail_fix(err, HF_EUSAGE, "name the field HBASE_TS_KEY=date or HBASE_TS_KEY=long",
                           "%s may be a date as yyyyMMdd, or a number, which is a time in 1970",
                           hf_show(field).text);
    if (*time < 0)
        return hf_fail_fix(err, HF_EDATA, "HBase cannot read a cell with such a timestamp",
                           "the timestamp %s is negative", hf_show(field).text);
    return HF_OK;
}

hf_status hf_field_parse_ttl(hf_buffer *tags, hf_bytes field, hf_error *err)
{
    int64_t ttl = 0;
    if (hf_bytes_trim(field).len > 0)
        HF_TRY(hf_as_bad_field(hf_duration_parse(&ttl, field, err), err));
    if (ttl > 0)
        hf_tags_append_ttl(tags, ttl);
    return hf_buffer_check(tags, err);
}
