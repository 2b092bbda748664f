/*
 * A wrong guess does not survive: the payload must expand to the size in its header, and its cells
 * must fill it exactly, with known types and well-formed tags.
 */
#include "core/cell/tags.h"
#include "core/hfile/salvage/blocks.h"

static const hf_compression codecs[] = {
    HF_COMPRESSION_NONE, HF_COMPRESSION_GZ,     HF_COMPRESSION_ZSTD, HF_COMPRESSION_BZIP2,
    HF_COMPRESSION_LZ4,  HF_COMPRESSION_SNAPPY, HF_COMPRESSION_LZO,
};

static const hf_cell_layout layouts[] = {
    {.tags = true, .seqids = true},
    {.seqids = true},
    {.tags = false},
    {.tags = true},
    {.tags = true, .seqids = true, .compressed_tags = true},
    {.tags = true, .compressed_tags = true},
};

static hf_status check_plausible(const hf_batch *batch, hf_error *err)
{
    for (const hf_cell *cell = batch->cells; cell != HF_PAST(batch->cells, batch->count); cell++) {
        bool known = cell->key.type == HF_TYPE_PUT || hf_type_is_marker(cell->key.type);
        if (!known || !hf_tags_well_formed(cell->tags))
            return hf_fail(err, HF_EDATA, "the block's bytes do not make sense as cells");
    }
    return HF_OK;
}

static hf_status decode_as(hf_batch *batch, hf_block_guess *guess, hf_cell_layout layout,
                           const hf_block *block, hf_bytes payload, hf_error *err)
{
    layout.encoding = HF_ENCODING_NONE;
    if (block->type == HF_BLOCK_ENCODED_DATA &&
        !hf_encoding_from_payload(&layout.encoding, payload))
        return hf_fail(err, HF_EDATA, "the block does not start with an encoding's id");
    return hf_decode_block(batch, &guess->scratch.decoder, &layout, payload,
                           guess->format.context->max_block_size, err);
}

static hf_status try_layout(hf_batch *batch, hf_block_guess *guess, hf_cell_layout layout,
                            const hf_block *block, hf_bytes payload, hf_error *err)
{
    HF_TRY(decode_as(batch, guess, layout, block, payload, err));
    return check_plausible(batch, err);
}

static hf_status try_layouts(hf_batch *batch, hf_block_guess *guess, const hf_block *block,
                             hf_bytes payload, hf_error *err)
{
    hf_status status = try_layout(batch, guess, guess->layout, block, payload, err);
    if (!hf_is_data_fault(status))
        return status;
    for (size_t i = 0; i < HF_COUNT(layouts); i++) {
        hf_error other;
        hf_status tried = try_layout(batch, guess, layouts[i], block, payload, &other);
        if (tried == HF_ENOMEM)
            return hf_fail_memory(err);
        if (tried == HF_OK) {
            guess->layout = layouts[i];
            guess->layout_is_declared = false;
            return HF_OK;
        }
    }
    /* Odd types or tags that a checksum vouches for are what the writer wrote. */
    if (guess->layout_is_declared && block->checksum_type != HF_CHECKSUM_NONE)
        return decode_as(batch, guess, guess->layout, block, payload, err);
    return status;
}

static hf_status try_codec(hf_batch *batch, hf_block_guess *guess, hf_compression codec,
                           const hf_block *block, hf_bytes stored, hf_error *err)
{
    hf_block_format format = guess->format;
    format.compression = codec;
    hf_bytes payload;
    HF_TRY(hf_block_unpack(&payload, block, stored, &format, &guess->scratch.unpacking, err));
    HF_TRY(try_layouts(batch, guess, block, payload, err));
    guess->format.compression = codec;
    return HF_OK;
}

hf_status hf_guess_cells(hf_batch *batch, hf_block_guess *guess, const hf_block *block,
                         hf_bytes stored, hf_error *err)
{
    hf_compression expected = guess->format.compression;
    hf_status status = try_codec(batch, guess, expected, block, stored, err);
    if (!hf_is_data_fault(status) && status != HF_EUNSUPPORTED)
        return status;
    for (size_t i = 0; i < HF_COUNT(codecs); i++) {
        if (codecs[i] == expected || !hf_compression_linked(codecs[i]))
            continue;
        hf_error other;
        hf_status tried = try_codec(batch, guess, codecs[i], block, stored, &other);
        if (tried == HF_OK)
            return HF_OK;
        if (!hf_is_data_fault(tried)) {
            *err = other;
            return tried;
        }
    }
    return status;
}
