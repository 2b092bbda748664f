/* Text that people type or save. */
#include "core/base/number.h"
#include "core/ops/explain/explain.h"
#include "core/ops/import/reader.h"
#include "core/schema/names.h"
#include "core/text/dump_input.h"
#include "core/time/timestamp.h"
#include "tests/fuzz/targets.h"

hf_status fuzz_dump(fuzz_case *each)
{
    hf_dump_options options = {.format = (hf_format)each->variant};
    hf_cursor *cursor;
    HF_TRY(
        hf_cursor_over_dump(&cursor, each->context, fuzz_input_file(each), &options, &each->err));
    return fuzz_use_cursor(each, cursor);
}

static hf_status ignore_records(hf_bytes records, void *state, hf_error *err)
{
    (void)records, (void)state, (void)err;
    return HF_OK;
}

/* Delimited rows for an import. The input's length picks among the ways to read them. */
hf_status fuzz_rows(fuzz_case *each)
{
    size_t way = each->input.len;
    hf_import_options options = {
        .inputs = (const char *const[]){fuzz_input_file(each)},
        .input_count = 1,
        .parts = 1,
        .dialect = {.separator = ',', .quoted = way & 1},
        .max_line = HF_MIB,
        .header = way & 2 ? HF_HEADER_PRESENT : HF_HEADER_UNSTATED,
        .columns = way & 2 ? NULL : "HBASE_ROW_KEY,d:n=double+d:text,HBASE_TS_KEY",
        .naming = {way & 2 ? HF_NAMES_HEADER : HF_NAMES_TYPED,
                   way & 8 ? HF_NO_BYTES : HF_LITERAL("d"), .timestamp = 1},
        .combine = HF_COMBINE_NONE,
        .skip_bad_lines = way & 4};
    hf_import_reader *reader;
    hf_status status = hf_import_reader_open(&reader, each->context, &options, &each->err);
    hf_import_counts tally = {0};
    if (status == HF_OK)
        status = hf_import_reader_run(&tally, reader, ignore_records, NULL, &each->err);
    hf_import_reader_free(reader);
    return status;
}

/* One argument, or one name in a directory, as all the things that it could be. */
hf_status fuzz_word(fuzz_case *each)
{
    const char *word = (const char *)each->input.ptr;
    hf_error *err = &each->err;
    int64_t number;
    uint64_t size;
    for (hf_time_unit unit = 0; unit < HF_TIME_UNIT_COUNT; unit++) {
        if (hf_time_parse(&number, each->input, unit, err) == HF_OK)
            hf_show_timestamp(number);
    }
    if (hf_duration_parse(&number, each->input, err) == HF_OK)
        hf_show_duration(number);
    hf_parse_size(&size, word);
    hf_store_name_parse(word);
    hf_store_name_seqid(&number, word);
    hf_column column;
    hf_column_parse_typed(&column, each->input, &each->arena, err);
    hf_columns columns;
    return hf_columns_parse(&columns, word, &(hf_naming){0}, &each->arena, err);
}

/* A log or a stack trace, in two pieces. */
hf_status fuzz_explain(fuzz_case *each)
{
    hf_explainer explainer = {0};
    size_t cut = each->input.len / 3;
    hf_status status = hf_explainer_feed(&explainer, hf_bytes_at(each->input.ptr, cut), &each->err);
    if (status == HF_OK)
        status = hf_explainer_feed(&explainer, hf_bytes_after(each->input, cut), &each->err);
    if (status == HF_OK)
        status = hf_explainer_finish(&explainer, &each->err);
    for (size_t i = 0; status == HF_OK && i < explainer.symptoms.count; i++) {
        const hf_symptom *symptom = &explainer.symptoms.items[i];
        if (!symptom->kind || !memchr(symptom->quote, 0, sizeof symptom->quote))
            status = hf_fail(&each->err, HF_EIO, "a symptom has no finding, or its quote no end");
    }
    hf_explainer_release(&explainer);
    return status;
}
