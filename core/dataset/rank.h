/* The one tie rule: of two files that hold equal keys, the one whose cell HBase returns. */
#ifndef HF_DATASET_RANK_H
#define HF_DATASET_RANK_H

#include "core/base/bytes.h"

typedef struct {
    int64_t seqid; /* the file's; the files of one round of a load share one */
    uint64_t size;
    int64_t bulkload_time; /* INT64_MAX if it states none */
    const char *name, *path;
} hf_file_rank;

/* What gave a cell the lead in a tie, in the order in which HBase asks. */
typedef enum {
    HF_TIE_SAME_FILE,
    HF_TIE_SEQUENCE_ID,
    HF_TIE_SMALLER_FILE,
    HF_TIE_LOAD_TIME,
    HF_TIE_NAME, /* the loader draws new names, so there this is chance */
} hf_tie_break;

/* What decides between two different files. */
hf_tie_break hf_rank_decided_by(const hf_file_rank *a, const hf_file_rank *b);
/* Negative if `a` wins. Between cells, their own sequence ids come before this. */
int hf_rank_compare(const hf_file_rank *a, const hf_file_rank *b);

#endif
