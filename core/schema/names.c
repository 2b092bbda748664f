#include "core/schema/names.h"

#include "core/base/number.h"
#include "core/base/text.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdef"
#define SEQID_MARK "_SeqId_"
#define MD5_DIGITS 32

/* The length of the HFile name that starts the text, or 0. */
static size_t hfile_name_length(const char *text)
{
    size_t length = strspn(text, HEX_DIGITS);
    if (length == 0)
        return 0;
    const char *suffix = text + length;
    if (hf_starts_with(suffix, "_del"))
        return length + strlen("_del");
    if (!hf_starts_with(suffix, SEQID_MARK))
        return length;
    size_t digits = strspn(suffix + strlen(SEQID_MARK), DIGITS);
    size_t end = length + strlen(SEQID_MARK) + digits;
    return digits > 0 && text[end] == '_' ? end + 1 : length;
}

/* HBase allows the letters of every script; any non-ASCII byte passes for one here. */
static bool is_word_byte(uint8_t byte)
{
    return byte >= 0x80 || byte == '_' || (byte >= '0' && byte <= '9') ||
           ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

static bool is_identifier(hf_bytes name, const char *inner_punctuation)
{
    for (size_t i = 0; i < name.len; i++) {
        uint8_t byte = name.ptr[i];
        if (!is_word_byte(byte) && (i == 0 || byte == 0 || !strchr(inner_punctuation, byte)))
            return false;
    }
    return name.len > 0;
}

bool hf_table_name_is_valid(hf_table_name name)
{
    return is_identifier(name.namespace, "") && is_identifier(name.qualifier, "-.");
}

hf_table_name hf_table_name_parse(hf_bytes text)
{
    const uint8_t *colon = text.len ? memchr(text.ptr, ':', text.len) : NULL;
    if (!colon)
        return (hf_table_name){HF_DEFAULT_NAMESPACE, text};
    size_t length = (size_t)(colon - text.ptr);
    return (hf_table_name){hf_bytes_at(text.ptr, length), hf_bytes_after(text, length + 1)};
}

const char *hf_table_name_text(hf_arena *arena, hf_table_name name)
{
    if (hf_bytes_equal(name.namespace, HF_DEFAULT_NAMESPACE))
        return (const char *)hf_arena_copy(arena, name.qualifier).ptr;
    return hf_arena_printf(arena, "%.*s:%.*s", HF_SPAN(name.namespace), HF_SPAN(name.qualifier));
}

/* Parses "[namespace=]table=region-", and returns what follows it, or NULL. */
static const char *parse_link_prefix(hf_store_name *parsed, const char *name)
{
    const char *equals = strchr(name, '=');
    if (!equals)
        return NULL;
    hf_table_name table = {HF_DEFAULT_NAMESPACE, hf_bytes_at(name, (size_t)(equals - name))};
    const char *second = strchr(equals + 1, '=');
    if (second) {
        table.namespace = table.qualifier;
        table.qualifier = hf_bytes_at(equals + 1, (size_t)(second - equals - 1));
        equals = second;
    }
    const char *region = equals + 1;
    size_t region_length = strspn(region, HEX_DIGITS);
    if (!hf_table_name_is_valid(table) || region_length == 0 || region[region_length] != '-')
        return NULL;
    parsed->link_table = table;
    parsed->link_region = hf_bytes_at(region, region_length);
    return region + region_length + 1;
}

hf_store_name hf_store_name_parse(const char *name)
{
    hf_store_name parsed = {0};
    const char *after_link = parse_link_prefix(&parsed, name);
    const char *file = after_link ? after_link : name;
    size_t length = hfile_name_length(file);
    const char *rest = file + length;
    parsed.is_reference = rest[0] == '.' && rest[1] != '\0';
    if (length == 0 || (rest[0] != '\0' && !parsed.is_reference))
        return (hf_store_name){.file = hf_bytes_of(name)};
    parsed.file = hf_bytes_at(file, length);
    parsed.is_link = after_link != NULL;
    parsed.is_hfile = !parsed.is_link && !parsed.is_reference;
    if (parsed.is_reference)
        parsed.parent = hf_bytes_of(rest + 1);
    return parsed;
}

bool hf_is_sidecar_name(const char *name)
{
    return name[0] == '.' && hf_ends_with(name, ".crc");
}

bool hf_is_store_file_name(const char *name)
{
    size_t length = hfile_name_length(name), digits = strspn(name, HEX_DIGITS);
    const char *last = strrchr(name, '_');
    /* The name passes HBase's pattern, but its number is too large to parse. */
    if (length > digits && hf_starts_with(name + digits, SEQID_MARK) &&
        !hf_store_name_seqid(&(int64_t){0}, name))
        return false;
    if (length == 0 || name[length] == '\0')
        return length > 0;
    /* A MOB file adds its region, but HBase takes any word there, and any _ after a region. */
    if (last && last[1] != '\0')
        return last == name + length || last == name + digits;
    size_t region = name[digits] == '_' ? strspn(name + digits + 1, HEX_DIGITS) : 0;
    const char *rest = name + digits + 1 + region;
    return region > 0 && rest[strspn(rest, "_")] == '\0';
}

bool hf_store_name_seqid(int64_t *seqid, const char *name)
{
    const char *digits = NULL;
    for (const char *mark = name; (mark = strstr(mark, SEQID_MARK)) != NULL; mark++)
        digits = mark + strlen(SEQID_MARK);
    if (!digits)
        return false;
    size_t length = strspn(digits, DIGITS);
    return digits[length] == '_' && hf_parse_i64(seqid, hf_bytes_at(digits, length));
}

bool hf_is_family_name(hf_bytes name)
{
    if (name.len == 0 || name.ptr[0] == '.' || hf_bytes_equal(name, HF_LITERAL("recovered.edits")))
        return false;
    for (size_t i = 0; i < name.len; i++) {
        uint8_t byte = name.ptr[i];
        if (byte < ' ' || byte == 0x7F || byte == ':' || byte == '\\' || byte == '/')
            return false;
    }
    return true;
}

bool hf_is_region_name(const char *name)
{
    return name[0] != '\0' && name[strspn(name, HEX_DIGITS)] == '\0';
}

bool hf_is_hashed_region_name(const char *name)
{
    return strlen(name) == MD5_DIGITS && hf_is_region_name(name);
}
