/* The options that say which table some cells belong to, or are meant for. */
#ifndef CLI_OPTIONS_TABLE_H
#define CLI_OPTIONS_TABLE_H

#include "cli/command/command.h"
#include "core/dataset/open/table.h"

/* --schema --splits --table-dir --table */
extern const struct option_spec table_options[];

/* What one run of a command has learnt of it. */
struct known_table {
    hf_table table;
    bool looked_up;          /* by the name that --table gives */
    const char *member_path; /* where --table led under a root that was given as an argument */
    bool met_table;          /* one of the paths that were opened so far may have logs */
};

/* Reads the files that the options name, once for a command, since they may be pipes. */
hf_status read_table_files(struct known_table **known, struct invocation *call, hf_error *err);

/*
 * --schema and --splits override what the table says. The SPLITS of a schema count only if nothing
 * else gives the regions. The result lies in call->arena.
 */
hf_status read_table(hf_table *table, struct invocation *call, hf_error *err);
/* From here on, the call goes by this schema, unless a typed option names another. */
hf_status assume_schema(struct invocation *call, const hf_schema *schema, hf_error *err);

/*
 * Fills in what the table lacks, from under hbase.rootdir. If that cannot be read, the schema and
 * the split keys come from the cluster's shell, unless they are known, and the path stays NULL. A
 * table that does not exist is HF_ENOTFOUND.
 */
hf_status look_up_table(hf_table *table, struct invocation *call, const char *name, hf_error *err);

#endif
