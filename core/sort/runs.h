/*
 * Sorted runs of records in one unnamed temporary file. A run is a series of packed blocks, each
 * a big-endian u32 of its size as stored, another of its records' size, and those records in LZ4.
 * When the context has a master key, the whole file is encrypted under a key that is never stored.
 */
#ifndef HF_SORT_RUNS_H
#define HF_SORT_RUNS_H

#include "core/base/array.h"
#include "core/base/context.h"
#include "core/codec/cipher.h"
#include "core/sort/radix.h"

/* Appends records as packed blocks. Safe on any thread. */
hf_status hf_run_pack(hf_buffer *packed, hf_bytes records, hf_error *err);
/* Replaces the buffer's content by the first block's, and takes that block off *packed. */
hf_status hf_run_unpack_block(hf_buffer *records, hf_bytes *packed, hf_error *err);

typedef struct {
    uint64_t start, end;
    size_t largest_block; /* stored and unpacked together */
} hf_sorted_run;

/* Start from {.context, .by}. */
typedef struct {
    hf_context *context;
    hf_record_order by;
    bool by_seqid;       /* between runs, the higher sequence id wins a tie before arrival does */
    bool hides_progress; /* context->progress follows other work */
    HF_ARRAY(hf_sorted_run) list; /* in the order of their records' arrival */
    HF_ARRAY(uint64_t) marks;     /* the offsets of some blocks, ascending, for finding a row */
    bool open;
    int descriptor;
    hf_data_key key; /* of no length if the file is in the clear */
    uint64_t file_size;
} hf_runs;

hf_status hf_runs_begin(hf_runs *runs, hf_error *err);
/* Adds whole packed blocks to the last run. */
hf_status hf_runs_write(hf_runs *runs, hf_bytes packed, hf_error *err);
/* Merges neighbours until all can be read at once within `budget`. */
hf_status hf_runs_reduce(hf_runs *runs, size_t budget, hf_error *err);

/* The cells of these rows in order. Safe on any thread. The runs must outlive the cursor. */
hf_status hf_runs_merge(hf_cursor **out, const hf_runs *runs, hf_row_range rows, hf_error *err);
/* The same for one run alone. */
hf_status hf_runs_read(hf_cursor **out, const hf_runs *runs, size_t index, hf_row_range rows,
                       hf_error *err);
/* Takes the first block off *unread, through `packed`, in place of what `records` held. */
hf_status hf_runs_read_block(hf_buffer *records, hf_buffer *packed, const hf_runs *runs,
                             hf_sorted_run *unread, hf_error *err);
/* Gives a run's space back to the file system. */
void hf_runs_discard(const hf_runs *runs, const hf_sorted_run *run);
/* What a cursor over all of them takes. */
size_t hf_runs_merge_memory(const hf_runs *runs);
/* Bytes as they are stored: all, and about how many lie before a row. */
uint64_t hf_runs_size(const hf_runs *runs);
hf_status hf_runs_size_below(uint64_t *size, const hf_runs *runs, hf_bytes row, hf_error *err);
void hf_runs_release(hf_runs *runs);

#endif
