#include "cli/options/query.h"

#include <strings.h>

#include "cli/options/options.h"
#include "cli/options/steps.h"
#include "cli/output/text_table.h"
#include "core/base/number.h"
#include "core/cell/filter/filter.h"

#define FIRST_COLUMN_ARGUMENT 2
/* Of a filter, on either side of a mistake. */
#define SHOWN_AROUND 36

const struct option_spec query_options[] = {
    {.name = "versions", .value = "N|all", .help = "how many versions of a column to return (1)"},
    {.name = "now", .value = "T", .help = "the current time for TTLs, as a date or in ms"},
    {0},
};

const struct option_spec filter_options[] = {
    {.name = "filter", .value = "FILTER", .help = "a filter, as HBase's shell takes it"},
    {0},
};

const struct option_spec row_limit_options[] = {
    {.name = "limit-rows", .value = "N", .help = "stop after N rows"},
    {0},
};

const struct option_spec raw_options[] = {
    {.name = "raw", .help = "return delete markers and what they mask too"},
    {0},
};

static hf_status read_versions(hf_scan_options *query, const struct invocation *call, hf_error *err)
{
    const char *text = option_text(call, "versions");
    uint64_t versions = text ? HF_ALL_VERSIONS : 1;
    if (text && strcasecmp(text, "all") != 0 &&
        (!hf_parse_u64(&versions, hf_bytes_of(text)) || versions == 0))
        return hf_fail(err, HF_EUSAGE, "--versions takes a number from 1 up, or all, not '%s'",
                       hf_show(hf_bytes_of(text)).text);
    query->versions = (uint32_t)HF_MIN(versions, HF_ALL_VERSIONS);
    return HF_OK;
}

static hf_status read_row_arguments(hf_selection *selection, struct invocation *call, hf_error *err)
{
    hf_bytes row;
    HF_TRY(typed_row(&row, call, "ROW", call->args[1], err));
    if (row.len == 0)
        return hf_fail(err, HF_EUSAGE, "ROW is empty, and HBase has no such row");
    HF_TRY(hf_selection_set_row(selection, row, &call->arena, err));
    hf_column *columns =
        hf_arena_array(&call->arena, selection->column_count + call->arg_count, sizeof *columns);
    if (!columns)
        return hf_fail_memory(err);
    for (size_t i = 0; i < selection->column_count; i++)
        columns[i] = selection->columns[i];
    selection->columns = columns;
    for (size_t i = FIRST_COLUMN_ARGUMENT; i < call->arg_count; i++)
        HF_TRY(typed_column(&columns[selection->column_count++], call, call->args[i], err));
    return HF_OK;
}

hf_status read_scan_options(hf_scan_options *options, uint64_t *limit, struct invocation *call,
                            hf_error *err)
{
    *options = (hf_scan_options){
        .size = sizeof *options, .raw = option_given(call, "raw"), .has_now = true};
    HF_TRY(read_now(&options->now_ms, call, err));
    HF_TRY(read_versions(options, call, err));
    return read_selection(&options->selection, limit, call, err);
}

/* The message gets the line of the filter, and under it a mark at the place. */
static void point_at_mistake(struct invocation *call, hf_bytes text, hf_error *err)
{
    size_t at = HF_MIN((size_t)err->offset, text.len), start = at - HF_MIN(at, SHOWN_AROUND);
    size_t end = HF_MIN(start + 2 * SHOWN_AROUND, text.len), character = 1;
    while (start > 0 && (text.ptr[start] & 0xC0) == 0x80)
        start--;
    while (end < text.len && (text.ptr[end] & 0xC0) == 0x80)
        end++;
    for (size_t i = 0; i < at; i++)
        character += (text.ptr[i] & 0xC0) != 0x80;
    hf_buffer shown = {0};
    hf_buffer_append_text(&shown, start ? "..." : "");
    hf_escape_controls(&shown, hf_bytes_at(text.ptr + start, at - start));
    int indent = (int)text_width(hf_buffer_bytes(&shown));
    hf_escape_controls(&shown, hf_bytes_at(text.ptr + at, end - at));
    hf_buffer_printf(&shown, "%s\n  %*s^", end < text.len ? "..." : "", indent, "");
    call->excerpt = keep_text(call, &shown);
    err->offset = -1;
    hf_error_prefix(err, "character %zu", character);
}

static hf_status read_filter(const hf_filter **filter, struct invocation *call, hf_error *err)
{
    size_t position = 0;
    const char *text = option_next(call, "filter", &position);
    if (text && option_next(call, "filter", &position))
        return hf_fail_fix(err, HF_EUSAGE, "join the filters with AND or OR",
                           "--filter is given twice");
    hf_status status =
        text ? hf_filter_parse(filter, hf_bytes_of(text), true, &call->arena, err) : HF_OK;
    if (status == HF_EUSAGE && err->offset >= 0)
        point_at_mistake(call, hf_bytes_of(text), err);
    return about_option(status, "filter", err);
}

static hf_status read_request(hf_scan_options *options, struct query_request *request,
                              struct invocation *call, hf_error *err)
{
    HF_TRY(read_scan_options(options, &request->cell_limit, call, err));
    hf_as_of as_of;
    HF_TRY(read_as_of(&as_of, call, err));
    options->has_as_of = as_of.is_set;
    options->as_of = as_of.time;
    options->gaps = as_of.gaps;
    options->allow_gaps = !as_of.refuses_gaps;
    options->reversed = option_given(call, "reverse");
    HF_TRY(option_number(&request->row_limit, call, "limit-rows", 0, INT64_MAX, err));
    if (call->arg_count > 1)
        HF_TRY(read_row_arguments(&options->selection, call, err));
    return read_typed_columns(&request->style, call, err);
}

hf_status open_query(struct query_request *request, struct invocation *call,
                     enum catalog_search search, hf_error *err)
{
    *request = (struct query_request){.row_limit = NO_LIMIT};
    hf_scan_options options;
    const hf_filter *filter = NULL;
    HF_TRY(read_filter(&filter, call, err));
    HF_TRY(settle_catalog_early(call, search, err));
    HF_TRY(read_request(&options, request, call, err));
    HF_TRY(narrow_to_part(&options.selection.rows, call, err));
    hf_open_options how = {.rows = options.selection.rows, .selection = &options.selection};
    HF_TRY(open_dataset(&request->dataset, call, 0, how, err));
    const hf_dataset *dataset = request->dataset;
    HF_TRY(settle_catalog(call, dataset, search, err));
    request->style.raw_keys = dataset->order == HF_ORDER_RAW;
    request->style.keeps_values = hf_filter_replaces_values(filter);
    HF_TRY(hf_query_for_scan(&request->query, dataset, &options, &call->arena, err));
    request->query.filter = filter;
    HF_TRY(read_key_ranges(&request->query, call, dataset, err));
    return hf_query_plan(&request->query, dataset, &call->arena, err);
}

hf_status open_cell_query(struct query_request *request, struct invocation *call, hf_error *err)
{
    request->dataset = NULL;
    if (call->arg_count > 1 && option_given(call, "key"))
        return hf_fail_fix(err, HF_EUSAGE, "name columns with --column",
                           "ROW and --key exclude each other");
    HF_TRY(open_query(request, call, search_for_cells(call), err));
    request->style.catalog = catalog_for_cells(call);
    return read_cell_format(&request->style, call, HF_FORMAT_TABLE, err);
}
