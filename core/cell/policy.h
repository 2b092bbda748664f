/* What a column family keeps: the settings that HBase's read rules depend on. */
#ifndef HF_CELL_POLICY_H
#define HF_CELL_POLICY_H

#include "core/base/bytes.h"

#define HF_ALL_VERSIONS INT32_MAX
#define HF_TTL_FOREVER INT32_MAX

typedef enum {
    HF_KEEP_DELETED_FALSE,
    HF_KEEP_DELETED_TRUE,
    HF_KEEP_DELETED_TTL,
} hf_keep_deleted;

typedef struct {
    hf_bytes family;
    uint32_t versions, min_versions;
    uint32_t ttl; /* in seconds */
    hf_keep_deleted keep_deleted;
    bool new_version_behavior;
} hf_policy;

/*
 * With both settings, HBase's major compaction counts the markers that it keeps as versions, even
 * against those of the column before. It then drops the rest of the column, whatever that shows.
 */
static inline bool hf_compaction_counts_markers(const hf_policy *policy)
{
    return policy->new_version_behavior && policy->keep_deleted != HF_KEEP_DELETED_FALSE;
}

/* A family that has no policy here keeps every version for ever, so {0} is "no schema". */
typedef struct {
    const hf_policy *items;
    size_t count;
} hf_policies;

static inline hf_policy hf_policy_of(hf_policies policies, hf_bytes family)
{
    for (size_t i = 0; i < policies.count; i++) {
        if (hf_bytes_equal(policies.items[i].family, family))
            return policies.items[i];
    }
    return (hf_policy){.versions = HF_ALL_VERSIONS, .ttl = HF_TTL_FOREVER};
}

#endif
