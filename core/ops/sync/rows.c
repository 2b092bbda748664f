#include "core/ops/sync/rows.h"

#include "core/cell/tags.h"
#include "core/ops/sync/marks.h"
#include "core/sort/sort.h"
#include "core/time/timestamp.h"
#include "core/view/read.h"

/* Reading past this many cells costs about as much as a seek. */
#define CELLS_PER_SEEK 1000
#define ROWS_PER_CLOCK_READING 256
#define NO_MARKER UINT64_MAX
/* A visibility label as text, which replication writes. */
#define TAG_VISIBILITY_TEXT 7

typedef struct {
    const hf_row_sender *sender;
    hf_query query;
    hf_policies policies;
    bool stopped; /* by the visitor, before the query's end */

    /* The row under way. */
    bool in_row, shows_cells, unstable;
    hf_mark_kind kind;
    uint64_t oldest_marker; /* its sequence id */
    uint64_t withheld;
    int64_t expiry;
    hf_held_cell masked; /* the last masked Put */
    hf_buffer key, digest;

    /* Of marked rows. */
    hf_cursor *marks;
    hf_batch waiting; /* the first is due; none is at the end */
    size_t skipped;
    hf_buffer start, stop;

    /* Of a range. */
    uint64_t row_count;
    int64_t deadline_ms;
    hf_buffer *rest;
} reading;

static void begin_row(reading *read, hf_bytes row, hf_mark_kind kind)
{
    hf_document_begin(read->sender->document, row);
    read->in_row = true;
    read->kind = kind;
    read->shows_cells = read->unstable = read->masked.present = false;
    read->oldest_marker = NO_MARKER;
    read->withheld = 0;
    read->expiry = HF_NEVER;
}

static bool continues_row(const reading *read, const hf_cell *cell)
{
    return read->in_row &&
           hf_bytes_equal(cell->key.row, hf_buffer_bytes(&read->sender->document->row));
}

/* Malformed tags may hide a label. */
static bool is_protected(hf_bytes tags)
{
    for (hf_tag tag; hf_tags_next(&tag, &tags);) {
        if (tag.type == HF_TAG_ACL || tag.type == HF_TAG_VISIBILITY ||
            tag.type == TAG_VISIBILITY_TEXT)
            return true;
    }
    return tags.len > 0;
}

/* The rules have chosen the version already, so no older one takes the place of a withheld one. */
static void take_shown_cell(reading *read, const hf_cell *cell)
{
    hf_document *document = read->sender->document;
    if (!document->shape->with_protected && is_protected(cell->tags)) {
        read->withheld++;
        return;
    }
    read->shows_cells = true;
    if (read->kind != HF_MARK_LISTED)
        hf_document_add(document, cell);
}

static hf_status take_cell(reading *read, const hf_judged_cell *judged, hf_error *err)
{
    const hf_cell *cell = judged->cell;
    if (read->sender->lists_expiries) {
        int64_t expiry = hf_next_expiry(judged, read->policies, read->query.now);
        read->expiry = HF_MIN(read->expiry, expiry);
    }
    if (judged->verdict.kind == HF_VERDICT_SHOWN) {
        read->unstable |=
            read->masked.present && hf_key_same_column(&read->masked.cell.key, &cell->key);
        take_shown_cell(read, cell);
    } else if (hf_type_is_marker(cell->key.type)) {
        read->oldest_marker = HF_MIN(read->oldest_marker, cell->seqid);
    } else if (judged->verdict.kind == HF_VERDICT_MASKED) {
        read->unstable |= cell->seqid > read->oldest_marker;
        return hf_hold_key(&read->masked, &cell->key, err);
    }
    return HF_OK;
}

/* HF_END if the row need not be sent. */
static hf_status watch_row(reading *read, const char *key, hf_error *err)
{
    json_t *watched = read->sender->known->watched;
    read->digest.len = 0;
    if (read->unstable || read->kind == HF_MARK_WATCHED)
        hf_sha256_hex(&read->digest, hf_buffer_bytes(&read->sender->document->json));
    const char *digest = hf_buffer_text(&read->digest);
    bool is_same =
        read->kind == HF_MARK_WATCHED &&
        hf_bytes_equal(hf_json_bytes(json_object_get(watched, key)), hf_bytes_of(digest));
    if (read->digest.failed ||
        (read->unstable && json_object_set_new(watched, key, json_string(digest)) != 0))
        return hf_fail_memory(err);
    if (!read->unstable)
        json_object_del(watched, key);
    return is_same ? HF_END : HF_OK;
}

/* Brings the row's entries in both lists up to date. HF_END if it need not be sent. */
static hf_status remember_row(bool *was_known, reading *read, hf_error *err)
{
    hf_known_rows *known = read->sender->known;
    *was_known = false;
    if (!read->unstable && read->expiry == HF_NEVER &&
        json_object_size(known->watched) + json_object_size(known->expiries.rows) == 0)
        return HF_OK;
    read->key.len = 0;
    hf_escape(&read->key, hf_buffer_bytes(&read->sender->document->row));
    const char *key = hf_buffer_text(&read->key);
    HF_TRY(hf_buffer_check(&read->key, err));
    *was_known = !read->shows_cells && json_object_get(known->expiries.rows, key);
    HF_TRY(hf_expiries_set(&known->expiries, key, read->expiry, err));
    return watch_row(read, key, err);
}

hf_status hf_watch_refused_row(json_t *watched, hf_bytes row, hf_error *err)
{
    hf_buffer key = {0};
    hf_escape(&key, row);
    bool failed =
        json_object_set_new(watched, hf_buffer_text(&key), json_null()) != 0 || key.failed;
    hf_buffer_release(&key);
    return failed ? hf_fail_memory(err) : HF_OK;
}

static bool range_deletes_row(const reading *read)
{
    hf_range_deletions deletions = read->sender->deletions;
    return deletions == HF_DELETE_ALL || (deletions == HF_DELETE_WITH_MARKERS &&
                                          read->oldest_marker != NO_MARKER && read->withheld == 0);
}

static hf_status end_row(reading *read, hf_error *err)
{
    const hf_row_sender *sender = read->sender;
    hf_document *document = sender->document;
    read->in_row = false;
    if (read->kind == HF_MARK_LISTED && read->shows_cells)
        return HF_OK;
    HF_TRY(hf_document_end(document, err));
    bool was_known;
    hf_status status = remember_row(&was_known, read, err);
    if (status != HF_OK)
        return status == HF_END ? HF_OK : status;
    if (read->kind != HF_MARK_LISTED)
        *sender->withheld += read->withheld;
    if (!read->shows_cells && !read->marks && !was_known && !range_deletes_row(read))
        return HF_OK;
    return hf_bulk_add(sender->bulk, hf_buffer_bytes(&document->row),
                       hf_buffer_bytes(&document->id), hf_buffer_bytes(&document->json), err);
}

static reading begin_reading(const hf_row_sender *sender)
{
    return (reading){sender,
                     .query = {HF_READ_VISIBLE, sender->document->shape->selection,
                               .now = hf_time_now(HF_TIME_MS)},
                     .policies = hf_schema_policies(sender->table->schema)};
}

static void end_reading(reading *read)
{
    hf_cursor_free(read->marks);
    hf_held_release(&read->masked);
    hf_buffer_release(&read->key);
    hf_buffer_release(&read->digest);
    hf_buffer_release(&read->start);
    hf_buffer_release(&read->stop);
}

/* ---- A range ---- */

static hf_status visit_range(const hf_judged_cell *judged, void *state, hf_error *err)
{
    reading *read = state;
    hf_bytes row = judged->cell->key.row;
    if (!continues_row(read, judged->cell)) {
        if (read->in_row)
            HF_TRY(end_row(read, err));
        if (++read->row_count % ROWS_PER_CLOCK_READING == 0 &&
            hf_time_now(HF_TIME_MS) >= read->deadline_ms) {
            hf_buffer_set(read->rest, row);
            return HF_END;
        }
        begin_row(read, row, HF_MARK_TOUCHED);
    }
    return take_cell(read, judged, err);
}

hf_status hf_send_rows(hf_buffer *rest, const hf_row_sender *sender, hf_bytes start,
                       int64_t deadline_ms, hf_error *err)
{
    reading read = begin_reading(sender);
    read.deadline_ms = deadline_ms;
    read.rest = rest;
    rest->len = 0;
    hf_buffer_set(&read.start, start);
    read.query.selection.rows.start = hf_buffer_bytes(&read.start);
    hf_status status = hf_buffer_check(&read.start, err);
    if (status == HF_OK)
        status = hf_dataset_explain(sender->table, &read.query, visit_range, &read, err);
    if (status == HF_OK && read.in_row)
        status = end_row(&read, err);
    end_reading(&read);
    return status < 0 ? status : hf_buffer_check(rest, err);
}

/* ---- Marked rows ---- */

static hf_bytes due_row(const reading *read)
{
    return read->waiting.cells[0].key.row;
}

static void begin_due_row(reading *read)
{
    begin_row(read, due_row(read), (hf_mark_kind)read->waiting.cells[0].key.timestamp);
    read->skipped = 0;
}

static hf_status fetch_marks(reading *read, hf_error *err)
{
    hf_status status = hf_cursor_next_batch(&read->waiting, read->marks, err);
    if (status != HF_OK)
        read->waiting.count = 0;
    return status < 0 ? status : HF_OK;
}

static hf_status end_due_row(reading *read, hf_error *err)
{
    HF_TRY(end_row(read, err));
    hf_bytes row = hf_buffer_bytes(&read->sender->document->row);
    while (read->waiting.count > 0 && hf_bytes_equal(due_row(read), row)) {
        read->waiting.cells++;
        if (--read->waiting.count == 0)
            HF_TRY(fetch_marks(read, err));
    }
    return HF_OK;
}

/* Ends the row under way, and the marked rows before `stop` (if not empty), which have no cells. */
static hf_status pass_marks(reading *read, hf_bytes stop, hf_error *err)
{
    if (read->in_row)
        HF_TRY(end_due_row(read, err));
    while (read->waiting.count > 0 &&
           (stop.len == 0 || hf_bytes_compare(due_row(read), stop) < 0)) {
        begin_due_row(read);
        HF_TRY(end_due_row(read, err));
    }
    return HF_OK;
}

static hf_status visit_marked(const hf_judged_cell *judged, void *state, hf_error *err)
{
    reading *read = state;
    hf_bytes row = judged->cell->key.row;
    if (row.len == 0)
        return hf_fail(err, HF_EDATA, "a cell has an empty row key, which HBase cannot hold");
    if (!continues_row(read, judged->cell)) {
        HF_TRY(pass_marks(read, row, err));
        if (read->waiting.count == 0 || !hf_bytes_equal(due_row(read), row)) {
            read->stopped = read->waiting.count == 0 || ++read->skipped > CELLS_PER_SEEK;
            return read->stopped ? HF_END : HF_OK;
        }
        begin_due_row(read);
    }
    return take_cell(read, judged, err);
}

/* Reads from the due row on, for as long as the marks lie close together. */
static hf_status read_stretch(reading *read, hf_error *err)
{
    const hf_dataset *table = read->sender->table;
    hf_bytes last = read->waiting.cells[read->waiting.count - 1].key.row;
    hf_buffer_set(&read->start, due_row(read));
    hf_buffer_set(&read->stop, last);
    hf_buffer_append_byte(&read->stop, 0);
    HF_TRY(hf_buffer_check(&read->start, err));
    HF_TRY(hf_buffer_check(&read->stop, err));
    hf_selection *selection = &read->query.selection;
    selection->row = hf_buffer_bytes(&read->start);
    selection->one_row = hf_bytes_equal(last, selection->row);
    selection->rows = (hf_row_range){selection->row, hf_buffer_bytes(&read->stop)};
    const hf_region *region = hf_dataset_region_of(table, selection->row);
    if (region)
        selection->rows = hf_row_range_intersect(selection->rows, region->rows);
    read->stopped = false;
    HF_TRY(hf_dataset_explain(table, &read->query, visit_marked, read, err));
    return read->stopped ? HF_OK : pass_marks(read, selection->rows.stop, err);
}

hf_status hf_send_marked_rows(const hf_row_sender *sender, hf_cursor *marks, hf_error *err)
{
    reading read = begin_reading(sender);
    HF_TRY(hf_cursor_sort(&read.marks, sender->table->context, marks, HF_ORDER_CELL, err));
    hf_status status = fetch_marks(&read, err);
    while (status == HF_OK && read.waiting.count > 0)
        status = read_stretch(&read, err);
    end_reading(&read);
    return status;
}
