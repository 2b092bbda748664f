/*
 * Reading a command's options by name. A getter leaves *value alone when the option is absent, so
 * set the default first. In the shell, `set` supplies options that were not typed.
 */
#ifndef CLI_OPTIONS_OPTIONS_H
#define CLI_OPTIONS_OPTIONS_H

#include "cli/command/command.h"

/* --threads --memory --quiet --color --max-block-size --key-file --dictionary --webhdfs --help */
extern const struct option_spec general_options[];
/* --json */
extern const struct option_spec report_options[];

bool option_given(const struct invocation *call, const char *name);
/* Given, and not by the shell's `set`, which may have been meant for other commands. */
bool option_typed(const struct invocation *call, const char *name);
/* The last value given, or NULL. */
const char *option_text(const struct invocation *call, const char *name);
/* Each value of an option that repeats, then NULL. *position starts at 0. */
const char *option_next(const struct invocation *call, const char *name, size_t *position);
/* The value's position among the option's choices, or `otherwise`. */
int option_choice(const struct invocation *call, const char *name, int otherwise);

hf_status option_number(uint64_t *value, const struct invocation *call, const char *name,
                        uint64_t min, uint64_t max, hf_error *err);
/* 64k, 256M, 1.5GiB */
hf_status option_size(uint64_t *value, const struct invocation *call, const char *name,
                      uint64_t min, uint64_t max, hf_error *err);
/* Text with \xHH escapes. The bytes lie in call->arena. */
hf_status option_bytes(hf_bytes *value, struct invocation *call, const char *name, hf_error *err);
/* The same for an argument; `what` names it in an error. */
hf_status typed_bytes(hf_bytes *value, struct invocation *call, const char *what, const char *text,
                      hf_error *err);

/* Passes a status through, putting "--NAME: " before the message of a usage error. */
hf_status about_option(hf_status status, const char *name, hf_error *err);

/* Fails if both were typed. */
hf_status options_exclude(const struct invocation *call, const char *one, const char *other,
                          hf_error *err);

#endif
