#include "cli/options/catalog.h"
#include "cli/options/options.h"
#include "cli/options/select.h"
#include "cli/output/output.h"
#include "cli/shell/state/edit_target.h"
#include "cli/shell/state/state.h"
#include "core/time/timestamp.h"

static const struct option_spec delete_options[] = {
    {"one-version", .help = "hide only the version with this timestamp, by default the newest"},
    {"by-clock", .help = "without a time, stamp it now as HBase does, whatever lies above"},
    {0},
};

/* A marker for each family. Until they are stamped, each has the time of its family's top put. */
struct deletion {
    struct edit_target target;
    HF_ARRAY(hf_cell) markers;
    bool one_version, by_clock;
};

#define NO_PUT INT64_MIN

static hf_status marker_of(hf_key **key, struct deletion *deletion, hf_bytes family, hf_error *err)
{
    for (size_t i = 0; i < deletion->markers.count; i++) {
        *key = &deletion->markers.items[i].key;
        if (hf_bytes_equal((*key)->family, family))
            return HF_OK;
    }
    const struct edit_target *target = &deletion->target;
    hf_cell marker = {.key = {target->query.selection.row,
                              hf_arena_copy(&target->call->arena, family), target->column.qualifier,
                              .timestamp = NO_PUT}};
    if (target->has_column && !target->column.whole_family)
        marker.key.type = deletion->one_version ? HF_TYPE_DELETE : HF_TYPE_DELETE_COLUMN;
    else
        marker.key.type =
            deletion->one_version ? HF_TYPE_DELETE_FAMILY_VERSION : HF_TYPE_DELETE_FAMILY;
    HF_TRY(HF_ARRAY_PUSH(&deletion->markers, marker, err));
    *key = &deletion->markers.items[deletion->markers.count - 1].key;
    return hf_arena_check(&target->call->arena, err);
}

static hf_status note_put(const hf_judged_cell *judged, void *state, hf_error *err)
{
    const struct deletion *deletion = state;
    const hf_key *put = &judged->cell->key;
    if (put->type != HF_TYPE_PUT ||
        (deletion->one_version && judged->verdict.kind != HF_VERDICT_SHOWN &&
         !edit_target_has_time(&deletion->target)))
        return HF_OK;
    hf_key *marker;
    HF_TRY(marker_of(&marker, state, put->family, err));
    marker->timestamp = HF_MAX(marker->timestamp, put->timestamp);
    return HF_OK;
}

static hf_status find_families(struct deletion *deletion, hf_error *err)
{
    const struct edit_target *target = &deletion->target;
    const hf_schema *schema = target->dataset->schema;
    hf_key *marker;
    if (target->has_column)
        HF_TRY(marker_of(&marker, deletion, target->column.family, err));
    for (size_t i = 0; !target->has_column && schema && i < schema->family_count; i++)
        HF_TRY(marker_of(&marker, deletion, schema->families[i].name, err));
    return hf_dataset_explain(target->dataset, &target->query, note_put, deletion, err);
}

static void warn_of_marker(const struct deletion *deletion, const hf_key *marker, int64_t top_put)
{
    struct invocation *call = deletion->target.call;
    hf_time_unit unit = (hf_time_unit)option_choice(call, "time-unit", HF_TIME_MS);
    if (deletion->one_version)
        return;
    if (hf_timestamp_is_inverted(marker->timestamp))
        warn(call,
             "the marker is stamped %s, so it masks future puts too: every plain one, and every "
             "inverted one from that time on, until a major compaction",
             hf_show_timestamp(marker->timestamp).text);
    else if (marker->timestamp > HF_MAX(hf_time_now(unit), call->shell->last_clock_reading[unit]))
        warn(call,
             "the marker is stamped %s, above the clock, so it masks future puts too, up to that "
             "timestamp and until a major compaction",
             hf_show_timestamp(marker->timestamp).text);
    if (top_put > marker->timestamp)
        note(call, "the version at %s lies above the marker, and stays",
             hf_show_timestamp(top_put).text);
}

/* HBase looks up the newest version for a column's marker, and stamps every other one now. */
static int64_t marker_time(const struct deletion *deletion, const hf_key *marker, int64_t now)
{
    int64_t top_put = marker->timestamp;
    if (deletion->by_clock)
        return marker->type == HF_TYPE_DELETE && top_put != NO_PUT ? top_put : now;
    return deletion->one_version ? top_put : HF_MAX(now, top_put);
}

static hf_status delete_target(struct deletion *deletion, hf_error *err)
{
    struct edit_target *target = &deletion->target;
    struct edit_log *log = &target->call->shell->edits;
    HF_TRY(edit_target_begin(target, err));
    HF_TRY(edit_target_see_edits(target, NULL, err));
    bool has_time = edit_target_has_time(target);
    int64_t time = 0;
    if (has_time)
        HF_TRY(edit_target_timestamp(&time, target, err));
    else
        time = edit_target_clock(target);
    HF_TRY(find_families(deletion, err));

    size_t count = 0;
    for (size_t i = 0; i < deletion->markers.count; i++) {
        hf_cell marker = deletion->markers.items[i];
        int64_t top_put = marker.key.timestamp;
        marker.key.timestamp = has_time ? time : marker_time(deletion, &marker.key, time);
        if (marker.key.timestamp == NO_PUT)
            continue;
        warn_of_marker(deletion, &marker.key, top_put);
        deletion->markers.items[count++] = marker;
    }
    if (count == 0)
        warn(target->call, "there is nothing to delete, so no marker was made");
    HF_TRY(edit_log_add(log, deletion->markers.items, count, err));
    if (target->has_column || deletion->one_version || target->dataset->schema)
        return HF_OK;
    return edit_log_note_row_deletion(log, target->query.selection.row, time, err);
}

static hf_status run_delete(struct invocation *call, hf_error *err)
{
    struct deletion deletion = {.target = {.call = call, .logs = HF_LOGS_IF_ANY},
                                .one_version = option_given(call, "one-version"),
                                .by_clock = option_given(call, "by-clock")};
    hf_status status = delete_target(&deletion, err);
    edit_target_end(&deletion.target);
    free(deletion.markers.items);
    return status;
}

const struct command delete_command = {
    .name = "delete",
    .group = GROUP_SHELL,
    .arguments = "ROW [F[:Q]]",
    .summary = "Add a delete marker that hides a row, a family, a column or one version",
    .details = "F:Q makes a DeleteColumn marker, and F a DeleteFamily; a row alone, one for each\n"
               "family. With --one-version they are Delete and DeleteFamilyVersion. Without a\n"
               "time, the marker is stamped high enough to hide what is there.\n",
    .examples = "delete row1\n"
                "delete row1 d:name\n"
                "delete row1 d:name --one-version --ts 1700000000000\n",
    .manual = "hfsh-shell(1)",
    .min_args = 1,
    .max_args = 2,
    .arg_kinds = {VALUE_ROW, VALUE_COLUMN},
    .options = {stamp_options, delete_options, catalog_options, time_options, table_options,
                log_options},
    .shell_only = true,
    .run = run_delete,
};
