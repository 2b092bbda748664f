/*
 * Where AWS keys come from. Those that only a service can give (of a role, a single sign-on, a
 * container or an instance) come from AWS's own program, so nothing here uses the network.
 */
#ifndef HF_IO_AWS_KEYS_H
#define HF_IO_AWS_KEYS_H

#include "core/base/arena.h"
#include "core/base/context.h"

typedef struct {
    const char *id, *secret; /* both NULL if there are no keys */
    const char *token;       /* or NULL */
    int64_t renewal, expiry; /* in seconds since 1970; 0 if there is none */
} hf_aws_keys;

/* The keys last as long as the arena and the context. `afresh` asks files and programs again. */
typedef hf_status hf_aws_key_finder(hf_aws_keys *keys, hf_context *context, bool afresh,
                                    hf_arena *arena, hf_error *err);

/* Those of the environment, or else of the profile. */
hf_aws_key_finder hf_aws_keys_of_user;
/* Those of the container or the instance, if `aws` is installed and finds any. */
hf_aws_key_finder hf_aws_keys_of_machine;

hf_aws_keys hf_aws_keys_copy(hf_aws_keys keys, hf_arena *arena);
/* HF_EUSAGE, with that advice, if they are incomplete. */
hf_status hf_aws_keys_check(const hf_aws_keys *keys, const char *fix, hf_error *err);

/* ---- program.c ---- */

/*
 * Appends its standard output, which is never on a disk. It is found on PATH, and has no input.
 * HF_ENOTFOUND if there is no such program; HF_EIO, with its own words, if it fails.
 */
hf_status hf_program_run(hf_buffer *out, hf_context *context, const char *const *argv,
                         hf_error *err);

#endif
