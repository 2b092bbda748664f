#include "cli/options/options.h"
#include "cli/options/select.h"
#include "cli/output/output.h"
#include "cli/shell/state/edit_target.h"
#include "cli/shell/state/state.h"
#include "core/cell/tags.h"
#include "core/text/value.h"
#include "core/time/timestamp.h"

/* The ways in which a put can be stored, and yet not do what was meant. */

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
        note(call, "this put is hidden at once, since an earlier time wins: %s",
             hf_show_timestamp_meaning(found->shown_at).text);
    else if (is_outranked)
        warn(call, "this put is hidden at once by the version at %s",
             hf_show_timestamp(found->shown_at).text);
    else if (verdict->kind == HF_VERDICT_MASKED)
        warn(call, "this put is hidden at once: a %s marker at %s masks it",
             hf_type_name(verdict->marker_type), hf_show_timestamp(verdict->time).text);
    else if (verdict->kind == HF_VERDICT_EXPIRED || verdict->kind == HF_VERDICT_EXPIRED_BY_TAG)
        warn(call, "this put is hidden at once: by %s TTL, it expired at %s",
             verdict->kind == HF_VERDICT_EXPIRED ? "the family's" : "its",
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

/* Warns if the put, which is not pending yet, will not do what it seems to. */
static hf_status warn_about_put(struct edit_target *target, const hf_cell *put, hf_error *err)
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

static const struct option_spec put_options[] = {
    {"ttl", "DURATION", .help = "the cell's time to live: milliseconds, or such as 7d"},
    {"as", "TYPE", "store the value as", .choices = hf_value_type_names},
    {0},
};

/* A column that `set as` shows as a number is also typed as one. */
static hf_status read_value_type(hf_value_type *type, struct invocation *call, const hf_key *key,
                                 hf_error *err)
{
    const struct settings *settings = &call->shell->settings;
    hf_typed_column *typed = hf_arena_array(&call->arena, settings->held.count, sizeof *typed);
    if (!typed)
        return hf_fail_memory(err);
    size_t count = 0, position = 0;
    for (const char *text; (text = settings_next(settings, "as", &position));)
        HF_TRY(hf_typed_column_parse(&typed[count++], text, &call->arena, err));
    *type = (hf_value_type)option_choice(call, "as", (int)hf_value_type_of(typed, count, key));
    return HF_OK;
}

static hf_status read_value(hf_buffer *value, struct invocation *call, const hf_key *key,
                            hf_error *err)
{
    hf_value_type type;
    HF_TRY(read_value_type(&type, call, key, err));
    hf_status status = hf_value_parse(value, type, hf_bytes_of(call->args[2]), err);
    if (status == HF_EDATA)
        status = err->status = HF_EUSAGE;
    return status;
}

static hf_status read_tags(hf_buffer *tags, const struct invocation *call, hf_error *err)
{
    const char *text = option_text(call, "ttl");
    int64_t ttl;
    if (!text)
        return HF_OK;
    HF_TRY(about_option(hf_duration_parse(&ttl, hf_bytes_of(text), err), "ttl", err));
    hf_tags_append_ttl(tags, ttl);
    return hf_buffer_check(tags, err);
}

static hf_status put(struct edit_target *target, hf_buffer *value, hf_buffer *tags, hf_error *err)
{
    struct invocation *call = target->call;
    HF_TRY(edit_target_begin(target, err));
    if (target->column.whole_family)
        return hf_fail_fix(err, HF_EUSAGE, "write FAMILY:QUALIFIER, or FAMILY: for an empty one",
                           "the column has no qualifier");
    hf_cell cell = {.key = {target->query.selection.row, target->column.family,
                            target->column.qualifier, .type = HF_TYPE_PUT}};
    HF_TRY(read_value(value, call, &cell.key, err));
    HF_TRY(read_tags(tags, call, err));
    HF_TRY(edit_target_timestamp(&cell.key.timestamp, target, err));
    cell.value = hf_buffer_bytes(value);
    cell.tags = hf_buffer_bytes(tags);

    hf_cell made[2] = {[1] = cell};
    size_t owed = edit_log_owes_marker(&made[0], &call->shell->edits, &cell.key);
    if (owed)
        HF_TRY(hf_dataset_add_cells(target->dataset,
                                    &(hf_extra_cells){"pending edits", made, .count = 1}, err));
    HF_TRY(warn_about_put(target, &cell, err));
    return edit_log_add(&call->shell->edits, made + 1 - owed, 1 + owed, err);
}

static hf_status run_put(struct invocation *call, hf_error *err)
{
    struct edit_target target = {.call = call};
    hf_buffer value = {0}, tags = {0};
    hf_status status = put(&target, &value, &tags, err);
    hf_dataset_free(target.dataset);
    hf_buffer_release(&value);
    hf_buffer_release(&tags);
    return status;
}

const struct command put_command = {
    .name = "put",
    .group = GROUP_SHELL,
    .arguments = "ROW F:Q VALUE",
    .summary = "Add a cell, which stays pending until it is saved",
    .details = "Without a time, it is stamped now. Type any byte as \\xHH.\n",
    .examples = "put row1 d:name 'Green tea'\n"
                "put row1 d:stock 42 --as long --ts '2024-05-01 12:00'\n"
                "put row1 d:first-seen x --earliest 2012-06-30T19:37:39\n"
                "put 'items', 'row1', 'd:name', 'Green tea'\n",
    .manual = "hfsh-shell(1)",
    .min_args = 3,
    .max_args = 3,
    .arg_kinds = {VALUE_ROW, VALUE_COLUMN},
    .options = {stamp_options, put_options, time_options, table_options},
    .shell_only = true,
    .run = run_put,
};
