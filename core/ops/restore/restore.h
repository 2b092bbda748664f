/* The least load that makes a default scan of a table show what a source shows. */
#ifndef HF_OPS_RESTORE_RESTORE_H
#define HF_OPS_RESTORE_RESTORE_H

#include "core/ops/write/destination.h"
#include "core/view/loaded_table.h"

/* What becomes of a column. */
typedef enum {
    HF_CHANGE_REPLACED,
    HF_CHANGE_ADDED,
    HF_CHANGE_REMOVED,
    HF_CHANGE_TIMESTAMP, /* it has the value, and gets the source's timestamp too */
    HF_CHANGE_PINNED,    /* it is right, but a flush or a compaction would change that */
} hf_change_kind;

#define HF_CHANGE_KIND_COUNT (HF_CHANGE_PINNED + 1)
#define HF_EXAMPLES_PER_KIND 3

/* A cell whose type is 0 is absent. Values are cut. */
typedef struct {
    hf_key column; /* of the Put, or else of the first marker */
    hf_cell before, after;
} hf_restore_example;

/* Cells of the load that deserve a word, with the first of them. */
typedef struct {
    uint64_t count;
    hf_key first;
} hf_restore_remark;

typedef struct {
    uint64_t rows, columns[HF_CHANGE_KIND_COUNT];
    uint64_t puts, markers;
    hf_restore_example examples[HF_CHANGE_KIND_COUNT][HF_EXAMPLES_PER_KIND];
    hf_restore_remark restamped;      /* Puts that could not keep the source's timestamp */
    hf_restore_remark future_puts;    /* that a client's Put would lose to */
    hf_restore_remark future_markers; /* plain ones */
} hf_restore_totals;

static inline uint64_t hf_restore_changes(const hf_restore_totals *totals)
{
    uint64_t count = 0;
    for (hf_change_kind kind = 0; kind < HF_CHANGE_PINNED; kind++)
        count += totals->columns[kind];
    return count;
}

/* Fill in the first part of {0}, run it, and release it. All that it points to is borrowed. */
typedef struct {
    /* With a load, the restore is for the table after it, and mends only what that touches. */
    hf_loaded_table table;
    const hf_dataset *source;
    hf_as_of as_of; /* of the source */
    /* Its times pick the columns in which either side shows a cell of those times. */
    hf_selection selection;
    uint64_t limit; /* unless 0, it ends with the row in which so many columns have changed */
    int64_t now;
    bool ignores_timestamps; /* a column that has the right value is left alone */
    bool accepts_gaps;       /* otherwise a compaction's gap is a failure */

    /* With neither of these, it only counts. */
    const hf_destination *to;
    hf_status (*take)(const hf_cell *cells, size_t count, void *state, hf_error *err);
    void *state;

    hf_restore_totals totals;
    bool is_needed; /* if not, nothing was written, and what `take` got is to be dropped */
    hf_staging_summary written;
    hf_arena arena;
} hf_restore;

/* Call it first: it fails on what can be told of the sides before their cells are compared. */
hf_status hf_restore_check_sides(const hf_restore *restore, hf_error *err);
/* Both sides are read whole, or it fails. So it does, with HF_EDATA, if no load can do it. */
hf_status hf_restore_run(hf_restore *restore, hf_error *err);
void hf_restore_release(hf_restore *restore);

/* Narrows the selection to the rows and families of table.load. */
hf_status hf_restore_select_load(hf_restore *restore, hf_error *err);

/* The two default scans, of the table and of the source, that a restore compares. */
hf_query hf_restore_query(const hf_restore *restore, hf_row_range rows, bool of_source);
/* Whether a default scan shows any cell. */
hf_status hf_shows_any(bool *shows, const hf_dataset *dataset, const hf_query *query,
                       hf_error *err);

#endif
