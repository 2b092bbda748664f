#include "cli/options/query.h"

#include <strings.h>

#include "cli/options/options.h"
#include "core/base/number.h"

#define FIRST_COLUMN_ARGUMENT 2

const struct option_spec query_options[] = {
    {.name = "versions", .value = "N|all", .help = "how many versions of a column to return (1)"},
    {.name = "now", .value = "T", .help = "the current time for TTLs, as a date or in ms"},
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
    HF_TRY(typed_bytes(&row, call, "ROW", call->args[1], err));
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
        HF_TRY(hf_column_parse_typed(&columns[selection->column_count++],
                                     hf_bytes_of(call->args[i]), &call->arena, err));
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

static hf_status read_request(struct query_request *request, struct invocation *call, hf_error *err)
{
    HF_TRY(read_scan_options(&request->options, &request->cell_limit, call, err));
    hf_as_of as_of;
    HF_TRY(read_as_of(&as_of, call, err));
    request->options.has_as_of = as_of.is_set;
    request->options.as_of = as_of.time;
    request->options.gaps = as_of.gaps;
    HF_TRY(option_number(&request->row_limit, call, "limit-rows", 0, INT64_MAX, err));
    if (call->arg_count > 1)
        HF_TRY(read_row_arguments(&request->options.selection, call, err));
    return read_cell_style(&request->style, call, HF_FORMAT_TABLE, err);
}

hf_status open_query(struct query_request *request, struct invocation *call, hf_error *err)
{
    *request = (struct query_request){.row_limit = NO_LIMIT};
    HF_TRY(read_request(request, call, err));
    const hf_selection *selection = &request->options.selection;
    hf_open_options how = {.rows = selection->rows, .selection = selection};
    HF_TRY(open_dataset(&request->dataset, call, 0, how, err));
    request->style.raw_keys = request->dataset->order == HF_ORDER_RAW;
    return hf_query_for_scan(&request->query, request->dataset, &request->options, &call->arena,
                             err);
}
