#include <inttypes.h>

#include "cli/hbase_tool/tool.h"
#include "core/findings/findings.h"
#include "core/text/format.h"

static bool any_given(const struct tool *tool, const char *letters)
{
    while (*letters && !tool->given[(size_t)*letters])
        letters++;
    return *letters;
}

static hf_status report_on(struct tool *tool, const struct tool_file *file, const hf_reader *reader,
                           hf_stats *stats, hf_error *err)
{
    struct invocation *call = tool->call;
    if (any_given(tool, "vpekasdi"))
        HF_TRY(tool_scan(tool, file, reader, stats, err));
    if (tool->given['m'])
        HF_TRY(tool_print_metadata(call, file->name, reader, err));
    if (tool->given['b'])
        tool_print_index(call, reader);
    if (tool->given['h'])
        HF_TRY(tool_print_headers(call, reader, err));
    if (any_given(tool, "sd")) {
        HF_TRY(hf_stats_finish(stats, err));
        tool_print_stats(call, stats, tool->given['d']);
    }
    return HF_OK;
}

static hf_status process_file(struct tool *tool, const struct tool_file *file, hf_error *err)
{
    if (tool->given['v'])
        print(tool->call, "Scanning -> %s\n", file->name);
    hf_reader *reader;
    HF_TRY(hf_reader_open(&reader, tool->call->context, file->path, err));
    hf_stats stats = {0};
    hf_status status = report_on(tool, file, reader, &stats, err);
    hf_stats_release(&stats);
    hf_reader_free(reader);
    return status;
}

/* HBase's line, then the cause in place of its stack trace. `file` is NULL for the arguments. */
static hf_status fail_as_hbase(struct invocation *call, const struct tool_file *file, hf_error *err)
{
    hf_error unwritten;
    if (err->status == HF_ECANCELLED || flush_output(call, &unwritten) < 0)
        return hf_error_status(err);
    if (file && err->status == HF_ENOTFOUND && strcmp(err->path, file->path) == 0) {
        fprintf(stderr, "ERROR, file doesnt exist: %s\n", file->name);
    } else {
        fprintf(stderr, "ERROR HFilePrettyPrinter: Error %s %s\n", file ? "reading" : "parsing",
                file ? file->name : "command-line options");
        report_failure(call, err);
    }
    if (!file)
        call->exit_code = TOOL_EXIT_USAGE;
    else if (hf_id_has(err->id, HF_IS_BAD_CELL))
        call->exit_code = TOOL_EXIT_BAD_CELL;
    else
        call->exit_code = TOOL_EXIT_UNREADABLE;
    return HF_OK;
}

static hf_status run_tool(struct tool *tool, hf_error *err)
{
    struct invocation *call = tool->call;
    hf_status status = tool_read_arguments(tool, err);
    if (status < 0)
        return fail_as_hbase(call, NULL, err);
    if (status == HF_END) {
        print(call, "%s", tool_usage);
        call->exit_code = TOOL_EXIT_USAGE;
        return HF_OK;
    }
    if (tool->given['w'] && !*tool->given['w']) {
        fputs("Invalid row is specified.\n", stderr);
        call->exit_code = TOOL_EXIT_EMPTY_ROW;
        return HF_OK;
    }
    if (tool->given['i'] && tool->given['v'])
        print(call, "checkMobIntegrity is enabled\n");
    for (size_t i = 0; i < tool->files.count; i++) {
        if (process_file(tool, &tool->files.items[i], err) < 0)
            return fail_as_hbase(call, &tool->files.items[i], err);
    }
    if (any_given(tool, "vpe"))
        print(call, HF_COUNT_PREFIX "%" PRIu64 "\n", tool->cell_count);
    return HF_OK;
}

static hf_status run_hfile(struct invocation *call, hf_error *err)
{
    struct tool tool = {.call = call};
    hf_status status = run_tool(&tool, err);
    free(tool.files.items);
    return status;
}

const struct command hfile_command = {
    .name = "hfile",
    .group = GROUP_LOOK,
    .arguments = "ARG...",
    .summary = "Stand in for `hbase hfile`, flag for flag",
    .details = "The options, output and exit codes are those of HBase 2.6, but a bad checksum\n"
               "fails. Flags may be joined, and other arguments are more files. The general\n"
               "options count only in their long form.\n",
    .examples = "hfile -p -f samples/items.hfile\n"
                "hfile -ms samples/orders.hfile\n",
    .manual = "hfsh-inspect(1)",
    .max_args = ANY_NUMBER,
    .arg_kinds = {VALUE_PATH},
    .options = {tool_options},
    .raw_arguments = true,
    .run = run_hfile,
};
