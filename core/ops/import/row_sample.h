/*
 * Split keys that give regions about as many rows each. They come from the distinct rows with the
 * least hashes: a fair sample that depends on no order, thread count or memory size.
 */
#ifndef HF_OPS_IMPORT_ROW_SAMPLE_H
#define HF_OPS_IMPORT_ROW_SAMPLE_H

#include "core/base/array.h"
#include "core/schema/splits.h"

#define HF_MAX_REGIONS 10000

struct hf_sampled_row {
    uint64_t hash;
    hf_bytes row;
};

/* Start from {.regions = N}. */
typedef struct {
    size_t regions;
    HF_ARRAY(struct hf_sampled_row) rows;
    size_t settled; /* the leading rows, which are distinct and in the order of their hashes */
    size_t size;    /* of all the rows */
    bool full;
    uint64_t bound; /* once full, hashes above this are too large */
    hf_arena arena;
} hf_row_sample;

hf_status hf_row_sample_add(hf_row_sample *sample, hf_bytes records, hf_error *err);
/* With fewer rows than regions, each row gets its own. The keys lie in the arena. */
hf_status hf_row_sample_splits(hf_splits *splits, hf_row_sample *sample, hf_arena *arena,
                               hf_error *err);
void hf_row_sample_release(hf_row_sample *sample);

#endif
