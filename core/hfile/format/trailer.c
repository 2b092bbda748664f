#include "core/hfile/format/trailer.h"

#include <inttypes.h>

#include "core/base/wire.h"
#include "core/hfile/format/hfile.pb-c.h"

#define MAGIC HF_LITERAL(HF_TRAILER_MAGIC)
#define VERSION_SIZE 4
#define FIXED_COMPARATOR_SIZE 128

size_t hf_trailer_size(hf_version version)
{
    if (version.major == 1)
        return 60;
    return version.major == 2 ? 212 : HF_TRAILER_MAX_SIZE;
}

bool hf_version_has_checksums(hf_version version)
{
    return version.major > 2 || (version.major == 2 && version.minor >= 1);
}

bool hf_version_has_protobuf(hf_version version)
{
    return version.major > 2 || (version.major == 2 && version.minor >= 2);
}

static void parse_version_1(hf_trailer *trailer, hf_wire *wire)
{
    trailer->file_info_offset = hf_wire_u64(wire);
    trailer->load_on_open_offset = hf_wire_u64(wire);
    trailer->root_count = hf_wire_u32(wire);
    hf_wire_u64(wire); /* the meta index's offset, which some writers left 0 */
    trailer->meta_count = hf_wire_u32(wire);
    trailer->total_uncompressed = hf_wire_u64(wire);
    trailer->cell_count = hf_wire_u32(wire);
    trailer->codec = hf_wire_u32(wire);
    trailer->index_levels = 1;
    trailer->first_data_offset = trailer->last_data_offset = -1;
}

static void parse_fixed(hf_trailer *trailer, hf_wire *wire, hf_arena *arena)
{
    trailer->file_info_offset = hf_wire_u64(wire);
    trailer->load_on_open_offset = hf_wire_u64(wire);
    trailer->root_count = hf_wire_u32(wire);
    trailer->data_index_size = hf_wire_u64(wire);
    trailer->meta_count = hf_wire_u32(wire);
    trailer->total_uncompressed = hf_wire_u64(wire);
    trailer->cell_count = hf_wire_u64(wire);
    trailer->codec = hf_wire_u32(wire);
    trailer->index_levels = hf_wire_u32(wire);
    trailer->first_data_offset = (int64_t)hf_wire_u64(wire);
    trailer->last_data_offset = (int64_t)hf_wire_u64(wire);
    hf_bytes name = hf_wire_bytes(wire, FIXED_COMPARATOR_SIZE);
    while (name.len > 0 && name.ptr[name.len - 1] == 0)
        name.len--;
    trailer->comparator = hf_arena_copy(arena, name);
    trailer->has_blank_comparator = name.len == 0;
}

static hf_bytes copy_field(hf_arena *arena, ProtobufCBinaryData field)
{
    return hf_arena_copy(arena, hf_bytes_at(field.data, field.len));
}

static void parse_protobuf(hf_trailer *trailer, hf_wire *wire, hf_arena *arena)
{
    hf_bytes encoded = hf_wire_delimited(wire);
    Hf__Hfile__Trailer *message = hf__hfile__trailer__unpack(NULL, encoded.len, encoded.ptr);
    if (!message) {
        wire->failed = true;
        return;
    }
    trailer->file_info_offset = message->file_info_offset;
    trailer->load_on_open_offset = message->load_on_open_offset;
    trailer->data_index_size = message->data_index_size;
    trailer->total_uncompressed = message->total_uncompressed;
    trailer->root_count = message->root_count;
    trailer->meta_count = message->meta_count;
    trailer->cell_count = message->cell_count;
    trailer->index_levels = message->index_levels;
    trailer->first_data_offset = (int64_t)message->first_data_offset;
    trailer->last_data_offset = (int64_t)message->last_data_offset;
    trailer->codec = message->codec;
    trailer->comparator = copy_field(arena, message->comparator);
    trailer->wrapped_key = copy_field(arena, message->wrapped_key);
    trailer->has_blank_comparator = message->has_comparator && message->comparator.len == 0;
    trailer->has_blank_key = message->has_wrapped_key && message->wrapped_key.len == 0;
    hf__hfile__trailer__free_unpacked(message, NULL);
}

#define SET_FIELD(message, name, value) ((message).has_##name = true, (message).name = (value))

static void append_protobuf(hf_buffer *out, const hf_trailer *trailer)
{
    Hf__Hfile__Trailer message = HF__HFILE__TRAILER__INIT;
    SET_FIELD(message, file_info_offset, trailer->file_info_offset);
    SET_FIELD(message, load_on_open_offset, trailer->load_on_open_offset);
    SET_FIELD(message, data_index_size, trailer->data_index_size);
    SET_FIELD(message, total_uncompressed, trailer->total_uncompressed);
    SET_FIELD(message, root_count, trailer->root_count);
    SET_FIELD(message, meta_count, trailer->meta_count);
    SET_FIELD(message, cell_count, trailer->cell_count);
    SET_FIELD(message, index_levels, trailer->index_levels);
    SET_FIELD(message, first_data_offset, (uint64_t)trailer->first_data_offset);
    SET_FIELD(message, last_data_offset, (uint64_t)trailer->last_data_offset);
    SET_FIELD(message, codec, trailer->codec);
    message.has_comparator = true;
    message.comparator =
        (ProtobufCBinaryData){trailer->comparator.len, (uint8_t *)trailer->comparator.ptr};
    message.has_wrapped_key = trailer->wrapped_key.len > 0;
    message.wrapped_key =
        (ProtobufCBinaryData){trailer->wrapped_key.len, (uint8_t *)trailer->wrapped_key.ptr};

    size_t size = hf__hfile__trailer__get_packed_size(&message);
    hf_buffer_append_uvar(out, size);
    uint8_t *room = hf_buffer_extend(out, size);
    if (room)
        hf__hfile__trailer__pack(&message, room);
}

static hf_status check_fields(const hf_trailer *trailer, uint64_t offset, hf_error *err)
{
    if (trailer->load_on_open_offset > offset)
        return hf_fail_at(err, HF_EDATA, "trailer.offset", offset,
                          "the trailer puts the index at offset %" PRIu64
                          ", past the trailer itself, so part of the file may be missing",
                          trailer->load_on_open_offset);
    if (trailer->version.major == 1 && trailer->file_info_offset > trailer->load_on_open_offset)
        return hf_fail_at(err, HF_EDATA, "trailer.offset", offset,
                          "the trailer puts the file info at offset %" PRIu64 ", past the index",
                          trailer->file_info_offset);
    return HF_OK;
}

hf_status hf_trailer_parse(hf_trailer *trailer, hf_bytes tail, uint64_t file_size, hf_arena *arena,
                           hf_error *err)
{
    *trailer = (hf_trailer){0};
    if (tail.len < VERSION_SIZE)
        return hf_fail_at(err, HF_EDATA, "trailer.version", 0, "too short to hold a version");
    uint32_t word = hf_load_be32(tail.ptr + tail.len - VERSION_SIZE);
    hf_version version = {word & 0xFFFFFF, word >> 24};
    if (version.major < 1 || version.major > 3)
        return hf_fail_at(err, HF_EDATA, "trailer.version", file_size - VERSION_SIZE,
                          "the file ends in version %" PRIu32 ", but only 1, 2 and 3 exist",
                          version.major);
    size_t size = hf_trailer_size(version);
    hf_wire wire = hf_wire_over(hf_bytes_after(tail, tail.len - HF_MIN(size, tail.len)));
    uint64_t offset = file_size - wire.left;
    if (tail.len < size || !hf_bytes_equal(hf_wire_bytes(&wire, MAGIC.len), MAGIC))
        return hf_fail_at(err, HF_EDATA, "trailer.magic", offset,
                          "the file ends in version %" PRIu32
                          ", but its last %zu bytes do not start as a trailer does",
                          version.major, size);

    trailer->version = version;
    if (version.major == 1)
        parse_version_1(trailer, &wire);
    else if (hf_version_has_protobuf(version))
        parse_protobuf(trailer, &wire, arena);
    else
        parse_fixed(trailer, &wire, arena);
    HF_TRY(hf_arena_check(arena, err));
    if (wire.failed)
        return hf_fail_at(err, HF_EDATA, "trailer.malformed", offset,
                          "the trailer's fields are not a protobuf message");
    return check_fields(trailer, offset, err);
}

hf_status hf_trailer_append(hf_buffer *out, const hf_trailer *trailer, hf_error *err)
{
    hf_version version = trailer->version;
    size_t fields_end = out->len + hf_trailer_size(version) - VERSION_SIZE;
    hf_buffer_append(out, MAGIC);
    append_protobuf(out, trailer);
    if (out->len > fields_end)
        return hf_fail(err, HF_ELIMIT, "the comparator's name does not fit in the trailer");

    size_t padding = fields_end - out->len;
    uint8_t *room = hf_buffer_extend(out, padding);
    if (room)
        memset(room, 0, padding);
    hf_buffer_append_u32(out, version.minor << 24 | version.major);
    return hf_buffer_check(out, err);
}
