/* The file _RESTORE: the state of the table that a restore's staging directory was made for. */
#ifndef HF_STAGING_RESTORE_RECORD_H
#define HF_STAGING_RESTORE_RECORD_H

#include "core/staging/staging.h"

#define HF_MOST_RESTORE_SUMS 1024

/* Start from {.now = ..., .rows_per_sum = 1}. */
typedef struct {
    int64_t now; /* by which the sums judge TTLs */
    uint64_t rows, rows_per_sum;
    uint64_t sums[HF_MOST_RESTORE_SUMS]; /* of those of hf_sum_rows */
} hf_restore_record;

/* The sum of the next row. Neighbours come to share one, so that the record stays small. */
void hf_restore_record_add(hf_restore_record *record, uint64_t sum);
/* Into a directory that is yet to be committed. */
hf_status hf_restore_record_write(hf_restore_record *record, hf_staging *staging, hf_error *err);
/* One that is malformed, or of a later format, is HF_EDATA. */
hf_status hf_restore_record_parse(hf_restore_record *record, hf_bytes text, hf_error *err);
hf_status hf_restore_record_read(hf_restore_record *record, hf_context *context, const char *path,
                                 hf_error *err);

static inline size_t hf_restore_record_sum_count(const hf_restore_record *record)
{
    return record->rows ? (size_t)((record->rows - 1) / record->rows_per_sum) + 1 : 0;
}

#endif
