#include "core/ops/verify/file/cell_counts.h"

#define WORDING(name, id, words, detail, condition) {id, words, detail, false},
#define LOOKUP_WORDING(name, id, words, detail) {id, words, detail, true},

static const struct wording {
    const char *id, *words;
    enum {
        NOTHING,
        OTHER_KEY,
        MEANING
    } detail;
    bool needs_order;
} wordings[] = {HF_CELL_FAULTS(WORDING, WORDING, LOOKUP_WORDING)};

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
    return !(seen[HF_FAULT_ROW_DISORDER].count | seen[HF_FAULT_QUALIFIER_DISORDER].count |
             seen[HF_FAULT_TIMESTAMP_DISORDER].count | seen[HF_FAULT_MARKER_DISORDER].count);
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
    case HF_FAULT_ROW_DISORDER:
        return hf_mistake_phrase(hf_prevailing_mistake(counts->row_mistakes), true);
    case HF_FAULT_QUALIFIER_DISORDER:
        return hf_mistake_phrase(hf_prevailing_mistake(counts->qualifier_mistakes), false);
    case HF_FAULT_TIMESTAMP_DISORDER:
        return hf_timestamp_is_inverted(counted->other.timestamp)
                   ? "the versions were sorted first and inverted afterwards"
                   : "the timestamps ascend, but a column's newest version must come first";
    case HF_FAULT_MARKER_DISORDER:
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
                 wording->words, detail.text[0] ? " " : "", detail.text,
                 mistake && trusted ? "; " : "", mistake && trusted ? mistake : "");
    }
}
