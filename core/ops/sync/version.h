/* The least releases of Elasticsearch that will do. Any release of OpenSearch does. */
#ifndef HF_OPS_SYNC_VERSION_H
#define HF_OPS_SYNC_VERSION_H

#include "core/ops/sync/index.h"

#define HF_LEAST_ENGINE "sync needs OpenSearch, or Elasticsearch 7.0 or later"

/*
 * HF_EUSAGE for an older one, and HF_END if nothing tells. `remembers` is for a run that relies on
 * what it has sent before, and so has to see that an index was restored.
 */
hf_status hf_version_check(hf_server *server, const hf_index_facts *index, bool remembers,
                           hf_error *err);

#endif
