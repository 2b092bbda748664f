/*
 * Index blocks. The data index, the meta index and a bloom filter's list of chunks share them.
 *
 *   root                 (i64 offset, i32 size, vbytes key)*, [i64, i32, i32 mid-key]
 *   leaf, intermediate   i32 n, i32 start * (n + 1), (i64 offset, i32 size, key) * n
 *
 * Faults: index.malformed. The errors carry no offset.
 */
#ifndef HF_HFILE_FORMAT_INDEX_H
#define HF_HFILE_FORMAT_INDEX_H

#include "core/base/array.h"
#include "core/base/wire.h"
#include "core/cell/cell.h"

typedef struct {
    uint64_t offset;
    uint32_t size; /* the whole stored block; in version 1, its uncompressed size */
    hf_bytes key;  /* last key of the block before < key <= first key of this block */
} hf_index_entry;

/* The entries of one index block; {0} has none, and free(index.items) ends it. */
typedef HF_ARRAY(hf_index_entry) hf_index;

/* The leaf entry of the middle data block. It follows a root of two or more levels. */
typedef struct {
    uint64_t leaf_offset;
    uint32_t leaf_size, entry;
} hf_mid_key;

/* These two replace the index's entries, whose keys then borrow the input. */
hf_status hf_index_parse_root(hf_index *index, hf_wire *wire, uint32_t count, hf_error *err);
hf_status hf_index_parse_node(hf_index *index, hf_bytes payload, hf_error *err);
/* Reads what follows a root's entries. False if there is too little. */
bool hf_mid_key_parse(hf_mid_key *mid_key, hf_wire *wire);

void hf_index_append_root(hf_buffer *out, const hf_index_entry *entries, size_t count);
void hf_index_append_node(hf_buffer *out, const hf_index_entry *entries, size_t count);
void hf_mid_key_append(hf_buffer *out, const hf_mid_key *mid_key);

/*
 * Splits a stored key; false if it is malformed. Under HF_ORDER_RAW it is all row. Under
 * HF_ORDER_UNKNOWN it may end after the row, as Hudi's do.
 */
bool hf_stored_key_parse(hf_key *key, hf_order order, hf_bytes stored);
/* Its row alone, which is all that the loader reads of it. */
bool hf_stored_key_row(hf_bytes *row, hf_order order, hf_bytes stored);

/*
 * How many entries have a key at or before the target, which under HF_ORDER_RAW is its row alone.
 * So the block to look in is entry *count - 1, and 0 means that the target precedes them all.
 */
hf_status hf_index_search(size_t *count, const hf_index *index, hf_order order,
                          const hf_key *target, hf_error *err);

#endif
