/* What one column stores, without its values, and what HBase would make of it. */
#ifndef HF_OPS_RESTORE_HISTORY_H
#define HF_OPS_RESTORE_HISTORY_H

#include "core/base/array.h"
#include "core/cell/rules.h"

/* A Put, or a marker of the column or of its family. */
typedef struct {
    int64_t timestamp;
    uint64_t seqid;
    hf_bytes tags;
    uint8_t type;
    bool has_qualifier; /* the family's markers have none, and come before those that do */
    bool is_unflushed;
    bool is_shown, is_planned; /* by the table as it is; for the load */
} hf_version;

/* In key order, the winner of a tie first. */
typedef HF_ARRAY(hf_version) hf_history;

/* The read rules of one family. It must stay where it is. */
typedef struct {
    hf_policy policy;
    int64_t cutoff; /* of its TTL */
    hf_judge *scan, *compaction;
} hf_history_rules;

hf_status hf_history_rules_begin(hf_history_rules *rules, hf_policy policy, int64_t now,
                                 hf_error *err);
void hf_history_rules_release(hf_history_rules *rules);

/* The version that a default scan shows, or NULL. */
hf_status hf_history_shown(const hf_version **shown, const hf_history *history,
                           hf_history_rules *rules, hf_error *err);

/* Each of these replaces *out. */

/* The Puts that show, or would if those above them were gone. */
hf_status hf_history_live_puts(hf_history *out, const hf_history *history, hf_history_rules *rules,
                               hf_error *err);
hf_status hf_history_flush(hf_history *out, const hf_history *history, hf_history_rules *rules,
                           hf_error *err);
/* See hf_compaction_counts_markers for a way in which the column may lose more. */
hf_status hf_history_major_compact(hf_history *out, const hf_history *history,
                                   hf_history_rules *rules, hf_error *err);
/* With a load, whose cells win their ties if their sequence id is the greater. */
hf_status hf_history_merge(hf_history *out, const hf_history *history, const hf_history *load,
                           hf_error *err);

#endif
