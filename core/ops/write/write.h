/* Copying the cells of datasets, or of dumps, to a destination. */
#ifndef HF_OPS_WRITE_WRITE_H
#define HF_OPS_WRITE_WRITE_H

#include "core/ops/write/copy.h"
#include "core/ops/write/destination.h"

/* Fill in the first part of {0}, add inputs of one kind, run it, and release it. */
typedef struct {
    hf_destination to;
    hf_copy copy; /* its policies are filled in, and it says what was left out */
    hf_view view; /* only dump_options and keeps_references */
    /* The shell's edits, which the only dataset has too. See hf_cursor_drop_replaced. */
    const hf_cell *edits;
    size_t edit_count;

    hf_staging_summary written;

    const hf_schema *schema; /* the first that an input has, or NULL */
    uint64_t size;           /* of the inputs' files; 0 if unknown */
    HF_ARRAY(hf_dataset *) datasets;
    HF_ARRAY(const char *) dumps;
    hf_dataset *mob_table;
    hf_arena arena;
} hf_write_job;

/* Takes over the dataset, even when it fails. Only the copy's rows and families will be read. */
hf_status hf_write_add_dataset(hf_write_job *job, hf_dataset *dataset, hf_error *err);
/* A file of text, a directory of them, or "-". */
hf_status hf_write_add_dump(hf_write_job *job, const char *path, hf_error *err);
/* The output has the settings of an only file, as the table and the options amend them. */
hf_status hf_write_run(hf_write_job *job, hf_error *err);
void hf_write_release(hf_write_job *job);

#endif
