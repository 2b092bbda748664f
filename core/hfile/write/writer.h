/* The writer's inner interface; hf_writer_append, _commit and _free are in the public header. */
#ifndef HF_HFILE_WRITE_WRITER_H
#define HF_HFILE_WRITE_WRITER_H

#include "core/codec/checksum.h"
#include "core/codec/compression.h"
#include "core/hfile/encoding/encoding.h"
#include "core/hfile/format/bloom.h"
#include "core/io/io.h"

#define HF_DEFAULT_BLOCK_SIZE 65536
/* For each of the three block sizes in the settings. */
#define HF_LARGEST_BLOCK_SIZE (32 * HF_MIB)

/* Cells with one key share a block, so they are held whole, and more than once on their way. */
static inline size_t hf_most_for_equal_keys(const hf_context *context)
{
    return HF_MAX(context->memory / 4, 16 * HF_MIB);
}
/* HF_EDATA, write.size. */
hf_status hf_fail_equal_keys(const hf_key *key, size_t limit, hf_error *err);

typedef struct {
    hf_bytes name, value;
} hf_named_bytes;

/* Start from hf_write_defaults. A writer copies what these point to. */
typedef struct {
    hf_compression compression;
    bool fast, encrypt;
    hf_encoding encoding;
    hf_bloom_kind bloom;
    uint32_t bloom_prefix_length;
    uint32_t block_size, index_block_size, bloom_block_size;
    hf_checksum_type checksum;
    uint32_t bytes_per_checksum;
    hf_order order; /* HF_ORDER_CELL or HF_ORDER_META */

    bool tags;          /* without it, a cell that has tags is refused */
    bool compress_tags; /* takes effect under an encoding */
    bool seqids;        /* without it, cells are stored with none and read as 0 */
    bool clear_seqids;  /* they are stored as 0 */

    /* File info that adds to or replaces the writer's own. A NULL value.ptr leaves a key out. */
    const hf_named_bytes *info;
    size_t info_count;
    const hf_named_bytes *meta_blocks;
    size_t meta_block_count;

    /* For specimens of faulty files: takes any order, family and timestamp. */
    bool unchecked;
} hf_write_settings;

/* A new family's in HBase (no codec or encoding, ROW bloom), with tags and sequence ids. */
hf_write_settings hf_write_defaults(void);
/* Replaces the settings for which `options` has a field that is not zero. */
hf_status hf_write_settings_apply(hf_write_settings *settings, const hf_writer_options *options,
                                  hf_error *err);
/* Those that a file was written with, as far as it shows them. PREFIX_TREE becomes FAST_DIFF. */
hf_status hf_write_settings_of(hf_write_settings *settings, const hf_reader *reader, hf_error *err);
/* Adds the meta blocks and file info that an application put into the file, copied to the arena. */
hf_status hf_write_settings_add_extras(hf_write_settings *settings, const hf_reader *reader,
                                       hf_arena *arena, hf_error *err);
/* Fails as creating a writer with them would. */
hf_status hf_write_settings_check(const hf_write_settings *settings, const hf_context *context,
                                  hf_error *err);

/*
 * Takes over the output, even when it fails; hf_writer_commit commits it. With a NULL output the
 * bytes are only counted.
 *
 * A cell is refused if HBase could not read it back: HF_EORDER, "write.order"; or HF_EDATA with
 * write.family, write.timestamp, write.type, write.tags, write.row, write.seqid or write.size. A
 * refused cell is left out, and the writer stays usable. After any other failure it can only be
 * freed.
 */
hf_status hf_writer_create_on(hf_writer **out, hf_context *context, hf_output *output,
                              const hf_write_settings *settings, hf_error *err);
/* A refusal names the batch's file and block. */
hf_status hf_writer_append_batch(hf_writer *writer, const hf_batch *batch, hf_error *err);
/* Appends all that the cursor yields. The caller keeps the cursor. */
hf_status hf_writer_drain(hf_writer *writer, hf_cursor *cursor, hf_error *err);

typedef struct {
    uint64_t cells;
    uint64_t file_size; /* complete once committed */
} hf_write_totals;

hf_write_totals hf_writer_totals(const hf_writer *writer);
/* Lends the last cell's key until the next append or the commit. False if there is none. */
bool hf_writer_last_key(hf_key *key, const hf_writer *writer);

/* The time that files are stamped with: SOURCE_DATE_EPOCH (*fixed is then true), or now. */
hf_status hf_write_time(int64_t *milliseconds, bool *fixed, hf_error *err);

#endif
