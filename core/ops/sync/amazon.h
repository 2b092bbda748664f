/* What the address of a domain or a collection of Amazon's OpenSearch tells. */
#ifndef HF_OPS_SYNC_AMAZON_H
#define HF_OPS_SYNC_AMAZON_H

#include "core/base/bytes.h"

/* Empty for any other URL, such as that of a custom endpoint or a tunnel. */
hf_bytes hf_amazon_region(const char *url);

#endif
