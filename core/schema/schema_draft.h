/* A schema as its source spells it: names and settings, not yet checked or understood. */
#ifndef HF_SCHEMA_SCHEMA_DRAFT_H
#define HF_SCHEMA_SCHEMA_DRAFT_H

#include "core/base/array.h"
#include "core/schema/messages.h"
#include "core/schema/schema.h"

typedef HF_ARRAY(hf_setting) hf_setting_list;

typedef enum {
    HF_FROM_MESSAGE,
    HF_FROM_CREATE,
    HF_FROM_HASHES,   /* as `describe` prints them, but alone, and so perhaps typed */
    HF_FROM_DESCRIBE, /* under its heading */
} hf_draft_source;

/* Start from {.arena = arena}, and release it whatever happens. */
typedef struct {
    hf_arena *arena;
    hf_draft_source source;
    const char *table;
    hf_setting_list settings;
    HF_ARRAY(hf_family) families; /* only `name` and `settings` are filled */
    hf_stated_splits splits;
    const char *fault; /* after a failure, where in the Ruby text it lies; or NULL */
} hf_schema_draft;

void hf_draft_release(hf_schema_draft *draft);

/* Appends a hash's settings, those of its inner hashes too. One that is misspelt fails. */
hf_status hf_draft_read_settings(hf_setting_list *list, hf_schema_draft *draft,
                                 const hf_ruby_value *hash, bool of_family, hf_error *err);
/* A copy in the arena. */
hf_settings hf_settings_keep(const hf_setting_list *list, hf_arena *arena);
/* Whether `describe` prints the key as one of HBase's own, and not under METADATA. */
bool hf_is_own_setting(const char *key, bool of_family);

typedef struct {
    const char *name;
    uint64_t size;
} hf_unit;

/* Those of the shell's TTLs and sizes, from the largest down. They end with {0}. */
extern const hf_unit hf_ttl_units[], hf_size_units[];

/* The text of `describe`, or hashes like its own. */
bool hf_has_describe_heading(hf_bytes text);
hf_status hf_describe_parse(hf_schema_draft *draft, hf_bytes text, hf_error *err);

/* A script or a transcript with one `create` in it. HF_END if it has none. */
hf_status hf_create_parse(hf_schema_draft *draft, hf_bytes text, hf_error *err);

/* For a schema that lies inside another message. */
hf_status hf_schema_from_message(const hf_schema **out, const Hf__Table__TableSchema *message,
                                 hf_arena *arena, hf_error *err);

#endif
