#include "cli/commands/put/warnings.h"

#include "cli/output/output.h"
#include "core/cell/tags.h"
#include "core/time/timestamp.h"

#define HOW_TO_SHOW "; --replace makes it show"

struct neighbours {
    const hf_key *put;
    hf_verdict verdict; /* the put's own */
    bool judged;
    int64_t shown_at;    /* the timestamp of the version that a get returns */
    int64_t opposite_at; /* of a version that is plain if the put is inverted, and the reverse */
    bool has_opposite, replaces;
};

static hf_status look_at_neighbour(const hf_judged_cell *judged, void *state, hf_error *err)
{
    struct neighbours *found = state;
    const hf_key *key = &judged->cell->key;
    (void)err;
    if (key->type != HF_TYPE_PUT)
        return HF_OK;
    if (judged->verdict.kind == HF_VERDICT_SHOWN)
        found->shown_at = key->timestamp;
    if (key->timestamp == found->put->timestamp && found->judged) {
        found->replaces = true;
    } else if (key->timestamp == found->put->timestamp) {
        found->verdict = judged->verdict;
        found->judged = true;
    } else if (!found->has_opposite && hf_timestamp_is_inverted(key->timestamp) !=
                                           hf_timestamp_is_inverted(found->put->timestamp)) {
        found->opposite_at = key->timestamp;
        found->has_opposite = true;
    }
    return HF_OK;
}

static void warn_if_hidden(struct invocation *call, const struct neighbours *found)
{
    const hf_verdict *verdict = &found->verdict;
    bool is_outranked =
        verdict->kind == HF_VERDICT_BEYOND_VERSIONS || verdict->kind == HF_VERDICT_BEYOND_REQUEST;
    if (is_outranked && hf_timestamp_is_inverted(found->put->timestamp))
        note(call, "this put is hidden at once, since an earlier time wins: %s" HOW_TO_SHOW,
             hf_show_timestamp_meaning(found->shown_at).text);
    else if (is_outranked)
        warn(call, "this put is hidden at once by the version at %s" HOW_TO_SHOW,
             hf_show_timestamp(found->shown_at).text);
    else if (verdict->kind == HF_VERDICT_MASKED)
        warn(call, "this put is hidden at once: a %s marker at %s masks it" HOW_TO_SHOW,
             hf_type_name(verdict->marker_type), hf_show_timestamp(verdict->time).text);
    else if (verdict->kind == HF_VERDICT_EXPIRED)
        warn(call, "this put is hidden at once: by the family's TTL, it expired at %s" HOW_TO_SHOW,
             hf_show_timestamp(verdict->time).text);
    else if (verdict->kind == HF_VERDICT_EXPIRED_BY_TAG)
        warn(call, "this put is hidden at once: by its TTL, it expired at %s",
             hf_show_timestamp(verdict->time).text);
    else if (found->replaces)
        note(call, "this put replaces the value that has the same timestamp");
}

/* HBase adds the TTL to the timestamp, taking both for milliseconds. */
static bool warn_if_ttl_overflows(struct invocation *call, const hf_cell *put)
{
    hf_tag_expiry expiry;
    if (!hf_tag_expiry_of(&expiry, put))
        return false;
    if (expiry.wraps)
        warn(call, "the timestamp plus the TTL overflows, so HBase takes this put for expired "
                   "and it is hidden at once");
    else if (hf_timestamp_is_inverted(put->key.timestamp))
        warn(call, "the TTL counts from the inverted timestamp, so this put never expires");
    return expiry.wraps;
}

hf_status warn_about_put(struct edit_target *target, const hf_cell *put, hf_error *err)
{
    struct invocation *call = target->call;
    bool overflows = warn_if_ttl_overflows(call, put);
    struct neighbours found = {.put = &put->key};
    HF_TRY(
        hf_dataset_add_cells(target->dataset, &(hf_extra_cells){"the put", put, .count = 1}, err));
    hf_status status =
        hf_dataset_explain(target->dataset, &target->query, look_at_neighbour, &found, err);
    if (hf_is_fatal(status))
        return status;
    if (status < 0) {
        warn(call, "cannot tell whether this put will show: %s: %s", err->path, err->message);
        return HF_OK;
    }
    if (found.has_opposite)
        warn(call,
             "this put mixes plain and inverted times in one column, which also has %s; an "
             "inverted time always wins",
             hf_show_timestamp(found.opposite_at).text);
    if (!overflows)
        warn_if_hidden(call, &found);
    return HF_OK;
}
