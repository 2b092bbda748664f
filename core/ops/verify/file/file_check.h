/*
 * Checking one file, in steps that a pipeline can spread over threads:
 *
 *   hf_file_check_open     reads what the file says of itself
 *   hf_file_check_plan     cuts it into runs of blocks, each with the index entries that lead there
 *   hf_block_run_check     on any thread: walks a run by its headers, as HBase's scanner does
 *   hf_file_check_fold     in order: checks the seam, and adds the run up
 *   hf_file_check_finish   holds the trailer and the file info to the sums
 *
 * A fault of the data becomes a finding and the check goes on, so these fail only if they cannot.
 */
#ifndef HF_OPS_VERIFY_FILE_FILE_CHECK_H
#define HF_OPS_VERIFY_FILE_FILE_CHECK_H

#include "core/ops/verify/file/cell_checks.h"
#include "core/ops/verify/file/sidecar.h"

/* The data blocks that were met. */
typedef struct {
    int64_t first, last;  /* offsets, or -1 */
    int64_t before_first; /* as the first one's header says */
    bool damaged;         /* some block or cell could not be read */
    bool undecodable;     /* nor would it be by HBase, which ignores a wrong checksum */
} hf_block_trail;

typedef struct {
    hf_file_summary *summary;
    uint64_t serial;
    int64_t now;
    hf_source *source; /* the reader's, or its own where there is no reader */
    hf_reader *reader;
    hf_sidecar sidecar;
    /* What was read without a fault, and so can be held against the blocks. */
    bool has_format, has_index, has_info, has_blooms;

    hf_cell_checks cells;
    hf_block_trail trail;
    hf_stale_chunks stale;
    hf_finding_list met_elsewhere; /* faults that a run reports better, if it meets them too */
} hf_file_check;

/* What the index says of a data block: a key from any level, with the lowest level's place. */
typedef struct {
    hf_index_entry entry;
    uint64_t holder; /* the offset of the index block */
} hf_claim;

/* Zeroed at first, and then reused. */
typedef struct {
    uint64_t start, end; /* the last run ends with the file */
    HF_ARRAY(hf_claim) claims;
    bool fully_indexed; /* otherwise blocks past the last claim need none */
    hf_arena keys;

    hf_cell_checks cells;
    hf_block_trail trail;
    hf_stale_chunks stale;
    hf_finding_list findings, met_elsewhere;
} hf_block_run;

/* What one thread keeps between runs; {0} is ready. */
typedef struct {
    hf_buffer stored;
    hf_read_scratch read;
    hf_cell_checks one_block; /* what the fast path makes of it */
    hf_bloom_probes probes;
} hf_run_scratch;

/* `serial` is not 0, and differs between files. Release the check even after a failure. */
hf_status hf_file_check_open(hf_file_check *check, hf_context *context, hf_file_summary *summary,
                             uint64_t serial, int64_t now, hf_error *err);

/* Takes the run that has been filled, and lends the next to fill. */
typedef hf_status hf_run_exchange(hf_block_run **run, void *state, hf_error *err);
/* Starts with *run, and leaves the last run there. With a NULL `exchange`, that is the only one. */
hf_status hf_file_check_plan(hf_block_run **run, hf_file_check *check, hf_run_exchange *exchange,
                             void *state, hf_error *err);

hf_status hf_block_run_check(hf_block_run *run, const hf_file_check *check, hf_run_scratch *scratch,
                             hf_error *err);
hf_status hf_file_check_fold(hf_file_check *check, const hf_block_run *run, hf_error *err);
hf_status hf_file_check_finish(hf_file_check *check, hf_read_scratch *scratch, hf_error *err);

/* info_values.c: a part of the finish, for a file whose info was read. */
void hf_check_info_values(hf_file_check *check);

#define HF_IN_FILE_INFO(check, id, ...)                                                            \
    hf_found(&(check)->summary->findings, id, (check)->summary->path,                              \
             (int64_t)(check)->reader->trailer.file_info_offset, 1, __VA_ARGS__)

void hf_file_check_release(hf_file_check *check);
void hf_block_run_release(hf_block_run *run);
void hf_run_scratch_release(hf_run_scratch *scratch);

/* Makes a finding of a failure that is the data's fault. Passes any other status through. */
static inline hf_status hf_absorb(hf_finding_list *list, const char *path, hf_status status,
                                  hf_error *err)
{
    if (!hf_is_data_fault(status))
        return hf_in_file(status, path, err);
    hf_found_error(list, path, err);
    return HF_OK;
}

#endif
