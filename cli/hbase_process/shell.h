/* Asking the cluster's own `hbase shell -n`, for users who may not read hbase.rootdir. */
#ifndef CLI_HBASE_PROCESS_SHELL_H
#define CLI_HBASE_PROCESS_SHELL_H

#include "cli/command/command.h"
#include "core/schema/schema.h"
#include "core/schema/splits.h"

/* It lies in call->arena. */
struct shell_table {
    const hf_schema *schema;
    const hf_splits *splits;
    bool disabled;
};

/* HF_ENOTFOUND if the shell says that there is no such table. */
hf_status ask_shell_for_table(struct shell_table *table, struct invocation *call, const char *name,
                              hf_error *err);

/* For each cell, whether a raw scan shows it with its value. If the shell fails, none is found. */
hf_status ask_shell_for_cells(bool *found, struct invocation *call, const char *table,
                              const hf_cell *cells, size_t count, hf_error *err);

#endif
