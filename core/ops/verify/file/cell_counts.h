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
} hf_sighting;

#define HF_SIGHTING_COUNT (HF_SEEN_DELETE_BLOOM_MISS + 1)

typedef struct {
    uint64_t count;
    /* Of the first. */
    int64_t offset;
    hf_key key, other;
} hf_tally;

/* {0} has seen nothing. Ask hf_arena_check at the end. */
typedef struct {
    hf_tally seen[HF_SIGHTING_COUNT];
    uint64_t row_mistakes[HF_MISTAKE_COUNT], qualifier_mistakes[HF_MISTAKE_COUNT];
    hf_arena arena;
} hf_tallies;

void hf_tally_first(hf_tallies *tallies, hf_sighting sighting, int64_t offset, const hf_key *key,
                    const hf_key *other);

/* `other` may be NULL. */
static inline void hf_tally_add(hf_tallies *tallies, hf_sighting sighting, int64_t offset,
                                const hf_key *key, const hf_key *other)
{
    if (HF_UNLIKELY(tallies->seen[sighting].count++ == 0))
        hf_tally_first(tallies, sighting, offset, key, other);
}

bool hf_tallies_sorted(const hf_tallies *tallies);
/* Adds what was seen further on. */
void hf_tallies_join(hf_tallies *tallies, const hf_tallies *later);
void hf_tallies_clear(hf_tallies *tallies);
/* Turns them into the file's findings, leaving out those that only follow from disorder. */
void hf_tallies_report(hf_file_summary *file, const hf_tallies *tallies);

#endif
