/* Leaving out the versions of a column that HBase would not show, and would drop when it compacts.
 */
#ifndef HF_OPS_IMPORT_VERSIONS_H
#define HF_OPS_IMPORT_VERSIONS_H

#include "core/cell/cursor.h"
#include "core/cell/policy.h"

/*
 * Of sorted Puts with distinct keys, passes the first `limit` of each column, or if that is 0, as
 * many as its family's policy keeps. *dropped must outlive the cursor.
 */
hf_status hf_cursor_newest_versions(hf_cursor **out, hf_cursor *input, uint32_t limit,
                                    hf_policies policies, uint64_t *dropped, hf_error *err);

#endif
