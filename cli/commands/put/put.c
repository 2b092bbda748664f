#include "cli/commands/put/warnings.h"
#include "cli/options/catalog.h"
#include "cli/options/options.h"
#include "cli/options/select.h"
#include "cli/output/output.h"
#include "cli/shell/state/edit_target.h"
#include "cli/shell/state/state.h"
#include "core/base/number.h"
#include "core/cell/tags.h"
#include "core/ops/restore/replace.h"
#include "core/text/typed_column.h"
#include "core/time/timestamp.h"

static const struct option_spec put_options[] = {
    {"ttl", "DURATION", .help = "the cell's time to live: milliseconds, or such as 7d"},
    {"as", "TYPE", "store the value as", .choices = hf_value_type_names},
    {"replace", .help = "add the markers that make this the value that shows"},
    {0},
};

/* A column that `set as` or a catalog shows as a number is also typed as one. */
static hf_status store_value(hf_buffer *value, struct invocation *call, const hf_key *key,
                             hf_error *err)
{
    const struct settings *settings = &call->shell->settings;
    hf_bytes text = hf_bytes_of(call->args[2]);
    if (option_given(call, "as"))
        return hf_value_parse(value, hf_value_type_at(option_choice(call, "as", 0)), text, err);
    hf_typed_column *typed = hf_arena_array(&call->arena, settings->held.count, sizeof *typed);
    if (!typed)
        return hf_fail_memory(err);
    size_t count = 0, position = 0;
    for (const char *setting; (setting = settings_next(settings, "as", &position));)
        HF_TRY(hf_typed_column_parse(&typed[count++], setting, &call->arena, err));
    const hf_field *field = hf_catalog_column(catalog_of(call), key);
    hf_parse_options options = typed_value_options(call);
    return field && !hf_typed_column_of(typed, count, key)
               ? hf_field_store(value, field, text, &options, err)
               : hf_value_parse(value, hf_value_type_of(typed, count, key), text, err);
}

static hf_status read_value(hf_buffer *value, struct invocation *call, const hf_key *key,
                            hf_error *err)
{
    hf_value parts[HF_MOST_KEY_PARTS];
    hf_status status = catalog_of(call)
                           ? hf_key_decode(parts, catalog_of(call), key->row, &call->arena, err)
                           : HF_OK;
    if (status == HF_OK)
        status = store_value(value, call, key, err);
    return hf_in_argument(status, err);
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

/* A value without a time of its own takes that of the earliest value which it corrects. */
static hf_status keep_column_inverted(int64_t *timestamp, const struct edit_target *target,
                                      hf_error *err)
{
    if (edit_target_has_time(target) || hf_timestamp_is_inverted(*timestamp))
        return HF_OK;
    hf_cursor *cells;
    const hf_cell *shown;
    HF_TRY(hf_dataset_read(&cells, target->dataset, &target->query, err));
    hf_status status = hf_cursor_next(&shown, cells, err);
    if (status == HF_OK && hf_timestamp_is_inverted(shown->key.timestamp)) {
        *timestamp = shown->key.timestamp;
        note(target->call, "the earliest value wins in this column, so the put keeps its time: %s",
             hf_show_timestamp_meaning(*timestamp).text);
    }
    hf_cursor_free(cells);
    return status < 0 ? status : HF_OK;
}

static hf_status plan_replacement(hf_replacement *plan, const struct edit_target *target,
                                  hf_cell put, hf_error *err)
{
    struct invocation *call = target->call;
    int64_t now = HF_MAX(hf_time_now(HF_TIME_MS), call->shell->last_clock_reading[HF_TIME_MS]);
    hf_tag_expiry expiry;
    HF_TRY(keep_column_inverted(&put.key.timestamp, target, err));
    if (hf_tag_has_expired(&expiry, &put, now))
        return hf_fail_fix(err, HF_EUSAGE, "drop --ttl, or give a plain time that is recent enough",
                           "at this timestamp the put has expired by its own TTL");
    HF_TRY(hf_plan_replacement(plan, target->dataset, &put, now, &call->arena, err));
    int64_t stamped = plan->cells[plan->count - 1].key.timestamp;
    if (stamped != put.key.timestamp)
        warn(call, "nothing shows at %s, so the put is stamped %s%s",
             hf_show_timestamp(put.key.timestamp).text, hf_show_timestamp(stamped).text,
             plan->is_future ? "; later puts lose to it until then" : "");
    if (plan->count > 1)
        note(call, "added %s for the versions that would win",
             hf_show_amount(plan->count - 1, "marker").text);
    return HF_OK;
}

static hf_status add_edits(struct edit_target *target, const hf_cell *put, hf_error *err)
{
    struct invocation *call = target->call;
    bool replaces = option_given(call, "replace");
    HF_TRY(edit_target_see_edits(target, replaces ? NULL : &put->key, err));
    hf_cell owed;
    size_t count = edit_log_owes_marker(&owed, &call->shell->edits, &put->key);
    if (count)
        HF_TRY(hf_dataset_add_cells(target->dataset,
                                    &(hf_extra_cells){"pending edits", &owed, .count = 1}, err));
    hf_replacement plan = {put, .count = 1};
    HF_TRY(replaces ? plan_replacement(&plan, target, *put, err)
                    : warn_about_put(target, put, err));
    hf_cell *made = hf_arena_array(&call->arena, 1 + plan.count, sizeof *made);
    if (!made)
        return hf_fail_memory(err);
    made[0] = owed;
    memcpy(made + count, plan.cells, plan.count * sizeof *made);
    return edit_log_add(&call->shell->edits, made, count + plan.count, err);
}

static hf_status put(struct edit_target *target, hf_buffer *value, hf_buffer *tags, hf_error *err)
{
    struct invocation *call = target->call;
    HF_TRY(edit_target_begin(target, err));
    if (target->column.whole_family && catalog_of(call) &&
        !hf_catalog_has_family(catalog_of(call), target->column.family))
        return hf_catalog_fail_name(catalog_of(call), target->column.family, err);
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
    return add_edits(target, &cell, err);
}

static hf_status run_put(struct invocation *call, hf_error *err)
{
    struct edit_target target = {
        .call = call, .logs = option_given(call, "replace") ? HF_LOGS_IF_ANY : HF_LOGS_NONE};
    hf_buffer value = {0}, tags = {0};
    hf_status status = put(&target, &value, &tags, err);
    edit_target_end(&target);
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
                "put row1 d:first-seen y --earliest 2013-01-01 --replace\n"
                "put 'items', 'row1', 'd:name', 'Green tea'\n",
    .manual = "hfsh-shell(1)",
    .min_args = 3,
    .max_args = 3,
    .arg_kinds = {VALUE_ROW, VALUE_COLUMN},
    .options = {stamp_options, put_options, catalog_options, time_options, table_options,
                log_options},
    .shell_only = true,
    .run = run_put,
};
