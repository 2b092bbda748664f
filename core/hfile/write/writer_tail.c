/* The end of a file: meta blocks, the two indexes, file info, bloom metas and the trailer. */
#include "core/hfile/format/comparator.h"
#include "core/hfile/format/file_info.h"
#include "core/hfile/write/writer_state.h"

typedef struct {
    hf_writer *writer;
    hf_buffer payload;
    hf_index meta_index;
    hf_file_info info;
} file_tail;

static hf_status put_block(uint64_t *offset, file_tail *tail, hf_block_type type, hf_error *err)
{
    hf_index_entry entry;
    HF_TRY(hf_block_writer_put(&entry, &tail->writer->blocks, type, &tail->payload, err));
    if (offset)
        *offset = entry.offset;
    return HF_OK;
}

static int compare_names(const void *a, const void *b)
{
    return hf_bytes_compare(((const hf_index_entry *)a)->key, ((const hf_index_entry *)b)->key);
}

static hf_status write_meta_blocks(file_tail *tail, hf_error *err)
{
    const hf_write_settings *settings = &tail->writer->settings;
    /* Until a block is written, its entry's offset is its place in the settings. */
    for (size_t i = 0; i < settings->meta_block_count; i++) {
        hf_index_entry entry = {.offset = i, .key = settings->meta_blocks[i].name};
        HF_TRY(HF_ARRAY_PUSH(&tail->meta_index, entry, err));
    }
    HF_ARRAY_SORT(&tail->meta_index, compare_names);
    for (size_t i = 0; i < tail->meta_index.count; i++) {
        hf_index_entry *entry = &tail->meta_index.items[i];
        hf_buffer_append(&tail->payload, settings->meta_blocks[entry->offset].value);
        HF_TRY(
            hf_block_writer_put(entry, &tail->writer->blocks, HF_BLOCK_META, &tail->payload, err));
    }
    return HF_OK;
}

static void describe_cells(hf_file_info *info, const hf_writer *writer, hf_bytes last_key)
{
    const hf_written_counts *counts = &writer->counts;
    uint64_t count = HF_MAX(counts->count, 1);
    hf_file_info_set_i32(info, HF_INFO_AVG_KEY_LEN, (int32_t)(counts->key_bytes / count));
    hf_file_info_set_i32(info, HF_INFO_AVG_VALUE_LEN, (int32_t)(counts->value_bytes / count));
    hf_file_info_set_time_range(info, HF_INFO_TIME_RANGE,
                                (hf_time_range){counts->min_time, counts->max_time});
    hf_file_info_set_i64(info, HF_INFO_EARLIEST_PUT, counts->earliest_put);
    hf_file_info_set_i64(info, HF_INFO_DELETE_FAMILY_COUNT, (int64_t)counts->family_markers);
    if (counts->count == 0)
        return;
    hf_file_info_set(info, HF_INFO_LAST_KEY, last_key);
    hf_file_info_set(info, HF_INFO_BIGGEST_CELL_KEY, hf_buffer_bytes(&writer->biggest_key));
    hf_file_info_set_i64(info, HF_INFO_BIGGEST_CELL_LEN, (int64_t)counts->biggest_size);
}

static void describe_layout(hf_file_info *info, const hf_writer *writer)
{
    const hf_cell_layout *layout = &writer->blocks.layout;
    if (layout->encoding != HF_ENCODING_NONE)
        hf_file_info_set(info, HF_INFO_ENCODING, hf_bytes_of(hf_encoding_name(layout->encoding)));
    if (layout->tags) {
        hf_file_info_set_i32(info, HF_INFO_MAX_TAGS_LEN, (int32_t)writer->counts.max_tags);
        hf_file_info_set_bool(info, HF_INFO_TAGS_COMPRESSED, layout->compressed_tags);
    }
    if (layout->seqids) {
        hf_file_info_set_i32(info, HF_INFO_KEY_VALUE_VERSION, 1);
        hf_file_info_set_i64(info, HF_INFO_MAX_MEMSTORE_TS, (int64_t)writer->counts.max_seqid);
    }
    const hf_bloom *bloom = &writer->bloom.bloom;
    if (bloom->key_count == 0)
        return;
    hf_file_info_set(info, HF_INFO_BLOOM_TYPE, hf_bytes_of(hf_bloom_names[bloom->kind]));
    hf_file_info_set(info, HF_INFO_LAST_BLOOM_KEY, hf_buffer_bytes(&writer->bloom.last_key));
    if (bloom->kind == HF_BLOOM_ROW_PREFIX)
        hf_file_info_set_i32(info, HF_INFO_BLOOM_PARAM, (int32_t)bloom->prefix_length);
}

/* What HFileOutputFormat2 adds. */
static void describe_origin(hf_file_info *info, const hf_writer *writer)
{
    hf_file_info_set_i64(info, HF_INFO_CREATE_TIME, writer->created);
    hf_file_info_set_i64(info, HF_INFO_BULKLOAD_TIME, writer->created);
    hf_file_info_set(info, HF_INFO_BULKLOAD_TASK, HF_LITERAL("hfsh"));
    hf_file_info_set_bool(info, HF_INFO_MAJOR_COMPACTION, true);
    hf_file_info_set_bool(info, HF_INFO_EXCLUDE_FROM_MINOR, false);
    hf_file_info_set_bool(info, HF_INFO_HISTORICAL, false);
}

static void remove_entry(hf_file_info *info, hf_bytes name)
{
    size_t kept = 0;
    for (size_t i = 0; i < info->entries.count; i++) {
        if (!hf_bytes_equal(info->entries.items[i].name, name))
            info->entries.items[kept++] = info->entries.items[i];
    }
    info->entries.count = kept;
}

static hf_status write_file_info(uint64_t *offset, file_tail *tail, hf_bytes last_key,
                                 hf_error *err)
{
    const hf_writer *writer = tail->writer;
    describe_cells(&tail->info, writer, last_key);
    describe_layout(&tail->info, writer);
    describe_origin(&tail->info, writer);
    for (size_t i = 0; i < writer->settings.info_count; i++) {
        const hf_named_bytes *given = &writer->settings.info[i];
        if (given->value.ptr)
            hf_file_info_set_entry(&tail->info, (hf_info_entry){given->name, given->value});
        else
            remove_entry(&tail->info, given->name);
    }
    HF_TRY(hf_file_info_append(&tail->payload, &tail->info, err));
    return put_block(offset, tail, HF_BLOCK_FILE_INFO, err);
}

static hf_status write_bloom_meta(file_tail *tail, const hf_bloom_builder *bloom,
                                  hf_block_type type, hf_error *err)
{
    if (bloom->bloom.key_count == 0)
        return HF_OK;
    hf_bloom_builder_serialize(&tail->payload, bloom);
    return put_block(NULL, tail, type, err);
}

static hf_status write_tail(file_tail *tail, hf_bytes last_key, hf_error *err)
{
    hf_writer *writer = tail->writer;
    hf_block_writer *blocks = &writer->blocks;
    hf_trailer trailer = {
        .version = HF_CURRENT_VERSION,
        .meta_count = (uint32_t)writer->settings.meta_block_count,
        .cell_count = writer->counts.count,
        .first_data_offset = writer->first_data_offset,
        .last_data_offset = writer->last_data_offset,
        .codec = hf_compression_ordinal(writer->settings.compression),
        .comparator = hf_bytes_of(writer->settings.order == HF_ORDER_META ? HF_META_COMPARATOR
                                                                          : HF_CELL_COMPARATOR),
        .wrapped_key = hf_buffer_bytes(&writer->wrapped_key),
    };
    HF_TRY(write_meta_blocks(tail, err));
    /* HBase's total leaves out the data index above its leaves. */
    uint64_t uncompressed = blocks->uncompressed;
    HF_TRY(hf_index_builder_finish(&trailer, &writer->index, err));
    blocks->uncompressed = uncompressed;

    hf_index_append_root(&tail->payload, tail->meta_index.items, tail->meta_index.count);
    HF_TRY(put_block(NULL, tail, HF_BLOCK_ROOT_INDEX, err));
    HF_TRY(write_file_info(&trailer.file_info_offset, tail, last_key, err));
    HF_TRY(write_bloom_meta(tail, &writer->bloom, HF_BLOCK_BLOOM_META, err));
    HF_TRY(write_bloom_meta(tail, &writer->delete_bloom, HF_BLOCK_DELETE_BLOOM_META, err));

    trailer.total_uncompressed = blocks->uncompressed + hf_trailer_size(trailer.version);
    HF_TRY(hf_trailer_append(&tail->payload, &trailer, err));
    HF_TRY(hf_buffer_check(&tail->payload, err));
    return hf_block_writer_put_bytes(blocks, hf_buffer_bytes(&tail->payload), err);
}

hf_status hf_writer_write_tail(hf_writer *writer, hf_bytes last_key, hf_error *err)
{
    file_tail tail = {.writer = writer};
    hf_status status = write_tail(&tail, last_key, err);
    hf_buffer_release(&tail.payload);
    hf_file_info_release(&tail.info);
    free(tail.meta_index.items);
    return status;
}
