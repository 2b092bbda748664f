/* A writer's life, and the order of its blocks: data, then any leaf and bloom chunks that are due.
 */
#include "core/hfile/write/writer_state.h"

/* What Java can hold in one array, with room for a codec that makes a block grow. */
#define JAVA_BLOCK_LIMIT (1536 * HF_MIB)

enum label {
    DATA,
    LAST_DATA,
    BLOOM_CHUNK,
    DELETE_BLOOM_CHUNK,
};

static hf_status block_placed(void *owner, int label, const hf_index_entry *entry, hf_error *err)
{
    hf_writer *writer = owner;
    if (label == BLOOM_CHUNK || label == DELETE_BLOOM_CHUNK) {
        hf_bloom_builder_place(label == BLOOM_CHUNK ? &writer->bloom : &writer->delete_bloom,
                               entry->offset, entry->size);
        return HF_OK;
    }
    writer->last_data_offset = (int64_t)entry->offset;
    if (writer->first_data_offset < 0)
        writer->first_data_offset = writer->last_data_offset;
    return hf_index_builder_add(&writer->index, entry, label == LAST_DATA, err);
}

static hf_status queue_chunks(hf_writer *writer, hf_bloom_builder *bloom, enum label label,
                              hf_error *err)
{
    for (hf_bytes bits; hf_bloom_builder_take(&bits, bloom);) {
        hf_buffer_append(writer->blocks.content, bits);
        HF_TRY(hf_block_writer_queue(&writer->blocks, HF_BLOCK_BLOOM_CHUNK, (int)label, HF_NO_BYTES,
                                     err));
    }
    return HF_OK;
}

static hf_status close_block(hf_writer *writer, enum label label, hf_error *err)
{
    hf_block_type type =
        writer->settings.encoding == HF_ENCODING_NONE ? HF_BLOCK_DATA : HF_BLOCK_ENCODED_DATA;
    HF_TRY(hf_block_writer_queue(&writer->blocks, type, (int)label,
                                 hf_buffer_bytes(&writer->index_key), err));
    HF_TRY(queue_chunks(writer, &writer->bloom, BLOOM_CHUNK, err));
    return queue_chunks(writer, &writer->delete_bloom, DELETE_BLOOM_CHUNK, err);
}

static hf_bytes stored_last_key(const hf_writer *writer)
{
    return hf_bytes_at(writer->blocks.content->ptr + writer->last_key_start, writer->last_key_size);
}

bool hf_writer_last_key(hf_key *key, const hf_writer *writer)
{
    return !writer->closed && writer->last_key_size && hf_key_parse(key, stored_last_key(writer));
}

hf_status hf_writer_start_block(hf_writer *writer, const hf_key *first, hf_error *err)
{
    /* The last key is gone once its block is queued, so the next index key is made first. */
    hf_key last;
    bool open = hf_writer_last_key(&last, writer);
    bool shorten = open && writer->settings.order == HF_ORDER_CELL;
    hf_index_key_between(&writer->spare_key, shorten ? &last : NULL, first);
    HF_TRY(hf_buffer_check(&writer->spare_key, err));
    if (open)
        HF_TRY(close_block(writer, DATA, err));
    hf_buffer closed_key = writer->index_key;
    writer->index_key = writer->spare_key;
    writer->spare_key = closed_key;
    writer->row_index_size = 0;
    return HF_OK;
}

static const hf_named_bytes *copy_list(hf_arena *arena, const hf_named_bytes *list, size_t count)
{
    hf_named_bytes *copy = count ? hf_arena_array(arena, count, sizeof *copy) : NULL;
    for (size_t i = 0; copy && i < count; i++) {
        copy[i].name = hf_arena_copy(arena, list[i].name);
        copy[i].value = list[i].value.ptr ? hf_arena_copy(arena, list[i].value) : HF_NO_BYTES;
    }
    return copy;
}

static void set_up_blooms(hf_writer *writer)
{
    const hf_write_settings *settings = &writer->settings;
    hf_bloom_kind general = settings->bloom;
    hf_bloom_kind deletes = general == HF_BLOOM_ROWCOL ? HF_BLOOM_NONE : HF_BLOOM_ROW;
    /* HBase searches a filter of rows in byte order, and so would miss rows of hbase:meta. */
    if (settings->order == HF_ORDER_META && general != HF_BLOOM_ROWCOL)
        general = deletes = HF_BLOOM_NONE;
    hf_bloom_builder_init(&writer->bloom, writer->context, general, settings->bloom_prefix_length,
                          settings->bloom_block_size, settings->order);
    hf_bloom_builder_init(&writer->delete_bloom, writer->context, deletes, 0,
                          settings->bloom_block_size, settings->order);
}

static hf_status set_up(hf_writer *writer, hf_error *err)
{
    hf_write_settings *settings = &writer->settings;
    bool fixed;
    HF_TRY(hf_write_settings_check(settings, writer->context, err));
    /* Small cells take several times their size once decoded. */
    uint32_t most = (uint32_t)HF_MAX(writer->max_block_size / 16, 1);
    settings->block_size = HF_MIN(settings->block_size, most);
    settings->index_block_size = HF_MIN(settings->index_block_size, most);
    settings->bloom_block_size = HF_MIN(settings->bloom_block_size, most);
    HF_TRY(hf_write_time(&writer->created, &fixed, err));
    settings->info = copy_list(&writer->arena, settings->info, settings->info_count);
    settings->meta_blocks =
        copy_list(&writer->arena, settings->meta_blocks, settings->meta_block_count);
    HF_TRY(hf_arena_check(&writer->arena, err));
    set_up_blooms(writer);
    writer->index =
        (hf_index_builder){.blocks = &writer->blocks, .block_size = settings->index_block_size};

    hf_block_writer *blocks = &writer->blocks;
    blocks->format = (hf_block_format){.context = writer->context,
                                       .version = HF_CURRENT_VERSION,
                                       .compression = settings->compression,
                                       .fast = settings->fast,
                                       .encrypted = settings->encrypt};
    blocks->layout = (hf_cell_layout){.encoding = settings->encoding,
                                      .tags = settings->tags,
                                      .compressed_tags = settings->compress_tags &&
                                                         settings->encoding != HF_ENCODING_NONE,
                                      .seqids = settings->seqids};
    blocks->checksum = settings->checksum;
    blocks->bytes_per_checksum = settings->bytes_per_checksum;
    if (settings->encrypt)
        HF_TRY(
            hf_data_key_generate(&blocks->format.key, &writer->wrapped_key, writer->context, err));
    return hf_block_writer_start(blocks, writer->context, err);
}

hf_status hf_writer_create_on(hf_writer **out, hf_context *context, hf_output *output,
                              const hf_write_settings *settings, hf_error *err)
{
    hf_writer *writer = malloc(sizeof *writer);
    *out = NULL;
    if (!writer) {
        hf_output_free(output);
        return hf_fail_memory(err);
    }
    *writer = (hf_writer){
        .context = context,
        .settings = *settings,
        .max_block_size = HF_MIN(context->max_block_size, JAVA_BLOCK_LIMIT),
        .blocks = {.output = output, .placed = block_placed, .owner = writer},
        .first_data_offset = -1,
        .last_data_offset = -1,
        .counts = {.min_time = INT64_MAX, .max_time = -1, .earliest_put = INT64_MAX},
    };
    hf_status status = set_up(writer, err);
    if (status < 0)
        hf_writer_free(writer);
    else
        *out = writer;
    return status;
}

hf_status hf_writer_create(hf_writer **out, hf_context *context, const char *path,
                           const hf_writer_options *options, hf_error *err)
{
    hf_write_settings settings = hf_write_defaults();
    hf_output *output;
    *out = NULL;
    if (options)
        HF_TRY(hf_write_settings_apply(&settings, options, err));
    HF_TRY(hf_output_create(&output, context, path, options && options->replace, err));
    return hf_writer_create_on(out, context, output, &settings, err);
}

hf_status hf_writer_check_open(const hf_writer *writer, hf_error *err)
{
    return writer->closed ? hf_fail(err, HF_EUSAGE, "the writer has been committed, or has failed")
                          : HF_OK;
}

hf_status hf_writer_drain(hf_writer *writer, hf_cursor *cursor, hf_error *err)
{
    hf_batch batch;
    hf_status status;
    while ((status = hf_cursor_next_batch(&batch, cursor, err)) == HF_OK)
        HF_TRY(hf_writer_append_batch(writer, &batch, err));
    return status == HF_END ? HF_OK : status;
}

hf_status hf_writer_commit(hf_writer *writer, hf_error *err)
{
    HF_TRY(hf_writer_check_open(writer, err));
    writer->closed = true;
    if (writer->last_key_size) {
        hf_buffer_set(&writer->spare_key, stored_last_key(writer));
        HF_TRY(hf_buffer_check(&writer->spare_key, err));
        HF_TRY(hf_bloom_builder_close(&writer->bloom, err));
        HF_TRY(hf_bloom_builder_close(&writer->delete_bloom, err));
        HF_TRY(close_block(writer, LAST_DATA, err));
    }
    HF_TRY(hf_block_writer_drain(&writer->blocks, err));
    HF_TRY(hf_writer_write_tail(writer, hf_buffer_bytes(&writer->spare_key), err));
    return writer->blocks.output ? hf_output_commit(writer->blocks.output, err) : HF_OK;
}

hf_write_totals hf_writer_totals(const hf_writer *writer)
{
    return (hf_write_totals){.cells = writer->counts.count, .file_size = writer->blocks.size};
}

void hf_writer_free(hf_writer *writer)
{
    if (!writer)
        return;
    hf_block_writer_release(&writer->blocks);
    hf_index_builder_release(&writer->index);
    hf_bloom_builder_release(&writer->bloom);
    hf_bloom_builder_release(&writer->delete_bloom);
    hf_buffer_release(&writer->wrapped_key);
    hf_buffer_release(&writer->index_key);
    hf_buffer_release(&writer->spare_key);
    hf_buffer_release(&writer->biggest_key);
    hf_arena_release(&writer->arena);
    free(writer);
}
