#include "core/hfile/format/file_info.h"

#include <inttypes.h>

#include "core/base/wire.h"
#include "core/cell/cell.h"
#include "core/hfile/format/hfile.pb-c.h"

#define PROTOBUF_MAGIC HF_LITERAL("PBUF")
/* The Writable form gives each value a class, which is always that of a byte array. */
#define BYTE_ARRAY_CLASS 1

#define fail_malformed(err, ...) hf_fail_at(err, HF_EDATA, "fileinfo.malformed", -1, __VA_ARGS__)

static const struct {
    const char *name;
    hf_info_type type;
} known_types[] = {
    {HF_INFO_AVG_KEY_LEN, HF_INFO_AS_I32},
    {HF_INFO_AVG_VALUE_LEN, HF_INFO_AS_I32},
    {HF_INFO_BIGGEST_CELL_KEY, HF_INFO_AS_KEY},
    {HF_INFO_BIGGEST_CELL_LEN, HF_INFO_AS_I64},
    {HF_INFO_BLOOM_PARAM, HF_INFO_AS_I32},
    {HF_INFO_BULKLOAD_TIME, HF_INFO_AS_CLOCK},
    {HF_INFO_CREATE_TIME, HF_INFO_AS_CLOCK},
    {HF_INFO_DELETE_FAMILY_COUNT, HF_INFO_AS_I64},
    {HF_INFO_EARLIEST_PUT, HF_INFO_AS_I64},
    {HF_INFO_EXCLUDE_FROM_MINOR, HF_INFO_AS_BOOL},
    {HF_INFO_HISTORICAL, HF_INFO_AS_BOOL},
    {HF_INFO_KEY_VALUE_VERSION, HF_INFO_AS_I32},
    {HF_INFO_LAST_KEY, HF_INFO_AS_KEY},
    {HF_INFO_MAJOR_COMPACTION, HF_INFO_AS_BOOL},
    {HF_INFO_MAX_MEMSTORE_TS, HF_INFO_AS_I64},
    {HF_INFO_MAX_SEQ_ID, HF_INFO_AS_I64},
    {HF_INFO_MAX_TAGS_LEN, HF_INFO_AS_I32},
    {HF_INFO_MOB_CELLS_COUNT, HF_INFO_AS_I64},
    {HF_INFO_SKIP_RESET_SEQ_ID, HF_INFO_AS_BOOL},
    {HF_INFO_TAGS_COMPRESSED, HF_INFO_AS_BOOL},
    {HF_INFO_TIERING_TIME_RANGE, HF_INFO_AS_TIME_RANGE},
    {HF_INFO_TIME_RANGE, HF_INFO_AS_TIME_RANGE},
};

hf_info_type hf_info_type_of(hf_bytes name)
{
    for (size_t i = 0; i < HF_COUNT(known_types); i++) {
        if (hf_bytes_equal(name, hf_bytes_of(known_types[i].name)))
            return known_types[i].type;
    }
    return HF_INFO_AS_BYTES;
}

/* The position of the first entry whose name is not before this one. */
static size_t position_of(const hf_file_info *info, hf_bytes name)
{
    size_t low = 0;
    size_t high = info->entries.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (hf_bytes_compare(info->entries.items[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_at(const hf_file_info *info, size_t position, hf_bytes name)
{
    return position < info->entries.count &&
           hf_bytes_equal(info->entries.items[position].name, name);
}

void hf_file_info_set_entry(hf_file_info *info, hf_info_entry entry)
{
    entry.name = hf_arena_copy(&info->arena, entry.name);
    entry.value = hf_arena_copy(&info->arena, entry.value);
    size_t position = position_of(info, entry.name);
    if (!is_at(info, position, entry.name)) {
        hf_error ignored;
        if (HF_ARRAY_RESERVE(&info->entries, info->entries.count + 1, &ignored) < 0) {
            info->arena.failed = true;
            return;
        }
        hf_info_entry *place = info->entries.items + position;
        memmove(place + 1, place, (info->entries.count++ - position) * sizeof *place);
    }
    info->entries.items[position] = entry;
}

static hf_status check_count(uint64_t count, hf_error *err)
{
    if (count > HF_MAX_INFO_ENTRIES)
        return fail_malformed(err, "the file info claims %" PRIu64 " entries, and the limit is %d",
                              count, HF_MAX_INFO_ENTRIES);
    return HF_OK;
}

static hf_status parse_writable(hf_file_info *info, hf_wire *wire, hf_error *err)
{
    uint32_t count = hf_wire_u32(wire);
    HF_TRY(check_count(count, err));
    for (uint32_t i = 0; i < count && !wire->failed; i++) {
        hf_bytes name = hf_wire_vbytes(wire);
        wire->failed |= hf_wire_u8(wire) != BYTE_ARRAY_CLASS;
        hf_bytes value = hf_wire_vbytes(wire);
        if (!wire->failed)
            hf_file_info_set_entry(info, (hf_info_entry){name, value});
    }
    return wire->failed ? fail_malformed(err, "the file info is not a map of bytes") : HF_OK;
}

/* Entry by entry, since unpacking the whole message would allocate before the count is known. */
static hf_status parse_protobuf(hf_file_info *info, hf_wire *wire, hf_error *err)
{
    enum {
        ENTRY_FIELD = 1 << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED
    };
    hf_wire entries = hf_wire_over(hf_wire_delimited(wire));
    for (uint64_t count = 1; entries.left > 0; count++) {
        HF_TRY(check_count(count, err));
        bool is_entry = hf_wire_uvar(&entries) == ENTRY_FIELD;
        hf_bytes encoded = hf_wire_delimited(&entries);
        Hf__Hfile__Entry *entry =
            is_entry ? hf__hfile__entry__unpack(NULL, encoded.len, encoded.ptr) : NULL;
        if (!entry)
            return fail_malformed(err, "entry %" PRIu64 " of the file info is malformed", count);
        hf_file_info_set_entry(info, (hf_info_entry){{entry->name.data, entry->name.len},
                                                     {entry->value.data, entry->value.len}});
        hf__hfile__entry__free_unpacked(entry, NULL);
    }
    return wire->failed ? fail_malformed(err, "the file info is longer than its block") : HF_OK;
}

hf_status hf_file_info_parse(hf_file_info *info, hf_bytes payload, hf_error *err)
{
    bool protobuf = hf_bytes_starts_with(payload, PROTOBUF_MAGIC);
    hf_wire wire = hf_wire_over(hf_bytes_after(payload, protobuf ? PROTOBUF_MAGIC.len : 0));
    HF_TRY(protobuf ? parse_protobuf(info, &wire, err) : parse_writable(info, &wire, err));
    return hf_arena_check(&info->arena, err);
}

hf_status hf_file_info_append(hf_buffer *out, const hf_file_info *info, hf_error *err)
{
    HF_TRY(hf_arena_check(&info->arena, err));
    /* Messages of one entry each, back to back, are one message of them all. */
    hf_buffer encoded = {0};
    for (size_t i = 0; i < info->entries.count; i++) {
        const hf_info_entry *from = &info->entries.items[i];
        Hf__Hfile__Entry entry = HF__HFILE__ENTRY__INIT;
        entry.name = (ProtobufCBinaryData){from->name.len, (uint8_t *)from->name.ptr};
        entry.value = (ProtobufCBinaryData){from->value.len, (uint8_t *)from->value.ptr};
        Hf__Hfile__FileInfo message = HF__HFILE__FILE_INFO__INIT;
        message.n_entries = 1;
        message.entries = (Hf__Hfile__Entry *[]){&entry};
        uint8_t *room = hf_buffer_extend(&encoded, hf__hfile__file_info__get_packed_size(&message));
        if (room)
            hf__hfile__file_info__pack(&message, room);
    }
    hf_buffer_append(out, PROTOBUF_MAGIC);
    hf_buffer_append_uvar(out, encoded.len);
    hf_buffer_append(out, hf_buffer_bytes(&encoded));
    out->failed |= encoded.failed;
    hf_buffer_release(&encoded);
    return hf_buffer_check(out, err);
}

void hf_file_info_release(hf_file_info *info)
{
    free(info->entries.items);
    hf_arena_release(&info->arena);
    *info = (hf_file_info){0};
}

bool hf_file_info_has(const hf_file_info *info, const char *name)
{
    hf_bytes value;
    return hf_file_info_get(&value, info, name);
}

bool hf_file_info_get(hf_bytes *value, const hf_file_info *info, const char *name)
{
    size_t position = position_of(info, hf_bytes_of(name));
    if (!is_at(info, position, hf_bytes_of(name)))
        return false;
    *value = info->entries.items[position].value;
    return true;
}

/* The value's bytes, if it has at least so many. */
static const uint8_t *get_at_least(const hf_file_info *info, const char *name, size_t size)
{
    hf_bytes value;
    return hf_file_info_get(&value, info, name) && value.len >= size ? value.ptr : NULL;
}

bool hf_file_info_get_i32(int32_t *value, const hf_file_info *info, const char *name)
{
    const uint8_t *stored = get_at_least(info, name, 4);
    if (stored)
        *value = (int32_t)hf_load_be32(stored);
    return stored;
}

bool hf_file_info_get_i64(int64_t *value, const hf_file_info *info, const char *name)
{
    const uint8_t *stored = get_at_least(info, name, 8);
    if (stored)
        *value = (int64_t)hf_load_be64(stored);
    return stored;
}

bool hf_file_info_get_bool(bool *value, const hf_file_info *info, const char *name)
{
    hf_bytes stored;
    if (!hf_file_info_get(&stored, info, name) || stored.len != 1)
        return false;
    *value = stored.ptr[0] != 0;
    return true;
}

bool hf_file_info_get_time_range(hf_time_range *value, const hf_file_info *info, const char *name)
{
    hf_bytes stored;
    if (!hf_file_info_get(&stored, info, name))
        return false;
    if (hf_bytes_starts_with(stored, PROTOBUF_MAGIC)) {
        hf_bytes encoded = hf_bytes_after(stored, PROTOBUF_MAGIC.len);
        Hf__Hfile__TimeRange *range = hf__hfile__time_range__unpack(NULL, encoded.len, encoded.ptr);
        if (!range)
            return false;
        *value = (hf_time_range){(int64_t)range->min, (int64_t)range->max};
        hf__hfile__time_range__free_unpacked(range, NULL);
        return true;
    }
    if (stored.len < 16)
        return false;
    *value =
        (hf_time_range){(int64_t)hf_load_be64(stored.ptr), (int64_t)hf_load_be64(stored.ptr + 8)};
    return true;
}

bool hf_time_range_is_used(hf_time_range *range)
{
    hf_time_range used = {range->min == INT64_MAX ? 0 : range->min,
                          range->max == -1 ? INT64_MAX : range->max};
    if (used.min < 0 || used.min > used.max)
        return false;
    *range = used;
    return true;
}

void hf_file_info_set(hf_file_info *info, const char *name, hf_bytes value)
{
    hf_file_info_set_entry(info, (hf_info_entry){hf_bytes_of(name), value});
}

void hf_file_info_set_i32(hf_file_info *info, const char *name, int32_t value)
{
    uint8_t stored[4];
    hf_store_be32(stored, (uint32_t)value);
    hf_file_info_set(info, name, hf_bytes_at(stored, sizeof stored));
}

void hf_file_info_set_i64(hf_file_info *info, const char *name, int64_t value)
{
    uint8_t stored[8];
    hf_store_be64(stored, (uint64_t)value);
    hf_file_info_set(info, name, hf_bytes_at(stored, sizeof stored));
}

void hf_file_info_set_bool(hf_file_info *info, const char *name, bool value)
{
    uint8_t stored = value ? 0xFF : 0;
    hf_file_info_set(info, name, hf_bytes_at(&stored, 1));
}

void hf_file_info_set_time_range(hf_file_info *info, const char *name, hf_time_range value)
{
    uint8_t stored[16];
    hf_store_be64(stored, (uint64_t)value.min);
    hf_store_be64(stored + 8, (uint64_t)value.max);
    hf_file_info_set(info, name, hf_bytes_at(stored, sizeof stored));
}

void hf_info_entry_print(hf_buffer *out, const hf_file_info *info, const hf_info_entry *entry)
{
    const char *name = (const char *)entry->name.ptr;
    hf_info_type type = hf_info_type_of(entry->name);
    int32_t narrow;
    int64_t wide;
    bool truth;
    hf_time_range range;
    hf_key key;
    if (type == HF_INFO_AS_I32 && hf_file_info_get_i32(&narrow, info, name))
        hf_buffer_printf(out, "%" PRId32, narrow);
    else if ((type == HF_INFO_AS_I64 || type == HF_INFO_AS_CLOCK) &&
             hf_file_info_get_i64(&wide, info, name))
        hf_buffer_printf(out, "%" PRId64, wide);
    else if (type == HF_INFO_AS_BOOL && hf_file_info_get_bool(&truth, info, name))
        hf_buffer_append_text(out, truth ? "true" : "false");
    else if (type == HF_INFO_AS_TIME_RANGE && hf_file_info_get_time_range(&range, info, name))
        hf_buffer_printf(out, "%" PRId64 "....%" PRId64, range.min, range.max);
    else if (type == HF_INFO_AS_KEY && hf_key_parse(&key, entry->value))
        hf_key_print(out, &key);
    else
        hf_escape(out, entry->value);
}
