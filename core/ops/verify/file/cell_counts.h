/* Counting what is seen in cells, at no more cost than an increment after the first time. */
#ifndef HF_OPS_VERIFY_FILE_CELL_COUNTS_H
#define HF_OPS_VERIFY_FILE_CELL_COUNTS_H

#include "core/ops/verify/file/order_mistake.h"
#include "core/ops/verify/file/summary.h"

typedef enum {
    /* Of a cell and the one before it. */
    HF_SEEN_ROW_DISORDER,
    HF_SEEN_QUALIFIER_DISORDER,
    HF_SEEN_TIMESTAMP_DISORDER,
    HF_SEEN_MARKER_DISORDER,
    HF_SEEN_FAMILY_CHANGE,
    HF_SEEN_DUPLICATE_DIFFERING,
    HF_SEEN_DUPLICATE_SAME,
    HF_SEEN_MIXED_TIMES,
    /* Of an index key and a cell. */
    HF_SEEN_INDEX_KEY_LOW,
    HF_SEEN_INDEX_KEY_HIGH,
    HF_SEEN_FIRST_KEY_HIGH,
    /* Of one cell. */
    HF_SEEN_NEGATIVE_TIME,
    HF_SEEN_LATEST_TIME,
    HF_SEEN_SMALL_TIME,
    HF_SEEN_SECONDS,
    HF_SEEN_MICROSECONDS,
    HF_SEEN_NANOSECONDS,
    HF_SEEN_FUTURE_TIME,
    HF_SEEN_INVERTED_TIME,
    HF_SEEN_COMPACT_TIME,
    HF_SEEN_EMPTY_ROW,
    HF_SEEN_LONG_KEY,
    HF_SEEN_UNKNOWN_TYPE,
    HF_SEEN_SEARCH_TYPE,
    HF_SEEN_LARGE_CELL,
    HF_SEEN_BAD_TAGS,
    HF_SEEN_LONG_TAGS,
    HF_SEEN_TTL_OVERFLOW,
    HF_SEEN_BLOOM_MISS,
    HF_SEEN_DELETE_BLOOM_MISS,
} hf_cell_fault;

#define HF_CELL_FAULT_COUNT (HF_SEEN_DELETE_BLOOM_MISS + 1)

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
