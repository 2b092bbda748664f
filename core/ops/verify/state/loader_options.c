#include "core/ops/verify/state/loader_options.h"

#include <strings.h>

#include "core/base/names.h"
#include "core/base/number.h"
#include "core/base/text.h"

#define FIELD(name) offsetof(hf_loader_options, name)

static const struct setting {
    const char *key;
    enum {
        NUMBER,
        TRUE_OR_FALSE,
        YES_OR_NO,
        NO_BEARING
    } form;
    size_t field;
    unsigned since; /* the first release that reads a switch */
} settings[] = {
    {HF_MAX_FILES_KEY, NUMBER, FIELD(max_files), 1},
    {HF_MAX_FILE_SIZE_KEY, NUMBER, FIELD(max_file_size), 1},
    {HF_MAX_ROW_SIZE_KEY, NUMBER, FIELD(max_row_size), 1},
    {"RowPrefixBloomFilter.prefix_length", NUMBER, FIELD(prefix_length), 1},
    {"create.table", YES_OR_NO, FIELD(create_table), 1},
    {"ignore.unmatched.families", YES_OR_NO, FIELD(ignore_unmatched_families), 2},
    {"hbase.loadincremental.validate.hfile", TRUE_OR_FALSE, FIELD(validate_hfiles), 1},
    {"hbase.loadincremental.fail.if.need.split.hfile", TRUE_OR_FALSE, FIELD(refuse_to_split), 2},
    {"hbase.mapreduce.bulkload.by.family", TRUE_OR_FALSE, FIELD(by_family), 2},
    {"hbase.mapreduce.bulkload.assign.sequenceNumbers", TRUE_OR_FALSE, FIELD(assigns_seqids), 1},
    {HF_SERVER_VERIFIES_KEY, TRUE_OR_FALSE, FIELD(server_verifies), 1},
    {"always.copy.files", TRUE_OR_FALSE, FIELD(copies_files), 1},
    {"hbase.bulkload.retries.number", NO_BEARING, 0, 1},
    {"hbase.bulkload.retries.retryOnIOException", NO_BEARING, 0, 1},
    {"hbase.loadincremental.threads.max", NO_BEARING, 0, 1},
};

hf_loader_options hf_loader_defaults(void)
{
    return (hf_loader_options){.release = 2,
                               .max_files = 32,
                               .max_file_size = UINT64_C(10) << 30,
                               .max_row_size = UINT64_C(1) << 30,
                               .create_table = true,
                               .assigns_seqids = true,
                               .validate_hfiles = true};
}

static hf_status set_value(hf_loader_options *options, const struct setting *setting,
                           const char *value, hf_error *err)
{
    void *field = (char *)options + setting->field;
    if (setting->form == NO_BEARING)
        return HF_OK;
    const char *on = setting->form == YES_OR_NO ? "yes" : "true";
    const char *off = setting->form == YES_OR_NO ? "no" : "false";
    if (setting->form == NUMBER) {
        if (hf_parse_u64(field, hf_bytes_trim(hf_bytes_of(value))))
            return HF_OK;
        return hf_fail(err, HF_EUSAGE, "HBase takes a whole number for %s, not '%s'", setting->key,
                       hf_show(hf_bytes_of(value)).text);
    }
    if (strcasecmp(value, on) != 0 && strcasecmp(value, off) != 0)
        return hf_fail(err, HF_EUSAGE, "HBase takes %s or %s for %s, not '%s'", on, off,
                       setting->key, hf_show(hf_bytes_of(value)).text);
    *(bool *)field = strcasecmp(value, on) == 0;
    return HF_OK;
}

hf_status hf_loader_options_set(const char **meant, hf_loader_options *options, const char *key,
                                const char *value, hf_error *err)
{
    hf_suggestion suggestion = {.typed = key};
    *meant = NULL;
    for (size_t i = 0; i < HF_COUNT(settings); i++) {
        if (strcmp(settings[i].key, key) == 0)
            return set_value(options, &settings[i], value, err);
        hf_suggestion_offer(&suggestion, settings[i].key);
    }
    *meant = suggestion.nearest;
    return HF_END;
}

hf_status hf_loader_options_define(const char **key, const char **meant, hf_loader_options *options,
                                   const char *setting, hf_arena *arena, hf_error *err)
{
    const char *equals = strchr(setting, '=');
    if (!equals)
        return hf_fail(err, HF_EUSAGE, "-D takes KEY=VALUE, not '%s'", setting);
    *key = hf_arena_printf(arena, "%.*s", (int)(equals - setting), setting);
    return *key ? hf_loader_options_set(meant, options, *key, equals + 1, err)
                : hf_fail_memory(err);
}

void hf_loader_options_fit_release(hf_buffer *keys, hf_loader_options *options)
{
    for (size_t i = 0; i < HF_COUNT(settings); i++) {
        if (settings[i].since <= options->release)
            continue;
        bool *is_on = (bool *)((char *)options + settings[i].field);
        if (*is_on)
            hf_buffer_printf(keys, "%s%s", keys->len > 0 ? ", nor " : "", settings[i].key);
        *is_on = false;
    }
    /* From HBase 2 on the servers assign them, whatever they are asked. */
    options->assigns_seqids |= options->release > 1;
}
