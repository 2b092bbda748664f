#include "cli/shell/state/settings.h"

#include "cli/options/arguments.h"
#include "cli/options/options.h"
#include "core/base/escape.h"
#include "core/base/names.h"

static const struct option_spec own_settings[] = {
    {.name = "earliest",
     .value = "F[:Q]",
     .help = "invert the time of every put to this column",
     .kind = VALUE_COLUMN,
     .repeats = true},
    {.name = "pager", .value = "PROGRAM", .help = "the pager in place of $PAGER, or off"},
    {.name = "timing", .help = "say how long each command took"},
};

/* Those that describe the data or a taste. One that picks cells would be forgotten, and mislead. */
static const char *const settable_options[] = {
    "format",    "utf8",       "as",         "time-unit",  "schema",         "splits",
    "table-dir", "key-file",   "dictionary", "webhdfs",    "compression",    "encoding",
    "bloom",     "block-size", "threads",    "memory",     "max-block-size", "color",
    "quiet",     "now",        "versions",   "hbase",      "wal-dir",        "no-wal",
    "as-of",     "catalog",    "no-catalog", "allow-gaps",
};

static const struct option_spec *option_of_any_command(const char *name)
{
    for (const struct command *const *command = command_table; *command; command++) {
        const struct option_spec *spec =
            (*command)->shell_only ? NULL : find_option(*command, name);
        if (spec)
            return spec;
    }
    return NULL;
}

const struct option_spec *setting_at(size_t index)
{
    if (index < HF_COUNT(own_settings))
        return &own_settings[index];
    index -= HF_COUNT(own_settings);
    return index < HF_COUNT(settable_options) ? option_of_any_command(settable_options[index])
                                              : NULL;
}

hf_status setting_find(const struct option_spec **spec, const char *name, hf_error *err)
{
    hf_suggestion suggestion = {.typed = name};
    for (size_t i = 0; (*spec = setting_at(i)); i++) {
        if (hf_name_index((const char *const[]){(*spec)->name, NULL}, name) == 0)
            return HF_OK;
        hf_suggestion_offer(&suggestion, (*spec)->name);
    }
    hf_error_set(err, HF_EUSAGE, NULL, -1, "unknown setting \"%s\"",
                 hf_show(hf_bytes_of(name)).text);
    if (suggestion.nearest)
        hf_error_advise(err, "did you mean `%s`?", suggestion.nearest);
    else
        hf_error_advise(err, "`set` lists the settings");
    return HF_EUSAGE;
}

void settings_reset(struct settings *settings, const struct option_spec *spec)
{
    size_t kept = 0;
    for (size_t i = 0; i < settings->held.count; i++) {
        struct setting setting = settings->held.items[i];
        if (!spec || setting.spec == spec)
            free(setting.value);
        else
            settings->held.items[kept++] = setting;
    }
    settings->held.count = kept;
}

hf_status settings_put(struct settings *settings, const struct option_spec *spec, const char *value,
                       hf_error *err)
{
    HF_TRY(HF_ARRAY_RESERVE(&settings->held, settings->held.count + 1, err));
    char *copy = strdup(value);
    if (!copy)
        return hf_fail_memory(err);
    if (!spec->repeats)
        settings_reset(settings, spec);
    settings->held.items[settings->held.count++] = (struct setting){spec, copy};
    return HF_OK;
}

void settings_release(struct settings *settings)
{
    settings_reset(settings, NULL);
    free(settings->held.items);
    *settings = (struct settings){0};
}

const char *settings_next(const struct settings *settings, const char *name, size_t *position)
{
    while (*position < settings->held.count) {
        const struct setting *setting = &settings->held.items[(*position)++];
        if (strcmp(setting->spec->name, name) == 0)
            return setting->value;
    }
    return NULL;
}

const char *settings_value(const struct settings *settings, const char *name)
{
    return settings_next(settings, name, &(size_t){0});
}

/* put's --earliest and --as share their names with settings, but not their meaning. */
static bool same_meaning(const struct option_spec *a, const struct option_spec *b)
{
    return a->kind == b->kind && a->repeats == b->repeats && !a->value == !b->value;
}

hf_status settings_apply(const struct settings *settings, struct invocation *call, hf_error *err)
{
    /* Last to first, and each in front, so that typed options keep the last word. */
    for (size_t i = settings->held.count; i-- > 0;) {
        const struct setting *setting = &settings->held.items[i];
        const struct option_spec *spec = find_option(call->command, setting->spec->name);
        if (!spec || !same_meaning(spec, setting->spec) ||
            (!spec->repeats && option_given(call, spec->name)))
            continue;
        /* A format for cells that records lack is not meant for them. */
        if (spec->choices && spec->choices != setting->spec->choices &&
            hf_name_index(spec->choices, setting->value) < 0 && strcmp(spec->name, "format") == 0)
            continue;
        HF_TRY(check_option_value(spec, setting->value, err));
        HF_TRY(HF_ARRAY_RESERVE(&call->options, call->options.count + 1, err));
        struct given_option *options = call->options.items;
        memmove(options + 1, options, call->options.count++ * sizeof *options);
        options[0] = (struct given_option){spec, setting->value, true};
    }
    return HF_OK;
}
