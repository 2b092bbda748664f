/* What the parts of hf_verify share. It lists files, checks them all together, and then judges. */
#ifndef HF_OPS_VERIFY_STATE_VERIFIER_H
#define HF_OPS_VERIFY_STATE_VERIFIER_H

#include "core/dataset/open/holders.h"
#include "core/ops/verify/verify.h"

typedef struct {
    hf_context *context;
    const hf_verify_request *request;
    hf_report *report;
    void *by_path;           /* the report's files, as a tree of <search.h> */
    size_t checked;          /* how many of them */
    const char *user;        /* the acting one, once it has been asked for */
    const hf_dataset *table; /* the request's, once it has been opened */
    /* The log roots so far: for other tables, and for hbase:meta. */
    HF_ARRAY(const char *) checked_logs[2];
    hf_holders holders; /* of the root that a faulty file last lay in */
} hf_verifier;

/* Adds a file to the report, unless it is there already. The path is borrowed. */
hf_status hf_verifier_enlist(hf_file_summary **out, hf_verifier *verifier, const char *path,
                             hf_entry entry, hf_error *err);
/* NULL unless it has been enlisted. */
hf_file_summary *hf_verifier_find(const hf_verifier *verifier, const char *path);
/* Checks the files that were enlisted since the last call. */
hf_status hf_verifier_check_files(hf_verifier *verifier, hf_error *err);
/* The report keeps the dataset. */
hf_status hf_verifier_open(hf_dataset **out, hf_verifier *verifier, const char *path,
                           hf_dataset_options options, hf_error *err);

/* Where a file is, which sets the severity of its findings. */
typedef enum {
    HF_IN_LOAD,
    HF_IN_TABLE,
    HF_ON_ITS_OWN,
} hf_standing;

/* Copies a file's findings to the report, once. */
void hf_verifier_adopt(hf_verifier *verifier, hf_file_summary *file, hf_standing standing);
/* In place of that, for a file that is no HFile and need not be one. */
void hf_verifier_ignore(hf_verifier *verifier, hf_file_summary *file);

/* Files, and directories that are no part of a table: loose.c */
hf_status hf_enlist_loose(hf_verifier *verifier, const hf_dataset *dataset, hf_error *err);
hf_status hf_judge_loose(hf_layout *layout, hf_verifier *verifier, const hf_dataset *dataset,
                         hf_error *err);

/* Tables, snapshots, regions and families: store/stores.c */
hf_status hf_enlist_stores(hf_verifier *verifier, const hf_dataset *dataset, hf_error *err);
hf_status hf_enlist_store_file(hf_file_summary **summary, hf_verifier *verifier,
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

/* store/directories.c */
hf_status hf_check_directories(hf_verifier *verifier, const hf_dataset *dataset, hf_error *err);

/* For a table and for a load into it: store/settings.c. The schema may be NULL. */
void hf_check_family_settings(hf_verifier *verifier, const hf_family *family, const char *path);
void hf_check_row_size(hf_verifier *verifier, const hf_schema *schema, const hf_file_summary *file);

/* The logs and recovered edits of a table: store/logs.c */
hf_status hf_check_logs(hf_verifier *verifier, const hf_dataset *dataset, hf_error *err);
void hf_report_recovered_edits(hf_verifier *verifier, const hf_dataset *table,
                               const hf_region *region);

#define HF_FOUND(verifier, id, path, ...)                                                          \
    hf_found(&(verifier)->report->findings, id, path, -1, 1, __VA_ARGS__)

/* Lowers the severity of a finding that has just been added. Takes NULL too. */
static inline void hf_soften(hf_finding *finding, hf_severity severity)
{
    if (finding)
        finding->severity = HF_MIN(finding->severity, severity);
}

#endif
