/* Checking the files that lie in a table, a snapshot or the archive. */
#ifndef HF_OPS_VERIFY_STORE_STORES_H
#define HF_OPS_VERIFY_STORE_STORES_H

#include "core/ops/verify/state/verifier.h"

/* Tables, snapshots, regions and families: stores.c */
hf_status hf_add_store_files(hf_verifier *verifier, const hf_dataset *dataset, hf_error *err);
hf_status hf_add_store_file(hf_file_summary **summary, hf_verifier *verifier,
                            const hf_store_file *file, hf_error *err);
hf_status hf_judge_stores(hf_verifier *verifier, const hf_dataset *dataset, hf_error *err);
/* Reports a file that was named by itself as its store would, if it lies in one. */
hf_status hf_judge_lone_file(hf_verifier *verifier, hf_file_summary *file, hf_error *err);
/* Reports the entry if it keeps its region closed, and says whether it does. */
bool hf_report_obstacle(hf_verifier *verifier, const hf_ignored *entry);

/* The request's table, once the findings of a load into it are there from number `first` on. */
hf_status hf_judge_destination(hf_verifier *verifier, const hf_load *load, size_t first,
                               hf_error *err);

/*
 * Of the findings from number `first` on, gives those about a file in a store, the archive or a MOB
 * directory their own effect, fix and command. The dataset, which may be NULL, lists that store.
 */
hf_status hf_advise_stores(hf_verifier *verifier, const hf_dataset *dataset, size_t first,
                           hf_error *err);
/*
 * The family's directory with its files, or the table's with its regions, that a file lies in. *out
 * is NULL if it cannot be opened, which must not hide what is wrong with the file.
 */
hf_status hf_open_around(const hf_dataset **out, hf_verifier *verifier, const char *path,
                         hf_layout layout, hf_error *err);
/* Why the dataset, which may be NULL, passes over the file; or NULL. */
const hf_ignored *hf_find_ignored(const hf_dataset *dataset, const char *path);
/* "region NAME of table TABLE (the rows ...)". The last two may be NULL. */
void hf_append_region(hf_buffer *out, const char *name, const hf_region *region, const char *table);

/* directories.c */
hf_status hf_check_directories(hf_verifier *verifier, const hf_dataset *dataset, hf_error *err);

/* The logs and recovered edits of a table: logs.c */
hf_status hf_check_logs(hf_verifier *verifier, const hf_dataset *dataset, hf_error *err);
void hf_report_recovered_edits(hf_verifier *verifier, const hf_dataset *table,
                               const hf_region *region);

#endif
