/* The files that HBase's loader skips for their place or their name, whatever they hold. */
#ifndef HF_DATASET_LOADER_SKIPS_H
#define HF_DATASET_LOADER_SKIPS_H

#include "core/base/buffer.h"
#include "core/dataset/tree.h"

/* The loader reads DIR/FAMILY/FILE. */
#define HF_STAGED_DEPTH 2

/* The id of the finding that says why, or NULL for a file that it takes when given `top`. */
const char *hf_loader_skips(const hf_node *file, const hf_node *top);
/* The same for a file that lies in the right place. */
const char *hf_loader_refuses_name(const char *name);
/* Appends a name like this one, which it takes. */
void hf_loadable_name(hf_buffer *out, const char *name);

#endif
