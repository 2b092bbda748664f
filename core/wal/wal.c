#include "core/wal/wal.h"

#include <poll.h>

#include "core/wal/decoder.h"

#define MAGIC HF_LITERAL("PWAL")
#define TRAILER HF_LITERAL("\0\0\0\0LAWP")
/* Small enough to be decoded from the processor's cache. */
#define READ_SIZE (256 * HF_KIB)
#define LOOKS_AT_END 3
#define PAUSE_MS 50

struct hf_wal {
    hf_wal_decoder decoder;
    hf_buffer window;
    hf_bytes unread;  /* the end of the window */
    uint64_t fetched; /* how much of the file has been through the window */
    uint64_t decoded; /* where the header, the last whole entry or the trailer ends */
    bool closed, skips;
};

static hf_status source_holds(bool *holds, hf_source *source, uint64_t offset, hf_bytes mark,
                              hf_error *err)
{
    uint8_t found[8];
    *holds = false;
    if (offset > hf_source_size(source) || mark.len > hf_source_size(source) - offset)
        return HF_OK;
    HF_TRY(hf_source_read(source, offset, found, mark.len, err));
    *holds = hf_bytes_equal(hf_bytes_at(found, mark.len), mark);
    return HF_OK;
}

hf_status hf_source_is_wal(bool *is_wal, hf_source *source, hf_error *err)
{
    return source_holds(is_wal, source, 0, MAGIC, err);
}

hf_status hf_wal_create(hf_wal **out, hf_context *context, hf_error *err)
{
    *out = calloc(1, sizeof **out);
    if (!*out)
        return hf_fail_memory(err);
    (*out)->decoder.context = context;
    return HF_OK;
}

void hf_wal_narrow(hf_wal *wal, const char *table, hf_row_range rows, bool skips)
{
    wal->decoder.wanted_table = hf_bytes_of(table ? table : "");
    wal->decoder.wanted_rows = rows;
    wal->skips = skips && (rows.start.len || rows.stop.len);
}

/* HF_END if the source has no more. */
static hf_status fetch(hf_wal *wal, hf_source *source, hf_error *err)
{
    hf_context *context = wal->decoder.context;
    uint64_t size = hf_source_size(source);
    if (size <= wal->fetched)
        return HF_END;
    HF_TRY(hf_context_check(context, err));
    if (wal->unread.len / 2 > context->max_block_size)
        return hf_fail(err, HF_EDATA, "a length in it runs far past any cell's");
    /* Doubling keeps the attempts on one large cell few. */
    size_t count = (size_t)HF_MIN(size - wal->fetched, HF_MAX(READ_SIZE, wal->unread.len));
    if (wal->unread.len)
        memmove(wal->window.ptr, wal->unread.ptr, wal->unread.len);
    wal->window.len = wal->unread.len;
    uint8_t *room = hf_buffer_reserve(&wal->window, count);
    wal->unread = hf_buffer_bytes(&wal->window);
    if (!room)
        return hf_fail_memory(err);
    hf_source_expect(source, wal->fetched, size - wal->fetched);
    HF_TRY(hf_source_read(source, wal->fetched, room, count, err));
    wal->unread.len += count;
    wal->fetched += count;
    hf_progress_add(context, count);
    return HF_OK;
}

static hf_status decode_start(hf_wal *wal, hf_error *err)
{
    if (hf_bytes_starts_with(MAGIC, wal->unread))
        return HF_END;
    if (!hf_bytes_starts_with(wal->unread, MAGIC))
        return hf_fail_at(err, HF_EDATA, "wal.header", 0,
                          "this is no write-ahead log of HBase 0.96 or later");
    hf_bytes rest = hf_bytes_after(wal->unread, MAGIC.len);
    hf_status status = hf_wal_decode_header(&wal->decoder, &rest, err);
    if (status == HF_OK) {
        wal->unread = rest;
        wal->decoded = wal->fetched - rest.len;
    }
    return status;
}

/* The next entry in the window. The trailer gives HF_END, as a lack of bytes does. */
static hf_status decode(hf_wal *wal, hf_error *err)
{
    hf_status status = wal->decoded == 0 ? decode_start(wal, err) : HF_OK;
    if (status != HF_OK)
        return status;
    if (wal->skips && !wal->decoder.in_entry && !wal->decoder.has_dictionaries) {
        wal->unread =
            hf_bytes_after(wal->unread, hf_wal_skip(wal->unread, wal->decoder.wanted_rows));
        wal->decoded = wal->fetched - wal->unread.len;
    }
    if (!wal->decoder.in_entry && hf_bytes_starts_with(TRAILER, wal->unread)) {
        wal->closed = wal->unread.len == TRAILER.len;
        if (wal->closed)
            wal->decoded = wal->fetched;
        return HF_END;
    }
    HF_TRY(status = hf_wal_decode_entry(&wal->decoder, &wal->unread, err));
    if (status == HF_OK) {
        wal->decoder.entry.offset = wal->decoded;
        wal->decoded = wal->fetched - wal->unread.len;
    }
    return status;
}

/* An open log may stop anywhere, but in one with a trailer that is damage. */
static hf_status check_ending(const hf_wal *wal, hf_source *source, hf_error *err)
{
    bool has_trailer = false;
    if (wal->decoded < wal->fetched && wal->fetched >= TRAILER.len)
        HF_TRY(source_holds(&has_trailer, source, wal->fetched - TRAILER.len, TRAILER, err));
    if (has_trailer)
        return hf_fail_at(err, HF_EDATA, "wal.truncated", wal->decoded,
                          "the log was closed, but this entry runs past its end");
    return HF_END;
}

hf_status hf_wal_next(const hf_wal_entry **entry, hf_wal *wal, hf_source *source, hf_error *err)
{
    *entry = &wal->decoder.entry;
    hf_status status;
    while ((status = decode(wal, err)) == HF_END && !wal->closed) {
        status = fetch(wal, source, err);
        if (status != HF_OK)
            break;
    }
    if (status == HF_END) {
        status = check_ending(wal, source, err);
    } else if (hf_is_data_fault(status) && wal->decoded > 0) {
        hf_error_prefix(err, "damaged log entry");
        hf_error_locate(err, NULL, (int64_t)wal->decoded);
        err->id = "wal.entry";
    }
    return hf_in_file(status, hf_source_path(source), err);
}

bool hf_wal_is_closed(const hf_wal *wal)
{
    return wal->closed;
}

static bool ends_inside_entry(const hf_wal *wal)
{
    bool in_trailer =
        wal->decoded > 0 && !wal->decoder.in_entry && hf_bytes_starts_with(TRAILER, wal->unread);
    return wal->decoded < wal->fetched && !in_trailer;
}

static hf_status visit_entries(hf_wal *wal, const char *path, hf_wal_visitor *visit, void *state,
                               hf_error *err)
{
    hf_source *source;
    HF_TRY(hf_source_open_growing(&source, wal->decoder.context, path, err));
    const hf_wal_entry *entry;
    hf_status status;
    while ((status = hf_wal_next(&entry, wal, source, err)) == HF_OK &&
           (!visit || (status = visit(entry, state, err)) == HF_OK))
        continue;
    hf_source_free(source);
    return status;
}

hf_status hf_wal_read_on(hf_wal *wal, const char *path, bool is_finished, hf_wal_visitor *visit,
                         void *state, hf_error *err)
{
    /* A server begins the next log a moment before it finishes the last. */
    for (int look = 0; look < LOOKS_AT_END; look++) {
        poll(NULL, 0, look * PAUSE_MS);
        HF_TRY(visit_entries(wal, path, visit, state, err));
        if (!is_finished || !ends_inside_entry(wal))
            return HF_OK;
    }
    return hf_in_file(hf_fail_at(err, HF_EDATA, "wal.truncated", wal->decoded,
                                 "HBase has finished this log, but it ends inside an entry"),
                      path, err);
}

void hf_wal_free(hf_wal *wal)
{
    if (!wal)
        return;
    hf_wal_decoder_release(&wal->decoder);
    hf_buffer_release(&wal->window);
    free(wal);
}

struct wal_cursor {
    hf_cursor cursor;
    hf_wal *wal;
    hf_source *source;
    hf_wal_options options;
};

static hf_status next_batch(hf_cursor *self, hf_batch *batch, hf_error *err)
{
    struct wal_cursor *log = (struct wal_cursor *)self;
    const hf_wal_entry *entry;
    hf_status status = hf_wal_next(&entry, log->wal, log->source, err);
    if (status == HF_END && log->options.unfinished)
        *log->options.unfinished = log->wal->fetched - log->wal->decoded;
    const char *table = log->options.table;
    if (status == HF_OK && (!table || hf_bytes_equal(entry->table, hf_bytes_of(table))))
        *batch = (hf_batch){.cells = entry->cells,
                            .count = entry->count,
                            .path = hf_source_path(log->source),
                            .offset = (int64_t)entry->offset};
    return status;
}

static void free_cursor(hf_cursor *self)
{
    struct wal_cursor *log = (struct wal_cursor *)self;
    hf_wal_free(log->wal);
    hf_source_free(log->source);
    free(log);
}

hf_status hf_wal_cursor(hf_cursor **out, hf_context *context, hf_source *source,
                        const hf_wal_options *options, hf_error *err)
{
    static const hf_cursor_ops ops = {next_batch, free_cursor};
    struct wal_cursor *log = calloc(1, sizeof *log);
    *out = NULL;
    if (!log || hf_wal_create(&log->wal, context, err) < 0) {
        free(log);
        hf_source_free(source);
        return hf_fail_memory(err);
    }
    log->cursor.ops = &ops;
    log->source = source;
    if (options)
        log->options = *options;
    *out = &log->cursor;
    return HF_OK;
}
