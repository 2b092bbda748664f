/* Reading the blocks of an open file. */
#include "core/hfile/read/reader.h"

#include <inttypes.h>

hf_status hf_reader_blame(hf_status status, const hf_reader *reader, uint64_t offset, hf_error *err)
{
    if (status >= 0)
        return status;
    hf_error_locate(err, reader->path, hf_is_data_fault(status) ? (int64_t)offset : -1);
    if (status == HF_EDATA && !err->fix[0])
        hf_error_advise(err, "%s", HF_SALVAGE_ADVICE);
    return status;
}

hf_status hf_reader_check_root(const hf_reader *reader, hf_error *err)
{
    const hf_trailer *trailer = &reader->trailer;
    hf_status status = HF_OK;
    if (reader->root_surplus > 0)
        status =
            hf_fail_at(err, HF_EDATA, "trailer.root_count", -1,
                       "the trailer counts %" PRIu32 " entries in the index root, which holds more",
                       trailer->root_count);
    else if (trailer->index_levels > HF_MAX_INDEX_LEVELS)
        status = hf_fail_at(err, HF_EDATA, "trailer.root_count", -1,
                            "the trailer claims %" PRIu32 " index levels", trailer->index_levels);
    return hf_reader_blame(status, reader, reader->trailer_offset, err);
}

void hf_read_scratch_release(hf_read_scratch *scratch)
{
    hf_buffer_release(&scratch->stored);
    hf_block_scratch_release(&scratch->unpacking);
    hf_decoder_release(&scratch->decoder);
    *scratch = (hf_read_scratch){0};
}

hf_walk hf_reader_walk(const hf_reader *reader, uint64_t offset)
{
    bool listed = reader->trailer.version.major == 1;
    return (hf_walk){.source = reader->source,
                     .format = &reader->format,
                     .offset = offset,
                     .end = listed ? reader->trailer.file_info_offset : reader->trailer_offset,
                     .listed = reader->listed.items,
                     .listed_count = reader->listed.count};
}

hf_status hf_reader_unpack(hf_bytes *payload, const hf_reader *reader, const hf_block *block,
                           hf_bytes stored, hf_block_scratch *scratch, hf_error *err)
{
    hf_status status = reader->ignore_checksums ? HF_OK : hf_block_verify(block, stored, err);
    if (status == HF_OK)
        status = hf_block_unpack(payload, block, stored, &reader->format, scratch, err);
    return hf_reader_blame(status, reader, block->offset, err);
}

static hf_status read_entry(hf_bytes *stored, hf_block *block, hf_walk *walk,
                            const hf_index_entry *entry, hf_block_type type, hf_error *err)
{
    hf_status status = hf_walk_next(block, walk, err);
    HF_TRY(status);
    if (status == HF_END || block->offset != entry->offset)
        return hf_fail_at(err, HF_EDATA, "index.offset", -1,
                          "an index points at offset %" PRIu64 ", where no block can be",
                          entry->offset);
    if (type == HF_BLOCK_DATA ? !hf_block_holds_cells(block->type) : block->type != type)
        return hf_fail_at(err, HF_EDATA, "block.type", block->offset,
                          "an index promises a block of type '%s', but this one is '%s'",
                          hf_block_type_label(type), hf_block_type_label(block->type));
    if (!walk->listed && block->size != entry->size)
        return hf_fail_at(err, HF_EDATA, "index.offset", block->offset,
                          "an index gives this block %" PRIu32 " bytes, but it has %" PRIu32,
                          entry->size, block->size);
    walk->end = walk->offset;
    return hf_walk_read(stored, walk, block, err);
}

hf_status hf_reader_block(hf_bytes *payload, hf_block *block, const hf_reader *reader,
                          const hf_index_entry *entry, hf_block_type type, hf_read_scratch *scratch,
                          hf_error *err)
{
    hf_walk walk = hf_reader_walk(reader, entry->offset);
    walk.window.bytes = scratch->stored;
    walk.window.bytes.len = 0;
    /* A block of the usual size comes in one read, and an absurd size is not believed yet. */
    walk.ahead = HF_MIN(entry->size - HF_MIN(entry->size, HF_SHORT_BLOCK_HEADER_SIZE), HF_MIB);
    hf_bytes stored;
    hf_status status = read_entry(&stored, block, &walk, entry, type, err);
    scratch->stored = walk.window.bytes;
    HF_TRY(hf_reader_blame(status, reader, reader->trailer.load_on_open_offset, err));
    return hf_reader_unpack(payload, reader, block, stored, &scratch->unpacking, err);
}

hf_status hf_reader_meta_block(hf_bytes *payload, const hf_reader *reader, hf_bytes name,
                               hf_read_scratch *scratch, hf_error *err)
{
    for (size_t i = 0; i < reader->meta_index.count; i++) {
        const hf_index_entry *entry = &reader->meta_index.items[i];
        hf_block block;
        if (hf_bytes_equal(entry->key, name))
            return hf_reader_block(payload, &block, reader, entry, HF_BLOCK_META, scratch, err);
    }
    return HF_END;
}

hf_status hf_reader_decode(hf_batch *batch, const hf_reader *reader, const hf_block *block,
                           hf_bytes payload, hf_decoder *decoder, hf_error *err)
{
    const hf_cell_layout *layout = &reader->layout;
    hf_status status;
    *batch = (hf_batch){0};
    if ((block->type == HF_BLOCK_DATA) == (layout->encoding == HF_ENCODING_NONE))
        status =
            hf_decode_block(batch, decoder, layout, payload, reader->context->max_block_size, err);
    else
        status = hf_fail_at(err, HF_EDATA, "block.encoding", -1,
                            "the block holds %s, but the file info gives the encoding as %s",
                            block->type == HF_BLOCK_DATA ? "plain cells" : "encoded cells",
                            hf_encoding_name(layout->encoding));
    batch->path = reader->path;
    batch->offset = (int64_t)block->offset;
    return hf_reader_blame(status, reader, block->offset, err);
}

void hf_index_node_free(hf_index_node *node)
{
    if (!node)
        return;
    free(node->index.items);
    hf_read_scratch_release(&node->scratch);
    free(node);
}
