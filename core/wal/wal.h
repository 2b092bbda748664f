/*
 * A write-ahead log, which may still be growing. It has no checksums and no marks to find a place
 * by, and its dictionaries are built along the way, so it is read from the start and damage ends
 * it.
 *
 *     file    "PWAL", delimited Header, entry*, and once it is closed 00 00 00 00 "LAWP"
 *     entry   delimited Key, then Key.cell_count cells
 *
 * Faults: wal.header, wal.entry, wal.truncated and wal.unsupported.
 */
#ifndef HF_WAL_WAL_H
#define HF_WAL_WAL_H

#include "core/cell/selection.h"
#include "core/io/io.h"

/* The family of the cells that mark a region's flushes, compactions and loads. They are no data. */
#define HF_WAL_MARKER_FAMILY HF_LITERAL("METAFAMILY")

/* One atomic change to one region. */
typedef struct {
    hf_bytes table;  /* "name" or "namespace:name" */
    hf_bytes region; /* the encoded name */
    uint64_t seqid;  /* which its cells take; it means nothing in another region */
    int64_t written_ms;
    hf_cell *cells; /* in the order written, which is not key order */
    size_t count;
    uint64_t offset;
} hf_wal_entry;

typedef struct hf_wal hf_wal;

/* Whether a file starts as a log does. */
hf_status hf_source_is_wal(bool *is_wal, hf_source *source, hf_error *err);

hf_status hf_wal_create(hf_wal **out, hf_context *context, hf_error *err);
/*
 * Lets it leave out the compressed values of other tables and rows and, with `skips`, whole entries
 * of other rows, but never a marker. The table and the rows are borrowed.
 */
void hf_wal_narrow(hf_wal *wal, const char *table, hf_row_range rows, bool skips);
/*
 * Lends the next whole entry until the next call. At HF_END, a log that is not closed may be asked
 * again with a later source of the same file, from hf_source_open_growing.
 */
hf_status hf_wal_next(const hf_wal_entry **entry, hf_wal *wal, hf_source *source, hf_error *err);
bool hf_wal_is_closed(const hf_wal *wal);

typedef hf_status hf_wal_visitor(const hf_wal_entry *entry, void *state, hf_error *err);
/*
 * Visits the entries that the file has gained; `visit` may be NULL. If its writer has finished with
 * it, it must not end inside an entry.
 */
hf_status hf_wal_read_on(hf_wal *wal, const char *path, bool is_finished, hf_wal_visitor *visit,
                         void *state, hf_error *err);
void hf_wal_free(hf_wal *wal);

typedef struct {
    const char *table; /* borrowed; NULL for the cells of every table */
    /* If not NULL, the end sets this to the size of a last entry that is not all there yet. */
    uint64_t *unfinished;
} hf_wal_options;

/* Every cell, markers too, a batch an entry. It takes over the source. options may be NULL. */
hf_status hf_wal_cursor(hf_cursor **out, hf_context *context, hf_source *source,
                        const hf_wal_options *options, hf_error *err);

#endif
