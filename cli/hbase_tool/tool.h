/* `hfsh hfile`: the options, text and exit codes of HBase 2.6's own HFilePrettyPrinter. */
#ifndef CLI_HBASE_TOOL_TOOL_H
#define CLI_HBASE_TOOL_TOOL_H

#include "cli/output/output.h"
#include "core/cell/selection.h"
#include "core/hfile/read/reader.h"
#include "core/ops/stats/stats.h"

enum tool_exit_code {
    TOOL_EXIT_USAGE = 1,
    TOOL_EXIT_BAD_CELL = 1,
    TOOL_EXIT_UNREADABLE = 254,
    TOOL_EXIT_EMPTY_ROW = 255,
};

extern const struct option_spec tool_options[];
extern const char tool_usage[];

struct tool_file {
    const char *name; /* as Hadoop spells the path, and safe for a terminal */
    const char *path;
};

struct tool {
    struct invocation *call;
    /* By letter: "" for a flag, the first value of an option that takes one, or NULL. */
    const char *given[128];
    hf_selection selection; /* -w */
    const char *root;       /* hbase.rootdir, if -D or -conf gives it */
    HF_ARRAY(struct tool_file) files;
    uint64_t cell_count;
};

/* Reads call->args, hfsh's general options included. HF_END if they ask for nothing. */
hf_status tool_read_arguments(struct tool *tool, hf_error *err);
/* Lists the files of -f or -r, and then `paths`. */
hf_status tool_find_files(struct tool *tool, char *const *paths, size_t count, hf_error *err);
/* hbase.rootdir, from the arguments or the environment. */
hf_status tool_root(const char **root, const struct tool *tool, hf_error *err);

/* What -p, -e, -k, -a and -i print. With -s or -d it adds the cells to `stats`. */
hf_status tool_scan(struct tool *tool, const struct tool_file *file, const hf_reader *reader,
                    hf_stats *stats, hf_error *err);

/* -m, -b, -h, and -s or -d. */
hf_status tool_print_metadata(struct invocation *call, const char *name, const hf_reader *reader,
                              hf_error *err);
void tool_print_index(struct invocation *call, const hf_reader *reader);
hf_status tool_print_headers(struct invocation *call, const hf_reader *reader, hf_error *err);
void tool_print_stats(struct invocation *call, const hf_stats *stats, bool ranges);

#endif
