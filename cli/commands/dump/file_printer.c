#include "cli/commands/dump/file_printer.h"

#include <sys/stat.h>

#include "cli/commands/dump/salvage_report.h"
#include "cli/options/options.h"
#include "cli/options/select.h"
#include "cli/output/output.h"
#include "core/base/number.h"
#include "core/hfile/read/scan.h"
#include "core/wal/wal.h"

struct scanned_files {
    const struct file_printing *printing;
    const struct file_list *files;
    struct found_log {
        bool found;
        hf_source *spooled; /* a pipe cannot be opened twice */
    } * logs;
};

struct lines {
    hf_buffer text;
    uint64_t count;
};

/* A log fails here, so that the scan comes back with it when its turn has come. */
static hf_status open_file(hf_reader **out, size_t file, void *owner, hf_error *err)
{
    const struct scanned_files *scanned = owner;
    hf_context *context = scanned->printing->call->context;
    const char *path = scanned->files->paths.items[file];
    struct found_log *log = &scanned->logs[file];
    hf_source *source;
    HF_TRY(hf_source_open(&source, context, path, err));
    hf_status status = hf_source_is_wal(&log->found, source, err);
    if (status == HF_OK && !log->found)
        return hf_reader_from_source(out, context, source, err);

    struct stat kind;
    if (log->found && !hf_path_is_remote(path) &&
        (stat(path, &kind) != 0 || !S_ISREG(kind.st_mode)))
        log->spooled = source;
    else
        hf_source_free(source);
    return status < 0 ? status : hf_fail(err, HF_EUNSUPPORTED, "a write-ahead log");
}

static void begin_lines(const hf_scan_part *part, void *owner)
{
    struct lines *lines = part->output;
    (void)owner;
    lines->text.len = 0;
    lines->count = 0;
}

static hf_status format_lines(const hf_scan_part *part, hf_batch *batch, void *owner, hf_error *err)
{
    const struct scanned_files *scanned = owner;
    struct lines *lines = part->output;
    hf_cell_style style = scanned->printing->style;
    style.raw_keys = part->reader->order == HF_ORDER_RAW;
    lines->count += batch->count;
    return hf_format_batch(&lines->text, &style, batch, err);
}

static void release_lines(void *output)
{
    hf_buffer_release(&((struct lines *)output)->text);
}

static hf_bytes first_lines(hf_bytes text, uint64_t count)
{
    size_t end = 0;
    for (; count > 0 && end < text.len; end++)
        count -= text.ptr[end] == '\n';
    return hf_bytes_at(text.ptr, end);
}

static hf_status print_lines(struct file_printing *printing, const struct lines *lines,
                             hf_error *err)
{
    hf_bytes text = hf_buffer_bytes(&lines->text);
    uint64_t count = HF_MIN(lines->count, printing->cells_left);
    printing->cells_left -= count;
    return cell_printer_emit(printing->printer,
                             count < lines->count ? first_lines(text, count) : text, count, err);
}

/* Takes over the cursor. */
static hf_status print_cursor(struct file_printing *printing, hf_cursor *cursor, hf_order order,
                              hf_row_range rows, hf_error *err)
{
    hf_status status = HF_OK;
    hf_batch batch;
    while (status == HF_OK && printing->cells_left > 0 &&
           (status = hf_cursor_next_batch(&batch, cursor, err)) == HF_OK) {
        hf_selection_filter(&(hf_selection){.rows = rows}, order, &batch);
        hf_selection_filter(&printing->selection, order, &batch);
        batch.count = (size_t)HF_MIN(batch.count, printing->cells_left);
        printing->cells_left -= batch.count;
        status = cell_printer_print(printing->printer, &batch, err);
    }
    hf_cursor_free(cursor);
    return status == HF_END ? HF_OK : status;
}

static hf_status print_log(struct file_printing *printing, const char *path, struct found_log *log,
                           hf_error *err)
{
    struct invocation *call = printing->call;
    hf_source *source = log->spooled;
    log->spooled = NULL;
    if (!source)
        HF_TRY(hf_source_open_growing(&source, call->context, path, err));
    uint64_t unfinished = 0;
    hf_wal_options options = {.table = option_text(call, "table"), .unfinished = &unfinished};
    hf_cursor *cursor;
    HF_TRY(hf_wal_cursor(&cursor, call->context, source, &options, err));
    HF_TRY(print_cursor(printing, cursor, HF_ORDER_CELL, (hf_row_range){0}, err));
    if (unfinished)
        note(call, "%s: an entry that is still being written takes the last %s", path,
             hf_show_amount(unfinished, "byte").text);
    return HF_OK;
}

static hf_status print_parts(struct file_printing *printing, const struct scanned_files *scanned,
                             hf_scan *scan, hf_error *err)
{
    while (printing->cells_left > 0) {
        hf_scan_part part = {0};
        hf_status status = hf_scan_next(&part, scan, err);
        if (status == HF_END)
            break;
        if (status == HF_OK)
            status = print_lines(printing, part.output, err);
        else if (status == HF_EUNSUPPORTED && scanned->logs[part.file].found)
            status = print_log(printing, scanned->files->paths.items[part.file],
                               &scanned->logs[part.file], err);
        HF_TRY(report_and_go_on(printing->call, status, err));
    }
    return HF_OK;
}

hf_status print_files(struct file_printing *printing, const struct file_list *files, hf_error *err)
{
    struct invocation *call = printing->call;
    size_t count = files->paths.count;
    struct scanned_files scanned = {
        printing, files, .logs = hf_arena_array(&call->arena, count, sizeof *scanned.logs)};
    if (!scanned.logs)
        return hf_fail_memory(err);
    hf_row_range rows = printing->selection.rows;
    bool whole = !rows.start.len && !rows.stop.len && printing->cells_left == NO_LIMIT;
    hf_source_queue *ahead;
    HF_TRY(hf_source_queue_create(&ahead, call->context, files->paths.items, count, whole, err));
    hf_scan_plan plan = {.file_count = count,
                         .open = open_file,
                         .selection = &printing->selection,
                         .file_rows = files->rows.items,
                         .output_size = sizeof(struct lines),
                         .begin = begin_lines,
                         .consume = format_lines,
                         .release_output = release_lines};
    hf_scan *scan = NULL;
    hf_status status = hf_scan_create(&scan, call->context, &plan, &scanned, err);
    if (status == HF_OK)
        status = print_parts(printing, &scanned, scan, err);
    hf_scan_free(scan);
    hf_source_queue_free(ahead);
    for (size_t i = 0; i < count; i++)
        hf_source_free(scanned.logs[i].spooled);
    return status;
}

hf_status print_salvage(struct file_printing *printing, const struct file_list *files,
                        hf_error *err)
{
    struct invocation *call = printing->call;
    for (size_t i = 0; i < files->paths.count && printing->cells_left > 0; i++) {
        hf_salvage_account account = {0};
        hf_cursor *cursor;
        hf_status status =
            hf_salvage_open(&cursor, &account, call->context, files->paths.items[i], err);
        if (status == HF_OK)
            status = print_cursor(printing, cursor, account.order, files->rows.items[i], err);
        if (status == HF_OK)
            warn_of_losses(call, &account);
        hf_salvage_account_release(&account);
        HF_TRY(report_and_go_on(call, status, err));
    }
    return HF_OK;
}
