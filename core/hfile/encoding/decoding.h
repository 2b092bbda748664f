/* What the decoders of the several encodings share: the growing batch, and its limit. */
#ifndef HF_HFILE_ENCODING_DECODING_H
#define HF_HFILE_ENCODING_DECODING_H

#include "core/hfile/encoding/encoding.h"

typedef struct {
    hf_decoder *decoder;
    const hf_cell_layout *layout;
    hf_bytes payload;
    size_t limit, allowance; /* bytes of memory: in all, and still to be had */
    size_t granted;          /* cells that have been paid for */
    uint8_t *room;           /* for rebuilt bytes, with HF_SLACK more after room_end */
    uint8_t *room_end;
    hf_batch_checks known;
    hf_error *err;
} hf_decoding;

/* Raises `granted`, which may move the cells. */
hf_status hf_decoding_grant_cells(hf_decoding *decoding);
/* Replaces the room with one of at least `size` bytes. Earlier bytes stay where they are. */
hf_status hf_decoding_grant_room(hf_decoding *decoding, size_t size);

static inline hf_status hf_decoding_take_room(uint8_t **to, hf_decoding *decoding, size_t size)
{
    if (HF_UNLIKELY(!decoding->room || size > (size_t)(decoding->room_end - decoding->room)))
        HF_TRY(hf_decoding_grant_room(decoding, size));
    *to = decoding->room;
    decoding->room += size;
    return HF_OK;
}

/* An HF_EDATA about the cell after those decoded so far, which starts at `at` in the payload. */
void hf_decoding_blame(hf_decoding *decoding, const char *id, const uint8_t *at, const char *what)
    __attribute__((cold));

static inline hf_status hf_decoding_fail(hf_decoding *decoding, const char *id, const uint8_t *at,
                                         const char *what)
{
    hf_decoding_blame(decoding, id, at, what);
    return HF_EDATA;
}

/* Each takes the part of the payload that holds its cells. */
hf_status hf_decode_plain(hf_decoding *decoding, hf_bytes cells);
hf_status hf_decode_deltas(hf_decoding *decoding, hf_bytes records);
hf_status hf_decode_prefix_tree(hf_decoding *decoding, hf_bytes body);

/* The id that starts an encoded payload. */
uint16_t hf_encoding_id(hf_encoding encoding);

#endif
