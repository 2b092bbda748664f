/* The report of `stats --try-codecs`. */
#include "cli/commands/stats/stats.h"
#include "cli/output/text_table.h"
#include "core/base/number.h"

static hf_status print_as_json(struct invocation *call, const hf_codec_trials *result,
                               hf_error *err)
{
    json_t *trials = json_array();
    for (size_t i = 0; i < result->trials.count; i++) {
        const hf_codec_trial *trial = &result->trials.items[i];
        json_t *item = json_pack(
            "{s:s, s:b, s:s, s:I, s:I, s:I}", "compression",
            hf_compression_name(trial->compression), "fast", trial->fast, "encoding",
            hf_encoding_name(trial->encoding), "size", (json_int_t)trial->size, "write_speed",
            (json_int_t)trial->write_speed, "read_speed", (json_int_t)trial->read_speed);
        if (json_array_append_new(trials, item) != 0) {
            json_decref(trials);
            return hf_fail_memory(err);
        }
    }
    return print_json(call,
                      json_pack("{s:I, s:I, s:o}", "plain_size", (json_int_t)result->plain_size,
                                "sample_size", (json_int_t)result->sample_size, "trials", trials),
                      err);
}

static const hf_codec_trial *smallest_of(const hf_codec_trials *result)
{
    const hf_codec_trial *smallest = result->trials.items;
    for (size_t i = 1; i < result->trials.count; i++) {
        if (result->trials.items[i].size < smallest->size)
            smallest = &result->trials.items[i];
    }
    return smallest;
}

static hf_status print_as_table(struct invocation *call, const hf_codec_trials *result,
                                hf_error *err)
{
    static const struct text_column columns[] = {
        {.title = "CODEC"},
        {.title = "ENCODING"},
        {.title = "SIZE", .right_aligned = true},
        {.title = "OF PLAIN", .right_aligned = true},
        {.title = "WRITE MB/s", .right_aligned = true},
        {.title = "READ MB/s", .right_aligned = true},
    };
    if (result->trials.count == 0) {
        print(call, "There are no cells to try the codecs on.\n");
        return HF_OK;
    }
    const hf_codec_trial *smallest = smallest_of(result);
    struct text_table table = {.call = call, .columns = columns, .column_count = HF_COUNT(columns)};
    for (size_t i = 0; i < result->trials.count; i++) {
        const hf_codec_trial *trial = &result->trials.items[i];
        enum style style = trial == smallest ? STYLE_GREEN : STYLE_PLAIN;
        text_table_add_styled(&table, style, "%s%s", hf_compression_name(trial->compression),
                              trial->fast ? " --fast" : "");
        text_table_add_styled(&table, style, "%s", hf_encoding_name(trial->encoding));
        text_table_add_styled(&table, style, "%s", hf_show_size(trial->size).text);
        text_table_add(&table, "%.1f%%", 100.0 * (double)trial->size / (double)result->plain_size);
        text_table_add(&table, "%s", hf_show_count((uint64_t)(trial->write_speed / 1e6)).text);
        text_table_add(&table, "%s", hf_show_count((uint64_t)(trial->read_speed / 1e6)).text);
    }
    HF_TRY(text_table_finish(&table, err));
    print(call, "\nSmallest: %s with %s. Sizes are of data blocks, from %s of %s of plain cells.\n",
          hf_compression_name(smallest->compression), hf_encoding_name(smallest->encoding),
          hf_show_size(result->sample_size).text, hf_show_size(result->plain_size).text);
    print(call, "Speeds are hfsh's, in plain bytes on one core.\n");
    return HF_OK;
}

hf_status print_codec_trial(struct invocation *call, const hf_stats_request *request, bool json,
                            hf_error *err)
{
    hf_codec_trials result;
    hf_status status = hf_try_codecs_on_files(&result, call->context, request, err);
    if (status == HF_OK)
        status = (json ? print_as_json : print_as_table)(call, &result, err);
    free(result.trials.items);
    return status;
}
