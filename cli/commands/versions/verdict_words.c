/* The verdict on a stored cell, in words. */
#include <inttypes.h>

#include "cli/commands/versions/versions.h"
#include "core/cell/tags.h"
#include "core/time/timestamp.h"

const char *verdict_id(const hf_judged_cell *judged)
{
    static const char *const ids[] = {
        [HF_VERDICT_SHOWN] = "shown",
        [HF_VERDICT_MARKER] = "marker",
        [HF_VERDICT_MASKED] = "masked",
        [HF_VERDICT_DUPLICATE] = "lost-tie",
        [HF_VERDICT_BEYOND_VERSIONS] = "beyond-versions",
        [HF_VERDICT_BEYOND_REQUEST] = "not-requested",
        [HF_VERDICT_EXPIRED] = "expired",
        [HF_VERDICT_EXPIRED_BY_TAG] = "expired",
        [HF_VERDICT_OUTSIDE_TIME_RANGE] = "outside-time-range",
        [HF_VERDICT_LATER] = "after-as-of",
    };
    return judged->skipped_by ? "file-skipped" : ids[judged->verdict.kind];
}

static void append_reach(hf_buffer *out, uint8_t type, bool by_write_order)
{
    bool one_version = type == HF_TYPE_DELETE || type == HF_TYPE_DELETE_FAMILY_VERSION;
    hf_buffer_printf(out, "masks %s %s this timestamp%s",
                     hf_type_is_family_marker(type) ? "every column" : "the column",
                     one_version ? "at" : "up to", by_write_order ? ", if written before it" : "");
}

static void append_expiry(hf_buffer *out, const hf_judged_cell *judged, const hf_policy *policy)
{
    hf_tag_expiry expiry = {(int64_t)policy->ttl * 1000, judged->verdict.time, false};
    bool by_tag = judged->verdict.kind == HF_VERDICT_EXPIRED_BY_TAG &&
                  hf_tag_expiry_of(&expiry, judged->cell);
    if (expiry.wraps)
        hf_buffer_printf(out, "expired at once: its TTL tag of %s overflows the timestamp",
                         hf_show_duration(expiry.ttl).text);
    else
        hf_buffer_printf(out, "expired %s by %s of %s", hf_show_date(expiry.at, HF_TIME_MS).text,
                         by_tag ? "its TTL tag" : "the family's TTL",
                         hf_show_duration(expiry.ttl).text);
}

static void append_tie(hf_buffer *out, hf_tie_break tie, const char *winner)
{
    static const char *const reasons[] = {
        [HF_TIE_SEQUENCE_ID] = "written later",
        [HF_TIE_SMALLER_FILE] = "the smaller file",
        [HF_TIE_LOAD_TIME] = "made later",
        [HF_TIE_NAME] = "the greater name",
    };
    if (tie == HF_TIE_SAME_FILE)
        hf_buffer_append_text(out, "lost a tie to an earlier cell of the same file");
    else
        hf_buffer_printf(out, "lost a tie to %s, %s", winner, reasons[tie]);
}

void append_verdict(hf_buffer *out, const hf_judged_cell *judged, const hf_schema *schema,
                    const char *cause)
{
    const hf_key *key = &judged->cell->key;
    const hf_verdict *verdict = &judged->verdict;
    hf_policy policy = hf_policy_of(hf_schema_policies(schema), key->family);
    if (judged->skipped_by) {
        bool is_meant = strcmp(judged->skipped_by, HF_SKIPPED_AS_HISTORICAL) == 0;
        hf_buffer_printf(out, "never read: the file's %s rules it out; %s", judged->skipped_by,
                         is_meant ? "only --raw, --max-ts or --as-of reads it"
                                  : "run `hfsh verify`");
        return;
    }
    switch (verdict->kind) {
    case HF_VERDICT_SHOWN:
        hf_buffer_append_text(out, "shown");
        break;
    case HF_VERDICT_MARKER:
        append_reach(out, key->type, policy.new_version_behavior);
        break;
    case HF_VERDICT_MASKED:
        hf_buffer_printf(out, "masked by the %s at %" PRId64 " in %s",
                         hf_type_name(verdict->marker_type), verdict->time, cause);
        break;
    case HF_VERDICT_DUPLICATE:
        append_tie(out, judged->tie, cause);
        break;
    case HF_VERDICT_BEYOND_VERSIONS:
        hf_buffer_printf(out, "beyond VERSIONS (%" PRIu32 ")", policy.versions);
        break;
    case HF_VERDICT_BEYOND_REQUEST:
        hf_buffer_printf(out, "kept; needs --versions %" PRIu32, judged->version);
        break;
    case HF_VERDICT_EXPIRED:
    case HF_VERDICT_EXPIRED_BY_TAG:
        append_expiry(out, judged, &policy);
        break;
    case HF_VERDICT_LATER:
        hf_buffer_append_text(out, "stamped after --as-of");
        break;
    default:
        hf_buffer_append_text(out, "outside the time range");
    }
}
