/* Finding things in an open file through its index and its bloom filter. */
#ifndef HF_HFILE_READ_SEEK_H
#define HF_HFILE_READ_SEEK_H

#include "core/cell/selection.h"
#include "core/hfile/read/reader.h"

/* The bytes [start, end) of a file, from one block boundary to another. */
typedef struct {
    uint64_t start, end;
} hf_extent;

/* The data blocks that can hold these rows. It is empty when none can. */
hf_status hf_reader_locate(hf_extent *extent, const hf_reader *reader, hf_row_range rows,
                           hf_error *err);

/* The same from the block where a key belongs, or with NULL from the first. */
hf_status hf_reader_locate_from(hf_extent *extent, const hf_reader *reader, const hf_key *from,
                                hf_bytes stop, hf_error *err);

/*
 * `level` is 1 for an entry that points at a data block, 2 for one that points at a leaf, and so
 * on. `holder` is the offset of the index block that it is in. Returning HF_END ends the walk.
 */
typedef hf_status hf_index_visitor(const hf_index_entry *entry, unsigned level, uint64_t holder,
                                   void *state, hf_error *err);
/*
 * Visits every entry of the data index, each before those below it. An index block that does not
 * follow the one before it on its level is index.offset, so no loop or shared child is followed.
 */
hf_status hf_reader_visit_index(const hf_reader *reader, hf_index_visitor *visit, void *state,
                                hf_error *err);

/* The key at which HBase would split the file, copied into the arena. HF_END without cells. */
hf_status hf_reader_mid_key(hf_key *key, const hf_reader *reader, hf_arena *arena, hf_error *err);

typedef HF_ARRAY(hf_bytes) hf_row_list;

/*
 * Appends ascending, distinct, non-empty rows that cut the file into parts of about `spacing`
 * stored bytes, for scanning the parts in parallel. A part may take `patience` more, to end
 * with a block. Their bytes lie in the arena.
 */
hf_status hf_reader_cut_rows(hf_row_list *rows, const hf_reader *reader, uint64_t spacing,
                             uint64_t patience, hf_arena *arena, hf_error *err);

/*
 * Asks one of the reader's two filters, and LAST_BLOOM_KEY, about a key's row (under ROWCOL, its
 * row and qualifier). *present is false only if HBase would skip the file for it.
 */
hf_status hf_reader_probe(bool *present, const hf_reader *reader, const hf_bloom *bloom,
                          const hf_key *key, hf_read_scratch *scratch, hf_error *err);

#endif
