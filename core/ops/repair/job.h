/* A whole repair: examining a dataset, writing its copy, and verifying that. */
#ifndef HF_OPS_REPAIR_JOB_H
#define HF_OPS_REPAIR_JOB_H

#include "core/ops/repair/repair.h"
#include "core/ops/verify/verify.h"
#include "core/ops/write/destination.h"

/* Fill in the first part of {0}, run it, and release it. */
typedef struct {
    hf_repair repair; /* its dataset and choices */
    hf_destination to;
    bool has_own_schema; /* the destination's was given apart from any table's directory */

    hf_staging_summary written;
    const char *faulty_table; /* the table that the copy is for, if it has faults of its own */
    hf_report *report;        /* of verifying the copy; NULL if there is none */

    hf_dataset *mob_table;
    hf_arena arena;
} hf_repair_job;

/* With needs, or without cells, it writes nothing. The request describes the load, but no path. */
hf_status hf_repair_run(hf_repair_job *job, hf_verify_request *request, hf_error *err);
void hf_repair_job_release(hf_repair_job *job);

#endif
