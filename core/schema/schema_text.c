/* A schema as the shell of HBase 2.6 describes it. */
#include <inttypes.h>

#include "core/base/escape.h"
#include "core/schema/schema_draft.h"

/* "90000 SECONDS (1 DAY 1 HOUR)", or "65536 B (64KB)". A gloss that says nothing new is left out.
 */
static void append_amount(hf_buffer *out, uint64_t amount, const hf_unit *units)
{
    bool is_time = units == hf_ttl_units;
    hf_buffer_printf(out, "%" PRIu64 " %s", amount,
                     !is_time      ? "B"
                     : amount == 1 ? "SECOND"
                                   : "SECONDS");
    if (amount < (is_time ? 60 : HF_KIB))
        return;
    for (const char *before = " ("; units->name; amount %= units++->size) {
        uint64_t count = amount / units->size;
        if (count == 0)
            continue;
        hf_buffer_printf(out, "%s%" PRIu64 "%s%s%s", before, count, is_time ? " " : "", units->name,
                         is_time && count != 1 ? "S" : "");
        before = " ";
    }
    hf_buffer_append_byte(out, ')');
}

static void append_quoted(hf_buffer *out, const char *text)
{
    hf_buffer_append_byte(out, '\'');
    hf_escape(out, hf_bytes_of(text));
    hf_buffer_append_byte(out, '\'');
}

typedef enum {
    OWN,
    METADATA,
    CONFIGURATION,
    NOT_SHOWN
} setting_group;

static setting_group group_of(hf_settings settings, size_t index, bool of_family)
{
    static const char *const left_out[] = {
        "VERSIONS",     "KEEP_DELETED_CELLS", "DATA_BLOCK_ENCODING", "TTL",
        "MIN_VERSIONS", "BLOOMFILTER",        "COMPRESSION",         "BLOCKSIZE",
        "MAX_FILESIZE", "ENCRYPTION_KEY"};
    const hf_setting *setting = &settings.items[index];
    if (setting->is_configuration)
        return of_family ? CONFIGURATION : METADATA;
    for (size_t i = 0; i < HF_COUNT(left_out); i++)
        if (strcmp(setting->key, left_out[i]) == 0)
            return NOT_SHOWN;
    if (!hf_is_own_setting(setting->key, of_family))
        return METADATA;
    return hf_settings_attribute(settings, setting->key) == setting->value ? OWN : NOT_SHOWN;
}

/* Each follows a comma. Those that a family has fields for are left out, and so is its key. */
static void append_settings(hf_buffer *out, hf_settings settings, bool of_family)
{
    static const char *const openers[] = {", ", ", METADATA => {", ", CONFIGURATION => {"};
    for (setting_group group = OWN; group < NOT_SHOWN; group++) {
        size_t count = 0;
        for (size_t i = 0; i < settings.count; i++) {
            if (group_of(settings, i, of_family) != group)
                continue;
            hf_buffer_append_text(out, count++ ? ", " : openers[group]);
            (group == OWN ? hf_buffer_append_text : append_quoted)(out, settings.items[i].key);
            hf_buffer_append_text(out, " => ");
            append_quoted(out, settings.items[i].value);
        }
        hf_buffer_append_text(out, count && group != OWN ? "}" : "");
    }
}

static void append_family(hf_buffer *out, const hf_family *family)
{
    static const char *const keep_deleted[] = {"FALSE", "TRUE", "TTL"};
    static const char *const defaults[][2] = {{"INDEX_BLOCK_ENCODING", "NONE"},
                                              {"REPLICATION_SCOPE", "0"},
                                              {"IN_MEMORY", "false"},
                                              {"BLOCKCACHE", "true"}};
    const hf_policy *policy = &family->policy;
    hf_buffer_append_text(out, "{NAME => '");
    hf_escape_controls(out, family->name);
    hf_buffer_printf(out,
                     "', VERSIONS => '%" PRIu32 "', MIN_VERSIONS => '%" PRIu32
                     "', KEEP_DELETED_CELLS => '%s', TTL => '",
                     policy->versions, policy->min_versions, keep_deleted[policy->keep_deleted]);
    if (policy->ttl == HF_TTL_FOREVER)
        hf_buffer_append_text(out, "FOREVER");
    else
        append_amount(out, policy->ttl, hf_ttl_units);
    hf_buffer_append_text(out, "', COMPRESSION => ");
    append_quoted(out, family->compression);
    hf_buffer_append_text(out, ", DATA_BLOCK_ENCODING => ");
    append_quoted(out, family->encoding);
    hf_buffer_append_text(out, ", BLOOMFILTER => ");
    append_quoted(out, family->bloom);
    hf_buffer_append_text(out, ", BLOCKSIZE => '");
    append_amount(out, family->block_size, hf_size_units);
    hf_buffer_append_byte(out, '\'');
    for (size_t i = 0; i < HF_COUNT(defaults); i++)
        if (!hf_settings_attribute(family->settings, defaults[i][0]))
            hf_buffer_printf(out, ", %s => '%s'", defaults[i][0], defaults[i][1]);
    append_settings(out, family->settings, true);
    hf_buffer_append_text(out, "}\n\n");
}

void hf_schema_describe(hf_buffer *out, const hf_schema *schema, const char *table)
{
    hf_buffer attributes = {0};
    if (schema->max_file_size) {
        hf_buffer_append_text(&attributes, ", MAX_FILESIZE => '");
        append_amount(&attributes, schema->max_file_size, hf_size_units);
        hf_buffer_append_byte(&attributes, '\'');
    }
    append_settings(&attributes, schema->settings, false);
    hf_escape_controls(out, hf_bytes_of(table));
    const char *text = hf_buffer_text(&attributes);
    if (*text)
        hf_buffer_printf(out, ", {TABLE_ATTRIBUTES => {%s}}", text + strlen(", "));
    out->failed |= attributes.failed;
    hf_buffer_release(&attributes);
    hf_buffer_append_text(out, "\nCOLUMN FAMILIES DESCRIPTION\n");
    for (size_t i = 0; i < schema->family_count; i++)
        append_family(out, &schema->families[i]);
    hf_buffer_printf(out, "%zu row(s)\n", schema->family_count);
}
