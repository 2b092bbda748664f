#include "core/staging/settings.h"

#include <strings.h>

#include "core/dataset/open/table.h"
#include "core/io/origins.h"

#define ZSTD_CODEC "hbase.io.compress.zstd.codec"

/* Every ZSTD codec but Hadoop's native one frames its output. */
static bool frames_zstd(const hf_family *family)
{
    const char *codec = hf_settings_find(family->settings, ZSTD_CODEC);
    return codec && !strstr(codec, "ZStandardCodec");
}

static hf_status follow_family(hf_write_settings *settings, const hf_family *family, hf_error *err)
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

static hf_status follow_options(hf_write_settings *settings, const hf_staging_options *options,
                                hf_error *err)
{
    if (options->encrypt && options->no_encrypt)
        return hf_fail(err, HF_EUSAGE, "encrypt does not go with no_encrypt");
    hf_writer_options shared = {.compression = options->compression,
                                .encoding = options->encoding,
                                .bloom = options->bloom,
                                .bloom_prefix_length = options->bloom_prefix_length,
                                .block_size = options->block_size,
                                .fast = options->fast,
                                .encrypt = options->encrypt};
    if (options->bloom_prefix_length)
        settings->bloom = HF_BLOOM_ROW_PREFIX;
    HF_TRY(hf_write_settings_apply(settings, &shared, err));
    if (options->bloom_prefix_length && settings->bloom != HF_BLOOM_ROW_PREFIX)
        return hf_fail(err, HF_EUSAGE, "--bloom-prefix-length does not go with --bloom %s",
                       hf_bloom_names[settings->bloom]);
    if (options->index_block_size)
        settings->index_block_size = options->index_block_size;
    if (options->bloom_block_size)
        settings->bloom_block_size = options->bloom_block_size;
    settings->compress_tags |= options->compress_tags;
    settings->encrypt &= !options->no_encrypt;
    return HF_OK;
}

hf_status hf_staging_options_check(const hf_staging_options *options, const hf_context *context,
                                   hf_error *err)
{
    hf_write_settings trial = hf_write_defaults();
    trial.bloom_prefix_length = 1; /* an input or a family may yet bring one */
    HF_TRY(follow_options(&trial, options, err));
    return hf_write_settings_check(&trial, context, err);
}

hf_status hf_settings_without_table(hf_write_settings *settings, hf_bytes family,
                                    const hf_staging_options *options, hf_context *context,
                                    hf_error *err)
{
    bool derived = false;
    if (!options->encrypt && !options->no_encrypt)
        HF_TRY(hf_origins_are_encrypted(&derived, context, family, err));
    settings->encrypt |= derived;
    HF_TRY(follow_options(settings, options, err));
    hf_status status = hf_write_settings_check(settings, context, err);
    if (status == HF_EKEY && derived)
        return hf_fail_fix(
            err, HF_EKEY, "give --key-file the master key, or write in the clear with --no-encrypt",
            "the output derives from encrypted data, and there is no key to encrypt it");
    return status;
}

hf_status hf_settings_for_family(hf_write_settings *settings, hf_bytes family,
                                 const hf_staging_options *options, hf_context *context,
                                 hf_error *err)
{
    const hf_schema *schema = options->table ? options->table->schema : NULL;
    const hf_family *known = hf_schema_family(schema, family);
    if (schema && !known) {
        hf_error_set(err, HF_EDATA, "write.family", -1,
                     "the table has no family '%s', so HBase would refuse the load",
                     hf_show(family).text);
        hf_error_advise(err, "rename the family (letter case counts), or add it to the table");
        return HF_EDATA;
    }
    if (known)
        HF_TRY(follow_family(settings, known, err));
    return hf_settings_without_table(settings, family, options, context, err);
}
