/* Opening an argument as a dataset. */
#ifndef CLI_OPTIONS_DATASET_H
#define CLI_OPTIONS_DATASET_H

#include "cli/options/table.h"
#include "core/dataset/open/open.h"
#include "core/view/read.h"

/* --layout. A command that opens datasets lists this and table_options. */
extern const struct option_spec layout_options[];
/* --no-wal --wal --wal-dir. A command that answers for a table, or copies it, lists these. */
extern const struct option_spec log_options[];

/* Sets no_wal, requires_wal and wal_dir. */
hf_status read_log_options(hf_open_options *logs, const struct invocation *call, hf_error *err);

/*
 * Opens call->args[index]. `how` says which part is needed, and how leniently; the options give the
 * rest. If the argument stands for what the shell has open, the pending edits are attached. Unless
 * `how` has no_wal, log_options decide about the logs. Unless it is lenient, there is a warning for
 * ignored entries that may hold cells.
 *
 * A root gives the member that --table names, or else (unless lenient) its only one. Otherwise the
 * result has HF_LAYOUT_ROOT: open each of its members by its path, or let a read refuse it.
 */
hf_status open_dataset(hf_dataset **out, struct invocation *call, size_t index, hf_open_options how,
                       hf_error *err);
/* The same for a path that is no argument. --layout and the pending edits do not apply. */
hf_status open_dataset_path(hf_dataset **out, struct invocation *call, const char *path,
                            hf_open_options how, hf_error *err);

/* Both again, with a set of HF_LIST_*. */
hf_status list_dataset(hf_dataset **out, struct invocation *call, size_t index, hf_open_options how,
                       unsigned listing, hf_error *err);
hf_status list_dataset_path(hf_dataset **out, struct invocation *call, const char *path,
                            hf_open_options how, unsigned listing, hf_error *err);

/* After a failure, *dataset is freed and NULL. */
hf_status add_pending_edits(hf_dataset **dataset, const struct workspace *workspace, hf_error *err);

#endif
