/* What the parts of hf_verify share. It lists files, checks them all together, and then judges. */
#ifndef HF_OPS_VERIFY_STATE_VERIFIER_H
#define HF_OPS_VERIFY_STATE_VERIFIER_H

#include "core/dataset/open/holders.h"
#include "core/ops/verify/state/request.h"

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
hf_status hf_verifier_add_file(hf_file_summary **out, hf_verifier *verifier, const char *path,
                               hf_entry entry, hf_error *err);
/* NULL unless it has been added. */
hf_file_summary *hf_verifier_find(const hf_verifier *verifier, const char *path);
/* Checks the files that were added since the last call. */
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
void hf_verifier_report_file(hf_verifier *verifier, hf_file_summary *file, hf_standing standing);
/* In place of that, for a file that is no HFile and need not be one. */
void hf_verifier_ignore(hf_verifier *verifier, hf_file_summary *file);

/* For a table and for a load into it: table_settings.c. The schema may be NULL. */
void hf_check_family_settings(hf_verifier *verifier, const hf_family *family, const char *path);
void hf_check_row_size(hf_verifier *verifier, const hf_schema *schema, const hf_file_summary *file);

#define HF_FOUND(verifier, id, path, ...)                                                          \
    hf_found(&(verifier)->report->findings, id, path, -1, 1, __VA_ARGS__)

/* Lowers the severity of a finding that has just been added. Takes NULL too. */
static inline void hf_soften(hf_finding *finding, hf_severity severity)
{
    if (finding)
        finding->severity = HF_MIN(finding->severity, severity);
}

#endif
