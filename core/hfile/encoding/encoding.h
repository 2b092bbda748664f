/* A data block's payload to cells and back, under each of HBase's data block encodings. */
#ifndef HF_HFILE_ENCODING_ENCODING_H
#define HF_HFILE_ENCODING_ENCODING_H

#include "core/base/array.h"
#include "core/base/wire.h"
#include "core/cell/cursor.h"

/* Not the ids that blocks hold. */
typedef enum {
    HF_ENCODING_NONE,
    HF_ENCODING_PREFIX,
    HF_ENCODING_DIFF,
    HF_ENCODING_FAST_DIFF,
    HF_ENCODING_ROW_INDEX_V1,
    HF_ENCODING_PREFIX_TREE, /* read only */
} hf_encoding;

/* The encodings that can be written, by hf_encoding; ends with NULL after ROW_INDEX_V1. */
extern const char *const hf_encoding_names[];

const char *hf_encoding_name(hf_encoding encoding);
/* From file info's DATA_BLOCK_ENCODING, exactly as HBase spells it. */
bool hf_encoding_from_name(hf_encoding *encoding, hf_bytes name);
/* From the id that starts the payload of an encoded (DATABLKE) block. */
bool hf_encoding_from_payload(hf_encoding *encoding, hf_bytes payload);

/* How a file stores its cells, as its file info and comparator say. */
typedef struct {
    hf_encoding encoding;
    bool tags;            /* every cell has a tags length */
    bool compressed_tags; /* matters to PREFIX, DIFF and FAST_DIFF alone */
    bool seqids;          /* every cell has a sequence id */
    bool skip_seqids;     /* HBase's way when the greatest is said to be 0: without an encoding,
                             one byte is skipped and the id is 0 */
    bool raw_keys;        /* a cell carries its whole key as its row, and is a Put at time 0 */
} hf_cell_layout;

/* What a cell takes without an encoding, which is the measure by which blocks are closed. */
static inline size_t hf_plain_cell_size(const hf_cell *cell, const hf_cell_layout *layout)
{
    uint8_t seqid[HF_VARINT_MAX];
    return 8 + hf_key_size(&cell->key) + cell->value.len + (layout->tags ? 2 + cell->tags.len : 0) +
           (layout->seqids ? (size_t)(hf_store_vlong(seqid, (int64_t)cell->seqid) - seqid) : 0);
}

/* What one thread keeps between blocks; {0} is ready. */
typedef struct {
    HF_ARRAY(hf_cell) cells;
    hf_arena rebuilt; /* keys and tags that the block does not hold in one piece */
    /* The rows, qualifiers and values of an encoded block, counted as often as cells share them. */
    uint64_t expanded;
    bool checks_cells; /* set by a caller that would check the order next, which costs more */
} hf_decoder;

/*
 * Decodes a whole payload: decompressed, with an encoding's id but without version 1's magic, and
 * with HF_SLACK readable bytes after it. The cells are padded and borrow from both the payload and
 * the decoder, until its next use. The batch's path is NULL and its offset -1.
 *
 * Cells that would take more than `limit` bytes, in memory or spelt out, are HF_ELIMIT,
 * "block.expansion", with an empty batch. Damage is HF_EDATA, without an offset, and leaves the
 * cells before it in the batch: cell.length      a length that runs past the block cell.key a key
 * whose parts do not add up cell.tags        compressed tags that cannot be rebuilt (plain tags are
 * not looked into) block.encoding   an id other than the layout's, or a broken frame or trie
 */
hf_status hf_decode_block(hf_batch *batch, hf_decoder *decoder, const hf_cell_layout *layout,
                          hf_bytes payload, size_t limit, hf_error *err);
void hf_decoder_release(hf_decoder *decoder);

/*
 * Holds what decoding has no need of against the whole batch that the payload gave. HF_EDATA:
 *   block.row_index   ROW_INDEX_V1's offsets, through which HBase seeks, are not those of the rows
 *   block.plain_size  a delta encoding's declared size is not that of its cells
 */
hf_status hf_check_block_summary(const hf_cell_layout *layout, hf_bytes payload,
                                 const hf_batch *batch, hf_error *err);

/*
 * Appends the payload for `plain`: at least one cell, all of one family, as HF_ENCODING_NONE stores
 * them under the same layout, with HF_SLACK readable bytes after them. They are trusted.
 */
hf_status hf_encode_block(hf_buffer *out, const hf_cell_layout *layout, hf_bytes plain,
                          hf_error *err);

#endif
