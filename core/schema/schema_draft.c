/* From the hashes of `create` and `describe` to settings. */
#include "core/schema/schema_draft.h"

#include <strings.h>

#include "core/base/escape.h"
#include "core/base/names.h"
#include "core/base/text.h"

#define LIKELY_SLIP 2 /* letters that differ */

static const char *const family_keys[] = {"BLOCKCACHE",
                                          "BLOCKSIZE",
                                          "BLOOMFILTER",
                                          "CACHE_BLOOMS_ON_WRITE",
                                          "CACHE_DATA_IN_L1",
                                          "CACHE_DATA_ON_WRITE",
                                          "CACHE_INDEX_ON_WRITE",
                                          "COMPRESSION",
                                          "COMPRESSION_COMPACT",
                                          "COMPRESSION_COMPACT_MAJOR",
                                          "COMPRESSION_COMPACT_MINOR",
                                          "COMPRESS_TAGS",
                                          "CONFIGURATION",
                                          "DATA_BLOCK_ENCODING",
                                          "DFS_REPLICATION",
                                          "ENCODE_ON_DISK",
                                          "ENCRYPTION",
                                          "ENCRYPTION_KEY",
                                          "EVICT_BLOCKS_ON_CLOSE",
                                          "INDEX_BLOCK_ENCODING",
                                          "IN_MEMORY",
                                          "IN_MEMORY_COMPACTION",
                                          "IS_MOB",
                                          "KEEP_DELETED_CELLS",
                                          "METADATA",
                                          "MIN_VERSIONS",
                                          "MOB_COMPACT_PARTITION_POLICY",
                                          "MOB_THRESHOLD",
                                          "NAME",
                                          "NEW_VERSION_BEHAVIOR",
                                          "PREFETCH_BLOCKS_ON_OPEN",
                                          "REPLICATION_SCOPE",
                                          "STORAGE_POLICY",
                                          "TTL",
                                          "VERSIONS",
                                          NULL};

static const char *const table_keys[] = {"COMPACTION_ENABLED",
                                         "CONFIGURATION",
                                         "COPROCESSOR",
                                         "DEFERRED_LOG_FLUSH",
                                         "DURABILITY",
                                         "ERASURE_CODING_POLICY",
                                         "FAMILIES",
                                         "FLUSH_POLICY",
                                         "IS_META",
                                         "IS_ROOT",
                                         "MAX_FILESIZE",
                                         "MEMSTORE_FLUSHSIZE",
                                         "MERGE_ENABLED",
                                         "METADATA",
                                         "METHOD",
                                         "NAME",
                                         "NORMALIZATION_ENABLED",
                                         "NORMALIZER_TARGET_REGION_COUNT",
                                         "NORMALIZER_TARGET_REGION_SIZE",
                                         "NORMALIZER_TARGET_REGION_SIZE_MB",
                                         "NUMREGIONS",
                                         "OWNER",
                                         "PRIORITY",
                                         "READONLY",
                                         "REGION_MEMSTORE_REPLICATION",
                                         "REGION_REPLICATION",
                                         "SPLITS",
                                         "SPLITALGO",
                                         "SPLITS_FILE",
                                         "SPLIT_ENABLED",
                                         "SPLIT_POLICY",
                                         "TABLE_ATTRIBUTES",
                                         NULL};

static const char *own_key(const char *key, bool of_family)
{
    for (const char *const *known = of_family ? family_keys : table_keys; *known; known++)
        if (strcasecmp(*known, key) == 0)
            return *known;
    return NULL;
}

bool hf_is_own_setting(const char *key, bool of_family)
{
    const char *known = own_key(key, of_family);
    return known && strcmp(known, key) == 0 && !hf_starts_with(key, "SPLITS");
}

static hf_status fail_misplaced(const char *key, bool of_family, hf_error *err)
{
    if (of_family)
        return hf_fail_fix(err, HF_EDATA, "put the family in braces, and this after them",
                           "%s is a setting of the table, and HBase ignores it beside a NAME", key);
    return hf_fail_fix(err, HF_EDATA, "write {NAME => 'FAMILY', ...} around it",
                       "%s is a setting of a family, and HBase ignores it without a NAME", key);
}

/* HBase may print keys that are not listed here, so its own text fails only for a likely slip. */
static hf_status check_unknown(const char *key, hf_draft_source source, bool of_family,
                               hf_error *err)
{
    hf_suggestion suggestion = {.typed = key};
    for (const char *const *known = of_family ? family_keys : table_keys; *known; known++)
        hf_suggestion_offer(&suggestion, *known);
    bool is_slip = suggestion.nearest && suggestion.distance <= LIKELY_SLIP && !strchr(key, '$');
    if (source != HF_FROM_CREATE && !is_slip && (source == HF_FROM_DESCRIBE || strpbrk(key, ".$")))
        return HF_OK;
    const char *misplaced = own_key(key, !of_family);
    if (misplaced && !own_key(key, of_family))
        return fail_misplaced(misplaced, of_family, err);
    hf_error_set(err, HF_EDATA, NULL, -1, "a %s has no setting %s", of_family ? "family" : "table",
                 hf_show(hf_bytes_of(key)).text);
    if (suggestion.nearest)
        hf_error_advise(err, "did you mean %s?", suggestion.nearest);
    else
        hf_error_advise(err, "other keys go in CONFIGURATION => {...} or METADATA => {...}");
    return HF_EDATA;
}

static hf_status settle_key(const char **key, const hf_ruby_value *member, hf_draft_source source,
                            bool of_family, hf_error *err)
{
    HF_TRY(hf_ruby_check_key(member, err));
    const char *typed = hf_ruby_text(member->key), *known = own_key(typed, of_family);
    *key = known ? known : typed;
    if (known && hf_ruby_has_key(member, known))
        return HF_OK;
    return check_unknown(typed, source, of_family, err);
}

static hf_status add_setting(hf_setting_list *list, hf_schema_draft *draft, const char *key,
                             const hf_ruby_value *value, bool is_configuration, hf_error *err)
{
    if (value->kind == HF_RUBY_ARRAY || value->kind == HF_RUBY_HASH)
        return hf_fail(err, HF_EDATA, "%s takes one value", hf_show(hf_bytes_of(key)).text);
    if (value->kind == HF_RUBY_NAME && draft->source == HF_FROM_CREATE &&
        !isupper(value->text.ptr[0]))
        return hf_ruby_refuse_variable(value, HF_EDATA, "write its value, or put it in quotes",
                                       err);
    hf_setting setting = {key, hf_ruby_text(value), is_configuration};
    return value->kind == HF_RUBY_NIL ? HF_OK : HF_ARRAY_PUSH(list, setting, err);
}

static hf_status read_member(hf_setting_list *list, hf_schema_draft *draft,
                             const hf_ruby_value *member, bool of_family, hf_error *err)
{
    static const char *const passed_over[] = {"COPROCESSOR", "FAMILIES",  "METHOD", "NAME",
                                              "NUMREGIONS",  "SPLITALGO", "SPLITS", NULL};
    const char *key;
    HF_TRY(settle_key(&key, member, draft->source, of_family, err));
    if (hf_name_index(passed_over, key) >= 0)
        return HF_OK;
    bool is_configuration = strcmp(key, "CONFIGURATION") == 0;
    if (member->kind == HF_RUBY_HASH && strcmp(key, "TABLE_ATTRIBUTES") == 0)
        return hf_draft_read_settings(list, draft, member, false, err);
    bool holds_settings =
        is_configuration || strcmp(key, "METADATA") == 0 || !own_key(key, of_family);
    if (member->kind != HF_RUBY_HASH || !holds_settings)
        return add_setting(list, draft, key, member, false, err);
    for (const hf_ruby_value *inner = member->first; inner; inner = inner->next)
        HF_TRY(add_setting(list, draft, hf_ruby_text(inner->key), inner, is_configuration, err));
    return HF_OK;
}

hf_status hf_draft_read_settings(hf_setting_list *list, hf_schema_draft *draft,
                                 const hf_ruby_value *hash, bool of_family, hf_error *err)
{
    for (const hf_ruby_value *member = hash->first; member; member = member->next) {
        draft->fault = member->key->source;
        HF_TRY(read_member(list, draft, member, of_family, err));
    }
    draft->fault = hash->source;
    if (of_family || draft->source == HF_FROM_DESCRIBE)
        return HF_OK;
    return hf_splits_of_hash(&draft->splits, hash, draft->arena, err);
}

hf_settings hf_settings_keep(const hf_setting_list *list, hf_arena *arena)
{
    hf_setting *items = hf_arena_array(arena, list->count, sizeof *items);
    for (size_t i = 0; items && i < list->count; i++)
        items[i] = list->items[i];
    return (hf_settings){items, items ? list->count : 0};
}

void hf_draft_release(hf_schema_draft *draft)
{
    free(draft->settings.items);
    free(draft->families.items);
}
