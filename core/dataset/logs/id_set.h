/* A set of one region's sequence ids, which mostly come in runs; {0} is an empty one. */
#ifndef HF_DATASET_LOGS_ID_SET_H
#define HF_DATASET_LOGS_ID_SET_H

#include "core/base/array.h"

typedef struct {
    int64_t first, last; /* inclusive */
} hf_id_run;

/* free(set.items) ends it. */
typedef HF_ARRAY(hf_id_run) hf_id_set;

hf_status hf_id_set_add(hf_id_set *set, hf_id_run run, hf_error *err);
/* Leaves out the runs that end before `from`. */
hf_status hf_id_set_add_all(hf_id_set *set, const hf_id_set *other, int64_t from, hf_error *err);
/* Orders and joins the runs. Call it between adding and asking. */
void hf_id_set_tidy(hf_id_set *set);
bool hf_id_set_holds(const hf_id_set *set, int64_t id);

#endif
