#include "core/schema/schema.h"

#include <ctype.h>
#include <strings.h>

#include "core/base/names.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/cell/cell.h"
#include "core/io/io.h"
#include "core/io/text.h"
#include "core/schema/schema_draft.h"

#define MAX_SCHEMA_FILE (16 * HF_MIB)
#define DEFAULT_BLOCK_SIZE 65536
#define PREFIX_LENGTH "RowPrefixBloomFilter.prefix_length"

const hf_unit hf_ttl_units[] = {{"DAY", 86400}, {"HOUR", 3600}, {"MINUTE", 60}, {"SECOND", 1}, {0}};
const hf_unit hf_size_units[] = {{"TB", 1ULL << 40}, {"GB", 1 << 30}, {"MB", 1 << 20},
                                 {"KB", 1 << 10},    {"B", 1},        {0}};

static const char *find_among(hf_settings settings, const char *key, bool configuration)
{
    for (size_t i = settings.count; i-- > 0;) {
        const hf_setting *setting = &settings.items[i];
        if (setting->is_configuration == configuration && strcmp(setting->key, key) == 0)
            return setting->value;
    }
    return NULL;
}

const char *hf_settings_attribute(hf_settings settings, const char *key)
{
    return find_among(settings, key, false);
}

const char *hf_settings_find(hf_settings settings, const char *key)
{
    const char *attribute = find_among(settings, key, false);
    return attribute ? attribute : find_among(settings, key, true);
}

const char *hf_store_setting(const hf_schema *schema, hf_bytes family, const char *key)
{
    const hf_family *known = hf_schema_family(schema, family);
    const char *own = known ? hf_settings_find(known->settings, key) : NULL;
    return own || !schema ? own : hf_settings_find(schema->settings, key);
}

static hf_status fail_setting(hf_error *err, const char *key, const char *value, const char *wanted)
{
    return hf_fail(err, HF_EDATA, "%s is '%s', which is not %s", key,
                   hf_show(hf_bytes_of(value)).text, wanted);
}

/* Takes a number and its unit, which only a lone number may lack, and adds what they come to. */
static bool take_amount(uint64_t *sum, const char **at, const hf_unit *units)
{
    uint64_t number;
    size_t digits = strspn(*at, "0123456789");
    if (!hf_parse_u64(&number, hf_bytes_at(*at, digits)))
        return false;
    bool is_alone = *sum == 0;
    *at += digits + strspn(*at + digits, " ");
    for (; **at && units && units->name; units++) {
        if (strncasecmp(*at, units->name, strlen(units->name)) != 0)
            continue;
        *at += strlen(units->name);
        *at += strspn(*at, "sS ");
        return !__builtin_mul_overflow(number, units->size, &number) &&
               !__builtin_add_overflow(*sum, number, sum);
    }
    *sum = number;
    return is_alone && !**at;
}

/* "90000", "1 DAY 1 HOUR", or with a gloss as the shell prints: "90000 SECONDS (1 DAY 1 HOUR)". */
static hf_status read_number(uint64_t *number, const char *key, const char *value,
                             const hf_unit *units, uint64_t max, hf_error *err)
{
    if (!value)
        return HF_OK;
    const char *at = value;
    *number = 0;
    do {
        if (!take_amount(number, &at, units) || *number > max)
            return fail_setting(err, key, value, "a number that HBase allows there");
    } while (*at && *at != '(');
    return HF_OK;
}

static hf_status read_int(uint32_t *number, hf_settings settings, const char *key,
                          const hf_unit *units, hf_error *err)
{
    uint64_t wide = *number;
    HF_TRY(read_number(&wide, key, hf_settings_attribute(settings, key), units, INT32_MAX, err));
    *number = (uint32_t)wide;
    return HF_OK;
}

static bool is_set_to(hf_settings settings, const char *key, const char *word)
{
    const char *value = hf_settings_attribute(settings, key);
    return value && strcasecmp(value, word) == 0;
}

static const char *read_word(hf_settings settings, const char *key, const char *otherwise,
                             hf_arena *arena)
{
    const char *value = hf_settings_attribute(settings, key);
    char *word = hf_arena_printf(arena, "%s", value ? value : otherwise);
    for (char *at = word; at && *at; at++)
        *at = (char)toupper((unsigned char)*at);
    return word;
}

static hf_status read_policy(hf_policy *policy, hf_settings settings, hf_error *err)
{
    HF_TRY(read_int(&policy->versions, settings, "VERSIONS", NULL, err));
    if (policy->versions == 0)
        return fail_setting(err, "VERSIONS", "0", "at least 1");
    HF_TRY(read_int(&policy->min_versions, settings, "MIN_VERSIONS", NULL, err));
    if (!is_set_to(settings, "TTL", "FOREVER") && !is_set_to(settings, "TTL", "-1"))
        HF_TRY(read_int(&policy->ttl, settings, "TTL", hf_ttl_units, err));
    policy->new_version_behavior = is_set_to(settings, "NEW_VERSION_BEHAVIOR", "true");

    static const char *const keep_deleted_names[] = {"FALSE", "TRUE", "TTL", NULL};
    const char *keep_deleted = hf_settings_attribute(settings, "KEEP_DELETED_CELLS");
    int index = keep_deleted ? hf_name_index(keep_deleted_names, keep_deleted) : 0;
    if (index < 0)
        return fail_setting(err, "KEEP_DELETED_CELLS", keep_deleted, "TRUE, FALSE or TTL");
    policy->keep_deleted = (hf_keep_deleted)index;
    return HF_OK;
}

static hf_status read_family(hf_family *family, const hf_schema *schema, hf_arena *arena,
                             hf_error *err)
{
    if (!hf_is_family_name(family->name) || family->name.len > HF_MAX_FAMILY_LENGTH)
        return hf_fail(err, HF_EDATA, "HBase allows no family of this name");
    hf_settings settings = family->settings;
    family->policy = (hf_policy){.family = family->name, .versions = 1, .ttl = HF_TTL_FOREVER};
    HF_TRY(read_policy(&family->policy, settings, err));
    family->block_size = DEFAULT_BLOCK_SIZE;
    HF_TRY(read_int(&family->block_size, settings, "BLOCKSIZE", hf_size_units, err));
    uint64_t prefix_length = 0;
    HF_TRY(read_number(&prefix_length, PREFIX_LENGTH,
                       hf_store_setting(schema, family->name, PREFIX_LENGTH), NULL, INT32_MAX,
                       err));
    family->bloom_prefix_length = (uint32_t)prefix_length;
    family->compression = read_word(settings, "COMPRESSION", "NONE", arena);
    family->encoding = read_word(settings, "DATA_BLOCK_ENCODING", "NONE", arena);
    family->bloom = read_word(settings, "BLOOMFILTER", "ROW", arena);
    family->mob = is_set_to(settings, "IS_MOB", "true");
    family->encrypted = hf_settings_attribute(settings, "ENCRYPTION") != NULL;
    return hf_arena_check(arena, err);
}

static int compare_families(const void *a, const void *b)
{
    return hf_bytes_compare(((const hf_family *)a)->name, ((const hf_family *)b)->name);
}

/* HBase creates no such family, but may hold one from before it checked. */
static hf_status check_creatable(const hf_policy *policy, hf_error *err)
{
    if (policy->min_versions > policy->versions)
        return hf_fail(err, HF_EDATA, "MIN_VERSIONS is above VERSIONS, which HBase refuses");
    return policy->ttl ? HF_OK : fail_setting(err, "TTL", "0", "at least 1");
}

static hf_status read_draft(const hf_schema **out, hf_schema_draft *draft, hf_error *err)
{
    hf_arena *arena = draft->arena;
    size_t count = draft->families.count;
    if (count == 0)
        return hf_fail_fix(err, HF_EDATA,
                           "give the table's `create`, what `describe 'TABLE'` prints in the HBase "
                           "shell, or the file in the table's .tabledesc directory",
                           "no family is described here, as in {NAME => 'f', VERSIONS => '1'}");
    hf_schema *schema = hf_arena_array(arena, 1, sizeof *schema);
    hf_family *families = hf_arena_array(arena, count, sizeof *families);
    hf_policy *policies = hf_arena_array(arena, count, sizeof *policies);
    if (!schema || !families || !policies)
        return hf_fail_memory(err);
    HF_ARRAY_SORT(&draft->families, compare_families);
    memcpy(families, draft->families.items, count * sizeof *families);
    *schema = (hf_schema){.table = draft->table,
                          .families = families,
                          .family_count = count,
                          .policies = {policies, count},
                          .settings = hf_settings_keep(&draft->settings, arena),
                          .splits = draft->splits};
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && compare_families(&families[i], &families[i - 1]) == 0)
            return hf_fail_fix(err, HF_EDATA, "keep one description of one table",
                               "family %s is described twice", hf_show(families[i].name).text);
        if (read_family(&families[i], schema, arena, err) < 0 ||
            (draft->source == HF_FROM_CREATE && check_creatable(&families[i].policy, err) < 0)) {
            hf_error_prefix(err, "family %s", hf_show(families[i].name).text);
            return hf_error_status(err);
        }
        policies[i] = families[i].policy;
    }
    HF_TRY(read_number(&schema->max_file_size, "MAX_FILESIZE",
                       hf_settings_find(schema->settings, "MAX_FILESIZE"), hf_size_units, INT64_MAX,
                       err));
    *out = schema;
    return hf_arena_check(arena, err);
}

/* Passes a failure through, and releases the draft. */
static hf_status finish_draft(const hf_schema **out, hf_schema_draft *draft, hf_status status,
                              hf_error *err)
{
    if (status >= 0)
        status = read_draft(out, draft, err);
    hf_draft_release(draft);
    return status;
}

static hf_settings join_settings(Hf__Table__Setting **configuration, size_t configuration_count,
                                 Hf__Table__Setting **attributes, size_t attribute_count,
                                 hf_arena *arena)
{
    size_t count = configuration_count + attribute_count;
    hf_setting *items = hf_arena_array(arena, count, sizeof *items);
    for (size_t i = 0; items && i < count; i++) {
        const Hf__Table__Setting *pair =
            i < configuration_count ? configuration[i] : attributes[i - configuration_count];
        items[i].is_configuration = i < configuration_count;
        items[i].key = (const char *)hf_arena_copy(arena, hf_message_bytes(pair->key)).ptr;
        items[i].value = (const char *)hf_arena_copy(arena, hf_message_bytes(pair->value)).ptr;
    }
    return (hf_settings){items, count};
}

static hf_status draft_message(hf_schema_draft *draft, const Hf__Table__TableSchema *message,
                               hf_arena *arena, hf_error *err)
{
    if (message->table_name && hf_table_name_is_valid(hf_message_table_name(message->table_name)))
        draft->table = hf_table_name_text(arena, hf_message_table_name(message->table_name));
    hf_settings settings = join_settings(message->configuration, message->n_configuration,
                                         message->attributes, message->n_attributes, arena);
    for (size_t i = 0; settings.items && i < settings.count; i++)
        HF_TRY(HF_ARRAY_PUSH(&draft->settings, settings.items[i], err));
    for (size_t i = 0; i < message->n_families; i++) {
        const Hf__Table__FamilySchema *from = message->families[i];
        hf_family family = {
            .name = hf_arena_copy(arena, hf_message_bytes(from->name)),
            .settings = join_settings(from->configuration, from->n_configuration, from->attributes,
                                      from->n_attributes, arena),
        };
        HF_TRY(HF_ARRAY_PUSH(&draft->families, family, err));
    }
    return hf_arena_check(arena, err);
}

hf_status hf_schema_from_message(const hf_schema **out, const Hf__Table__TableSchema *message,
                                 hf_arena *arena, hf_error *err)
{
    hf_schema_draft draft = {.arena = arena};
    return finish_draft(out, &draft, draft_message(&draft, message, arena, err), err);
}

hf_status hf_schema_parse(const hf_schema **out, hf_bytes content, hf_arena *arena, hf_error *err)
{
    if (hf_bytes_starts_with(content, HF_MESSAGE_MAGIC)) {
        const Hf__Table__TableSchema *message =
            hf_message_unpack_marked(&hf__table__table_schema__descriptor, content, arena);
        HF_TRY(hf_arena_check(arena, err));
        if (!message)
            return hf_fail(err, HF_EDATA, "the table descriptor is damaged");
        return hf_schema_from_message(out, message, arena, err);
    }
    /* In a transcript that has both, `describe` says what HBase made of the `create`. */
    hf_schema_draft draft = {.arena = arena};
    hf_status status =
        hf_has_describe_heading(content) ? HF_END : hf_create_parse(&draft, content, err);
    if (status == HF_END)
        status = hf_describe_parse(&draft, content, err);
    return finish_draft(out, &draft, status, err);
}

/* The name may be .tableinfo.SEQUENCE.LENGTH. A message that is cut between families still parses.
 */
static hf_status hold_to_stated_length(hf_buffer *content, const char *path, hf_error *err)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (!hf_starts_with(name, HF_DESCRIPTOR_PREFIX))
        return HF_OK;
    const char *dot = strchr(name + strlen(HF_DESCRIPTOR_PREFIX), '.');
    uint64_t length;
    if (!dot || !hf_parse_u64(&length, hf_bytes_of(dot + 1)) || length == 0)
        return HF_OK;
    if (content->len < length)
        return hf_fail(err, HF_EDATA, "the .tableinfo has %s, but its name says %s",
                       hf_show_amount(content->len, "byte").text, hf_show_count(length).text);
    content->len = (size_t)length;
    return HF_OK;
}

hf_status hf_schema_read(const hf_schema **out, hf_context *context, const char *path,
                         hf_arena *arena, hf_error *err)
{
    hf_buffer content = {0}, text = {0};
    hf_status status = hf_read_file(&content, context, path, MAX_SCHEMA_FILE, err);
    if (status == HF_OK)
        status = hold_to_stated_length(&content, path, err);
    bool is_text = !hf_bytes_starts_with(hf_buffer_bytes(&content), HF_MESSAGE_MAGIC);
    if (status == HF_OK && is_text)
        status = hf_text_of_file(&text, hf_buffer_bytes(&content), err);
    if (status == HF_OK)
        status = hf_schema_parse(out, hf_buffer_bytes(is_text ? &text : &content), arena, err);
    hf_buffer_release(&content);
    hf_buffer_release(&text);
    return hf_in_file(status, path, err);
}

const hf_family *hf_schema_family(const hf_schema *schema, hf_bytes name)
{
    if (!schema)
        return NULL;
    hf_family wanted = {.name = name};
    return bsearch(&wanted, schema->families, schema->family_count, sizeof wanted,
                   compare_families);
}

bool hf_schema_is_read_only(const hf_schema *schema)
{
    const char *value = schema ? hf_settings_attribute(schema->settings, "READONLY") : NULL;
    return value && strcasecmp(value, "true") == 0;
}
