/*
 * Where a cluster's logs are. A server writes in WALs/SERVER, a directory that is renamed if the
 * server dies. A log whose edits are all flushed moves to oldWALs, and is deleted some time later.
 * A dead server's edits are dealt out to each region's recovered.edits.
 */
#ifndef HF_DATASET_LOGS_WAL_FILES_H
#define HF_DATASET_LOGS_WAL_FILES_H

#include "core/dataset/dataset.h"
#include "core/wal/wal.h"

#define HF_RECOVERED_EDITS "recovered.edits"

typedef struct {
    const char *path;
    const char *name; /* which it keeps when it moves */
    int64_t modified_ms;
    bool archived;
    int64_t next_begun_ms;   /* when its writer began the next log of the list, or 0 */
    const hf_region *region; /* whose recovered edits it holds; NULL for a server's log */
} hf_wal_file;

/* free(files.items) ends it. The texts lie in the arena that was given. */
typedef HF_ARRAY(hf_wal_file) hf_wal_files;

/*
 * The directory that holds WALs: `named` if that is not NULL, or else the hbase.wal.dir that is
 * configured for the root, or else the root itself, which may be NULL. NULL if that has no logs.
 */
hf_status hf_log_root_of(const char **log_root, hf_context *context, const char *root,
                         const char *named, hf_arena *arena, hf_error *err);
/* For a caller that was told to insist on logs. */
hf_status hf_fail_no_logs(const char *path, hf_error *err);

/*
 * Adds the live or the archived logs, either of hbase:meta or of the other tables. List the live
 * ones first, so that a log which moves meanwhile is in one list or both. HF_ENOTFOUND means: list
 * them again.
 */
hf_status hf_wal_files_list(hf_wal_files *files, hf_context *context, const char *log_root,
                            bool archived, bool of_meta, hf_arena *arena, hf_error *err);
/* Adds the recovered edits of the dataset's regions. */
hf_status hf_wal_files_add_recovered(hf_wal_files *files, const hf_dataset *table, hf_error *err);
/* Orders them by name, keeps the archived one of two with one name, and sets next_begun_ms. */
void hf_wal_files_settle(hf_wal_files *files);
/* Of an entry of recovered.edits. */
bool hf_holds_recovered_edits(const hf_node *node);

/* Whether one writer wrote both, so that they follow each other in the order of their names. */
bool hf_wal_same_writer(const char *name, const char *other);

#endif
