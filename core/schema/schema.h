/* A table's families and their settings, from a .tableinfo, `describe` or `create`. */
#ifndef HF_SCHEMA_SCHEMA_H
#define HF_SCHEMA_SCHEMA_H

#include "core/base/arena.h"
#include "core/base/context.h"
#include "core/cell/policy.h"
#include "core/schema/splits.h"

typedef struct {
    const char *key, *value;
    bool is_configuration; /* of a family's CONFIGURATION, and so no attribute */
} hf_setting;

/* Of a repeated key, the last counts. Letter case matters, as it does to HBase. */
typedef struct {
    const hf_setting *items;
    size_t count;
} hf_settings;

/* A setting that was not given has HBase's default. */
typedef struct {
    hf_bytes name;
    hf_policy policy;
    const char *compression, *encoding, *bloom; /* HBase's names, in upper case */
    uint32_t bloom_prefix_length;               /* 0 if not given */
    uint32_t block_size;
    bool mob, encrypted;
    hf_settings settings;
} hf_family;

/* All of it lies in the arena that it was parsed into. */
typedef struct {
    const char *table;         /* "name" or "namespace:name"; NULL if the text does not say */
    const hf_family *families; /* at least one, in byte order */
    size_t family_count;
    hf_policies policies;   /* those of the families */
    uint64_t max_file_size; /* MAX_FILESIZE, or 0 */
    hf_settings settings;
    hf_stated_splits splits;
} hf_schema;

#define HF_DESCRIPTOR_PREFIX ".tableinfo."
#define HF_HISTORICAL_SETTING "hbase.enable.historical.compaction.files"

/* The id of the error for text that is empty, or says that the table does not exist. */
#define HF_SCHEMA_ABSENT "table.absent"

/*
 * A .tableinfo, or text as core/io/text.h gives it: a `create`, or `describe` from any release of
 * the shell, piped or as a terminal wrapped it.
 */
hf_status hf_schema_parse(const hf_schema **out, hf_bytes content, hf_arena *arena, hf_error *err);
/* A .tableinfo is held to the length that its name states. */
hf_status hf_schema_read(const hf_schema **out, hf_context *context, const char *path,
                         hf_arena *arena, hf_error *err);

/* Appends the table's line and the families as `describe` prints them, defaults included. */
void hf_schema_describe(hf_buffer *out, const hf_schema *schema, const char *table);

/* These take a NULL schema. */
const hf_family *hf_schema_family(const hf_schema *schema, hf_bytes name);
static inline hf_policies hf_schema_policies(const hf_schema *schema)
{
    return schema ? schema->policies : (hf_policies){0};
}

/* An attribute, such as VERSIONS, or NULL. */
const char *hf_settings_attribute(hf_settings settings, const char *key);
/* A key of the server's configuration, or NULL. An attribute overrides CONFIGURATION. */
const char *hf_settings_find(hf_settings settings, const char *key);
/* The same as a store sees it: the family's, or else the table's. Takes a NULL schema. */
const char *hf_store_setting(const hf_schema *schema, hf_bytes family, const char *key);

/*
 * A load into such a table gets no sequence id: a region takes that from a flush, and these never
 * flush. The schema may be NULL.
 */
bool hf_schema_is_read_only(const hf_schema *schema);

#endif
