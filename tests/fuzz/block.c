/* One block's payload. A few bytes before it say what a file would say elsewhere. */
#include "core/codec/compression.h"
#include "core/hfile/encoding/encoding.h"
#include "tests/fuzz/targets.h"

/* The first byte's bits are the flags of hf_cell_layout, in their order. */
hf_status fuzz_encoding(fuzz_case *each)
{
    hf_wire wire = hf_wire_over(each->input);
    uint8_t flags = hf_wire_u8(&wire);
    hf_cell_layout layout = {
        (hf_encoding)each->variant, flags & 1, flags & 2, flags & 4, flags & 8, flags & 16};
    hf_bytes payload = hf_bytes_at(wire.at, wire.left);
    hf_decoder decoder = {0};
    hf_batch batch;
    hf_status status = hf_decode_block(&batch, &decoder, &layout, payload,
                                       each->context->max_block_size, &each->err);
    if (status == HF_OK)
        status = hf_check_block_summary(&layout, payload, &batch, &each->err);
    hf_status used = fuzz_use_batch(each, &batch);
    hf_decoder_release(&decoder);
    return used < 0 ? used : status;
}

/* The codec's ordinal in a byte, and the unpacked size in two. */
hf_status fuzz_codec(fuzz_case *each)
{
    hf_wire wire = hf_wire_over(each->input);
    hf_compression compression;
    HF_TRY(hf_compression_from_ordinal(&compression, hf_wire_u8(&wire), &each->err));
    HF_TRY(hf_compression_require(compression, &each->err));
    size_t size = hf_wire_u16(&wire);
    hf_codec codec = {0};
    hf_buffer plain = {0};
    hf_status status = hf_decompress(&plain, &codec, each->context, compression,
                                     hf_bytes_at(wire.at, wire.left), size, &each->err);
    if (status == HF_OK && plain.len != size)
        status = hf_fail(&each->err, HF_EIO, "%zu bytes came out, not %zu", plain.len, size);
    hf_buffer_release(&plain);
    hf_codec_release(&codec);
    return status;
}
