/* Opening a dataset, with more choices than hf_dataset_open has. */
#ifndef HF_DATASET_OPEN_OPEN_H
#define HF_DATASET_OPEN_OPEN_H

#include "core/dataset/dataset.h"

/*
 * options may be NULL. The path "" is a dataset without files. A table that changes meanwhile is
 * listed again, a few times.
 */
hf_status hf_dataset_build(hf_dataset **out, hf_context *context, const char *path,
                           const hf_dataset_options *options, hf_error *err);
/* The same, but unless it is lenient, a root with one table besides HBase's own gives that. */
hf_status hf_dataset_build_member(hf_dataset **out, hf_context *context, const char *path,
                                  hf_dataset_options options, hf_error *err);

/* For callers that read files one by one, as they are stored. */
enum {
    HF_LIST_PATHS = 1,     /* HF_DETAIL_PATHS */
    HF_LIST_OLD_ROOTS = 2, /* searches_old_roots */
    HF_LIST_RANKS = 4,     /* ranks_directories */
};

/* As hf_dataset_open, with a set of those. It takes the path "" too. */
hf_status hf_dataset_list(hf_dataset **out, hf_context *context, const char *path,
                          const hf_open_options *options, unsigned listing, hf_error *err);

static inline hf_log_options hf_logs_as_asked(bool no_wal, bool requires_wal, const char *wal_dir)
{
    return (hf_log_options){.mode = no_wal         ? HF_LOGS_NONE
                                    : requires_wal ? HF_LOGS_REQUIRED
                                                   : HF_LOGS_IF_ANY,
                            .directory = wal_dir};
}

/* Under a root, the table (or else snapshot) of this name; HF_ENOTFOUND suggests another. */
hf_status hf_dataset_find_member(const hf_member **member, const hf_dataset *dataset,
                                 const char *name, hf_error *err);
bool hf_dataset_is_old_root(const hf_dataset *dataset);

#endif
