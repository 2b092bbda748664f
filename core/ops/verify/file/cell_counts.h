/* Counting the faults of cells, at no more cost than an increment after the first time. */
#ifndef HF_OPS_VERIFY_FILE_CELL_COUNTS_H
#define HF_OPS_VERIFY_FILE_CELL_COUNTS_H

#include "core/ops/verify/file/cell_faults.h"
#include "core/ops/verify/file/order_mistake.h"
#include "core/ops/verify/file/summary.h"

typedef struct {
    uint64_t count;
    /* Of the first. */
    int64_t offset;
    hf_key key, other;
} hf_fault_count;

/* {0} has seen nothing. Ask hf_arena_check at the end. */
typedef struct {
    hf_fault_count seen[HF_CELL_FAULT_COUNT];
    uint64_t row_mistakes[HF_MISTAKE_COUNT], qualifier_mistakes[HF_MISTAKE_COUNT];
    hf_arena arena;
} hf_cell_counts;

void hf_cell_counts_first(hf_cell_counts *counts, hf_cell_fault fault, int64_t offset,
                          const hf_key *key, const hf_key *other);

/* `other` may be NULL. */
static inline void hf_cell_counts_add(hf_cell_counts *counts, hf_cell_fault fault, int64_t offset,
                                      const hf_key *key, const hf_key *other)
{
    if (HF_UNLIKELY(counts->seen[fault].count++ == 0))
        hf_cell_counts_first(counts, fault, offset, key, other);
}

bool hf_cell_counts_sorted(const hf_cell_counts *counts);
/* Adds what was seen further on. */
void hf_cell_counts_join(hf_cell_counts *counts, const hf_cell_counts *later);
void hf_cell_counts_clear(hf_cell_counts *counts);
/* Turns them into the file's findings, leaving out those that only follow from disorder. */
void hf_cell_counts_report(hf_file_summary *file, const hf_cell_counts *counts);

#endif
