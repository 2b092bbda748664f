/* The profile in AWS's config and credentials files that the environment picks. */
#ifndef HF_IO_AWS_PROFILE_H
#define HF_IO_AWS_PROFILE_H

#include "core/base/arena.h"
#include "core/base/context.h"

typedef struct hf_aws_setting {
    const struct hf_aws_setting *earlier;
    const char *section; /* "profile NAME" or "services NAME" */
    const char *key;     /* an indented one follows its parent: "s3.endpoint_url" */
    const char *value;   /* without a comment or quotes */
    const char *as_typed;
    bool in_config; /* rather than in the credentials file */
} hf_aws_setting;

typedef struct {
    const char *name, *section;
    const hf_aws_setting *last; /* of both files */
    /* From the environment, or else the profile. Either may be NULL. */
    const char *region, *ca_file;
} hf_aws_profile;

/* All of it lies in the arena. */
hf_status hf_aws_profile_read(hf_aws_profile *profile, hf_context *context, hf_arena *arena,
                              hf_error *err);
/* The same, read once for a context, and lasting as long. */
hf_status hf_aws_profile_get(const hf_aws_profile **profile, hf_context *context, hf_error *err);
/* Both give NULL for a key that is absent or empty, and for a section of NULL. */
const hf_aws_setting *hf_aws_setting_find(const hf_aws_profile *profile, const char *section,
                                          const char *key);
const char *hf_aws_profile_value(const hf_aws_profile *profile, const char *key);

/* Whether it can be put in a host name and a signature. */
bool hf_aws_region_is_valid(hf_bytes region);
hf_status hf_aws_region_check(const char *region, hf_error *err);

#endif
