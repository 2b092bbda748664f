/* A writer's settings: HBase's defaults, the caller's options, and the limits of both. */
#include <inttypes.h>

#include "core/base/names.h"
#include "core/base/number.h"
#include "core/hfile/format/block.h"
#include "core/hfile/write/writer.h"
#include "core/time/timestamp.h"

#define DEFAULT_INDEX_BLOCK_SIZE 131072
#define DEFAULT_BLOOM_BLOCK_SIZE 131072

hf_write_settings hf_write_defaults(void)
{
    return (hf_write_settings){
        .bloom = HF_BLOOM_ROW,
        .block_size = HF_DEFAULT_BLOCK_SIZE,
        .index_block_size = DEFAULT_INDEX_BLOCK_SIZE,
        .bloom_block_size = DEFAULT_BLOOM_BLOCK_SIZE,
        .checksum = HF_CHECKSUM_CRC32C,
        .bytes_per_checksum = HF_DEFAULT_BYTES_PER_CHECKSUM,
        .tags = true,
        .seqids = true,
    };
}

hf_status hf_write_settings_apply(hf_write_settings *settings, const hf_writer_options *options,
                                  hf_error *err)
{
    int chosen;
    if (options->compression) {
        HF_TRY(hf_name_choose(&chosen, hf_compression_names, "compression", options->compression,
                              err));
        settings->compression = (hf_compression)chosen;
    }
    if (options->encoding) {
        HF_TRY(hf_name_choose(&chosen, hf_encoding_names, "encoding", options->encoding, err));
        settings->encoding = (hf_encoding)chosen;
    }
    if (options->bloom) {
        HF_TRY(hf_name_choose(&chosen, hf_bloom_names, "bloom filter", options->bloom, err));
        settings->bloom = (hf_bloom_kind)chosen;
    }
    if (options->bloom_prefix_length)
        settings->bloom_prefix_length = options->bloom_prefix_length;
    if (options->block_size)
        settings->block_size = options->block_size;
    settings->fast |= options->fast;
    settings->encrypt |= options->encrypt;
    return HF_OK;
}

static hf_status check_size(const char *what, uint32_t size, uint32_t least, hf_error *err)
{
    if (size >= least && size <= HF_LARGEST_BLOCK_SIZE)
        return HF_OK;
    return hf_fail(err, HF_EUSAGE, "%s of %" PRIu32 " is not between %" PRIu32 " and %s", what,
                   size, least, hf_show_size(HF_LARGEST_BLOCK_SIZE).text);
}

hf_status hf_write_settings_check(const hf_write_settings *settings, const hf_context *context,
                                  hf_error *err)
{
    HF_TRY(hf_compression_require(settings->compression, err));
    HF_TRY(check_size("a block size", settings->block_size, 1, err));
    HF_TRY(check_size("an index block size", settings->index_block_size, 1, err));
    HF_TRY(check_size("a bloom block size", settings->bloom_block_size, 1, err));
    HF_TRY(check_size("a checksum span", settings->bytes_per_checksum, HF_BLOCK_HEADER_SIZE, err));
    if (settings->encoding == HF_ENCODING_PREFIX_TREE)
        return hf_fail_fix(err, HF_EUSAGE, "use FAST_DIFF or ROW_INDEX_V1",
                           "PREFIX_TREE cannot be written, as HBase 2 cannot read it");
    if (settings->order != HF_ORDER_CELL && settings->order != HF_ORDER_META)
        return hf_fail(err, HF_EUNSUPPORTED,
                       "only cells in the order of a table or of hbase:meta can be written");
    if (settings->bloom == HF_BLOOM_ROW_PREFIX &&
        (settings->bloom_prefix_length == 0 || settings->bloom_prefix_length > INT32_MAX))
        return hf_fail_fix(err, HF_EUSAGE,
                           "give --bloom-prefix-length the family's "
                           "RowPrefixBloomFilter.prefix_length",
                           "a ROWPREFIX_FIXED_LENGTH bloom filter needs its prefix length");
    return settings->encrypt ? hf_master_key_check(context, err) : HF_OK;
}

hf_status hf_write_time(int64_t *milliseconds, bool *fixed, hf_error *err)
{
    const char *text = getenv("SOURCE_DATE_EPOCH");
    *fixed = text && *text;
    if (!*fixed) {
        *milliseconds = hf_time_now(HF_TIME_MS);
        return HF_OK;
    }
    int64_t seconds;
    if (!hf_parse_i64(&seconds, hf_bytes_of(text)) || seconds < 0 || seconds > INT64_MAX / 1000)
        return hf_fail_fix(err, HF_EUSAGE, "set it to seconds since 1970, or unset it",
                           "SOURCE_DATE_EPOCH is '%s', which is not a time",
                           hf_show(hf_bytes_of(text)).text);
    *milliseconds = seconds * 1000;
    return HF_OK;
}
