#include "core/io/schemes.h"

#include <strings.h>

#include "core/io/hdfs/webhdfs.h"
#include "core/io/local/local.h"
#include "core/io/s3/s3.h"

const hf_scheme hf_schemes[] = {
    {"file", .backend = &hf_local_backend, .may_lack_host = true},
    {"hdfs", .backend = &hf_webhdfs_backend, .may_lack_host = true},
    {"webhdfs", .backend = &hf_webhdfs_backend},
    {"swebhdfs", .backend = &hf_webhdfs_backend},
    {"s3", .backend = &hf_s3_backend, .hadoop_name = "s3a"},
    {"s3a", .backend = &hf_s3_backend},
};

const size_t hf_scheme_count = HF_COUNT(hf_schemes);

const hf_scheme *hf_scheme_find(hf_bytes name)
{
    static const hf_backend no_backend = {.is_remote = true};
    static const hf_scheme unknown = {.backend = &no_backend};
    if (!name.len)
        return &hf_schemes[0];
    for (size_t i = 0; i < hf_scheme_count; i++) {
        const char *known = hf_schemes[i].name;
        if (strlen(known) == name.len && strncasecmp(known, (const char *)name.ptr, name.len) == 0)
            return &hf_schemes[i];
    }
    return &unknown;
}
