/* The name of a region's directory. */
#ifndef HF_SCHEMA_REGION_NAME_H
#define HF_SCHEMA_REGION_NAME_H

#include "core/schema/names.h"

/* A table's MOB files lie in a region that starts at this key and has the id 0. */
#define HF_MOB_REGION_START HF_LITERAL(".mob")

/* The hex MD5 of "table,start key,id", in the arena. */
hf_status hf_region_encoded_name(const char **name, hf_table_name table, hf_bytes start,
                                 uint64_t id, hf_arena *arena, hf_error *err);

#endif
