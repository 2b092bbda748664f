#include "core/hfile/format/block.h"

#include <inttypes.h>

#include "core/base/number.h"
#include "core/base/wire.h"

#define PREVIOUS_AT 16

static const struct {
    char magic[HF_BLOCK_MAGIC_SIZE + 1];
    const char *name, *label;
} types[HF_BLOCK_TYPE_COUNT] = {
    [HF_BLOCK_DATA] = {"DATABLK*", "DATA", "data"},
    [HF_BLOCK_ENCODED_DATA] = {"DATABLKE", "ENCODED_DATA", "encoded data"},
    [HF_BLOCK_LEAF_INDEX] = {"IDXLEAF2", "LEAF_INDEX", "leaf index"},
    [HF_BLOCK_BLOOM_CHUNK] = {"BLMFBLK2", "BLOOM_CHUNK", "bloom chunk"},
    [HF_BLOCK_META] = {"METABLKc", "META", "meta"},
    [HF_BLOCK_INTERMEDIATE_INDEX] = {"IDXINTE2", "INTERMEDIATE_INDEX", "intermediate index"},
    [HF_BLOCK_ROOT_INDEX] = {"IDXROOT2", "ROOT_INDEX", "root index"},
    [HF_BLOCK_FILE_INFO] = {"FILEINF2", "FILE_INFO", "file info"},
    [HF_BLOCK_BLOOM_META] = {"BLMFMET2", "GENERAL_BLOOM_META", "bloom meta"},
    [HF_BLOCK_DELETE_BLOOM_META] = {"DFBLMET2", "DELETE_FAMILY_BLOOM_META", "delete bloom meta"},
};

const char *hf_block_type_name(hf_block_type type)
{
    return types[type].name;
}

const char *hf_block_type_label(hf_block_type type)
{
    return types[type].label;
}

static hf_bytes block_magic(hf_block_type type)
{
    return hf_bytes_at(types[type].magic, HF_BLOCK_MAGIC_SIZE);
}

bool hf_block_type_of(hf_block_type *type, hf_bytes bytes)
{
    for (hf_block_type each = 0; each < HF_BLOCK_TYPE_COUNT; each++) {
        if (hf_bytes_starts_with(bytes, block_magic(each))) {
            *type = each;
            return true;
        }
    }
    return false;
}

void hf_block_scratch_release(hf_block_scratch *scratch)
{
    hf_codec_release(&scratch->codec);
    hf_buffer_release(&scratch->compressed);
    hf_buffer_release(&scratch->plain);
    *scratch = (hf_block_scratch){0};
}

uint32_t hf_block_header_size(hf_version version)
{
    if (version.major == 1)
        return 0;
    return hf_version_has_checksums(version) ? HF_BLOCK_HEADER_SIZE : HF_SHORT_BLOCK_HEADER_SIZE;
}

#define fail_header(err, block, ...)                                                               \
    hf_fail_at(err, HF_EDATA, "block.header", (block)->offset, __VA_ARGS__)

static hf_status parse_checksum_fields(hf_block *block, hf_wire *wire, hf_error *err)
{
    uint8_t type = hf_wire_u8(wire);
    block->bytes_per_checksum = hf_wire_u32(wire);
    uint32_t covered = hf_wire_u32(wire);
    if (!hf_checksum_name(type))
        return fail_header(err, block, "the block header has the unknown checksum type %u", type);
    block->checksum_type = (hf_checksum_type)type;

    bool consistent = covered >= block->header_size && covered <= block->size;
    /* Without checksums, some writers reserve their room and some do not. */
    if (consistent && (type != HF_CHECKSUM_NONE || covered < block->size))
        consistent = block->bytes_per_checksum > 0 &&
                     hf_checksums_size(covered, block->bytes_per_checksum) == block->size - covered;
    if (!consistent)
        return fail_header(err, block,
                           "the block header's sizes disagree: %" PRIu32 " bytes with checksums, "
                           "%" PRIu32 " without, and one checksum for every %" PRIu32,
                           block->size, covered, block->bytes_per_checksum);
    block->payload_size = covered - block->header_size;
    return HF_OK;
}

hf_status hf_block_parse_header(hf_block *block, hf_version version, hf_bytes bytes,
                                uint64_t offset, uint64_t end, hf_error *err)
{
    *block = (hf_block){.offset = offset, .header_size = hf_block_header_size(version)};
    uint64_t room = offset < end ? end - offset : 0;
    if (HF_MIN(bytes.len, room) < block->header_size)
        return hf_fail_at(err, HF_EDATA, "block.truncated", offset,
                          "there is no room for a block header here");
    hf_wire wire = hf_wire_over(bytes);
    hf_bytes magic = hf_wire_bytes(&wire, HF_BLOCK_MAGIC_SIZE);
    if (!hf_block_type_of(&block->type, magic))
        return hf_fail_at(err, HF_EDATA, "block.magic", offset,
                          "a block should start here, but '%s' is no block's magic",
                          hf_show(magic).text);
    block->payload_size = hf_wire_u32(&wire);
    block->plain_size = hf_wire_u32(&wire);
    block->previous = (int64_t)hf_wire_u64(&wire);
    if (block->payload_size > INT32_MAX || block->plain_size > INT32_MAX)
        return fail_header(err, block, "the block header has a negative size");
    block->size = block->header_size + block->payload_size;
    if (hf_version_has_checksums(version))
        HF_TRY(parse_checksum_fields(block, &wire, err));
    if (block->size > room)
        return hf_fail_at(err, HF_EDATA, "block.truncated", offset,
                          "the %s block claims %" PRIu32 " bytes, but only %" PRIu64 " are left",
                          hf_block_type_label(block->type), block->size, room);
    return HF_OK;
}

hf_status hf_block_check_limit(const hf_block *block, const hf_context *context, hf_error *err)
{
    uint32_t claimed = HF_MAX(block->payload_size, block->plain_size);
    if (claimed <= context->max_block_size)
        return HF_OK;
    hf_error_set(err, HF_ELIMIT, "block.limit", (int64_t)block->offset,
                 "the %s block claims %s, above the limit of %s", hf_block_type_label(block->type),
                 hf_show_size(claimed).text, hf_show_size(context->max_block_size).text);
    hf_error_advise(err, "if its blocks really are that large, raise --max-block-size");
    return HF_ELIMIT;
}

hf_status hf_block_verify(const hf_block *block, hf_bytes stored, hf_error *err)
{
    hf_bytes covered = {stored.ptr, block->header_size + block->payload_size};
    hf_bytes checksums = hf_bytes_after(stored, covered.len);
    if (block->checksum_type == HF_CHECKSUM_NONE) {
        /* Otherwise damage to the type would switch the check off unnoticed. */
        for (size_t i = 0; i < checksums.len; i++) {
            if (checksums.ptr[i] != 0)
                return hf_fail_at(err, HF_EDATA, "block.checksum", block->offset,
                                  "the %s block has checksums, though its header says it has none",
                                  hf_block_type_label(block->type));
        }
        return HF_OK;
    }
    hf_checksum_mismatch bad;
    if (hf_checksums_match(&bad, block->checksum_type, covered, block->bytes_per_checksum,
                           checksums.ptr))
        return HF_OK;
    return hf_fail_at(err, HF_EDATA, "block.checksum", block->offset,
                      "the %s block fails its checksum: bytes %" PRIu64 " to %" PRIu64
                      " have %s %08" PRIx32 ", not the stored %08" PRIx32,
                      hf_block_type_label(block->type), block->offset + bad.start,
                      block->offset + bad.start + bad.length - 1,
                      hf_checksum_name(block->checksum_type), bad.computed, bad.stored);
}

static hf_status decode_payload(hf_bytes *payload, const hf_block *block,
                                const hf_block_format *format, hf_block_scratch *scratch,
                                hf_error *err)
{
    bool compressed = format->compression != HF_COMPRESSION_NONE;
    scratch->compressed.len = scratch->plain.len = 0;
    if (format->encrypted) {
        hf_buffer *decrypted = compressed ? &scratch->compressed : &scratch->plain;
        HF_TRY(hf_decrypt(decrypted, &scratch->codec, &format->key, *payload, err));
        *payload = hf_buffer_bytes(decrypted);
    }
    if (compressed) {
        HF_TRY(hf_decompress(&scratch->plain, &scratch->codec, format->context, format->compression,
                             *payload, block->plain_size, err));
        *payload = hf_buffer_bytes(&scratch->plain);
    }
    if (payload->len != block->plain_size)
        return hf_fail_at(err, HF_EDATA, "block.size", -1,
                          "the %s block should hold %" PRIu32 " bytes, but with no codec holds %zu",
                          hf_block_type_label(block->type), block->plain_size, payload->len);
    return HF_OK;
}

hf_status hf_block_unpack(hf_bytes *payload, const hf_block *block, hf_bytes stored,
                          const hf_block_format *format, hf_block_scratch *scratch, hf_error *err)
{
    HF_TRY(hf_block_check_limit(block, format->context, err));
    *payload = hf_bytes_at(stored.ptr + block->header_size, block->payload_size);
    if (decode_payload(payload, block, format, scratch, err) < 0) {
        hf_error_locate(err, NULL, (int64_t)block->offset);
        return hf_error_status(err);
    }
    if (format->version.major == 1) {
        if (!hf_bytes_starts_with(*payload, block_magic(block->type)))
            return hf_fail_at(err, HF_EDATA, "block.magic", block->offset,
                              "a %s block should start here, but its magic is missing",
                              hf_block_type_label(block->type));
        *payload = hf_bytes_after(*payload, HF_BLOCK_MAGIC_SIZE);
    }
    return HF_OK;
}

static hf_status encode_payload(hf_buffer *out, hf_bytes payload, const hf_block_format *format,
                                hf_block_scratch *scratch, hf_error *err)
{
    if (format->compression != HF_COMPRESSION_NONE) {
        scratch->compressed.len = 0;
        HF_TRY(hf_compress(format->encrypted ? &scratch->compressed : out, &scratch->codec,
                           format->context, format->compression, format->fast, payload, err));
        payload = hf_buffer_bytes(&scratch->compressed);
    }
    if (format->encrypted)
        return hf_encrypt(out, &scratch->codec, &format->key, payload, err);
    if (format->compression == HF_COMPRESSION_NONE)
        hf_buffer_append(out, payload);
    return hf_buffer_check(out, err);
}

static void store_header(uint8_t *to, const hf_block *block)
{
    hf_bytes_put(to, block_magic(block->type));
    hf_store_be32(to + 8, block->size - block->header_size);
    hf_store_be32(to + 12, block->plain_size);
    hf_store_be64(to + PREVIOUS_AT, (uint64_t)block->previous);
    if (block->header_size == HF_BLOCK_HEADER_SIZE) {
        to[24] = (uint8_t)block->checksum_type;
        hf_store_be32(to + 25, block->bytes_per_checksum);
        hf_store_be32(to + 29, block->header_size + block->payload_size);
    }
}

hf_status hf_block_pack(hf_buffer *out, hf_block *block, hf_bytes payload,
                        const hf_block_format *format, hf_block_scratch *scratch, hf_error *err)
{
    size_t start = out->len;
    block->header_size = hf_block_header_size(format->version);
    hf_buffer_extend(out, block->header_size);
    HF_TRY(encode_payload(out, payload, format, scratch, err));

    size_t covered = out->len - start;
    uint64_t checksums = hf_version_has_checksums(format->version)
                             ? hf_checksums_size(covered, block->bytes_per_checksum)
                             : 0;
    if (payload.len > INT32_MAX || covered + checksums > INT32_MAX)
        return hf_fail(err, HF_ELIMIT, "a block of %s is more than an HFile can hold",
                       hf_show_size(payload.len).text);
    hf_buffer_extend(out, (size_t)checksums);
    HF_TRY(hf_buffer_check(out, err));

    block->plain_size = (uint32_t)payload.len;
    block->payload_size = (uint32_t)covered - block->header_size;
    block->size = (uint32_t)(covered + checksums);
    uint8_t *stored = out->ptr + start;
    store_header(stored, block);
    if (checksums > 0)
        hf_checksums_store(stored + covered, block->checksum_type, hf_bytes_at(stored, covered),
                           block->bytes_per_checksum);
    return HF_OK;
}

void hf_block_set_previous(uint8_t *stored, hf_block *block, int64_t previous)
{
    block->previous = previous;
    hf_store_be64(stored + PREVIOUS_AT, (uint64_t)previous);
    size_t covered = block->header_size + block->payload_size;
    if (covered == block->size)
        return;
    uint32_t piece = block->bytes_per_checksum;
    size_t affected = (block->header_size + (size_t)piece - 1) / piece * piece;
    hf_checksums_store(stored + covered, block->checksum_type,
                       hf_bytes_at(stored, HF_MIN(covered, affected)), piece);
}
