/* The settings that an existing file was written with. It states all but its block size. */
#include "core/hfile/read/scan.h"
#include "core/hfile/write/writer.h"

#define SAMPLED_BLOCKS 8
#define SAMPLED_BYTES (4 * HF_MIB)

/* A block size above `low` and at most `high` would have closed the sampled blocks as they are. */
typedef struct {
    uint64_t low, high;
} size_bounds;

/* Returns the size of the block's cells, by the writer's measure. */
static uint64_t narrow(size_bounds *bounds, const hf_batch *block, const hf_reader *reader)
{
    uint64_t size = 0;
    for (size_t i = 0; i < block->count; i++) {
        const hf_key *key = &block->cells[i].key, *previous = i ? &block->cells[i - 1].key : NULL;
        if (previous && hf_key_compare(previous, key) != 0)
            bounds->low = HF_MAX(bounds->low, size);
        if (reader->layout.encoding == HF_ENCODING_ROW_INDEX_V1 &&
            !(previous && hf_bytes_equal(previous->row, key->row)))
            size += 4;
        size += hf_plain_cell_size(&block->cells[i], &reader->layout);
    }
    if (block->offset != reader->trailer.last_data_offset)
        bounds->high = HF_MIN(bounds->high, size);
    return size;
}

/* The size within the bounds that a person is most likely to have chosen. */
static uint32_t likeliest_size(size_bounds bounds)
{
    static const uint32_t units[] = {1 << 20, 1 << 18, 1 << 16, 1 << 14, 1 << 12, 1 << 10,
                                     1000,    256,     100,     64,      10,      1};
    if (bounds.low >= bounds.high ||
        (bounds.low < HF_DEFAULT_BLOCK_SIZE && HF_DEFAULT_BLOCK_SIZE <= bounds.high))
        return HF_DEFAULT_BLOCK_SIZE;
    size_t i = 0;
    while ((bounds.low / units[i] + 1) * units[i] > bounds.high)
        i++;
    return (uint32_t)((bounds.low / units[i] + 1) * units[i]);
}

static hf_status infer_block_size(uint32_t *block_size, const hf_reader *reader, hf_error *err)
{
    hf_cursor *cursor;
    HF_TRY(hf_reader_cursor(&cursor, reader, &(hf_cursor_options){0}, err));
    size_bounds bounds = {0, HF_LARGEST_BLOCK_SIZE};
    hf_status status = HF_OK;
    hf_batch block;
    for (uint64_t count = 0, size = 0; count < SAMPLED_BLOCKS && size < SAMPLED_BYTES; count++) {
        if ((status = hf_cursor_next_batch(&block, cursor, err)) != HF_OK)
            break;
        size += narrow(&bounds, &block, reader);
    }
    hf_cursor_free(cursor);
    *block_size = likeliest_size(bounds);
    /* Damage is for whoever reads the cells to report. */
    return status == HF_END || hf_is_data_fault(status) ? HF_OK : status;
}

hf_status hf_write_settings_of(hf_write_settings *settings, const hf_reader *reader, hf_error *err)
{
    const hf_cell_layout *layout = &reader->layout;
    *settings = hf_write_defaults();
    settings->compression = reader->format.compression;
    settings->encrypt = reader->format.encrypted;
    settings->encoding =
        layout->encoding == HF_ENCODING_PREFIX_TREE ? HF_ENCODING_FAST_DIFF : layout->encoding;
    settings->bloom = reader->bloom.is_ribbon ? HF_BLOOM_ROW : reader->bloom.kind;
    settings->bloom_prefix_length = reader->bloom.prefix_length;
    settings->order = reader->order == HF_ORDER_META ? HF_ORDER_META : HF_ORDER_CELL;
    settings->tags = layout->tags;
    settings->compress_tags = layout->compressed_tags;
    settings->seqids = layout->seqids;
    return infer_block_size(&settings->block_size, reader, err);
}

/* What the writer works out anew, and what would be false or harmful in another file. */
static bool is_hbase_entry(hf_bytes name)
{
    static const char *const names[] = {
        HF_INFO_BLOOM_PARAM,        HF_INFO_BLOOM_TYPE,       HF_INFO_BULKLOAD_TASK,
        HF_INFO_BULKLOAD_TIME,      HF_INFO_COMPACTION_EVENT, HF_INFO_DELETE_FAMILY_COUNT,
        HF_INFO_EARLIEST_PUT,       HF_INFO_ENCODING,         HF_INFO_EXCLUDE_FROM_MINOR,
        HF_INFO_HISTORICAL,         HF_INFO_INDEX_ENCODING,   HF_INFO_KEY_VALUE_VERSION,
        HF_INFO_LAST_BLOOM_KEY,     HF_INFO_MAJOR_COMPACTION, HF_INFO_MAX_MEMSTORE_TS,
        HF_INFO_MAX_SEQ_ID,         HF_INFO_MOB_CELLS_COUNT,  HF_INFO_SKIP_RESET_SEQ_ID,
        HF_INFO_TIERING_TIME_RANGE, HF_INFO_TIME_RANGE,       "STRIPE_START_KEY",
        "STRIPE_END_KEY",
    };
    for (size_t i = 0; i < HF_COUNT(names); i++) {
        if (hf_bytes_equal(name, hf_bytes_of(names[i])))
            return true;
    }
    return hf_bytes_starts_with(name, HF_LITERAL("hfile."));
}

static hf_named_bytes copy_named(hf_arena *arena, hf_bytes name, hf_bytes value)
{
    return (hf_named_bytes){hf_arena_copy(arena, name), hf_arena_copy(arena, value)};
}

hf_status hf_write_settings_add_extras(hf_write_settings *settings, const hf_reader *reader,
                                       hf_arena *arena, hf_error *err)
{
    size_t entry_count = reader->info.entries.count, block_count = reader->meta_index.count;
    hf_named_bytes *info = hf_arena_array(arena, entry_count + block_count + 1, sizeof *info);
    if (!info)
        return hf_fail_memory(err);
    hf_named_bytes *blocks = info + entry_count;
    settings->info = info;
    settings->meta_blocks = blocks;
    settings->info_count = settings->meta_block_count = 0;
    for (size_t i = 0; i < entry_count; i++) {
        const hf_info_entry *entry = &reader->info.entries.items[i];
        if (!is_hbase_entry(entry->name))
            info[settings->info_count++] = copy_named(arena, entry->name, entry->value);
    }

    hf_read_scratch scratch = {0};
    hf_status status = HF_OK;
    size_t size = 0;
    for (size_t i = 0; status == HF_OK && i < block_count; i++) {
        const hf_index_entry *entry = &reader->meta_index.items[i];
        if (hf_bytes_equal(entry->key, HF_LITERAL(HF_VERSION_1_BLOOM_META)) ||
            hf_bytes_equal(entry->key, HF_LITERAL(HF_VERSION_1_BLOOM_DATA)))
            continue;
        hf_bytes content = HF_NO_BYTES;
        hf_block block;
        status = hf_reader_block(&content, &block, reader, entry, HF_BLOCK_META, &scratch, err);
        if (status == HF_OK && (size += content.len) > reader->context->max_block_size)
            status = hf_fail_fix(err, HF_ELIMIT, "raise --max-block-size",
                                 "its meta blocks together exceed the limit on a block");
        if (status == HF_OK)
            blocks[settings->meta_block_count++] = copy_named(arena, entry->key, content);
    }
    hf_read_scratch_release(&scratch);
    HF_TRY(hf_in_file(status, reader->path, err));
    return hf_arena_check(arena, err);
}
