/* How to reach a bucket: by AWS's environment and profile, and then by S3A's core-site.xml. */
#ifndef HF_IO_S3_SETTINGS_H
#define HF_IO_S3_SETTINGS_H

#include "core/io/aws/keys.h"
#include "core/io/aws/profile.h"
#include "core/io/hadoop/conf.h"

#define HF_S3_ENCRYPTION_HEADERS 3

typedef struct {
    hf_bytes bucket;
    const char *region;
    const char *endpoint; /* without a final slash; NULL for Amazon's usual one */
    bool bucket_in_host;  /* of that endpoint, if its name allows */
    hf_aws_keys keys;     /* S3A's own, if it has any */
    bool requester_pays;
    /* For a request that makes an object, and for any that carries or reads its bytes. */
    const char *encryption[HF_S3_ENCRYPTION_HEADERS];
    const char *customer_key[HF_S3_ENCRYPTION_HEADERS];
} hf_s3_settings;

/* They borrow from the profile, and the rest lies in the arena. */
hf_status hf_s3_settings_choose(hf_s3_settings *settings, hf_bytes bucket,
                                const hf_aws_profile *profile, const hf_hadoop_conf *conf,
                                hf_arena *arena, hf_error *err);
/* Appends the bucket's URL, without a final slash. */
void hf_s3_bucket_url(hf_buffer *url, const hf_s3_settings *settings);

#endif
