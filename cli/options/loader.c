#include "cli/options/loader.h"

#include "cli/options/dataset.h"
#include "cli/options/options.h"
#include "cli/output/output.h"

static const char *const releases[] = {"1", "2", "3", NULL};

const struct option_spec loader_options[] = {
    {"hbase", "RELEASE", "the release of HBase that loads; 2 by default", .choices = releases},
    {"define", "KEY=VALUE", "an option of HBase's loader", .letter = 'D', .repeats = true},
    {0},
};

static hf_status read_loader_settings(hf_verify_options *options, struct invocation *call,
                                      hf_error *err)
{
    const char **settings = hf_arena_array(&call->arena, call->options.count + 1, sizeof *settings);
    if (!settings)
        return hf_fail_memory(err);
    options->loader_settings = settings;
    hf_loader_options trial = hf_loader_defaults();
    for (size_t position = 0; (*settings = option_next(call, "define", &position)); settings++) {
        const char *key, *meant;
        hf_status status =
            hf_loader_options_define(&key, &meant, &trial, *settings, &call->arena, err);
        HF_TRY(status);
        if (status == HF_END && meant)
            warn(call, "HBase's loader has no option %s; did you mean %s?", key, meant);
        else if (status == HF_END)
            note(call, "%s does not affect the prediction", key);
    }
    return HF_OK;
}

static const char *context_words(struct invocation *call)
{
    static const char *const names[] = {"schema",   "splits",     "table-dir", "table",
                                        "key-file", "dictionary", "wal-dir"};
    hf_buffer words = {0};
    for (size_t i = 0; i < HF_COUNT(names); i++) {
        const char *value = option_text(call, names[i]);
        if (value)
            hf_buffer_printf(&words, " --%s %s", names[i], shell_word(call, value));
    }
    return keep_text(call, &words);
}

hf_status read_verify_options(hf_verify_options *options, struct invocation *call, hf_error *err)
{
    hf_table *table = hf_arena_array(&call->arena, 1, sizeof *table);
    if (!table)
        return hf_fail_memory(err);
    hf_open_options logs;
    HF_TRY(read_table(table, call, err));
    HF_TRY(read_log_options(&logs, call, err));
    *options = (hf_verify_options){
        .size = sizeof *options,
        .layout = (hf_layout)option_choice(call, "layout", HF_LAYOUT_AUTO),
        .table = table,
        .name = option_text(call, "table"),
        .no_wal = logs.no_wal,
        .requires_wal = logs.requires_wal,
        .wal_dir = logs.wal_dir,
        .hbase_release = (unsigned)(option_choice(call, "hbase", -1) + 1),
        .repair_options = context_words(call),
    };
    return read_loader_settings(options, call, err);
}

hf_status read_verify_request(hf_verify_request *request, struct invocation *call, hf_error *err)
{
    hf_verify_options options;
    HF_TRY(read_verify_options(&options, call, err));
    return hf_verify_request_of(request, call->context, NULL, 0, &options, &call->arena, err);
}
