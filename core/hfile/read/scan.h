/*
 * The cells of files, on one thread or on all of them.
 *
 * A scan walks block headers as HBase does, and uses the index only to find the ends of a row
 * range, so a wrong index cannot change a full scan. A full scan also verifies every other block,
 * and after the last cell holds the trailer to what it saw: trailer.count, trailer.first_block,
 * trailer.last_block. The cells of the blocks before any damage are delivered first.
 */
#ifndef HF_HFILE_READ_SCAN_H
#define HF_HFILE_READ_SCAN_H

#include "core/cell/selection.h"
#include "core/hfile/read/reader.h"

/* ---- One thread ---- */

/* {0} is every cell. */
typedef struct {
    const hf_selection *selection; /* borrowed; NULL for everything */
    const hf_key *from; /* borrowed; if not NULL, it starts at the block where this key belongs */
    bool owns_reader;   /* the cursor frees the reader, even when it cannot be made */
    bool whole_blocks;  /* the selection only seeks: every cell of the blocks found is yielded */
    bool checks_cells;  /* as a decoder does, for a caller that would check their order */
} hf_cursor_options;

/* It holds one block, reads nothing before it is first asked, and counts in the progress. */
hf_status hf_reader_cursor(hf_cursor **out, const hf_reader *reader,
                           const hf_cursor_options *options, hf_error *err);

/* ---- All threads, across files ---- */

typedef struct hf_scan hf_scan;

/* A run of blocks from one file. Every file that opens has at least one, if only an empty one. */
typedef struct {
    size_t file;
    const hf_reader *reader;
    bool first, last;       /* of its file; a file that fails has no last part */
    const hf_block *blocks; /* of every type */
    size_t block_count;
    void *output; /* the caller's: zeroed at first, and then reused */
} hf_scan_part;

typedef struct {
    size_t file_count;
    const char *const *paths; /* borrowed; or NULL, with one of the next two */
    const hf_reader *reader;  /* borrowed; the only file */
    /* On the scan's own thread, in order, some way ahead of the parts. The scan frees the reader.
     */
    hf_status (*open)(hf_reader **out, size_t file, void *owner, hf_error *err);
    const hf_selection *selection; /* borrowed; NULL for everything */
    const hf_row_range *file_rows; /* NULL, or for each file its only rows, as a reference has */

    size_t output_size;
    /* On any thread: empties part->output, and then takes each of the part's batches in turn. */
    void (*begin)(const hf_scan_part *part, void *owner);
    hf_status (*consume)(const hf_scan_part *part, hf_batch *batch, void *owner, hf_error *err);
    void (*release_output)(void *output); /* may be NULL */
    bool keep_batches; /* a batch stays valid for as long as its part, not just during `consume` */
    bool checks_cells; /* as a decoder does */
} hf_scan_plan;

hf_status hf_scan_create(hf_scan **out, hf_context *context, const hf_scan_plan *plan, void *owner,
                         hf_error *err);
/*
 * Lends the next part, in file order, until the next call; or returns HF_END. What was consumed
 * before a failure comes as a part first. After a failure, in which part->file is set, a further
 * call goes on with the next file. It adds the bytes that it passes to the context's progress.
 */
hf_status hf_scan_next(hf_scan_part *part, hf_scan *scan, hf_error *err);
void hf_scan_free(hf_scan *scan);

/* As hf_reader_cursor, but it decodes ahead on all threads, and so holds a few blocks for each. */
hf_status hf_reader_parallel_cursor(hf_cursor **out, const hf_reader *reader,
                                    const hf_cursor_options *options, hf_error *err);

#endif
