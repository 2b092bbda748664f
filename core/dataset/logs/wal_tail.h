/* One log, read as far as it has been written, and what it holds of a table's unflushed cells. */
#ifndef HF_DATASET_LOGS_WAL_TAIL_H
#define HF_DATASET_LOGS_WAL_TAIL_H

#include "core/dataset/logs/id_set.h"
#include "core/dataset/logs/log_cells.h"
#include "core/dataset/logs/wal_files.h"

/* What a log says of one region. An offset of 0 stands for none. */
typedef struct {
    hf_id_set ids;        /* of the entries since the region opened */
    uint64_t first_taken; /* the offset of the first entry with an unflushed cell */
    int64_t last_written_ms;
    uint64_t skip_before; /* the entries before this offset were discarded */
    /* Its last opening or closing. */
    uint64_t event_offset;
    int64_t event_id, event_ms;
    int64_t load_id; /* that of its last bulk load, or 0 */
} hf_logged_region;

/* {0}, with `path` and `name` from malloc, has read nothing yet. */
typedef struct {
    char *path, *name;
    int64_t modified_ms;
    int64_t next_begun_ms; /* when its writer began the next log that is known, or 0 */
    bool archived;
    bool is_recovered; /* it lies in the recovered.edits of `region`, a position in the table */
    size_t region;
    bool listed;    /* by the latest listing */
    bool finished;  /* it will gain nothing */
    bool saw_event; /* a marker of the table, such as that of a flush */
    bool has_news;  /* for hf_find_discarded */
    hf_wal *wal;

    hf_log_cells *cells;        /* NULL before the first */
    hf_logged_region **regions; /* for each region of the table, or NULL; NULL before the first */
    size_t region_count;
} hf_wal_tail;

/* What the readings of a table's logs share. */
typedef struct {
    const hf_dataset *table;
    const hf_selection *selection;
    bool keeps_in_memory, keeps_ids;
    atomic_size_t held;          /* bytes of cells in memory, unless it does */
    const hf_id_set *logged_ids; /* for each region, the recovered edits that a log has too */
} hf_tail_reading;

/* Reads on; safe on any thread. After HF_ENOTFOUND, it may be tried again under another path. */
hf_status hf_wal_tail_read(hf_wal_tail *tail, hf_tail_reading *reading, hf_error *err);
/* Drops the cells in memory that are in files now. */
void hf_wal_tail_drop_flushed(hf_wal_tail *tail, const hf_dataset *table);
/* Makes the next reading start over. Only each region's skip_before is kept. */
void hf_wal_tail_rewind(hf_wal_tail *tail);
void hf_wal_tail_release(hf_wal_tail *tail);

/* ---- discarded.c ---- */

/*
 * Rewinds the tails, which are in the order of their names, that took such edits, so that another
 * reading skips them; *rewound says whether any did. Fails with HF_TABLE_CHANGING if the logs know
 * of files that the table's listing missed.
 */
hf_status hf_find_discarded(bool *rewound, hf_wal_tail *tails, size_t count,
                            const hf_dataset *table, hf_error *err);

#endif
