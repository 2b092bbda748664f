#include "cli/commands/scan/answer.h"

#include "core/view/region_scan.h"
#include "core/view/render.h"

struct answering {
    struct query_request request;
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

/* On one thread, so that nothing is read beyond a limit. */
static hf_status print_from_cursor(struct answering *work, hf_error *err)
{
    const struct query_request *request = &work->request;
    hf_cursor *cursor;
    const hf_scan_options *options = &request->options;
    const hf_selection *rows = &options->selection;
    HF_TRY(rows->one_row && rows->row.len
               ? hf_dataset_get(&cursor, request->dataset, rows->row, options, err)
               : hf_dataset_scan(&cursor, request->dataset, options, err));
    HF_TRY(hf_cursor_rewrite(&cursor, cursor, cut_at_row_limit, work, NULL, err));
    HF_TRY(hf_cursor_limit(&cursor, cursor, request->cell_limit, err));
    hf_status status = cell_printer_drain(work->printer, cursor, err);
    hf_cursor_free(cursor);
    return status;
}

static hf_status answer(struct answering *work, struct invocation *call, hf_error *err)
{
    static const hf_render_plan plan = {format_cells, emit_cells};
    struct query_request *request = &work->request;
    HF_TRY(open_query(request, call, err));
    HF_TRY(cell_printer_create(&work->printer, call, &request->style, err));
    const hf_selection *selection = &request->query.selection;
    bool in_parts = !selection->one_row && request->cell_limit == NO_LIMIT &&
                    request->row_limit == NO_LIMIT &&
                    !hf_scan_runs_past_regions(request->dataset, selection);
    HF_TRY(in_parts ? hf_dataset_render(request->dataset, &request->query, &plan, work, err)
                    : print_from_cursor(work, err));
    HF_TRY(cell_printer_finish(work->printer, err));
    report_gaps(call, request->options.gaps);
    return HF_OK;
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
