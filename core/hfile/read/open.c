/* Opening a reader: the trailer, then the load-on-open section that it points at. */
#include <inttypes.h>

#include "core/hfile/format/comparator.h"
#include "core/hfile/format/foreign.h"
#include "core/hfile/read/reader.h"

#define VERSION_1_INDEX_MAGIC HF_LITERAL("IDXBLK)+")
#define SECTION_READ_AHEAD (16 * HF_KIB)

/* The load-on-open section, while one step reads it. */
typedef struct {
    hf_reader *reader;
    hf_walk walk;
    hf_read_scratch scratch;
    uint64_t offset; /* of what was read last */
} section;

static hf_status read_trailer(hf_reader *reader, hf_error *err)
{
    uint8_t tail_bytes[HF_TRAILER_MAX_SIZE];
    hf_bytes tail = {tail_bytes, (size_t)HF_MIN(reader->size, sizeof tail_bytes)};
    HF_TRY(hf_source_read(reader->source, reader->size - tail.len, tail_bytes, tail.len, err));
    hf_status status = hf_trailer_parse(&reader->trailer, tail, reader->size, &reader->arena, err);
    if (status == HF_EDATA && reader->trailer.version.major == 0) {
        uint8_t head_bytes[HF_FOREIGN_HEAD_SIZE];
        hf_bytes head = {head_bytes, (size_t)HF_MIN(reader->size, sizeof head_bytes)};
        HF_TRY(hf_source_read(reader->source, 0, head_bytes, head.len, err));
        hf_explain_missing_trailer(err, reader->path, reader->size, head, tail);
        return status;
    }
    HF_TRY(hf_reader_blame(status, reader, reader->size - tail.len, err));
    reader->trailer_offset = reader->size - hf_trailer_size(reader->trailer.version);
    reader->comparator = reader->trailer.comparator;
    reader->order = hf_comparator_order(reader->comparator);
    reader->format.version = reader->trailer.version;
    reader->format.encrypted = reader->trailer.wrapped_key.len > 0;
    return HF_OK;
}

hf_status hf_reader_try_begin(hf_reader **out, hf_context *context, hf_source *source,
                              hf_error *err)
{
    *out = NULL;
    hf_reader *reader = malloc(sizeof *reader);
    if (!reader)
        return hf_fail_memory(err);
    *reader = (hf_reader){.context = context,
                          .source = source,
                          .path = hf_source_path(source),
                          .size = hf_source_size(source),
                          .format.context = context};
    hf_status status = hf_in_file(read_trailer(reader, err), reader->path, err);
    if (status < 0) {
        reader->source = NULL;
        hf_reader_free(reader);
        return status;
    }
    *out = reader;
    return HF_OK;
}

hf_status hf_reader_begin(hf_reader **out, hf_context *context, hf_source *source, hf_error *err)
{
    hf_status status = hf_reader_try_begin(out, context, source, err);
    if (status < 0)
        hf_source_free(source);
    return status;
}

static hf_status load_format(section *from, hf_error *err)
{
    hf_reader *reader = from->reader;
    hf_block_format *format = &reader->format;
    from->offset = reader->trailer_offset;
    HF_TRY(hf_compression_from_ordinal(&format->compression, reader->trailer.codec, err));
    HF_TRY(hf_compression_require(format->compression, err));
    if (format->encrypted)
        return hf_data_key_unwrap(&format->key, reader->context, reader->trailer.wrapped_key, err);
    return HF_OK;
}

/* Gives a copy that lasts as long as the reader. */
static hf_status keep(hf_bytes *bytes, hf_reader *reader, hf_error *err)
{
    *bytes = hf_arena_copy(&reader->arena, *bytes);
    return hf_arena_check(&reader->arena, err);
}

static hf_status read_next(hf_bytes *payload, hf_block *block, section *from, hf_error *err)
{
    hf_reader *reader = from->reader;
    from->offset = from->walk.offset;
    hf_status status = hf_walk_next(block, &from->walk, err);
    if (status != HF_OK)
        return status;
    hf_bytes stored;
    HF_TRY(hf_walk_read(&stored, &from->walk, block, err));
    HF_TRY(hf_reader_unpack(payload, reader, block, stored, &from->scratch.unpacking, err));
    if (!reader->format.encrypted && block->plain_size > 0)
        reader->format.compression = hf_compression_refine(
            reader->format.compression, hf_bytes_after(stored, block->header_size));
    return HF_OK;
}

static hf_status read_expected(hf_bytes *payload, hf_block_type type, section *from, hf_error *err)
{
    hf_block block;
    hf_status status = read_next(payload, &block, from, err);
    HF_TRY(status);
    if (status == HF_END || block.type != type)
        return hf_fail_at(err, HF_EDATA, "block.type", from->offset,
                          "expected a block of type '%s', but found '%s'",
                          hf_block_type_label(type),
                          status == HF_END ? "trailer" : hf_block_type_label(block.type));
    return HF_OK;
}

/* Version 1 stores its file info and its indexes bare. */
static hf_status read_bare(hf_bytes *bytes, hf_block_type type, uint64_t start, uint64_t end,
                           section *from, hf_error *err)
{
    uint32_t size = (uint32_t)HF_MIN(end - start, UINT32_MAX);
    hf_block block = {.type = type, .offset = start, .size = size, .payload_size = size};
    from->offset = start;
    return hf_walk_read(bytes, &from->walk, &block, err);
}

/* Adds the blocks of one version 1 index to the list. Each reaches to the one after it. */
static hf_status list_blocks(hf_index *index, uint32_t count, hf_block_type type, hf_wire *wire,
                             hf_reader *reader, hf_error *err)
{
    if (count > 0 &&
        !hf_bytes_equal(hf_wire_bytes(wire, HF_BLOCK_MAGIC_SIZE), VERSION_1_INDEX_MAGIC))
        return hf_fail_at(err, HF_EDATA, "block.magic", -1, "the %s index lacks its magic",
                          hf_block_type_label(type));
    HF_TRY(hf_index_parse_root(index, wire, count, err));
    for (size_t i = 0; i < count; i++) {
        hf_block block = {.type = type,
                          .offset = index->items[i].offset,
                          .plain_size = index->items[i].size,
                          .previous = -1};
        HF_TRY(HF_ARRAY_PUSH(&reader->listed, block, err));
    }
    return HF_OK;
}

static hf_status measure_listed_blocks(hf_reader *reader, hf_error *err)
{
    uint64_t end = reader->trailer.file_info_offset;
    for (size_t i = reader->listed.count; i-- > 0;) {
        hf_block *block = &reader->listed.items[i];
        if (block->offset >= end || end - block->offset > INT32_MAX) {
            reader->listed.count = 0;
            return hf_fail_at(err, HF_EDATA, "index.offset", -1,
                              "the index puts block %zu at offset %" PRIu64
                              ", which is out of turn",
                              i + 1, block->offset);
        }
        block->size = block->payload_size = (uint32_t)(end - block->offset);
        end = block->offset;
    }
    return HF_OK;
}

static hf_status load_version_1_indexes(section *from, hf_error *err)
{
    hf_reader *reader = from->reader;
    hf_trailer *trailer = &reader->trailer;
    hf_bytes bytes;
    HF_TRY(read_bare(&bytes, HF_BLOCK_ROOT_INDEX, trailer->load_on_open_offset,
                     reader->trailer_offset, from, err));
    HF_TRY(keep(&bytes, reader, err));
    hf_wire wire = hf_wire_over(bytes);
    reader->listed.count = 0;
    hf_status status =
        list_blocks(&reader->root, trailer->root_count, HF_BLOCK_DATA, &wire, reader, err);
    if (status == HF_OK)
        status = list_blocks(&reader->meta_index, trailer->meta_count, HF_BLOCK_META, &wire, reader,
                             err);
    if (status == HF_OK)
        status = measure_listed_blocks(reader, err);
    if (status < 0) {
        reader->listed.count = 0;
        return status;
    }
    reader->root_surplus = wire.left;
    if (reader->root.count > 0) {
        trailer->first_data_offset = (int64_t)reader->root.items[0].offset;
        trailer->last_data_offset = (int64_t)reader->root.items[reader->root.count - 1].offset;
    }
    return HF_OK;
}

static hf_status read_root(hf_index *index, hf_wire *rest, uint32_t count, section *from,
                           hf_error *err)
{
    hf_bytes payload;
    HF_TRY(read_expected(&payload, HF_BLOCK_ROOT_INDEX, from, err));
    HF_TRY(keep(&payload, from->reader, err));
    *rest = hf_wire_over(payload);
    return hf_index_parse_root(index, rest, count, err);
}

static hf_status load_indexes(section *from, hf_error *err)
{
    hf_reader *reader = from->reader;
    const hf_trailer *trailer = &reader->trailer;
    if (trailer->version.major == 1)
        return load_version_1_indexes(from, err);
    hf_wire rest;
    from->walk.offset = trailer->load_on_open_offset;
    HF_TRY(read_root(&reader->root, &rest, trailer->root_count, from, err));
    reader->has_mid_key = hf_mid_key_parse(&reader->mid_key, &rest);
    reader->root_surplus = rest.left;
    HF_TRY(read_root(&reader->meta_index, &rest, trailer->meta_count, from, err));
    reader->indexes_end = from->walk.offset;
    return HF_OK;
}

/* An application's comparator may order cell keys or plain bytes. Only the data can tell. */
static hf_status detect_raw_keys(section *from, hf_error *err)
{
    hf_reader *reader = from->reader;
    hf_bytes payload;
    hf_block block;
    hf_batch batch;
    from->walk.offset = 0;
    hf_status status = read_next(&payload, &block, from, err);
    if (status == HF_OK && hf_block_holds_cells(block.type))
        status = hf_reader_decode(&batch, reader, &block, payload, &from->scratch.decoder, err);
    if (status == HF_EDATA && err->id && strcmp(err->id, "cell.key") == 0)
        reader->order = HF_ORDER_RAW;
    /* Damage is for the scan to report. */
    return hf_is_data_fault(status) ? HF_OK : status;
}

static bool is_cell_key(hf_bytes stored)
{
    hf_key key;
    return hf_key_parse(&key, stored) && key.row.len > 0 && key.family.len > 0 &&
           hf_type_name(key.type);
}

/* HBase 2 reads a file that names a comparator of plain bytes in the order of cells. */
static bool ends_are_cell_keys(const hf_reader *reader)
{
    hf_bytes last;
    return reader->root.count > 0 && is_cell_key(reader->root.items[0].key) &&
           hf_file_info_get(&last, &reader->info, HF_INFO_LAST_KEY) && is_cell_key(last);
}

static hf_status settle_order_and_ends(section *from, hf_error *err)
{
    hf_reader *reader = from->reader;
    if (reader->trailer.version.major == 1)
        hf_file_info_get(&reader->comparator, &reader->info, HF_INFO_COMPARATOR);
    reader->order = hf_comparator_order(reader->comparator);
    if (reader->order == HF_ORDER_UNKNOWN && reader->root.count > 0)
        HF_TRY(detect_raw_keys(from, err));
    if (reader->order == HF_ORDER_RAW && reader->trailer.version.major > 1 &&
        ends_are_cell_keys(reader))
        reader->order = HF_ORDER_CELL;
    reader->layout.raw_keys = reader->order == HF_ORDER_RAW;

    bool has_cells = reader->root.count > 0;
    hf_bytes first = has_cells ? reader->root.items[0].key : HF_NO_BYTES;
    hf_bytes last = HF_NO_BYTES;
    bool has_last = hf_file_info_get(&last, &reader->info, HF_INFO_LAST_KEY);
    reader->has_first_key =
        has_cells && hf_stored_key_parse(&reader->first_key, reader->order, first);
    reader->has_last_key = has_last && hf_stored_key_parse(&reader->last_key, reader->order, last);
    return HF_OK;
}

static hf_status settle_layout(hf_reader *reader, hf_error *err)
{
    const hf_file_info *info = &reader->info;
    hf_cell_layout *layout = &reader->layout;
    *layout = (hf_cell_layout){0};
    if (reader->trailer.version.major == 1)
        return HF_OK;
    layout->tags = hf_file_info_has(info, HF_INFO_MAX_TAGS_LEN);
    /* HBase opens no file with a longer flag, but its cells can still be saved. */
    hf_bytes flag;
    layout->compressed_tags = layout->tags &&
                              hf_file_info_get(&flag, info, HF_INFO_TAGS_COMPRESSED) &&
                              flag.len > 0 && flag.ptr[0];
    int32_t cell_version = 0;
    hf_file_info_get_i32(&cell_version, info, HF_INFO_KEY_VALUE_VERSION);
    /* Hudi's first writer of its own gives each cell an id, but states only the greatest. */
    bool implied = hf_comparator_order(reader->comparator) == HF_ORDER_UNKNOWN &&
                   !hf_file_info_has(info, HF_INFO_KEY_VALUE_VERSION) &&
                   hf_file_info_has(info, HF_INFO_MAX_MEMSTORE_TS);
    layout->seqids = cell_version == 1 || implied;
    int64_t greatest;
    layout->skip_seqids = layout->seqids &&
                          hf_file_info_get_i64(&greatest, info, HF_INFO_MAX_MEMSTORE_TS) &&
                          greatest <= 0;
    hf_bytes name;
    if (hf_file_info_get(&name, info, HF_INFO_ENCODING) &&
        !hf_encoding_from_name(&layout->encoding, name))
        return hf_fail_at(err, HF_EDATA, "fileinfo.encoding", -1,
                          "the file info names the unknown data block encoding '%s'",
                          hf_show(name).text);
    return HF_OK;
}

static hf_status load_file_info(section *from, hf_error *err)
{
    hf_reader *reader = from->reader;
    const hf_trailer *trailer = &reader->trailer;
    hf_bytes payload;
    if (trailer->version.major == 1) {
        HF_TRY(read_bare(&payload, HF_BLOCK_FILE_INFO, trailer->file_info_offset,
                         trailer->load_on_open_offset, from, err));
    } else {
        /* HBase reads on from the indexes, and never looks at the trailer's offset. */
        from->walk.offset = reader->indexes_end ? reader->indexes_end : trailer->file_info_offset;
        HF_TRY(read_expected(&payload, HF_BLOCK_FILE_INFO, from, err));
        reader->file_info_end = from->walk.offset;
    }
    hf_file_info_release(&reader->info);
    reader->comparator = trailer->comparator;
    reader->has_last_key = false;
    HF_TRY(hf_file_info_parse(&reader->info, payload, err));
    HF_TRY(settle_layout(reader, err));
    return settle_order_and_ends(from, err);
}

/* The kind stays HF_BLOOM_NONE if the file info does not say how to make the filter's keys. */
static void settle_bloom_kind(hf_reader *reader)
{
    hf_bloom_kind kind;
    hf_bytes name;
    int32_t prefix_length = 0;
    hf_file_info_get_i32(&prefix_length, &reader->info, HF_INFO_BLOOM_PARAM);
    if (hf_file_info_get(&name, &reader->info, HF_INFO_BLOOM_TYPE) &&
        hf_bloom_kind_from_name(&kind, name) &&
        (kind != HF_BLOOM_ROW_PREFIX || prefix_length > 0)) {
        reader->bloom.kind = kind;
        reader->bloom.prefix_length = kind == HF_BLOOM_ROW_PREFIX ? (uint32_t)prefix_length : 0;
    }
}

static hf_status load_bloom(hf_reader *reader, hf_block_type type, hf_bytes payload, hf_error *err)
{
    bool general = type == HF_BLOCK_BLOOM_META;
    *(general ? &reader->has_bloom_meta : &reader->has_delete_bloom_meta) = true;
    HF_TRY(keep(&payload, reader, err));
    hf_bloom bloom = {0};
    HF_TRY(hf_bloom_parse(&bloom, payload, &reader->arena, err));
    if (bloom.is_ribbon) {
        *(general ? &reader->bloom : &reader->delete_bloom) = bloom;
    } else if (general) {
        reader->bloom = bloom;
        settle_bloom_kind(reader);
    } else {
        reader->delete_bloom = bloom;
        reader->delete_bloom.kind = HF_BLOOM_ROW;
    }
    return HF_OK;
}

static hf_status load_blooms(section *from, hf_error *err)
{
    hf_reader *reader = from->reader;
    hf_bytes payload;
    hf_status status;
    if (reader->trailer.version.major == 1) {
        status = hf_reader_meta_block(&payload, reader, HF_LITERAL(HF_VERSION_1_BLOOM_META),
                                      &from->scratch, err);
        return status == HF_OK ? load_bloom(reader, HF_BLOCK_BLOOM_META, payload, err) : status;
    }
    hf_block block;
    from->walk.offset = reader->file_info_end ? reader->file_info_end : reader->trailer_offset;
    while ((status = read_next(&payload, &block, from, err)) == HF_OK) {
        if ((block.type == HF_BLOCK_BLOOM_META && !reader->has_bloom_meta) ||
            (block.type == HF_BLOCK_DELETE_BLOOM_META && !reader->has_delete_bloom_meta))
            HF_TRY(load_bloom(reader, block.type, payload, err));
    }
    return status;
}

hf_status hf_reader_load(hf_reader *reader, hf_load_step step, hf_error *err)
{
    static hf_status (*const steps[HF_LOAD_STEP_COUNT])(section *, hf_error *) = {
        [HF_LOAD_FORMAT] = load_format,
        [HF_LOAD_INDEXES] = load_indexes,
        [HF_LOAD_FILE_INFO] = load_file_info,
        [HF_LOAD_BLOOMS] = load_blooms,
    };
    section from = {.reader = reader, .walk = hf_reader_walk(reader, 0)};
    from.walk.ahead = SECTION_READ_AHEAD;
    hf_status status = steps[step](&from, err);
    hf_walk_release(&from.walk);
    hf_read_scratch_release(&from.scratch);
    return status < 0 ? hf_reader_blame(status, reader, from.offset, err) : HF_OK;
}

hf_status hf_reader_from_source(hf_reader **out, hf_context *context, hf_source *source,
                                hf_error *err)
{
    HF_TRY(hf_reader_begin(out, context, source, err));
    for (hf_load_step step = 0; step < HF_LOAD_STEP_COUNT; step++) {
        hf_status status = hf_reader_load(*out, step, err);
        bool dispensable = status == HF_EDATA && err->id && strcmp(err->id, "bloom.meta") == 0;
        if (status < 0 && !dispensable) {
            hf_reader_free(*out);
            *out = NULL;
            return status;
        }
    }
    return HF_OK;
}

hf_status hf_reader_open(hf_reader **out, hf_context *context, const char *path, hf_error *err)
{
    *out = NULL;
    hf_source *source;
    HF_TRY(hf_source_open(&source, context, path, err));
    return hf_reader_from_source(out, context, source, err);
}

void hf_reader_free(hf_reader *reader)
{
    if (!reader)
        return;
    hf_source_free(reader->source);
    hf_index_node_free(reader->last_node);
    free(reader->root.items);
    free(reader->meta_index.items);
    free(reader->listed.items);
    hf_file_info_release(&reader->info);
    hf_arena_release(&reader->arena);
    explicit_bzero(&reader->format.key, sizeof reader->format.key);
    free(reader);
}
