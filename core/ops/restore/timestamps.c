/* The timestamps to try for a value whose own cannot win. */
#include "core/ops/restore/column.h"

/* Everything but a load takes Long.MAX for "now". */
#define LAST_TIMESTAMP (INT64_MAX - 1)

typedef struct {
    hf_timestamps *out;
    const hf_history *deletes; /* the markers of one version, by falling timestamp */
    int64_t own, least;
} search;

static int compare_falling(const void *left, const void *right)
{
    int64_t a = ((const hf_version *)left)->timestamp, b = ((const hf_version *)right)->timestamp;
    return (a < b) - (a > b);
}

static uint64_t distance(int64_t a, int64_t b)
{
    return a > b ? (uint64_t)a - (uint64_t)b : (uint64_t)b - (uint64_t)a;
}

/* Of two that are as near, the one that came first stays ahead. */
static void offer(search *self, int64_t timestamp)
{
    hf_timestamps *out = self->out;
    if (timestamp < self->least || timestamp > LAST_TIMESTAMP || timestamp == self->own)
        return;
    for (size_t i = 0; i < out->count; i++) {
        if (out->items[i] == timestamp)
            return;
    }
    size_t at = out->count++;
    for (; at > 0 && distance(out->items[at - 1], self->own) > distance(timestamp, self->own); at--)
        out->items[at] = out->items[at - 1];
    out->items[at] = timestamp;
}

static void offer_from(search *self, int64_t timestamp)
{
    timestamp = HF_MAX(timestamp, self->least);
    for (size_t i = self->deletes->count; i-- > 0;)
        timestamp += self->deletes->items[i].timestamp == timestamp && timestamp < INT64_MAX;
    offer(self, timestamp);
}

static void offer_below(search *self, int64_t timestamp)
{
    for (size_t i = 0; i < self->deletes->count; i++)
        timestamp -= self->deletes->items[i].timestamp == timestamp && timestamp >= 0;
    if (hf_timestamp_is_inverted(timestamp) == hf_timestamp_is_inverted(self->own))
        offer(self, timestamp);
}

/* A load wins a tie, or else needs one more. */
static void offer_against(search *self, int64_t timestamp)
{
    offer_from(self, timestamp);
    if (timestamp < INT64_MAX)
        offer_from(self, timestamp + 1);
}

/* Kept deleted cells and NEW_VERSION_BEHAVIOR leave room for only so many Puts above a new one. */
static void offer_among_puts(search *self, const hf_history *history, uint32_t versions)
{
    uint32_t count = 0;
    int64_t last = 0;
    for (size_t i = 0; i < history->count && count < versions; i++) {
        const hf_version *put = &history->items[i];
        if (hf_type_is_marker(put->type) || (count > 0 && put->timestamp == last))
            continue;
        last = put->timestamp;
        if ((++count == 1 || count == versions) && last >= self->own)
            offer_against(self, last);
    }
}

hf_status hf_other_timestamps(hf_timestamps *out, hf_column_planner *self, int64_t own,
                              hf_error *err)
{
    const hf_policy *policy = &self->rules.policy;
    hf_history *deletes = &self->scratch;
    int64_t masked_up_to = INT64_MIN, top_of_column = INT64_MIN;
    deletes->count = out->count = 0;
    for (size_t i = 0; i < self->stored.count; i++) {
        const hf_version *version = &self->stored.items[i];
        if (version->has_qualifier == self->stored.items[self->stored.count - 1].has_qualifier)
            top_of_column = HF_MAX(top_of_column, version->timestamp);
        if (hf_type_masks_older(version->type))
            masked_up_to = HF_MAX(masked_up_to, version->timestamp);
        else if (hf_type_is_marker(version->type))
            HF_TRY(HF_ARRAY_PUSH(deletes, *version, err));
    }
    HF_ARRAY_SORT(deletes, compare_falling);

    /* Just inside the TTL, the value would expire before it is loaded. */
    bool has_expired = own < self->rules.cutoff && policy->min_versions == 0;
    search found = {out, deletes, own, has_expired ? self->now.time : 0};
    bool is_last_of_past =
        own < INT64_MAX && !hf_planner_is_future(self, own) && hf_planner_is_future(self, own + 1);
    if (is_last_of_past)
        offer_below(&found, own);
    offer_against(&found, own);
    offer_below(&found, own);
    if (masked_up_to >= own && masked_up_to < INT64_MAX)
        offer_against(&found, masked_up_to + 1);
    /* Where write order counts, the place among the column's markers matters for other reasons. */
    if (policy->new_version_behavior && top_of_column >= own)
        offer_against(&found, top_of_column);
    else if (policy->new_version_behavior)
        offer(&found, top_of_column);
    offer_among_puts(&found, &self->stored, policy->versions);
    offer_among_puts(&found, &self->live, policy->versions);
    return HF_OK;
}
