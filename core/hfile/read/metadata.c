/* What a file says about itself, for the public API. It also serves a file that opens in part. */
#include "core/base/sized.h"
#include "core/hfile/read/reader.h"

static const char *compression_of(const hf_reader *reader)
{
    hf_compression named;
    hf_error unknown;
    if (hf_compression_from_ordinal(&named, reader->trailer.codec, &unknown) != HF_OK)
        return NULL;
    return reader->format.compression == HF_COMPRESSION_ZSTD_FRAMED
               ? hf_compression_names[HF_COMPRESSION_ZSTD_FRAMED]
               : hf_compression_name(reader->format.compression);
}

/* Each block's header states its own, so this takes the root index's. */
static hf_status read_checksum(hf_metadata *metadata, const hf_reader *reader, hf_error *err)
{
    hf_walk walk = hf_reader_walk(reader, reader->trailer.load_on_open_offset);
    hf_block root = {0};
    hf_status status = reader->trailer.version.major == 1 ? HF_OK : hf_walk_next(&root, &walk, err);
    hf_walk_release(&walk);
    if (status == HF_OK) {
        bool checked = root.checksum_type != HF_CHECKSUM_NONE;
        metadata->checksum = checked ? hf_checksum_name(root.checksum_type) : "NONE";
        metadata->bytes_per_checksum = checked ? root.bytes_per_checksum : 0;
    }
    return hf_is_data_fault(status) ? HF_OK : status;
}

hf_status hf_reader_metadata(hf_metadata *metadata, const hf_reader *reader, hf_error *err)
{
    hf_time_range times = {0};
    hf_metadata own = {
        .major_version = reader->trailer.version.major,
        .minor_version = reader->trailer.version.minor,
        .file_size = reader->size,
        .cell_count = reader->trailer.cell_count,
        .first_key = reader->has_first_key ? &reader->first_key : NULL,
        .last_key = reader->has_last_key ? &reader->last_key : NULL,
        .has_timestamps = reader->trailer.cell_count > 0 &&
                          hf_file_info_get_time_range(&times, &reader->info, HF_INFO_TIME_RANGE),
        .encrypted = reader->format.encrypted,
        .has_tags = reader->layout.tags,
        .has_seqids = reader->layout.seqids,
        .compression = compression_of(reader),
        .encoding = hf_encoding_name(reader->layout.encoding),
        .bloom = reader->bloom.is_ribbon ? "RIBBON" : hf_bloom_names[reader->bloom.kind],
    };
    own.min_timestamp = times.min;
    own.max_timestamp = times.max;
    hf_file_info_get_i64(&own.created_ms, &reader->info, HF_INFO_CREATE_TIME);
    HF_TRY(read_checksum(&own, reader, err));
    return HF_SIZED_WRITE(metadata, &own, err);
}

bool hf_reader_file_info(hf_bytes *name, hf_bytes *value, const hf_reader *reader, size_t index)
{
    if (index >= reader->info.entries.count)
        return false;
    *name = reader->info.entries.items[index].name;
    *value = reader->info.entries.items[index].value;
    return true;
}
