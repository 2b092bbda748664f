/* Cells, the choice of some, and streams of them. */
#ifndef HFSH_CELL_H
#define HFSH_CELL_H

#include <hfsh/error.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    const uint8_t *ptr; /* may be NULL when len is 0 */
    size_t len;
} hf_bytes;

enum {
    HF_TYPE_MINIMUM = 0, /* in search keys only */
    HF_TYPE_PUT = 4,
    HF_TYPE_DELETE = 8,
    HF_TYPE_DELETE_FAMILY_VERSION = 10,
    HF_TYPE_DELETE_COLUMN = 12,
    HF_TYPE_DELETE_FAMILY = 14,
    HF_TYPE_MAXIMUM = 255, /* in search, index and bloom keys only */
};

typedef struct {
    hf_bytes row, family, qualifier;
    int64_t timestamp;
    uint8_t type;
} hf_key;

typedef struct {
    hf_key key;
    hf_bytes value;
    hf_bytes tags; /* as stored: each tag is a big-endian u16 length, a type byte and data */
    uint64_t seqid;
} hf_cell;

/* HBase's order: row, family and qualifier ascending, then timestamp and type descending. */
HF_API int hf_key_compare(const hf_key *a, const hf_key *b);

/* Rows in [start, stop). An empty bound is open. */
typedef struct {
    hf_bytes start, stop;
} hf_row_range;

typedef struct {
    hf_bytes family, qualifier;
    bool whole_family;
} hf_column;

/* The cells that meet every condition; {0} selects all. */
typedef struct {
    hf_row_range rows;
    hf_bytes row; /* with one_row, the only row */
    bool one_row;
    hf_bytes prefix;          /* rows start with this */
    const hf_column *columns; /* none: all */
    size_t column_count;
    int64_t min_ts, max_ts; /* [min_ts, max_ts) */
    bool has_min_ts, has_max_ts;
} hf_selection;

typedef struct hf_cursor hf_cursor;

/* Lends the next cell until the next call on this cursor, or returns HF_END. */
HF_API hf_status hf_cursor_next(const hf_cell **cell, hf_cursor *cursor, hf_error *err);
/* The same for a batch of one cell or more, such as those of a block. No byte is copied. */
HF_API hf_status hf_cursor_next_cells(const hf_cell **cells, size_t *count, hf_cursor *cursor,
                                      hf_error *err);
HF_API void hf_cursor_free(hf_cursor *cursor);

#ifdef __cplusplus
}
#endif

#endif
