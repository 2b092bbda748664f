/*
 * What is open, kept for a run of puts. Each would otherwise read the keys of every region. Only
 * their warnings come from it, so it may be a moment old.
 */
#ifndef CLI_SHELL_STATE_KEPT_DATASET_H
#define CLI_SHELL_STATE_KEPT_DATASET_H

#include "cli/command/command.h"
#include "core/dataset/dataset.h"

/* {0} keeps none. */
struct kept_dataset {
    char *path, *webhdfs;
    size_t requests; /* for that path, since it was last forgotten */
    hf_context *context;
    hf_dataset *dataset;
    int64_t max_seqid; /* without edits */
    int64_t stale_at_ms;
};

/* Lends it, without logs or edits, until the next call. NULL if the put must open its own. */
hf_status kept_dataset_lend(hf_dataset **out, struct invocation *call, hf_error *err);
void kept_dataset_forget(struct kept_dataset *kept);

#endif
