#include "core/ops/restore/history.h"

#include "core/cell/masks.h"

hf_status hf_history_rules_begin(hf_history_rules *rules, hf_policy policy, int64_t now,
                                 hf_error *err)
{
    *rules = (hf_history_rules){policy, .cutoff = hf_policy_cutoff(&policy, now)};
    rules->policy.family = HF_NO_BYTES;
    hf_policies policies = {&rules->policy, 1};
    hf_query scan = {.mode = HF_READ_VISIBLE, .now = now};
    hf_query compaction = {.mode = HF_READ_COMPACTED, .now = now};
    HF_TRY(hf_judge_create(&rules->scan, &scan, policies, err));
    return hf_judge_create(&rules->compaction, &compaction, policies, err);
}

void hf_history_rules_release(hf_history_rules *rules)
{
    hf_judge_free(rules->scan);
    hf_judge_free(rules->compaction);
    *rules = (hf_history_rules){0};
}

static hf_status judge(hf_verdict_kind *kind, hf_judge *by, const hf_version *version,
                       hf_error *err)
{
    hf_cell cell = {.key = {.qualifier = version->has_qualifier ? HF_LITERAL("q") : HF_NO_BYTES,
                            .timestamp = version->timestamp,
                            .type = version->type},
                    .tags = version->tags,
                    .seqid = version->seqid};
    hf_verdict verdict;
    HF_TRY(hf_judge_batch(&verdict, by, &(hf_batch){.cells = &cell, .count = 1}, err));
    *kind = verdict.kind;
    return HF_OK;
}

hf_status hf_history_shown(const hf_version **shown, const hf_history *history,
                           hf_history_rules *rules, hf_error *err)
{
    *shown = NULL;
    hf_judge_restart(rules->scan);
    for (size_t i = 0; i < history->count && !*shown; i++) {
        hf_verdict_kind kind;
        HF_TRY(judge(&kind, rules->scan, &history->items[i], err));
        if (kind == HF_VERDICT_SHOWN)
            *shown = &history->items[i];
    }
    return HF_OK;
}

static hf_status clear(hf_history *out, size_t room, hf_judge *next_judge, hf_error *err)
{
    out->count = 0;
    hf_judge_restart(next_judge);
    return HF_ARRAY_RESERVE(out, room + 1, err);
}

static bool may_show(const hf_version *put, hf_verdict_kind kind, const hf_policy *policy)
{
    /* A further Delete makes HBase forget the labelled markers above it. */
    if (kind == HF_VERDICT_MASKED)
        return put->tags.len && hf_labels_in(put->tags);
    return kind == HF_VERDICT_EXPIRED ? policy->min_versions > 0
                                      : kind != HF_VERDICT_EXPIRED_BY_TAG;
}

hf_status hf_history_live_puts(hf_history *out, const hf_history *history, hf_history_rules *rules,
                               hf_error *err)
{
    HF_TRY(clear(out, history->count, rules->scan, err));
    for (size_t i = 0; i < history->count; i++) {
        const hf_version *version = &history->items[i];
        hf_verdict_kind kind;
        HF_TRY(judge(&kind, rules->scan, version, err));
        if (!hf_type_is_marker(version->type) && may_show(version, kind, &rules->policy))
            out->items[out->count++] = *version;
    }
    return HF_OK;
}

/* A flush sees only the cells in memory. It keeps their markers, up to the first surplus Put. */
hf_status hf_history_flush(hf_history *out, const hf_history *history, hf_history_rules *rules,
                           hf_error *err)
{
    HF_TRY(clear(out, history->count, rules->compaction, err));
    bool is_full = false;
    for (size_t i = 0; i < history->count; i++) {
        const hf_version *version = &history->items[i];
        hf_verdict_kind kind = HF_VERDICT_SHOWN;
        if (version->is_unflushed && !rules->policy.new_version_behavior)
            HF_TRY(judge(&kind, rules->compaction, version, err));
        bool is_marker = hf_type_is_marker(version->type);
        is_full |= !is_marker && kind == HF_VERDICT_BEYOND_VERSIONS;
        if (kind == HF_VERDICT_SHOWN || hf_type_is_family_marker(version->type) ||
            (is_marker && !is_full))
            out->items[out->count++] = *version;
    }
    return HF_OK;
}

hf_status hf_history_major_compact(hf_history *out, const hf_history *history,
                                   hf_history_rules *rules, hf_error *err)
{
    HF_TRY(clear(out, history->count, rules->compaction, err));
    const hf_policy *policy = &rules->policy;
    for (size_t i = 0; i < history->count; i++) {
        const hf_version *version = &history->items[i];
        hf_verdict_kind kind;
        HF_TRY(judge(&kind, rules->compaction, version, err));
        uint32_t room =
            version->timestamp < rules->cutoff ? policy->min_versions : policy->versions;
        bool is_surplus = hf_compaction_counts_markers(policy) &&
                          hf_type_is_family_marker(version->type) && out->count >= room;
        if (kind == HF_VERDICT_SHOWN && !is_surplus)
            out->items[out->count++] = *version;
    }
    return HF_OK;
}

static bool precedes(const hf_version *a, const hf_version *b)
{
    if (a->has_qualifier != b->has_qualifier)
        return b->has_qualifier;
    if (a->timestamp != b->timestamp)
        return a->timestamp > b->timestamp;
    return a->type != b->type ? a->type > b->type : a->seqid > b->seqid;
}

hf_status hf_history_merge(hf_history *out, const hf_history *history, const hf_history *load,
                           hf_error *err)
{
    HF_TRY(HF_ARRAY_RESERVE(out, history->count + load->count + 1, err));
    out->count = 0;
    for (size_t stored = 0, loaded = 0; stored < history->count || loaded < load->count;) {
        bool takes_load =
            loaded < load->count &&
            (stored == history->count || precedes(&load->items[loaded], &history->items[stored]));
        out->items[out->count++] = takes_load ? load->items[loaded++] : history->items[stored++];
    }
    return HF_OK;
}
