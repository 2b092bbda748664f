#include "cli/options/query.h"

#include <strings.h>

#include "cli/options/options.h"
#include "cli/output/output.h"
#include "core/base/number.h"
#include "core/time/timestamp.h"
#include "core/view/region_scan.h"
#include "core/view/render.h"

#define FIRST_COLUMN_ARGUMENT 2

const struct option_spec query_options[] = {
    {.name = "versions", .value = "N|all", .help = "how many versions of a column to return (1)"},
    {.name = "now", .value = "T", .help = "judge TTLs at this date, or time in ms"},
    {0},
};

const struct option_spec raw_options[] = {
    {.name = "raw", .help = "return delete markers and what they mask too"},
    {0},
};

static hf_status read_versions(hf_query *query, const struct invocation *call, hf_error *err)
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

hf_status read_query(hf_query *query, uint64_t *limit, struct invocation *call, hf_error *err)
{
    *query = (hf_query){.mode = option_given(call, "raw") ? HF_READ_RAW : HF_READ_VISIBLE,
                        .now = hf_time_now(HF_TIME_MS)};
    const char *now = option_text(call, "now");
    if (now)
        HF_TRY(about_option(hf_time_parse(&query->now, hf_bytes_of(now), HF_TIME_MS, err), "now",
                            err));
    HF_TRY(read_versions(query, call, err));
    return read_selection(&query->selection, limit, call, err);
}

static hf_status read_request(struct request *request, struct invocation *call, hf_error *err)
{
    HF_TRY(read_query(&request->query, &request->cell_limit, call, err));
    HF_TRY(option_number(&request->row_limit, call, "limit-rows", 0, INT64_MAX, err));
    if (call->arg_count > 1)
        HF_TRY(read_row_arguments(&request->query.selection, call, err));
    return read_cell_style(&request->style, call, HF_FORMAT_TABLE, err);
}

/* Edits may have come along from other data. */
static bool is_edited(const struct workspace *workspace, hf_bytes family)
{
    for (size_t i = 0; workspace && i < workspace->edit_count; i++)
        if (hf_bytes_equal(workspace->edits[i].key.family, family))
            return true;
    return false;
}

/* HBase refuses these too. An empty answer would pass for an absent value. */
static hf_status check_families(const hf_selection *selection, const hf_schema *schema,
                                struct invocation *call, hf_error *err)
{
    for (size_t i = 0; i < selection->column_count; i++) {
        if (hf_schema_family(schema, selection->columns[i].family) ||
            is_edited(call->workspace, selection->columns[i].family))
            continue;
        hf_buffer names = {0};
        for (size_t j = 0; j < schema->family_count; j++)
            hf_buffer_printf(&names, "%s%s", j ? ", " : "", hf_show(schema->families[j].name).text);
        hf_error_set(err, HF_EUSAGE, NULL, -1, "the table has no family '%s'",
                     hf_show(selection->columns[i].family).text);
        hf_error_advise(err, "write FAMILY or FAMILY:QUALIFIER; it has %s",
                        keep_text(call, &names));
        return HF_EUSAGE;
    }
    return HF_OK;
}

hf_status open_query(struct request *request, struct invocation *call, hf_error *err)
{
    *request = (struct request){.row_limit = NO_LIMIT};
    HF_TRY(read_request(request, call, err));
    const hf_selection *selection = &request->query.selection;
    hf_dataset_options how = {.rows = selection->rows,
                              .logs = {HF_LOGS_IF_ANY, .selection = selection}};
    HF_TRY(open_dataset(&request->dataset, call, 0, &how, err));
    const hf_dataset *dataset = request->dataset;
    request->style.raw_keys = dataset->order == HF_ORDER_RAW;
    bool is_table =
        hf_layout_has_stores(dataset->layout) || (call->workspace && !call->workspace->path);
    if (is_table && dataset->schema)
        HF_TRY(check_families(selection, dataset->schema, call, err));
    return HF_OK;
}

struct answering {
    struct request request;
    struct cell_printer *printer;
    hf_held_cell last_row;
};

static hf_status format_cells(hf_buffer *out, const hf_batch *batch, void *owner, hf_error *err)
{
    return hf_format_batch(out, &((const struct answering *)owner)->request.style, batch, err);
}

static hf_status emit_cells(hf_bytes text, uint64_t count, void *owner, hf_error *err)
{
    return cell_printer_emit(((struct answering *)owner)->printer, text, count, err);
}

static hf_status cut_at_row_limit(hf_batch *batch, void *state, hf_error *err)
{
    struct answering *work = state;
    const hf_key *before = work->last_row.present ? &work->last_row.cell.key : NULL;
    for (size_t i = 0; i < batch->count; before = &batch->cells[i++].key) {
        if (before && hf_bytes_equal(before->row, batch->cells[i].key.row))
            continue;
        if (work->request.row_limit-- == 0) {
            batch->count = i;
            return HF_END;
        }
    }
    return hf_hold_key(&work->last_row, before, err);
}

/* One thread, so that nothing is read beyond the limit. */
static hf_status print_up_to_limit(struct answering *work, bool by_region, hf_error *err)
{
    const struct request *request = &work->request;
    hf_cursor *cursor;
    HF_TRY((by_region ? hf_dataset_scan_by_region : hf_dataset_read)(&cursor, request->dataset,
                                                                     &request->query, err));
    HF_TRY(hf_cursor_rewrite(&cursor, cursor, cut_at_row_limit, work, NULL, err));
    HF_TRY(hf_cursor_limit(&cursor, cursor, request->cell_limit, err));
    hf_status status = cell_printer_drain(work->printer, cursor, err);
    hf_cursor_free(cursor);
    return status;
}

static hf_status answer(struct answering *work, struct invocation *call, hf_error *err)
{
    static const hf_render_plan plan = {format_cells, emit_cells};
    struct request *request = &work->request;
    HF_TRY(open_query(request, call, err));
    HF_TRY(cell_printer_create(&work->printer, call, &request->style, err));
    bool by_region = hf_scan_runs_past_regions(request->dataset, &request->query.selection);
    HF_TRY(!by_region && request->cell_limit == NO_LIMIT && request->row_limit == NO_LIMIT
               ? hf_dataset_render(request->dataset, &request->query, &plan, work, err)
               : print_up_to_limit(work, by_region, err));
    return cell_printer_finish(work->printer, err);
}

hf_status print_answer(struct invocation *call, hf_error *err)
{
    struct answering work = {0};
    hf_status status = answer(&work, call, err);
    cell_printer_free(work.printer);
    hf_dataset_free(work.request.dataset);
    hf_held_release(&work.last_row);
    return status;
}
