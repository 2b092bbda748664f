/* How a schema says that a family's files are written. */
#include "core/staging/staging.h"

#include <strings.h>

#define ZSTD_CODEC "hbase.io.compress.zstd.codec"

/* Every ZSTD codec but Hadoop's native one frames its output. */
static bool frames_zstd(const hf_family *family)
{
    const char *codec = hf_settings_find(family->settings, ZSTD_CODEC);
    return codec && !strstr(codec, "ZStandardCodec");
}

hf_status hf_write_settings_of_family(hf_write_settings *settings, const hf_family *family,
                                      hf_error *err)
{
    hf_writer_options options = {
        .compression = family->compression,
        .encoding = strcmp(family->encoding, "PREFIX_TREE") == 0 ? "FAST_DIFF" : family->encoding,
        .bloom = family->bloom,
        .bloom_prefix_length = family->bloom_prefix_length,
        .block_size = (uint32_t)HF_MIN(family->block_size, HF_LARGEST_BLOCK_SIZE),
        .encrypt = family->encrypted,
    };
    /* A schema says only ZSTD, so a framing that is already known stands. */
    bool framed = settings->compression == HF_COMPRESSION_ZSTD_FRAMED || frames_zstd(family);
    hf_status status = hf_write_settings_apply(settings, &options, err);
    if (status < 0) {
        hf_error_prefix(err, "family '%s'", hf_show(family->name).text);
        return status;
    }
    if (settings->compression == HF_COMPRESSION_ZSTD && framed)
        settings->compression = HF_COMPRESSION_ZSTD_FRAMED;
    const char *compress_tags = hf_settings_attribute(family->settings, "COMPRESS_TAGS");
    if (compress_tags)
        settings->compress_tags = strcasecmp(compress_tags, "true") == 0;
    return HF_OK;
}
