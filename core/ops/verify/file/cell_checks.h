/*
 * Checking consecutive cells. Threads each check a part of a file, and the parts are then
 * joined in order, which checks the seams between them: the result is that of one pass.
 */
#ifndef HF_OPS_VERIFY_FILE_CELL_CHECKS_H
#define HF_OPS_VERIFY_FILE_CELL_CHECKS_H

#include "core/codec/checksum.h"
#include "core/ops/verify/file/bloom_probe.h"
#include "core/ops/verify/file/cell_counts.h"

/* Beside its bytes, a cell counts against a row's limit with its key's overhead and three ints. */
#define HF_CELL_OVERHEAD (HF_KEY_OVERHEAD + 12)

/* Stands for a value where keeping the value itself could take 100 MB. */
static inline uint64_t hf_value_mark(hf_bytes value)
{
    return (uint64_t)value.len << 32 | hf_checksum(HF_CHECKSUM_CRC32C, value);
}

/* The first or last cell of a part. */
typedef struct {
    hf_held_cell held; /* its key */
    uint64_t value_mark;
    int64_t offset;
} hf_end_cell;

hf_status hf_end_cell_set(hf_end_cell *kept, const hf_key *key, uint64_t value_mark, int64_t offset,
                          hf_error *err);

/* The longest row, or column. The first and the last may go on in another part. */
typedef struct {
    uint64_t head, tail; /* head is 0 while the first has not ended */
    uint64_t longest;    /* of those that have ended */
    hf_held_cell holder; /* a key in it */
} hf_run_length;

/* Start with hf_cell_checks_begin, on {0} or on a part that has been used. */
typedef struct {
    hf_order order;
    int64_t horizon; /* timestamps beyond it lie in the future */

    hf_cell_totals totals;
    hf_cell_counts counts;
    hf_end_cell first, last;
    hf_run_length row_bytes, versions;
    hf_mob_references mob_references; /* in the counts' arena */
} hf_cell_checks;

typedef struct {
    hf_bloom_probe general, deletes;
} hf_bloom_probes;

void hf_cell_checks_begin(hf_cell_checks *checks, hf_order order, int64_t now);
/* The cells must be padded. */
hf_status hf_cell_checks_add(hf_cell_checks *checks, const hf_batch *batch, hf_bloom_probes *probes,
                             hf_error *err);
hf_status hf_cell_checks_join(hf_cell_checks *checks, const hf_cell_checks *next, hf_error *err);
/* Ends the last row and column, which completes the totals. */
hf_status hf_cell_checks_end(hf_cell_checks *checks, hf_error *err);
void hf_cell_checks_release(hf_cell_checks *checks);

/* ---- fast_path.c ---- */

/*
 * `block` has just begun, and the payload is padded. HF_OK makes it what hf_cell_checks_add
 * would have; HF_END leaves it unusable.
 */
hf_status hf_check_block_in_place(hf_cell_checks *block, const hf_cell_layout *layout,
                                  hf_bytes payload, int64_t offset, hf_bloom_probe *probe,
                                  hf_error *err);

#endif
