/*
 * The edits of a table that are only in its write-ahead logs. A cell is unflushed if its sequence
 * id is above that of every file in its store.
 *
 * The files are listed first, and the logs are read afterwards, lately archived ones included. A
 * flush in between then loses nothing: its edits count as unflushed, and their log is still read.
 */
#ifndef HF_DATASET_LOGS_UNFLUSHED_H
#define HF_DATASET_LOGS_UNFLUSHED_H

#include "core/dataset/logs/id_set.h"
#include "core/dataset/logs/wal_files.h"

/* Adds those of these rows to the dataset as extra cells. The selection is borrowed, or NULL. */
hf_status hf_unflushed_read_once(hf_dataset *dataset, const hf_selection *selection,
                                 hf_row_range rows, hf_error *err);

/* What follows is for keeping up with a live table. */

typedef struct hf_unflushed hf_unflushed;

/* `log_root` holds WALs and oldWALs; NULL reads only recovered edits. Both are borrowed. */
hf_status hf_unflushed_create(hf_unflushed **out, const char *log_root,
                              const hf_selection *selection, hf_error *err);
/*
 * Reads what the logs have gained, and replaces the dataset's extra cells, which last until the
 * next call. The dataset may be a later opening of the table. *saw_event is set if a flush, a load
 * or the like was logged, after which the files may differ; otherwise it is left alone.
 * After HF_TABLE_CHANGING, open the table again.
 */
hf_status hf_unflushed_update(bool *saw_event, hf_unflushed *unflushed, hf_dataset *dataset,
                              hf_error *err);
/* Adds the ids of the entries that were read for a region of that dataset, from about `from` on. */
hf_status hf_unflushed_ids(hf_id_set *ids, const hf_unflushed *unflushed, size_t region,
                           int64_t from, hf_error *err);
void hf_unflushed_free(hf_unflushed *unflushed);

#endif
