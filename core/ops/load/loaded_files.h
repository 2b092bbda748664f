/*
 * What a run of HBase's loader did with each file. Its exit status does not tell, as it skips files
 * and still succeeds; nor does the staging directory, as it moves a file only within one HDFS and
 * otherwise copies it. So a file counts as loaded only on evidence about that file.
 */
#ifndef HF_OPS_LOAD_LOADED_FILES_H
#define HF_OPS_LOAD_LOADED_FILES_H

#include "core/ops/verify/state/manifest.h"
#include "core/ops/verify/state/report.h"

typedef enum {
    HF_RESULT_LOADED,
    HF_RESULT_LEFT,        /* still there, and skipped or refused */
    HF_RESULT_GONE,        /* after a failure, neither there nor seen in the table */
    HF_RESULT_UNCONFIRMED, /* still there after a success, and nothing says that it was copied */
    HF_RESULT_IGNORED,     /* it held no cells */
} hf_file_result;

typedef enum {
    HF_EVIDENCE_NONE,
    HF_EVIDENCE_TABLE, /* the table has a new file with its outline */
    HF_EVIDENCE_MOVED, /* the loader took it away, and succeeded */
    HF_EVIDENCE_LOG,   /* the loader logged that it set out to load it, and succeeded */
    HF_EVIDENCE_CELLS, /* the loader succeeded, and the cluster has its first and last cells */
} hf_evidence;

const char *hf_file_result_name(hf_file_result result);
/* NULL for none. */
const char *hf_evidence_name(hf_evidence evidence);

typedef struct {
    hf_digest digest; /* without cells if they cannot all be read */
    hf_file_result result;
    hf_evidence evidence;
    bool stays;
} hf_loaded_file;

typedef struct {
    hf_context *context;
    const hf_load *load;
    hf_tree *table_before, *table_after, *staging_after; /* the first two if they can be listed */

    hf_loaded_file *files;            /* for each of the load's */
    HF_ARRAY(const hf_node *) halves; /* that the loader left in .tmp, and did not load */
    hf_arena arena;
} hf_loaded_files;

/* Before the loader runs. The table's path may be NULL. Release it even after a failure. */
hf_status hf_loaded_files_begin(hf_loaded_files *loaded, hf_context *context, const hf_load *load,
                                const char *table_path, hf_error *err);
hf_status hf_loaded_files_finish(hf_loaded_files *loaded, bool loader_succeeded,
                                 const char *log_path, hf_error *err);
size_t hf_loaded_files_count(const hf_loaded_files *loaded, hf_file_result result);
/* The first and the last key of a file that stays, with their values, in the arena of `loaded`. */
hf_status hf_loaded_files_end_cells(hf_cell ends[2], hf_loaded_files *loaded, size_t index,
                                    hf_error *err);
void hf_loaded_files_release(hf_loaded_files *loaded);

#endif
