#include "core/staging/restore_record.h"

#include <inttypes.h>
#include <jansson.h>

#include "core/base/json.h"
#include "core/base/number.h"
#include "core/dataset/bookkeeping.h"
#include "core/io/origins.h"

#define FORMAT 1
#define LARGEST_RECORD HF_MIB

static void join_neighbours(hf_restore_record *record)
{
    for (size_t i = 0; i < HF_MOST_RESTORE_SUMS; i++)
        record->sums[i] =
            i < HF_MOST_RESTORE_SUMS / 2 ? record->sums[2 * i] + record->sums[2 * i + 1] : 0;
    record->rows_per_sum *= 2;
}

void hf_restore_record_add(hf_restore_record *record, uint64_t sum)
{
    if (record->rows / record->rows_per_sum == HF_MOST_RESTORE_SUMS)
        join_neighbours(record);
    record->sums[record->rows++ / record->rows_per_sum] += sum;
}

static void append_record(hf_buffer *text, const hf_restore_record *record)
{
    hf_buffer_printf(text,
                     "{\"format\": %d, \"now\": \"%" PRId64 "\", \"rows\": %" PRIu64
                     ", \"rows_per_sum\": %" PRIu64 ", \"sums\": [",
                     FORMAT, record->now, record->rows, record->rows_per_sum);
    for (size_t i = 0; i < hf_restore_record_sum_count(record); i++)
        hf_buffer_printf(text, "%s\n\"%" PRIu64 "\"", i ? "," : "", record->sums[i]);
    hf_buffer_append_text(text, "]}\n");
}

hf_status hf_restore_record_write(hf_restore_record *record, hf_staging *staging, hf_error *err)
{
    /* The sum of one row would let a guess at its values be tested. */
    bool is_secret;
    HF_TRY(hf_origins_are_encrypted(&is_secret, staging->context, HF_NO_BYTES, err));
    while (is_secret && record->rows > record->rows_per_sum)
        join_neighbours(record);

    hf_buffer text = {0};
    append_record(&text, record);
    hf_output *output = NULL;
    hf_status status = hf_buffer_check(&text, err);
    if (status == HF_OK)
        status = hf_output_directory_add(&output, staging->directory, NULL, HF_RESTORE_RECORD, err);
    if (status == HF_OK)
        status = hf_output_write(output, hf_buffer_bytes(&text), err);
    if (status == HF_OK)
        status = hf_output_commit(output, err);
    hf_output_free(output);
    hf_buffer_release(&text);
    return status;
}

static bool parse_fields(hf_restore_record *record, json_t *document)
{
    const char *now;
    json_int_t rows, rows_per_sum;
    json_t *sums;
    if (json_unpack(document, "{ss sI sI so}", "now", &now, "rows", &rows, "rows_per_sum",
                    &rows_per_sum, "sums", &sums) != 0 ||
        rows < 1 || rows_per_sum < 1)
        return false;
    *record = (hf_restore_record){.rows = (uint64_t)rows, .rows_per_sum = (uint64_t)rows_per_sum};
    size_t count = json_array_size(sums);
    if (count > HF_MOST_RESTORE_SUMS || count != hf_restore_record_sum_count(record))
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *sum = json_string_value(json_array_get(sums, i));
        if (!sum || !hf_parse_u64(&record->sums[i], hf_bytes_of(sum)))
            return false;
    }
    return hf_parse_i64(&record->now, hf_bytes_of(now));
}

hf_status hf_restore_record_parse(hf_restore_record *record, hf_bytes text, hf_error *err)
{
    json_t *document;
    HF_TRY(hf_json_parse(&document, text, 0, NULL, err));
    json_int_t format = json_integer_value(json_object_get(document, "format"));
    bool is_whole = format == FORMAT && parse_fields(record, document);
    json_decref(document);
    if (format > FORMAT)
        return hf_fail(err, HF_EDATA, "it is from a later release of hfsh");
    return is_whole ? HF_OK : hf_fail(err, HF_EDATA, "it is damaged");
}

hf_status hf_restore_record_read(hf_restore_record *record, hf_context *context, const char *path,
                                 hf_error *err)
{
    hf_buffer text = {0};
    hf_status status = hf_read_file(&text, context, path, LARGEST_RECORD, err);
    if (status == HF_OK)
        status = hf_restore_record_parse(record, hf_buffer_bytes(&text), err);
    hf_buffer_release(&text);
    return hf_in_file(status, path, err);
}
