/* What checking one file finds out: enough to predict its load without reading it again. */
#ifndef HF_OPS_VERIFY_FILE_SUMMARY_H
#define HF_OPS_VERIFY_FILE_SUMMARY_H

#include "core/cell/selection.h"
#include "core/codec/compression.h"
#include "core/findings/finding_list.h"
#include "core/hfile/encoding/encoding.h"
#include "core/hfile/format/bloom.h"
#include "core/io/io.h"

typedef enum {
    HF_FILE_FOREIGN,    /* it does not end with a version: empty, cut short or no HFile */
    HF_FILE_NO_TRAILER, /* it does, but the trailer is broken */
    HF_FILE_UNOPENED,   /* what a reader loads on opening it is broken */
    HF_FILE_LOCKED,     /* its key, dictionary or codec is lacking; checksums were verified */
    HF_FILE_OPENED,
} hf_file_state;

/* The earliest of HBase's steps that fails on a value of the file info, or for want of one. */
typedef enum {
    HF_INFO_PARSES,
    HF_INFO_STOPS_RARELY, /* only beside certain files, or under certain settings */
    HF_INFO_STOPS_COMPACTIONS,
    HF_INFO_STOPS_UNSPLIT, /* a store, unless a split has written the value anew */
    HF_INFO_STOPS_STORE,
    HF_INFO_STOPS_SPLIT,  /* and a store */
    HF_INFO_STOPS_READER, /* and so everything */
} hf_info_fault;

/* What the cells were seen to hold. */
typedef struct {
    uint64_t cells, puts, markers, family_markers;
    int64_t min_ts, max_ts;      /* meaningless without cells */
    int64_t earliest_put_ts;     /* INT64_MAX without a Put */
    int64_t earliest_tag_expiry; /* INT64_MAX without a TTL tag */
    uint64_t max_seqid, max_tags_length;
    uint64_t most_row_bytes;
    uint64_t most_versions; /* cells of one column */
} hf_cell_totals;

/* For each MOB file that cells refer to, the first such cell; in order of the files' names. */
typedef HF_ARRAY(hf_cell) hf_mob_references;

/* Copies the cell into the arena, if it refers to a MOB file that is not listed yet. */
hf_status hf_mob_references_add(hf_mob_references *references, const hf_cell *cell, hf_arena *arena,
                                hf_error *err);

typedef struct {
    /* Given by the caller, who keeps them alive. */
    const char *path;
    hf_entry entry;

    bool known;    /* the rest came from elsewhere, so it needs no check */
    bool reported; /* its findings are in a report */

    hf_file_state state;
    /* From the trailer and the file info, as far as they could be read. */
    unsigned major, minor;
    hf_bytes comparator;
    hf_compression compression;
    hf_encoding encoding;
    hf_order order;
    bool encrypted;
    bool for_bulk_load;    /* it has BULKLOAD_TIMESTAMP */
    int64_t bulkload_time; /* INT64_MAX without one */
    bool keeps_seqids;     /* it has SKIP_RESET_SEQ_ID */
    bool historical;
    hf_bloom_kind bloom; /* as the file info names it */
    hf_bytes compaction_event;
    hf_info_fault info_fault;
    uint64_t declared_cells;
    bool has_index, has_last_key; /* whatever their keys hold */
    /* The rows that the loader goes by: the index's first and the file info's last. */
    bool has_rows;
    hf_bytes first_row, last_row;
    bool stale_tail; /* the sidecar disagrees where the loader reads */

    hf_bytes family; /* of the first cell */
    hf_cell_totals totals;
    hf_bytes widest_row;
    bool complete;    /* every cell was read */
    bool undecodable; /* some data block gives no cells, even with its checksums aside */
    bool sorted;      /* no cell was out of order */

    hf_mob_references mob_references;
    hf_finding_list findings; /* its arena also holds the summary's text and bytes */
} hf_file_summary;

/* The cells that it holds, or failing that says it holds. */
static inline uint64_t hf_summary_cells(const hf_file_summary *file)
{
    return file->complete ? file->totals.cells : HF_MAX(file->totals.cells, file->declared_cells);
}

/* Whether it is an HFile or what is left of one, rather than a file of some other kind. */
static inline bool hf_summary_is_hfile(const hf_file_summary *file)
{
    return file->state != HF_FILE_FOREIGN ||
           hf_finding_list_find(&file->findings, "file.truncated");
}

/* Whether the span from its first row to its last has a part in these rows. */
static inline bool hf_summary_meets_rows(const hf_file_summary *file, hf_row_range rows)
{
    return file->has_rows && hf_bytes_compare(file->last_row, rows.start) >= 0 &&
           (!rows.stop.len || hf_bytes_compare(file->first_row, rows.stop) < 0);
}

/* Whether its cells can be read in order, as a merge needs. */
static inline bool hf_summary_is_mergeable(const hf_file_summary *file)
{
    return file->complete && file->sorted && file->has_rows && file->order == HF_ORDER_CELL &&
           !hf_finding_list_find(&file->findings, "family.mixed") &&
           !hf_finding_list_with(&file->findings, HF_IS_BAD_INDEX | HF_IS_BAD_TRAILER);
}

/* Whether this release of HBase no longer reads its version. */
bool hf_summary_is_too_old(const hf_file_summary *file, unsigned release);

/* Whether that release fails to open it as a store file, so that its region stays closed. */
bool hf_summary_stops_a_store(const hf_file_summary *file, unsigned release);

/* Whether HBase's scanner fails on it. That takes a wrong checksum in its stride. */
bool hf_summary_stops_a_scan(const hf_file_summary *file);

/* Whether the loader fails to rewrite it in halves. */
static inline bool hf_summary_stops_a_split(const hf_file_summary *file)
{
    return !file->sorted || file->info_fault >= HF_INFO_STOPS_SPLIT ||
           hf_summary_stops_a_scan(file);
}

/* Leaves what the caller gave. */
void hf_summary_release(hf_file_summary *file);

#endif
