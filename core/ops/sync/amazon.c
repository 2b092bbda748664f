/* What the address of a domain or a collection of Amazon's OpenSearch tells. */
#include <strings.h>

#include "core/io/path.h"
#include "core/ops/sync/server.h"

/* What follows the region in a host's name. */
static const char *const endings[] = {".es.amazonaws.com", ".es.amazonaws.com.cn",
                                      ".aoss.amazonaws.com", ".aoss.amazonaws.com.cn", ".on.aws"};

hf_bytes hf_amazon_region(const char *url)
{
    hf_bytes authority = hf_url_split(url).authority;
    const char *host = (const char *)authority.ptr;
    size_t length = authority.len ? HF_MIN(strcspn(host, ":"), authority.len) : 0;
    for (size_t i = 0; i < HF_COUNT(endings); i++) {
        size_t size = strlen(endings[i]);
        if (length <= size || strncasecmp(host + length - size, endings[i], size) != 0)
            continue;
        const char *dot = memrchr(host, '.', length - size);
        if (dot)
            return hf_bytes_at(dot + 1, (size_t)(host + length - size - dot - 1));
    }
    return HF_NO_BYTES;
}
