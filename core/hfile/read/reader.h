/*
 * The inside of hf_reader: all that a file says about itself. It does not change once it is open.
 *
 * Faults, beyond those of the parsers: file.empty, file.truncated, file.foreign, block.type,
 * index.offset, trailer.root_count and fileinfo.encoding. Every failure names the file.
 */
#ifndef HF_HFILE_READ_READER_H
#define HF_HFILE_READ_READER_H

#include <stdatomic.h>

#include "core/hfile/encoding/encoding.h"
#include "core/hfile/format/bloom.h"
#include "core/hfile/format/file_info.h"
#include "core/hfile/format/index.h"
#include "core/hfile/format/walk.h"

/* Version 1 keeps its filter in two meta blocks. */
#define HF_VERSION_1_BLOOM_META "BLOOM_FILTER_META"
#define HF_VERSION_1_BLOOM_DATA "BLOOM_FILTER_DATA"

struct hf_reader {
    hf_context *context;
    hf_source *source;
    const char *path;
    uint64_t size;
    bool ignore_checksums; /* between hf_reader_begin and hf_reader_load, a caller may set this */

    /* From hf_reader_begin. */
    hf_trailer trailer;
    uint64_t trailer_offset;

    /* HF_LOAD_FORMAT. format.context, .version and .encrypted come from hf_reader_begin. */
    hf_block_format format;

    /* HF_LOAD_INDEXES. The blocks' offsets are checked only when they are followed. */
    hf_index root, meta_index;
    hf_mid_key mid_key;
    bool has_mid_key;
    size_t root_surplus;       /* bytes in the root beyond the entries that the trailer counts */
    HF_ARRAY(hf_block) listed; /* version 1: its data and meta blocks */

    /* HF_LOAD_FILE_INFO */
    hf_file_info info;
    hf_bytes comparator;
    hf_order order; /* HF_ORDER_RAW also when the keys turn out to have no cell structure */
    hf_cell_layout layout;
    hf_key first_key, last_key; /* as the index and the file info state them */
    bool has_first_key, has_last_key;

    /* HF_LOAD_BLOOMS. A filter that is absent, or that HBase would not use, is HF_BLOOM_NONE. */
    hf_bloom bloom, delete_bloom;
    bool has_bloom_meta, has_delete_bloom_meta;

    uint64_t indexes_end, file_info_end; /* where the next step starts, or 0 */
    hf_arena arena;

    /* The one thing that changes: a seek takes it, and mostly ends under the same leaf. */
    _Atomic(struct hf_index_node *) last_node;
};

/* As hf_reader_open. It takes over the source, even when it fails. */
hf_status hf_reader_from_source(hf_reader **out, hf_context *context, hf_source *source,
                                hf_error *err);

/* ---- Opening step by step, for callers that go on after a fault ---- */

/* Reads the trailer alone, which is enough for hf_reader_walk. It takes over the source. */
hf_status hf_reader_begin(hf_reader **out, hf_context *context, hf_source *source, hf_error *err);

/* The same, but a failure leaves the source with the caller, as a pipe cannot be opened again. */
hf_status hf_reader_try_begin(hf_reader **out, hf_context *context, hf_source *source,
                              hf_error *err);

/* In order. Every step needs the first, and the last needs the file info; nothing else. */
typedef enum {
    HF_LOAD_FORMAT, /* the codec, and the data key */
    HF_LOAD_INDEXES,
    HF_LOAD_FILE_INFO,
    HF_LOAD_BLOOMS, /* hf_reader_open, like HBase, does without a filter that is malformed */
} hf_load_step;

#define HF_LOAD_STEP_COUNT (HF_LOAD_BLOOMS + 1)

/* A step that fails keeps what it had read, and may be tried again. */
hf_status hf_reader_load(hf_reader *reader, hf_load_step step, hf_error *err);

/* Fails if the trailer miscounts the root or the levels: a scan survives that, but no seek. */
hf_status hf_reader_check_root(const hf_reader *reader, hf_error *err);

/* ---- Blocks ---- */

/* As hf_in_file. It also supplies the offset, and advice for damage, where a failure has none. */
hf_status hf_reader_blame(hf_status status, const hf_reader *reader, uint64_t offset,
                          hf_error *err);

/* What one thread needs to turn blocks into cells; {0} is ready. It serves any reader. */
typedef struct {
    hf_buffer stored;
    hf_block_scratch unpacking;
    hf_decoder decoder;
} hf_read_scratch;

void hf_read_scratch_release(hf_read_scratch *scratch);

/* An index block below the root, whose keys lie in its scratch. */
typedef struct hf_index_node {
    hf_index index;
    hf_read_scratch scratch;
    uint64_t offset;
    unsigned level; /* of the entry that led to it; 0 if it holds none */
} hf_index_node;

void hf_index_node_free(hf_index_node *node);

/* The blocks from `offset` up to the trailer; in version 1, up to the file info. */
hf_walk hf_reader_walk(const hf_reader *reader, uint64_t offset);

/*
 * Reads, verifies and unpacks the block that an index entry points at, which must be of that size
 * and type (either kind of data passes for HF_BLOCK_DATA). The payload lies in the scratch.
 */
hf_status hf_reader_block(hf_bytes *payload, hf_block *block, const hf_reader *reader,
                          const hf_index_entry *entry, hf_block_type type, hf_read_scratch *scratch,
                          hf_error *err);
/* Verifies, unless the reader ignores checksums, and unpacks. */
hf_status hf_reader_unpack(hf_bytes *payload, const hf_reader *reader, const hf_block *block,
                           hf_bytes stored, hf_block_scratch *scratch, hf_error *err);
/* As hf_reader_block, for a meta block, by name. HF_END if there is none. */
hf_status hf_reader_meta_block(hf_bytes *payload, const hf_reader *reader, hf_bytes name,
                               hf_read_scratch *scratch, hf_error *err);
/* As hf_decode_block, for this file: the batch and any failure get its path and the offset. */
hf_status hf_reader_decode(hf_batch *batch, const hf_reader *reader, const hf_block *block,
                           hf_bytes payload, hf_decoder *decoder, hf_error *err);

#endif
