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
} wordings[HF_SIGHTING_COUNT] = {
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

void hf_tally_first(hf_tallies *tallies, hf_sighting sighting, int64_t offset, const hf_key *key,
                    const hf_key *other)
{
    hf_tally *tally = &tallies->seen[sighting];
    tally->offset = offset;
    tally->key = hf_key_copy(&tallies->arena, key);
    if (other)
        tally->other = hf_key_copy(&tallies->arena, other);
}

bool hf_tallies_sorted(const hf_tallies *tallies)
{
    const hf_tally *seen = tallies->seen;
    return !(seen[HF_SEEN_ROW_DISORDER].count | seen[HF_SEEN_QUALIFIER_DISORDER].count |
             seen[HF_SEEN_TIMESTAMP_DISORDER].count | seen[HF_SEEN_MARKER_DISORDER].count);
}

void hf_tallies_join(hf_tallies *tallies, const hf_tallies *later)
{
    tallies->arena.failed |= later->arena.failed;
    for (hf_sighting sighting = 0; sighting < HF_SIGHTING_COUNT; sighting++) {
        const hf_tally *more = &later->seen[sighting];
        if (more->count > 0 && tallies->seen[sighting].count == 0)
            hf_tally_first(tallies, sighting, more->offset, &more->key, &more->other);
        tallies->seen[sighting].count += more->count;
    }
    for (size_t i = 0; i < HF_MISTAKE_COUNT; i++) {
        tallies->row_mistakes[i] += later->row_mistakes[i];
        tallies->qualifier_mistakes[i] += later->qualifier_mistakes[i];
    }
}

void hf_tallies_clear(hf_tallies *tallies)
{
    hf_arena_reset(&tallies->arena);
    *tallies = (hf_tallies){.arena = tallies->arena};
}

static const char *likely_mistake(const hf_tallies *tallies, hf_sighting sighting)
{
    const hf_tally *tally = &tallies->seen[sighting];
    switch (sighting) {
    case HF_SEEN_ROW_DISORDER:
        return hf_mistake_phrase(hf_prevailing_mistake(tallies->row_mistakes), true);
    case HF_SEEN_QUALIFIER_DISORDER:
        return hf_mistake_phrase(hf_prevailing_mistake(tallies->qualifier_mistakes), false);
    case HF_SEEN_TIMESTAMP_DISORDER:
        return hf_timestamp_is_inverted(tally->other.timestamp)
                   ? "the versions were sorted first and inverted afterwards"
                   : "the timestamps ascend, but a column's newest version must come first";
    case HF_SEEN_MARKER_DISORDER:
        return hf_key_same_column(&tally->key, &tally->other)
                   ? "the type was left out of the sort, but a marker precedes a Put of its time"
                   : "a family marker has the empty qualifier, so it must come first in its row";
    default:
        return NULL;
    }
}

void hf_tallies_report(hf_file_summary *file, const hf_tallies *tallies)
{
    bool trusted = file->order != HF_ORDER_UNKNOWN;
    for (hf_sighting sighting = 0; sighting < HF_SIGHTING_COUNT; sighting++) {
        const hf_tally *tally = &tallies->seen[sighting];
        const struct wording *wording = &wordings[sighting];
        if (tally->count == 0 || (wording->needs_order && !hf_tallies_sorted(tallies)))
            continue;
        hf_shown detail = {""};
        if (wording->detail == OTHER_KEY)
            detail = hf_show_key(&tally->other);
        else if (wording->detail == MEANING)
            detail = hf_show_timestamp_meaning(tally->key.timestamp);
        if (wording->detail == MEANING && !detail.text[0])
            detail = hf_show_timestamp(tally->key.timestamp);
        const char *mistake = likely_mistake(tallies, sighting);
        hf_found(&file->findings, mistake && !trusted ? "order.foreign" : wording->id, file->path,
                 tally->offset, tally->count, "%s %s%s%s%s%s", hf_show_key(&tally->key).text,
                 wording->verb, detail.text[0] ? " " : "", detail.text,
                 mistake && trusted ? "; " : "", mistake && trusted ? mistake : "");
    }
}
