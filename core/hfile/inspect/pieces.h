/*
 * Every byte of a file, piece by piece, for people who want to look inside. It makes do without a
 * key, a sound index or even a trailer, and goes on after damage.
 */
#ifndef HF_HFILE_INSPECT_PIECES_H
#define HF_HFILE_INSPECT_PIECES_H

#include "core/hfile/read/reader.h"

typedef enum {
    HF_PIECE_BLOCK,
    HF_PIECE_BARE, /* version 1's file info or indexes, which block.type names */
    HF_PIECE_TRAILER,
    HF_PIECE_UNREADABLE, /* from a damaged header to the next sound one */
} hf_piece_kind;

typedef struct {
    hf_piece_kind kind;
    uint64_t offset, size;
    hf_block block;
    hf_error fault; /* if its status is negative */

    /* From hf_pieces_examine, and lent until the next call on `pieces`. */
    hf_bytes stored; /* of an unreadable piece, only the start */
    hf_bytes payload;
    hf_batch cells;
    bool verified, unpacked, decoded;
} hf_piece;

typedef struct {
    hf_reader *reader;   /* NULL without a trailer */
    hf_load_step loaded; /* the steps before this one succeeded */
    hf_error fault;      /* why the file does not open, if its status is negative */

    hf_source *bare_source;
    hf_block_format bare_format;
    hf_walk walk;
    hf_read_scratch scratch;
} hf_pieces;

/* It fails only on a file that cannot be read or is no HFile. Release it either way. */
hf_status hf_pieces_open(hf_pieces *pieces, hf_context *context, const char *path, hf_error *err);
/* Reads no more than a header, or returns HF_END. */
hf_status hf_pieces_next(hf_piece *piece, hf_pieces *pieces, hf_error *err);
/* Reads, verifies, unpacks and decodes the piece, as far as that goes. */
hf_status hf_pieces_examine(hf_piece *piece, hf_pieces *pieces, hf_error *err);
void hf_pieces_release(hf_pieces *pieces);

/* "data", "trailer", "unreadable" and so on. */
const char *hf_piece_label(const hf_piece *piece);

#endif
