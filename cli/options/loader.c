#include "cli/options/loader.h"

#include "cli/options/dataset.h"
#include "cli/options/options.h"
#include "cli/output/output.h"
#include "core/time/timestamp.h"

static const char *const releases[] = {"1", "2", "3", NULL};

const struct option_spec loader_options[] = {
    {"hbase", "RELEASE", "the release of HBase that loads; 2 by default", .choices = releases},
    {"define", "KEY=VALUE", "an option of HBase's loader", .letter = 'D', .repeats = true},
    {0},
};

static hf_status read_loader_options(hf_loader_options *loader, struct invocation *call,
                                     hf_error *err)
{
    *loader = hf_loader_defaults();
    loader->release = (unsigned)option_choice(call, "hbase", (int)loader->release - 1) + 1;
    const char *setting;
    for (size_t position = 0; (setting = option_next(call, "define", &position));) {
        const char *equals = strchr(setting, '=');
        if (!equals)
            return hf_fail(err, HF_EUSAGE, "-D takes KEY=VALUE, not '%s'", setting);
        const char *key = hf_arena_printf(&call->arena, "%.*s", (int)(equals - setting), setting);
        if (!key)
            return hf_fail_memory(err);
        const char *meant;
        hf_status status = hf_loader_options_set(&meant, loader, key, equals + 1, err);
        HF_TRY(status);
        if (status == HF_END && meant)
            warn(call, "HBase's loader has no option %s; did you mean %s?", key, meant);
        else if (status == HF_END)
            note(call, "%s has no bearing on the prediction", key);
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

hf_status read_verify_request(hf_verify_request *request, struct invocation *call, hf_error *err)
{
    struct table_context table;
    HF_TRY(read_table_context(&table, call, err));
    *request = (hf_verify_request){
        .layout = (hf_layout)option_choice(call, "layout", HF_LAYOUT_AUTO),
        .schema = table.schema,
        .splits = table.splits,
        .table_path = table.path,
        .table_name = option_text(call, "table"),
        .table_is_missing = table.absent,
        .for_load = option_given(call, "hbase") || option_given(call, "define"),
        .now = hf_time_now(HF_TIME_MS),
        .context_words = context_words(call),
    };
    HF_TRY(read_log_options(&request->logs, call, err));
    return read_loader_options(&request->loader, call, err);
}
