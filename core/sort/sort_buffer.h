/*
 * The records that the sorter holds in memory. They arrive in slabs. To sort them, each slab is
 * regrouped in place by sampled keys, which leaves buckets that follow each other in key order and
 * are small enough for one thread to sort within its cache. No index of the whole is ever built.
 */
#ifndef HF_SORT_SORT_BUFFER_H
#define HF_SORT_SORT_BUFFER_H

#include "core/base/array.h"
#include "core/base/context.h"
#include "core/sort/radix.h"

typedef struct {
    uint8_t *records;
    size_t size, capacity;
    void *mapping;
    size_t mapping_size;
} hf_slab;

/* Start from {.context, .by, .budget}. */
typedef struct {
    hf_context *context;
    hf_record_order by;
    size_t budget;

    HF_ARRAY(hf_slab) slabs;
    size_t slabs_used; /* those beyond are empty, and kept for the next filling */
    size_t charged;    /* against the budget */

    /* Set by hf_sort_buffer_divide. */
    size_t bucket_count;
    /* For each slab, where each bucket starts and the last one ends. NULL if the records came in
     * order: each slab is then a bucket. */
    uint32_t *bounds;
} hf_sort_buffer;

/* Moves leading records into the buffer until it is full. An empty buffer takes at least one. */
hf_status hf_sort_buffer_add(hf_sort_buffer *buffer, hf_bytes *records, hf_error *err);
/* Forms the buckets, on all threads. */
hf_status hf_sort_buffer_divide(hf_sort_buffer *buffer, hf_error *err);
size_t hf_sort_buffer_bucket_size(const hf_sort_buffer *buffer, size_t bucket);
/* The first record of this row, or of the next one that there is, lies here or one bucket on. */
size_t hf_sort_buffer_bucket_before(const hf_sort_buffer *buffer, hf_bytes row);

/* One thread's room for sorting buckets; {0} at first, and free(items) at the end. */
typedef HF_ARRAY(hf_sort_entry) hf_sort_space;

/* A bucket's records in order; they lie in the buffer or in `storage`. Safe on any thread. */
hf_status hf_sort_buffer_sort_bucket(hf_bytes *sorted, const hf_sort_buffer *buffer, size_t bucket,
                                     hf_buffer *storage, hf_sort_space *space, hf_error *err);

/* Empties the buffer for another filling. */
void hf_sort_buffer_clear(hf_sort_buffer *buffer);
void hf_sort_buffer_release(hf_sort_buffer *buffer);

#endif
