/*
 * The inside of hf_writer. writer.c makes it and closes blocks, writer_append.c takes cells,
 * writer_refusal.c explains those that cannot be taken, and writer_tail.c writes what follows them.
 */
#ifndef HF_HFILE_WRITE_WRITER_STATE_H
#define HF_HFILE_WRITE_WRITER_STATE_H

#include "core/hfile/write/bloom_builder.h"
#include "core/hfile/write/index_builder.h"
#include "core/hfile/write/writer.h"

/* What the file info says about the cells. */
typedef struct {
    uint64_t count, key_bytes, value_bytes, family_markers;
    int64_t min_time, max_time, earliest_put;
    uint64_t max_seqid;
    size_t max_tags, biggest_size;
} hf_written_counts;

struct hf_writer {
    hf_context *context;
    hf_write_settings settings;
    hf_arena arena; /* what the settings point to */
    int64_t created;
    hf_buffer wrapped_key;
    size_t max_block_size;
    bool closed; /* by a commit, or a failure that was no refusal */

    hf_block_writer blocks;
    hf_index_builder index;
    hf_bloom_builder bloom, delete_bloom;
    int64_t first_data_offset, last_data_offset;

    /* The open block, which holds the last cell. */
    hf_buffer index_key, spare_key;
    size_t last_key_start, last_key_size; /* in blocks.content */
    uint64_t cells_before_block;
    size_t row_index_size; /* counts towards the block's size under ROW_INDEX_V1 */

    hf_written_counts counts;
    hf_buffer biggest_key;
};

/* Closes the open block, if there is one, so that `first` starts the next. */
hf_status hf_writer_start_block(hf_writer *writer, const hf_key *first, hf_error *err);

/* Refuses a cell that HBase could not read back. `previous` is NULL for the first. */
hf_status hf_writer_vet(const hf_writer *writer, const hf_cell *cell, const hf_key *previous,
                        hf_error *err);
hf_status hf_writer_fail_size(const hf_writer *writer, const hf_cell *cell, hf_error *err);
hf_status hf_writer_check_open(const hf_writer *writer, hf_error *err);

/* Everything after the last data block and bloom chunk. `last_key` is serialized. */
hf_status hf_writer_write_tail(hf_writer *writer, hf_bytes last_key, hf_error *err);

#endif
