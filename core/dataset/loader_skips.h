/* The names of files that HBase's loader does not take, whatever they hold. */
#ifndef HF_DATASET_LOADER_SKIPS_H
#define HF_DATASET_LOADER_SKIPS_H

#include "core/base/buffer.h"

/* The id of the finding that says why, or NULL for a name that it takes. */
const char *hf_loader_refuses_name(const char *name);
/* Appends a name like this one, which it takes. */
void hf_loadable_name(hf_buffer *out, const char *name);

#endif
