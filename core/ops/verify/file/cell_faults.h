/*
 * The one table of the checks of cells. The loop over decoded cells and the fast path both inline
 * it, and the compiler drops each condition that what they have already tested rules out.
 */
#ifndef HF_OPS_VERIFY_FILE_CELL_FAULTS_H
#define HF_OPS_VERIFY_FILE_CELL_FAULTS_H

#include "core/cell/cell.h"
#include "core/cell/tags.h"
#include "core/time/timestamp.h"

/* Less than this is more likely a count of seconds, or of anything, than a date in 1973. */
#define HF_FIRST_ORDINARY_TIME INT64_C(100000000000)
/* The most that a Put may hold, by default. */
#define HF_LARGE_CELL (10 * HF_MIB)

/*
 * A row has a name, a finding's id, a message and a condition. The message is the key, the row's
 * words, and a detail: NOTHING, the OTHER_KEY, or the MEANING of the timestamp.
 *
 *   CELL    a cell on its own; the condition has the names of hf_faults_of_cell
 *   PAIR    a key and the one before it; the condition has the names of hf_faults_of_pair
 *   LOOKUP  a key and an index or a bloom filter. It is counted where those are read, and means
 *           nothing in a file that is out of order.
 */
/* clang-format off */
#define HF_CELL_FAULTS(CELL, PAIR, LOOKUP)                                                         \
    PAIR(ROW_DISORDER, "order.row", "comes after", OTHER_KEY,                                      \
         pair.rows > 0)                                                                            \
    PAIR(QUALIFIER_DISORDER, "order.qualifier", "comes after", OTHER_KEY,                          \
         pair.qualifiers > 0 && !hf_type_is_family_marker(key->type))                              \
    PAIR(TIMESTAMP_DISORDER, "order.timestamp", "comes after", OTHER_KEY,                          \
         same_column && before->timestamp < key->timestamp)                                        \
    PAIR(MARKER_DISORDER, "order.marker", "comes after", OTHER_KEY,                                \
         (pair.qualifiers > 0 && hf_type_is_family_marker(key->type)) ||                           \
         (same_version && before->type < key->type))                                               \
    PAIR(FAMILY_CHANGE, "family.mixed", "is of another family than", OTHER_KEY,                    \
         !pair.same_family)                                                                        \
    PAIR(DUPLICATE_DIFFERING, "duplicate.in_file",                                                 \
         "is there again with another value; the first one wins", NOTHING,                         \
         same_version && before->type == key->type && !pair.same_value)                            \
    PAIR(DUPLICATE_SAME, "duplicate.same_value", "is there again with the same value", NOTHING,    \
         same_version && before->type == key->type && pair.same_value)                             \
    PAIR(MIXED_TIMES, "time.mixed", "can never win against", OTHER_KEY,                            \
         same_column && before->timestamp > key->timestamp &&                                      \
         (before->timestamp > horizon || key->timestamp < HF_FIRST_ORDINARY_TIME) &&               \
         hf_timestamps_mixed(before->timestamp, key->timestamp))                                   \
    LOOKUP(INDEX_KEY_LOW, "index.key_low",                                                         \
           "is this block's key in the index, but the block before runs to", OTHER_KEY)            \
    LOOKUP(INDEX_KEY_HIGH, "index.key_high",                                                       \
           "is this block's key in the index, but the block starts at", OTHER_KEY)                 \
    LOOKUP(FIRST_KEY_HIGH, "index.first_key",                                                      \
           "is the first key by the index, but the first cell is", OTHER_KEY)                      \
    CELL(NEGATIVE_TIME, "time.negative", "has a negative timestamp", NOTHING,                      \
         odd_time && key->timestamp < 0)                                                           \
    CELL(LATEST_TIME, "time.latest", "is stamped Long.MAX", NOTHING,                               \
         odd_time && key->timestamp == INT64_MAX)                                                  \
    CELL(SMALL_TIME, "time.small", "is stamped before 1974", NOTHING,                              \
         odd_time && unit == HF_TIME_MS && key->timestamp >= 0 &&                                  \
         key->timestamp < HF_FIRST_ORDINARY_TIME)                                                  \
    CELL(SECONDS, "time.seconds", "is stamped in seconds:", MEANING,                               \
         unit == HF_TIME_S)                                                                        \
    CELL(MICROSECONDS, "time.microseconds", "is stamped in microseconds:", MEANING,                \
         unit == HF_TIME_US)                                                                       \
    CELL(NANOSECONDS, "time.nanoseconds", "is stamped in nanoseconds:", MEANING,                   \
         unit == HF_TIME_NS)                                                                       \
    CELL(FUTURE_TIME, "time.future", "is stamped in the future", NOTHING,                          \
         odd_time && unit == HF_TIME_MS && key->timestamp > horizon &&                             \
         key->timestamp != INT64_MAX)                                                              \
    CELL(INVERTED_TIME, "time.inverted", "is stamped", MEANING,                                    \
         inverted)                                                                                 \
    CELL(COMPACT_TIME, "time.compact", "is stamped as yyyyMMddHHmmss:", MEANING,                   \
         unit == HF_TIME_COMPACT)                                                                  \
    CELL(EMPTY_ROW, "row.empty", "has an empty row key", NOTHING,                                  \
         key->row.len == 0)                                                                        \
    CELL(LONG_KEY, "cell.long_key", "has a row or family longer than HBase allows", NOTHING,       \
         key->row.len > HF_MAX_ROW_LENGTH || key->family.len > HF_MAX_FAMILY_LENGTH)               \
    CELL(UNKNOWN_TYPE, "cell.type", "has a type that HBase does not define", NOTHING,              \
         odd_type && !hf_type_name(key->type))                                                     \
    CELL(SEARCH_TYPE, "cell.search_type", "has a type that is meant for searching", NOTHING,       \
         odd_type && hf_type_name(key->type))                                                      \
    CELL(LARGE_CELL, "cell.large", "takes more than 10 MiB", NOTHING,                              \
         hf_key_size(key) + cell->value.len > HF_LARGE_CELL)                                       \
    CELL(BAD_TAGS, "tags.malformed", "has tags whose lengths do not add up", NOTHING,              \
         cell->tags.len > 0 && !hf_tags_well_formed(cell->tags))                                   \
    CELL(LONG_TAGS, "tags.too_long", "has more than 32,767 bytes of tags", NOTHING,                \
         cell->tags.len > HF_MAX_TAGS_LENGTH)                                                      \
    CELL(TTL_OVERFLOW, "ttl.tag_overflow", "has a TTL tag that overflows when added to", MEANING,  \
         cell->tags.len > 0 && hf_ttl_tag_overflows(cell))                                         \
    LOOKUP(BLOOM_MISS, "bloom.missing_key", "is not in the bloom filter", NOTHING)                 \
    LOOKUP(DELETE_BLOOM_MISS, "bloom.missing_delete", "is not in the delete-family filter", NOTHING)
/* clang-format on */

#define HF_FAULT_NAME(name, ...) HF_FAULT_##name,
typedef enum {
    HF_CELL_FAULTS(HF_FAULT_NAME, HF_FAULT_NAME, HF_FAULT_NAME) HF_CELL_FAULT_COUNT
} hf_cell_fault;

typedef uint64_t hf_fault_set;
#define HF_FAULT_BIT(name) ((hf_fault_set)1 << HF_FAULT_##name)
_Static_assert(HF_CELL_FAULT_COUNT <= 64, "a set has a bit for each fault");

/* From 1973 up to the horizon, beyond which lies the future. */
static HF_ALWAYS_INLINE bool hf_time_is_ordinary(int64_t timestamp, int64_t horizon)
{
    return (uint64_t)timestamp - HF_FIRST_ORDINARY_TIME <=
           (uint64_t)(horizon - HF_FIRST_ORDINARY_TIME);
}

/* Whether two timestamps are of different kinds, so that the greater wins whatever their times. */
static inline bool hf_timestamps_mixed(int64_t a, int64_t b)
{
    hf_timestamp_class one = hf_timestamp_classify(a);
    hf_timestamp_class other = hf_timestamp_classify(b);
    if (one.kind == HF_TIMESTAMP_LATEST || other.kind == HF_TIMESTAMP_LATEST)
        return false;
    return one.inverted != other.inverted ||
           (one.kind == HF_TIMESTAMP_DATE && other.kind == HF_TIMESTAMP_DATE &&
            one.unit != other.unit);
}

static inline bool hf_ttl_tag_overflows(const hf_cell *cell)
{
    hf_tag_expiry expiry;
    return hf_tag_expiry_of(&expiry, cell) && expiry.wraps && expiry.ttl > 0;
}

/* How a key compares with the one before it. */
typedef struct {
    bool same_family, same_value;
    int rows;       /* negative if they ascend */
    int qualifiers; /* the same, within one row and family; otherwise negative */
} hf_key_pair;

/* A fast path asks for HF_ANY_FAULT, which is the first but for an inverted timestamp. */
typedef enum {
    HF_ALL_FAULTS,
    HF_ANY_FAULT
} hf_faults_wanted;

#define HF_FAULT_SKIP(...)
#define HF_FAULT_TEST(name, id, words, detail, condition)                                          \
    if ((wanted == HF_ALL_FAULTS || HF_FAULT_##name != HF_FAULT_INVERTED_TIME) &&                  \
        HF_UNLIKELY(condition)) {                                                                  \
        faults |= HF_FAULT_BIT(name);                                                              \
        if (wanted == HF_ANY_FAULT)                                                                \
            return faults;                                                                         \
    }

static HF_ALWAYS_INLINE hf_fault_set hf_faults_of_cell(const hf_cell *cell, int64_t horizon,
                                                       hf_faults_wanted wanted)
{
    const hf_key *key = &cell->key;
    bool odd_type = key->type != HF_TYPE_PUT && !hf_type_is_marker(key->type);
    bool ordinary = hf_time_is_ordinary(key->timestamp, horizon);
    bool inverted = !ordinary && hf_timestamp_is_inverted(key->timestamp);
    bool odd_time = !ordinary && !inverted;
    hf_time_unit unit = odd_time ? hf_timestamp_classify(key->timestamp).unit : HF_TIME_MS;
    hf_fault_set faults = 0;
    HF_CELL_FAULTS(HF_FAULT_TEST, HF_FAULT_SKIP, HF_FAULT_SKIP)
    return faults;
}

static HF_ALWAYS_INLINE hf_fault_set hf_faults_of_pair(const hf_key *before, const hf_key *key,
                                                       hf_key_pair pair, int64_t horizon,
                                                       hf_faults_wanted wanted)
{
    bool same_column = pair.qualifiers == 0;
    bool same_version = same_column && before->timestamp == key->timestamp;
    hf_fault_set faults = 0;
    HF_CELL_FAULTS(HF_FAULT_SKIP, HF_FAULT_TEST, HF_FAULT_SKIP)
    return faults;
}

/* Where a key stands after the one before it. */
typedef enum {
    HF_SAME_COLUMN,
    HF_NEW_COLUMN,
    HF_NEW_ROW
} hf_cell_step;

/* For two cells of one family, whose rows and qualifiers are known to be in order. */
static HF_ALWAYS_INLINE bool hf_step_is_faultless(const hf_cell *before, const hf_cell *cell,
                                                  hf_cell_step step, int64_t horizon)
{
    hf_key_pair pair = {.same_family = true,
                        .same_value = hf_bytes_equal(before->value, cell->value),
                        .rows = step == HF_NEW_ROW ? -1 : 0,
                        .qualifiers = step == HF_SAME_COLUMN ? 0 : -1};
    return !hf_faults_of_pair(&before->key, &cell->key, pair, horizon, HF_ANY_FAULT);
}

#endif
