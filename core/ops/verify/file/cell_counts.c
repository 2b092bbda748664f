#include "core/ops/verify/file/cell_counts.h"

#include "core/time/timestamp.h"

/* A message is the key, `verb`, and then the other key or the timestamp, if `detail` asks. */
static const struct wording {
    const char *id, *verb;
    enum {
        NOTHING,
        OTHER_KEY,
        MEANING
    } detail;
    bool needs_order;
} wordings[HF_CELL_FAULT_COUNT] = {
    [HF_SEEN_ROW_DISORDER] = {"order.row", "comes after", OTHER_KEY, false},
    [HF_SEEN_QUALIFIER_DISORDER] = {"order.qualifier", "comes after", OTHER_KEY, false},
    [HF_SEEN_TIMESTAMP_DISORDER] = {"order.timestamp", "comes after", OTHER_KEY, false},
    [HF_SEEN_MARKER_DISORDER] = {"order.marker", "comes after", OTHER_KEY, false},
    [HF_SEEN_FAMILY_CHANGE] = {"family.mixed", "is of another family than", OTHER_KEY, false},
    [HF_SEEN_DUPLICATE_DIFFERING] = {"duplicate.in_file",
                                     "is there again with another value; the first one wins",
                                     NOTHING, false},
    [HF_SEEN_DUPLICATE_SAME] = {"duplicate.same_value", "is there again with the same value",
                                NOTHING, false},
    [HF_SEEN_MIXED_TIMES] = {"time.mixed", "can never win against", OTHER_KEY, false},
    [HF_SEEN_INDEX_KEY_LOW] = {"index.key_low",
                               "is this block's key in the index, but the block before runs to",
                               OTHER_KEY, true},
    [HF_SEEN_INDEX_KEY_HIGH] = {"index.key_high",
                                "is this block's key in the index, but the block starts at",
                                OTHER_KEY, true},
    [HF_SEEN_FIRST_KEY_HIGH] = {"index.first_key",
                                "is the first key by the index, but the first cell is", OTHER_KEY,
                                true},
    [HF_SEEN_NEGATIVE_TIME] = {"time.negative", "has a negative timestamp", NOTHING, false},
    [HF_SEEN_LATEST_TIME] = {"time.latest", "is stamped Long.MAX", NOTHING, false},
    [HF_SEEN_SMALL_TIME] = {"time.small", "is stamped before 1974", NOTHING, false},
    [HF_SEEN_SECONDS] = {"time.seconds", "is stamped in seconds:", MEANING, false},
    [HF_SEEN_MICROSECONDS] = {"time.microseconds", "is stamped in microseconds:", MEANING, false},
    [HF_SEEN_NANOSECONDS] = {"time.nanoseconds", "is stamped in nanoseconds:", MEANING, false},
    [HF_SEEN_FUTURE_TIME] = {"time.future", "is stamped in the future", NOTHING, false},
    [HF_SEEN_INVERTED_TIME] = {"time.inverted", "is stamped", MEANING, false},
    [HF_SEEN_COMPACT_TIME] = {"time.compact", "is stamped as yyyyMMddHHmmss:", MEANING, false},
    [HF_SEEN_EMPTY_ROW] = {"row.empty", "has an empty row key", NOTHING, false},
    [HF_SEEN_LONG_KEY] = {"cell.long_key", "has a row or family longer than HBase allows", NOTHING,
                          false},
    [HF_SEEN_UNKNOWN_TYPE] = {"cell.type", "has a type that HBase does not define", NOTHING, false},
    [HF_SEEN_SEARCH_TYPE] = {"cell.search_type", "has a type that is meant for searching", NOTHING,
                             false},
    [HF_SEEN_LARGE_CELL] = {"cell.large", "takes more than 10 MiB", NOTHING, false},
    [HF_SEEN_BAD_TAGS] = {"tags.malformed", "has tags whose lengths do not add up", NOTHING, false},
    [HF_SEEN_LONG_TAGS] = {"tags.too_long", "has more than 32,767 bytes of tags", NOTHING, false},
    [HF_SEEN_TTL_OVERFLOW] = {"ttl.tag_overflow", "has a TTL tag that overflows when added to",
                              MEANING, false},
    [HF_SEEN_BLOOM_MISS] = {"bloom.missing_key", "is not in the bloom filter", NOTHING, true},
    [HF_SEEN_DELETE_BLOOM_MISS] = {"bloom.missing_delete", "is not in the delete-family filter",
                                   NOTHING, true},
};

void hf_cell_counts_first(hf_cell_counts *counts, hf_cell_fault fault, int64_t offset,
                          const hf_key *key, const hf_key *other)
{
    hf_fault_count *counted = &counts->seen[fault];
    counted->offset = offset;
    counted->key = hf_key_copy(&counts->arena, key);
    if (other)
        counted->other = hf_key_copy(&counts->arena, other);
}

bool hf_cell_counts_sorted(const hf_cell_counts *counts)
{
    const hf_fault_count *seen = counts->seen;
    return !(seen[HF_SEEN_ROW_DISORDER].count | seen[HF_SEEN_QUALIFIER_DISORDER].count |
             seen[HF_SEEN_TIMESTAMP_DISORDER].count | seen[HF_SEEN_MARKER_DISORDER].count);
}

void hf_cell_counts_join(hf_cell_counts *counts, const hf_cell_counts *later)
{
    counts->arena.failed |= later->arena.failed;
    for (hf_cell_fault fault = 0; fault < HF_CELL_FAULT_COUNT; fault++) {
        const hf_fault_count *more = &later->seen[fault];
        if (more->count > 0 && counts->seen[fault].count == 0)
            hf_cell_counts_first(counts, fault, more->offset, &more->key, &more->other);
        counts->seen[fault].count += more->count;
    }
    for (size_t i = 0; i < HF_MISTAKE_COUNT; i++) {
        counts->row_mistakes[i] += later->row_mistakes[i];
        counts->qualifier_mistakes[i] += later->qualifier_mistakes[i];
    }
}

void hf_cell_counts_clear(hf_cell_counts *counts)
{
    hf_arena_reset(&counts->arena);
    *counts = (hf_cell_counts){.arena = counts->arena};
}

static const char *likely_mistake(const hf_cell_counts *counts, hf_cell_fault fault)
{
    const hf_fault_count *counted = &counts->seen[fault];
    switch (fault) {
    case HF_SEEN_ROW_DISORDER:
        return hf_mistake_phrase(hf_prevailing_mistake(counts->row_mistakes), true);
    case HF_SEEN_QUALIFIER_DISORDER:
        return hf_mistake_phrase(hf_prevailing_mistake(counts->qualifier_mistakes), false);
    case HF_SEEN_TIMESTAMP_DISORDER:
        return hf_timestamp_is_inverted(counted->other.timestamp)
                   ? "the versions were sorted first and inverted afterwards"
                   : "the timestamps ascend, but a column's newest version must come first";
    case HF_SEEN_MARKER_DISORDER:
        return hf_key_same_column(&counted->key, &counted->other)
                   ? "the type was left out of the sort, but a marker precedes a Put of its time"
                   : "a family marker has the empty qualifier, so it must come first in its row";
    default:
        return NULL;
    }
}

void hf_cell_counts_report(hf_file_summary *file, const hf_cell_counts *counts)
{
    bool trusted = file->order != HF_ORDER_UNKNOWN;
    for (hf_cell_fault fault = 0; fault < HF_CELL_FAULT_COUNT; fault++) {
        const hf_fault_count *counted = &counts->seen[fault];
        const struct wording *wording = &wordings[fault];
        if (counted->count == 0 || (wording->needs_order && !hf_cell_counts_sorted(counts)))
            continue;
        hf_shown detail = {""};
        if (wording->detail == OTHER_KEY)
            detail = hf_show_key(&counted->other);
        else if (wording->detail == MEANING)
            detail = hf_show_timestamp_meaning(counted->key.timestamp);
        if (wording->detail == MEANING && !detail.text[0])
            detail = hf_show_timestamp(counted->key.timestamp);
        const char *mistake = likely_mistake(counts, fault);
        hf_found(&file->findings, mistake && !trusted ? "order.foreign" : wording->id, file->path,
                 counted->offset, counted->count, "%s %s%s%s%s%s", hf_show_key(&counted->key).text,
                 wording->verb, detail.text[0] ? " " : "", detail.text,
                 mistake && trusted ? "; " : "", mistake && trusted ? mistake : "");
    }
}
