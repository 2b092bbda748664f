/* What `set` holds: options that every later command gets, and a few of the shell's own. */
#ifndef CLI_SHELL_STATE_SETTINGS_H
#define CLI_SHELL_STATE_SETTINGS_H

#include "cli/command/command.h"

struct setting {
    const struct option_spec *spec;
    char *value; /* "" for a flag that is on */
};

/* {0} has none. */
struct settings {
    HF_ARRAY(struct setting) held;
};

/* The things that can be set, by position; NULL past the last. */
const struct option_spec *setting_at(size_t index);
/* An unknown name fails with a suggestion. */
hf_status setting_find(const struct option_spec **spec, const char *name, hf_error *err);

/* Replaces the value, or adds one to a setting that repeats. */
hf_status settings_put(struct settings *settings, const struct option_spec *spec, const char *value,
                       hf_error *err);
void settings_reset(struct settings *settings, const struct option_spec *spec);
void settings_release(struct settings *settings);

/* Each value of a setting, then NULL. *position starts at 0. */
const char *settings_next(const struct settings *settings, const char *name, size_t *position);
/* The first value, or NULL. */
const char *settings_value(const struct settings *settings, const char *name);

/* Gives the call each setting that its command takes, and that was not typed. */
hf_status settings_apply(const struct settings *settings, struct invocation *call, hf_error *err);

#endif
