/* What the tool prints of a file's structure. Where HBase misreports, so does this. */
#include <ctype.h>
#include <inttypes.h>

#include "cli/commands/info/file_report.h"
#include "cli/hbase_tool/tool.h"
#include "core/hfile/format/comparator.h"
#include "core/hfile/read/seek.h"

#define PACKAGE "org.apache.hadoop.hbase."
#define NEXT ",\n    "
#define PAYLOAD_SHOWN 32

#define EMPTY_ROOTS_HEAP_SIZE 272
#define KEY_CELL_HEAP_SIZE 56
#define ARRAY_HEAP_SIZE 16

/* The class that HBase 2.6 takes a stored name for. */
static const char *comparator_class(struct invocation *call, hf_bytes stored)
{
    hf_order order = hf_comparator_order(stored);
    if (order == HF_ORDER_META)
        return PACKAGE "MetaCellComparator";
    if ((order == HF_ORDER_CELL || order == HF_ORDER_RAW) &&
        !hf_bytes_equal(stored, HF_LITERAL(PACKAGE "CellComparatorImpl")))
        return PACKAGE "InnerStoreCellComparator";
    return safe_bytes(call, stored);
}

static size_t aligned(size_t size)
{
    return (size + 7) / 8 * 8;
}

/* What an index root takes in a JVM with compressed pointers, beyond an empty one. */
static size_t heap_size(const hf_index *root, size_t per_key)
{
    size_t size = 8 * root->count + 2 * aligned(4 * root->count);
    for (size_t i = 0; i < root->count; i++)
        size += per_key + aligned(root->items[i].key.len);
    return size;
}

static const char *optional_key(struct invocation *call, const hf_reader *reader, const hf_key *key)
{
    const char *text = key ? hf_arena_printf(&call->arena, "Optional[%s/seqid=0]",
                                             key_text(call, key, reader->order))
                           : NULL;
    return text ? text : "Optional.empty";
}

static const char *stored_key(struct invocation *call, const hf_reader *reader, hf_bytes stored)
{
    hf_key key;
    return hf_stored_key_parse(&key, reader->order, stored) ? key_text(call, &key, reader->order)
                                                            : safe_bytes(call, stored);
}

static void print_summary(struct invocation *call, const char *name, const hf_reader *reader)
{
    int32_t key_length = 0, value_length = 0;
    hf_file_info_get_i32(&key_length, &reader->info, HF_INFO_AVG_KEY_LEN);
    hf_file_info_get_i32(&value_length, &reader->info, HF_INFO_AVG_VALUE_LEN);
    print(call, "Block index size as per heapsize: %zu\nreader=%s" NEXT "compression=",
          EMPTY_ROOTS_HEAP_SIZE + heap_size(&reader->root, KEY_CELL_HEAP_SIZE) +
              heap_size(&reader->meta_index, ARRAY_HEAP_SIZE),
          name);
    for (const char *at = hf_compression_name(reader->format.compression); *at; at++)
        print(call, "%c", tolower((unsigned char)*at));
    print(call, NEXT "cacheConf=cacheDataOnRead=false" NEXT "cacheDataOnWrite=false" NEXT
                     "cacheIndexesOnWrite=false" NEXT "cacheBloomsOnWrite=false" NEXT
                     "cacheEvictOnClose=false" NEXT "cacheDataCompressed=false" NEXT
                     "prefetchOnOpen=false" NEXT);
    print(call, "firstKey=%s" NEXT,
          optional_key(call, reader, reader->has_first_key ? &reader->first_key : NULL));
    print(call, "lastKey=%s" NEXT,
          optional_key(call, reader, reader->has_last_key ? &reader->last_key : NULL));
    print(call, "avgKeyLen=%" PRId32 NEXT "avgValueLen=%" PRId32 NEXT, key_length, value_length);
    print(call, "entries=%" PRIu64 NEXT "length=%" PRIu64 "\n", reader->trailer.cell_count,
          reader->size);
}

static void print_trailer(struct invocation *call, const hf_reader *reader)
{
    const hf_trailer *trailer = &reader->trailer;
    print(call, "Trailer:\n    fileinfoOffset=%" PRIu64 NEXT, trailer->file_info_offset);
    print(call, "loadOnOpenDataOffset=%" PRIu64 NEXT, trailer->load_on_open_offset);
    print(call, "dataIndexCount=%" PRIu32 NEXT, trailer->root_count);
    print(call, "metaIndexCount=%" PRIu32 NEXT, trailer->meta_count);
    print(call, "totalUncomressedBytes=%" PRIu64 NEXT, trailer->total_uncompressed);
    print(call, "entryCount=%" PRIu64 NEXT, trailer->cell_count);
    print(call, "compressionCodec=%s" NEXT, hf_compression_name(reader->format.compression));
    print(call, "uncompressedDataIndexSize=%" PRIu64 NEXT, trailer->data_index_size);
    print(call, "numDataIndexLevels=%" PRIu32 NEXT, trailer->index_levels);
    print(call, "firstDataBlockOffset=%" PRId64 NEXT, trailer->first_data_offset);
    print(call, "lastDataBlockOffset=%" PRId64 NEXT, trailer->last_data_offset);
    print(call, "comparatorClassName=%s" NEXT, comparator_class(call, reader->comparator));
    if (trailer->version.major >= 3)
        print(call, "encryptionKey=%s" NEXT, reader->format.encrypted ? "PRESENT" : "NONE");
    print(call, "majorVersion=%" PRIu32 NEXT "minorVersion=%" PRIu32 "\n", trailer->version.major,
          trailer->version.minor);
}

/* Whether HBase prints this value as bytes, though it has a type. */
static bool stays_undecoded(hf_bytes name)
{
    static const char *const names[] = {HF_INFO_BIGGEST_CELL_KEY,  HF_INFO_BIGGEST_CELL_LEN,
                                        HF_INFO_BLOOM_PARAM,       HF_INFO_MOB_CELLS_COUNT,
                                        HF_INFO_SKIP_RESET_SEQ_ID, HF_INFO_TIERING_TIME_RANGE};
    for (size_t i = 0; i < HF_COUNT(names); i++) {
        if (hf_bytes_equal(name, hf_bytes_of(names[i])))
            return true;
    }
    return false;
}

static void print_file_info(struct invocation *call, const hf_reader *reader)
{
    print(call, "Fileinfo:\n");
    for (size_t i = 0; i < reader->info.entries.count; i++) {
        const hf_info_entry *entry = &reader->info.entries.items[i];
        hf_buffer line = {0};
        hf_escape_controls(&line, entry->name);
        hf_buffer_append_text(&line, " = ");
        if (hf_bytes_equal(entry->name, HF_LITERAL(HF_INFO_LAST_KEY)))
            hf_buffer_printf(&line, "%s/vlen=0/mvcc=0", stored_key(call, reader, entry->value));
        else if (stays_undecoded(entry->name))
            hf_escape(&line, entry->value);
        else
            hf_info_entry_print(&line, &reader->info, entry);
        print(call, "    %s\n", keep_text(call, &line));
    }
}

static void print_bloom(struct invocation *call, const char *title, const hf_bloom *bloom)
{
    print(call, "%s:\n", title);
    if (bloom->hash_count == 0) {
        print(call, "    Not present\n");
        return;
    }
    print(call, "    BloomSize: %" PRIu64 "\n", bloom->total_bytes);
    print(call, "    No of Keys in bloom: %" PRIu64 "\n", bloom->key_count);
    print(call, "    Max Keys for bloom: %" PRIu64 "\n", bloom->max_keys);
    if (bloom->max_keys > 0)
        print(call, "    Percentage filled: %.0f%%\n",
              (double)bloom->key_count / (double)bloom->max_keys * 100);
    const char *name = comparator_class(call, bloom->comparator);
    if (bloom->comparator.len == 0 || hf_comparator_order(bloom->comparator) == HF_ORDER_RAW)
        name = "ByteArrayComparator";
    print(call, "    Number of chunks: %zu\n    Comparator: %s\n", bloom->chunk_count,
          strrchr(name, '.') ? strrchr(name, '.') + 1 : name);
}

hf_status tool_print_metadata(struct invocation *call, const char *name, const hf_reader *reader,
                              hf_error *err)
{
    print_summary(call, name, reader);
    print_trailer(call, reader);
    print_file_info(call, reader);
    hf_key middle;
    hf_status status = hf_reader_mid_key(&middle, reader, &call->arena, err);
    if (status < 0 && !hf_is_data_fault(status))
        return status;
    if (status == HF_OK)
        print(call, "Mid-key: %s\n", optional_key(call, reader, &middle));
    else
        print(call, "Unable to retrieve the midkey\n");
    print_bloom(call, "Bloom filter", &reader->bloom);
    print_bloom(call, "Delete Family Bloom filter", &reader->delete_bloom);
    return HF_OK;
}

void tool_print_index(struct invocation *call, const hf_reader *reader)
{
    print(call, "Block Index:\nsize=%zu\n", reader->root.count);
    for (size_t i = 0; i < reader->root.count; i++) {
        const hf_index_entry *entry = &reader->root.items[i];
        print(call, "key=%s/vlen=0/mvcc=0\n  offset=%" PRIu64 ", dataSize=%" PRIu32 "\n",
              stored_key(call, reader, entry->key), entry->offset, entry->size);
    }
    print(call, "\n");
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

static void print_header(struct invocation *call, const hf_reader *reader, const hf_block *block,
                         hf_bytes payload, int64_t next_size)
{
    const hf_block_format *format = &reader->format;
    const char *has_checksums = truth(hf_version_has_checksums(format->version));
    size_t limit = block->header_size + payload.len;
    bool in_place = format->compression == HF_COMPRESSION_NONE && !format->encrypted;
    print(call,
          "[blockType=%s, fileOffset=%" PRIu64 ", headerSize=%" PRIu32
          ", onDiskSizeWithoutHeader=%" PRIu32 ", uncompressedSizeWithoutHeader=%" PRIu32
          ", prevBlockOffset=%" PRId64 ", isUseHBaseChecksum=%s, ",
          hf_block_type_name(block->type), block->offset, block->header_size,
          block->size - block->header_size, block->plain_size, block->previous, has_checksums);
    print(call,
          "checksumType=NULL, bytesPerChecksum=0, onDiskDataSizeWithHeader=%" PRIu32
          ", getOnDiskSizeWithHeader=%" PRIu32 ", totalChecksumBytes=0, isUnpacked=true, "
          "buf=[SingleByteBuff[pos=0, lim=%zu, cap= %zu]], dataBeginsWith=%s, ",
          block->size, block->size, limit, in_place ? block->size + block->header_size : limit,
          hf_show_within(hf_bytes_at(payload.ptr, HF_MIN(payload.len, PAYLOAD_SHOWN)), 200).text);
    print(call,
          "fileContext=[usesHBaseChecksum=%s, checksumType=NULL, bytesPerChecksum=0, "
          "blocksize=65536, encoding=NONE, indexBlockEncoding=NONE, includesMvcc=%s, "
          "includesTags=%s, compressAlgo=%s, compressTags=%s, decompressionContext=null, "
          "cryptoContext=[cipher=NONE keyHash=NONE], cellComparator=" PACKAGE
          "InnerStoreCellComparator@0], "
          "nextBlockOnDiskSize=%" PRId64 "]\n",
          has_checksums, truth(reader->layout.seqids), truth(reader->layout.tags),
          hf_compression_name(format->compression), truth(reader->layout.compressed_tags),
          next_size);
}

static hf_status print_headers(struct invocation *call, const hf_reader *reader, hf_walk *walk,
                               hf_block_scratch *scratch, hf_error *err)
{

    hf_block block, next;
    hf_status status = hf_walk_next(&block, walk, err);
    for (; status == HF_OK && (int64_t)block.offset <= reader->trailer.last_data_offset;
         block = next) {
        hf_bytes stored, payload;
        HF_TRY(hf_context_check(call->context, err));
        HF_TRY(hf_walk_read(&stored, walk, &block, err));
        HF_TRY(hf_reader_unpack(&payload, reader, &block, stored, scratch, err));
        /* The next header may replace the window that the payload lies in. */
        uint8_t start[PAYLOAD_SHOWN];
        hf_bytes_put(start, hf_bytes_at(payload.ptr, HF_MIN(payload.len, sizeof start)));
        status = hf_walk_next(&next, walk, err);
        print_header(call, reader, &block, hf_bytes_at(start, payload.len),
                     status == HF_OK ? (int64_t)next.size : -1);
    }
    return status == HF_END ? HF_OK : status;
}

hf_status tool_print_headers(struct invocation *call, const hf_reader *reader, hf_error *err)
{
    print(call, "Block Headers:\n");
    if (reader->trailer.first_data_offset < 0)
        return hf_in_file(hf_fail_fix(err, HF_EDATA, "`hfsh blocks` lists the others",
                                      "the file has no data blocks"),
                          reader->path, err);
    hf_walk walk = hf_reader_walk(reader, (uint64_t)reader->trailer.first_data_offset);
    hf_block_scratch scratch = {0};
    hf_status status = print_headers(call, reader, &walk, &scratch, err);
    hf_block_scratch_release(&scratch);
    hf_walk_release(&walk);
    return hf_reader_blame(status, reader, walk.offset, err);
}
