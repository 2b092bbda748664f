#include "cli/shell/state/edit_target.h"

#include <inttypes.h>

#include "cli/options/catalog.h"
#include "cli/options/options.h"
#include "cli/options/select.h"
#include "cli/output/output.h"
#include "cli/shell/state/state.h"
#include "core/schema/names.h"
#include "core/time/timestamp.h"

const struct option_spec stamp_options[] = {
    {"ts", "T", .help = "the timestamp, as a number or a date"},
    {"earliest", "T", .help = "stamp it Long.MAX - T, so that the earliest time wins"},
    {0},
};

static hf_status read_target(struct edit_target *target, hf_error *err)
{
    struct invocation *call = target->call;
    hf_selection *selection = &target->query.selection;
    hf_bytes row;
    HF_TRY(settle_catalog(call, NULL, SEARCH_CONFIG, err));
    HF_TRY(typed_row(&row, call, "the row", call->args[0], err));
    if (row.len == 0 || row.len > HF_MAX_ROW_LENGTH)
        return hf_fail(err, HF_EUSAGE, "a row key has 1 to %d bytes, and this one has %zu",
                       HF_MAX_ROW_LENGTH, row.len);
    HF_TRY(hf_selection_set_row(selection, row, &call->arena, err));
    target->has_column = call->arg_count > 1;
    if (!target->has_column)
        return HF_OK;
    HF_TRY(typed_column(&target->column, call, call->args[1], err));
    hf_bytes family = target->column.family;
    if (!hf_is_family_name(family) || family.len > HF_MAX_FAMILY_LENGTH)
        return hf_fail_fix(err, HF_EUSAGE, "write a column as FAMILY:QUALIFIER",
                           "HBase allows no family named '%s'", hf_show(family).text);
    selection->columns = &target->column;
    selection->column_count = 1;
    return HF_OK;
}

hf_status edit_target_begin(struct edit_target *target, hf_error *err)
{
    target->query = (hf_query){.mode = HF_READ_VISIBLE, .now = hf_time_now(HF_TIME_MS)};
    HF_TRY(options_exclude(target->call, "ts", "earliest", err));
    HF_TRY(read_target(target, err));
    if (target->logs == HF_LOGS_NONE)
        HF_TRY(kept_dataset_lend(&target->dataset, target->call, err));
    target->borrows_dataset = target->dataset;
    if (!target->dataset)
        HF_TRY(open_stored_rows(&target->dataset, target->call, target->query.selection.rows,
                                target->logs, err));
    const hf_dataset *dataset = target->dataset;
    if (dataset->layout == HF_LAYOUT_ROOT)
        return hf_fail_fix(err, HF_EUSAGE, "`ls` lists its tables, and `open NAME` picks one",
                           "a root directory is open");
    if (dataset->order != HF_ORDER_CELL)
        return hf_fail(err, HF_EUSAGE, "what is open is not in the order of a user's table");
    bool lacks_family = target->has_column && dataset->schema &&
                        !hf_schema_family(dataset->schema, target->column.family);
    if (lacks_family && target->column.whole_family && catalog_of(target->call))
        return hf_catalog_fail_name(catalog_of(target->call), target->column.family, err);
    if (lacks_family)
        return hf_fail_fix(err, HF_EUSAGE, "`info` lists the families; letter case counts",
                           "the table has no family '%s'", hf_show(target->column.family).text);
    return HF_OK;
}

hf_status edit_target_see_edits(struct edit_target *target, const hf_key *put, hf_error *err)
{
    struct invocation *call = target->call;
    const struct edit_log *log = &call->shell->edits;
    const hf_selection *selection = &target->query.selection;
    hf_key column = {selection->row, target->column.family, .qualifier = target->column.qualifier};
    struct workspace view;
    HF_TRY(target->has_column && !target->column.whole_family
               ? edit_log_view_column(&view, log, column, put, &call->arena, err)
               : edit_log_view(&view, log, selection->rows, &call->arena, err));
    hf_extra_cells edits = {"pending edits", view.edits, .count = view.edit_count};
    return edits.count ? hf_dataset_add_cells(target->dataset, &edits, err) : HF_OK;
}

void edit_target_end(struct edit_target *target)
{
    if (!target->borrows_dataset)
        hf_dataset_free(target->dataset);
}

int64_t edit_target_clock(const struct edit_target *target)
{
    hf_time_unit unit = (hf_time_unit)option_choice(target->call, "time-unit", HF_TIME_MS);
    int64_t now = hf_time_now(unit);
    int64_t *last = &target->call->shell->last_clock_reading[unit];
    /* Otherwise a script's put would vanish under the delete of the same millisecond. */
    *last = unit == HF_TIME_S || unit == HF_TIME_COMPACT ? now : HF_MAX(now, *last + 1);
    return *last;
}

bool edit_target_has_time(const struct edit_target *target)
{
    return option_given(target->call, "ts") || option_given(target->call, "earliest");
}

static hf_status is_set_earliest(bool *is_set, const struct edit_target *target, hf_error *err)
{
    const struct settings *settings = &target->call->shell->settings;
    hf_key key = {.family = target->column.family, .qualifier = target->column.qualifier};
    size_t position = 0;
    const hf_field *field = hf_catalog_column(catalog_of(target->call), &key);
    *is_set = field && field->earliest && target->has_column && !target->column.whole_family;
    for (const char *text; (text = settings_next(settings, "earliest", &position));) {
        hf_column column;
        HF_TRY(hf_column_parse_typed(&column, hf_bytes_of(text), &target->call->arena, err));
        *is_set |=
            hf_column_holds(&column, &key) && (column.whole_family || !target->column.whole_family);
    }
    return HF_OK;
}

hf_status edit_target_timestamp(int64_t *timestamp, const struct edit_target *target, hf_error *err)
{
    struct invocation *call = target->call;
    bool asks_inversion = option_given(call, "earliest"), is_set;
    const char *option = asks_inversion ? "earliest" : "ts";
    *timestamp = INT64_MAX;
    HF_TRY(option_time(timestamp, call, option, err));
    HF_TRY(is_set_earliest(&is_set, target, err));
    if (*timestamp == INT64_MAX) {
        *timestamp = edit_target_clock(target);
        if (edit_target_has_time(target))
            note(call, "Long.MAX means now, as in HBase: the time is %s",
                 hf_show_timestamp(*timestamp).text);
    }
    if (asks_inversion || (is_set && !hf_timestamp_is_inverted(*timestamp)))
        return about_option(hf_timestamp_invert(timestamp, *timestamp, err), option, err);
    if (*timestamp < 0)
        return hf_fail(err, HF_EUSAGE, "--ts: %" PRId64 " is negative, which HBase refuses",
                       *timestamp);
    return HF_OK;
}
