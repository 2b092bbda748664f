/* ImportTsv's -Dkey=value options, for command lines that are carried over unchanged. */
#include <strings.h>

#include "cli/commands/import/import.h"
#include "cli/options/arguments.h"
#include "cli/options/options.h"
#include "cli/output/output.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/io/io.h"

#define COLUMNS "importtsv.columns"
#define LOG_BAD_LINES "importtsv.log.bad.lines"
#define MAPPER "importtsv.mapper.class"

const struct option_spec importtsv_options[] = {
    {"define", "KEY=VALUE", "an option of ImportTsv: -Dimporttsv.columns=...", .letter = 'D',
     .repeats = true},
    {0},
};

static const struct property {
    const char *key;
    const char *option; /* NULL if none stands for it */
} properties[] = {
    {COLUMNS, "columns"},
    {"importtsv.separator", "separator"},
    {"importtsv.timestamp", "ts"},
    {"importtsv.bulk.output", "output"},
    {"importtsv.skip.bad.lines", "skip-bad-lines"},
    {"importtsv.skip.empty.columns", "skip-empty"},
    {"importtsv.dry.run", "dry-run"},
    {LOG_BAD_LINES, NULL},
    {MAPPER, NULL},
    {"hbase.hregion.max.filesize", "max-file-size"},
    {"hbase.mapreduce.hfileoutputformat.compression", "compression"},
    {"hbase.mapreduce.hfileoutputformat.datablock.encoding", "encoding"},
};

static hf_status read_boolean(bool *on, const char *key, const char *value, hf_error *err)
{
    *on = strcasecmp(value, "true") == 0;
    if (*on || strcasecmp(value, "false") == 0)
        return HF_OK;
    return hf_fail(err, HF_EUSAGE, "-D%s is true or false, not \"%s\"", key,
                   hf_show(hf_bytes_of(value)).text);
}

static hf_status check_mapper(const char *name, hf_error *err)
{
    if (hf_ends_with(name, ".TsvImporterMapper") || hf_ends_with(name, ".TsvImporterTextMapper"))
        return HF_OK;
    return hf_fail_fix(err, HF_EUNSUPPORTED,
                       "have a program write what the mapper would, and pipe that to import -",
                       "a mapper of your own cannot run here: %s", hf_show(hf_bytes_of(name)).text);
}

static hf_status log_lines(hf_bytes lines, void *call, hf_error *err)
{
    (void)err;
    for (const uint8_t *end; lines.len > 0 && (end = memchr(lines.ptr, '\n', lines.len));) {
        size_t length = (size_t)(end - lines.ptr);
        warn(call, "bad line: %s", hf_show(hf_bytes_at(lines.ptr, length)).text);
        lines = hf_bytes_after(lines, length + 1);
    }
    return HF_OK;
}

static hf_status adopt(hf_import_options *options, struct invocation *call,
                       const struct property *property, const char *value, hf_error *err)
{
    bool on = true;
    if (strcmp(property->key, MAPPER) == 0)
        return check_mapper(value, err);
    if (strcmp(property->key, LOG_BAD_LINES) == 0) {
        HF_TRY(read_boolean(&on, property->key, value, err));
        options->log_rejects = on ? log_lines : NULL;
        options->log_state = call;
        return HF_OK;
    }
    const struct option_spec *spec = find_option(call->command, property->option);
    if (!spec->value)
        HF_TRY(read_boolean(&on, property->key, value, err));
    if (!on || option_given(call, spec->name))
        return HF_OK;
    if (strcmp(property->key, COLUMNS) == 0) {
        options->naming.style = HF_NAMES_IMPORTTSV;
        options->as_is = true;
    }
    HF_TRY(check_option_value(spec, value, err));
    return HF_ARRAY_PUSH(&call->options, ((struct given_option){spec, value, false}), err);
}

static bool defines(const char *definition, const char *key)
{
    return hf_starts_with(definition, key) && definition[strlen(key)] == '=';
}

/* Those of Hadoop and the cluster say how a job is run, and change no cell. */
static hf_status check_known(struct invocation *call, const char *definition, hf_error *err)
{
    int length = (int)strcspn(definition, "=");
    if (!definition[length])
        return hf_fail(err, HF_EUSAGE, "-D%s needs =VALUE", hf_show(hf_bytes_of(definition)).text);
    hf_suggestion suggestion = {.typed = hf_arena_printf(&call->arena, "%.*s", length, definition)};
    HF_TRY(hf_arena_check(&call->arena, err));
    for (size_t i = 0; i < HF_COUNT(properties); i++) {
        if (defines(definition, properties[i].key))
            return HF_OK;
        if (hf_starts_with(properties[i].key, "importtsv."))
            hf_suggestion_offer(&suggestion, properties[i].key);
    }
    if (!suggestion.nearest && !hf_starts_with(definition, "importtsv.")) {
        note(call, "-D%s has no effect here", suggestion.typed);
        return HF_OK;
    }
    hf_error_set(err, HF_EUSAGE, NULL, -1, "ImportTsv has no option -D%s",
                 hf_show(hf_bytes_of(suggestion.typed)).text);
    if (suggestion.nearest)
        hf_error_advise(err, "did you mean -D%s?", suggestion.nearest);
    return HF_EUSAGE;
}

hf_status adopt_importtsv_options(hf_import_options *options, struct invocation *call,
                                  hf_error *err)
{
    const char *definition;
    for (size_t position = 0; (definition = option_next(call, "define", &position));)
        HF_TRY(check_known(call, definition, err));
    for (size_t i = 0; i < HF_COUNT(properties); i++) {
        const char *value = NULL;
        for (size_t position = 0; (definition = option_next(call, "define", &position));) {
            if (defines(definition, properties[i].key))
                value = strchr(definition, '=') + 1;
        }
        if (value)
            HF_TRY(adopt(options, call, &properties[i], value, err));
    }
    return HF_OK;
}

const char *take_importtsv_table(struct invocation *call)
{
    const char *word = call->args[0];
    if (call->arg_count != 2 || !word[0] || word[0] == '-' || word[0] == '.' || strchr(word, '/'))
        return NULL;
    hf_entry entry;
    hf_error absent;
    /* A table's input often lies in a directory of the same name. */
    if (!hf_path_within(call->args[1], word) &&
        hf_stat(&entry, call->context, word, &call->arena, &absent) != HF_ENOTFOUND)
        return NULL;
    call->args++;
    call->arg_count--;
    return word;
}
