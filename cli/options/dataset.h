/* Opening an argument as a dataset, and the options that say what table it belongs to. */
#ifndef CLI_OPTIONS_DATASET_H
#define CLI_OPTIONS_DATASET_H

#include "cli/command/command.h"
#include "core/view/read.h"

/* --layout. A command that opens datasets lists this and table_options. */
extern const struct option_spec layout_options[];
/* --schema --splits --table-dir --table */
extern const struct option_spec table_options[];
/* --no-wal --wal --wal-dir. A command that answers for a table, or copies it, lists these. */
extern const struct option_spec log_options[];

/* Leaves the selection alone. */
hf_status read_log_options(hf_log_options *logs, const struct invocation *call, hf_error *err);

/*
 * Opens call->args[index]. `how` (or NULL) gives the detail, rows and leniency; the options give
 * the rest. If the argument stands for what the shell has open, the pending edits are attached.
 * With HF_LOGS_IF_ANY in `how`, log_options decide about the logs.
 * Unless lenient, it warns of ignored entries that may hold cells.
 *
 * A root gives the member that --table names, or else (unless lenient) its only one. Otherwise the
 * result has HF_LAYOUT_ROOT: open each of its members with open_dataset_path, or let a read refuse
 * it.
 */
hf_status open_dataset(hf_dataset **out, struct invocation *call, size_t index,
                       const hf_dataset_options *how, hf_error *err);
/* The same for a path that is no argument. --layout and the pending edits do not apply. */
hf_status open_dataset_path(hf_dataset **out, struct invocation *call, const char *path,
                            const hf_dataset_options *how, hf_error *err);

/* The table that cells are meant for. Each part is NULL if no option gives it. */
struct table_context {
    const hf_schema *schema;
    const hf_splits *splits;
    const char *path; /* its directory: open that for the present files and the region chain */
    bool absent;      /* --schema is empty, or says that the table does not exist */
    const hf_splits *own_splits; /* of a table that was looked up, whatever --splits says */
    bool splits_are_stated;      /* they are only those that --schema creates the table with */
    bool disabled;               /* HBase's shell says so */
    bool looked_up;              /* by the name that --table gives */
    const char *member_path;     /* where --table led under a root that was given as an argument */
    bool met_table;              /* one of the paths that were opened so far may have logs */
};

/*
 * --schema and --splits override what the table says. The SPLITS of a schema count only if nothing
 * else gives the regions. The result lies in call->arena.
 */
hf_status read_table_context(struct table_context *table, struct invocation *call, hf_error *err);
/* From here on, the call goes by this schema, unless a typed option names another. */
hf_status assume_schema(struct invocation *call, const hf_schema *schema, hf_error *err);

/*
 * Fills in what the context lacks, from the table under hbase.rootdir. If that cannot be read, the
 * schema and the split keys come from the cluster's shell, unless they are known, and the path
 * stays NULL. A table that does not exist is HF_ENOTFOUND.
 */
hf_status look_up_table(struct table_context *table, struct invocation *call, const char *name,
                        hf_error *err);

/* The directory of a table, through hbase.rootdir in $HBASE_CONF_DIR. It lies in call->arena. */
hf_status find_table(const char **path, struct invocation *call, const char *name, hf_error *err);

#endif
