/* The mapping that sync gives to an index of its own. `table` may be NULL. */
#ifndef HF_OPS_SYNC_MAPPING_H
#define HF_OPS_SYNC_MAPPING_H

#include "core/ops/sync/document.h"
#include "core/ops/sync/index.h"

/* What a new index is created with, or NULL if memory runs out. */
json_t *hf_mapping_define_index(const char *table, const hf_document_shape *shape);
/* Whether the mapping says that sync made it for this table. */
bool hf_mapping_is_own(const hf_index_facts *index, const char *table);
/* Has columns that are yet to come get the shape's types. Fields that exist stay as they are. */
hf_status hf_mapping_update_types(hf_server *server, const hf_index_facts *index,
                                  const hf_document_shape *shape, hf_error *err);

/* Whether a document was refused for having a column that the mapping has no room for. */
bool hf_mapping_is_full(const json_t *error);
/* From now on, new columns are stored but not searchable. */
hf_status hf_mapping_close(hf_server *server, hf_error *err);

#endif
