/*
 * Shells differ in what else they print: prompts, the echo of their input, timings, results. And
 * some exit with 0 after an error. So only a whole answer counts, wherever it stands.
 */
#include "cli/hbase_process/shell.h"

#include <inttypes.h>

#include "cli/hbase_process/process.h"
#include "cli/output/output.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/codec/checksum.h"
#include "core/schema/names.h"
#include "core/schema/split_keys.h"

#define FOUND_CELL "found cell "
#define COMPLAINT_WIDTH 200

/* Between single quotes Ruby interpolates nothing, and escapes only these two. */
static void append_command(hf_buffer *script, const char *command, const char *table)
{
    hf_buffer_printf(script, "%s '", command);
    for (const char *at = table; *at; at++)
        hf_buffer_printf(script, "%s%c", *at == '\'' || *at == '\\' ? "\\" : "", *at);
    hf_buffer_append_text(script, "'\n");
}

/* Releases the script. */
static hf_status run_shell(struct program_output *output, struct invocation *call,
                           hf_buffer *script, hf_error *err)
{
    const char *argv[] = {NULL, "shell", "-n", NULL};
    hf_status status = hf_buffer_check(script, err);
    if (status == HF_OK)
        status = find_hbase(argv, call, err);
    if (status == HF_OK)
        status = run_captured(output, call, argv, hf_buffer_bytes(script), err);
    hf_buffer_release(script);
    return status;
}

/* ---- The table ---- */

static hf_status fail_with_complaint(const struct program_output *output, const char *lacking,
                                     hf_error *err)
{
    const hf_bytes texts[] = {output->out, output->messages};
    for (size_t i = 0; i < HF_COUNT(texts); i++) {
        hf_lines lines = {.rest = texts[i]};
        for (hf_bytes line; hf_lines_next(&line, &lines);) {
            if (hf_text_holds(line, "ERROR") || hf_text_holds(line, "Error") ||
                hf_text_holds(line, "Exception"))
                return hf_fail(err, HF_EIO, "`hbase shell` says: %s",
                               hf_show_within(hf_line_trim(line), COMPLAINT_WIDTH).text);
        }
    }
    return hf_fail(err, HF_EIO, "`hbase shell` ended with status %d, and without %s",
                   output->exit_status, lacking);
}

static bool says_no_table(hf_bytes text, const char *name, hf_arena *arena)
{
    const char *sentence = hf_arena_printf(arena, "Table %s does not exist", name);
    return (sentence && hf_text_holds(text, sentence)) || hf_text_holds(text, "Unknown table") ||
           hf_text_holds(text, "TableNotFoundException") ||
           hf_text_holds(text, "NamespaceNotFoundException");
}

static hf_status read_answer(struct shell_table *table, const struct program_output *output,
                             const char *name, hf_arena *arena, hf_error *err)
{
    hf_lines lines = {.rest = output->out};
    const char *heading = hf_arena_printf(arena, "Table %s is ", name);
    const char *disabled = hf_arena_printf(arena, "Table %s is DISABLED", name);
    hf_splits *splits = hf_arena_array(arena, 1, sizeof *splits);
    HF_TRY(hf_arena_check(arena, err));
    hf_split_keys keys = {.arena = arena};
    hf_status listed =
        hf_split_keys_finish(splits, &keys, hf_split_keys_of_get_splits(&keys, &lines, err), err);
    HF_TRY(hf_only_fatal(listed));
    bool has_keys = listed == HF_OK;
    const uint8_t *start = hf_find_text(lines.rest, hf_bytes_of(heading));
    hf_bytes description =
        start ? hf_bytes_after(lines.rest, (size_t)(start - lines.rest.ptr)) : HF_NO_BYTES;
    if (!hf_text_holds(description, " row(s)")) {
        if (says_no_table(output->out, name, arena) || says_no_table(output->messages, name, arena))
            return hf_fail_fix(err, HF_ENOTFOUND, "`list` in HBase's shell shows the tables",
                               "the cluster has no table '%s'", name);
        return fail_with_complaint(output, has_keys ? "the schema" : "the regions", err);
    }
    if (!has_keys)
        return hf_fail(err, HF_EIO, "`hbase shell` printed other lines among the split keys");
    *table =
        (struct shell_table){.splits = splits, .disabled = hf_text_holds(description, disabled)};
    if (hf_schema_parse(&table->schema, description, arena, err) == HF_OK)
        return HF_OK;
    return hf_fail(err, HF_EIO, "the schema that `hbase shell` printed is not understood: %s",
                   err->message);
}

hf_status ask_shell_for_table(struct shell_table *table, struct invocation *call, const char *name,
                              hf_error *err)
{
    hf_table_name parts = hf_table_name_parse(hf_bytes_of(name));
    if (!hf_table_name_is_valid(parts))
        return hf_fail(err, HF_ENOTFOUND, "'%s' is no table's name",
                       hf_show(hf_bytes_of(name)).text);
    const char *plain = hf_table_name_text(&call->arena, parts);
    HF_TRY(hf_arena_check(&call->arena, err));
    /* `describe` comes last: once it has printed the families, it may be refused the quotas. */
    hf_buffer script = {0};
    append_command(&script, "get_splits", plain);
    append_command(&script, "describe", plain);
    struct program_output output = {0};
    HF_TRY(run_shell(&output, call, &script, err));
    return read_answer(table, &output, plain, &call->arena, err);
}

/* ---- Cells ---- */

/* One line, of calls that the clients of HBase 1 to 3 and their Rubies all have. */
static const char seek_cell[] =
    "$seek = lambda { |n, row, family, column, ts, type, sum| begin; "
    "row, family, column = [row, family, column].map { |hex| [hex].pack('H*').to_java_bytes }; "
    "scan = org.apache.hadoop.hbase.client.Scan.new(org.apache.hadoop.hbase.client.Get.new(row)); "
    "scan.setRaw(true); scan.addFamily(family); scan.setTimeRange(ts, ts + 1); "
    "scan.setFilter(org.apache.hadoop.hbase.filter.ColumnRangeFilter.new(column, true, column, "
    "true)); "
    "scanner = $target.table.getScanner(scan); result = scanner.next; scanner.close; "
    "puts '" FOUND_CELL "' + n.to_s if result && result.rawCells.any? { |cell| "
    "crc = java.util.zip.CRC32.new; crc.update(org.apache.hadoop.hbase.CellUtil.cloneValue(cell)); "
    "cell.getTypeByte == type && crc.getValue == sum }; rescue StandardError; end }; nil\n";

static void append_cell(hf_buffer *script, size_t number, const hf_cell *cell)
{
    const hf_bytes parts[] = {cell->key.row, cell->key.family, cell->key.qualifier};
    hf_buffer_printf(script, "$seek.call(%zu", number);
    for (size_t i = 0; i < HF_COUNT(parts); i++) {
        hf_buffer_append_text(script, ", '");
        hf_hex(script, parts[i]);
        hf_buffer_append_text(script, "'");
    }
    hf_buffer_printf(script, ", %" PRId64 ", %u, %" PRIu32 ")\n", cell->key.timestamp,
                     cell->key.type, hf_checksum(HF_CHECKSUM_CRC32, cell->value));
}

hf_status ask_shell_for_cells(bool *found, struct invocation *call, const char *table,
                              const hf_cell *cells, size_t count, hf_error *err)
{
    hf_buffer script = {0};
    append_command(&script, "$target = get_table", table);
    hf_buffer_append_text(&script, seek_cell);
    for (size_t i = 0; i < count; i++) {
        found[i] = false;
        append_cell(&script, i, &cells[i]);
    }
    struct program_output output = {0};
    HF_TRY(run_shell(&output, call, &script, err));
    hf_lines lines = {.rest = output.out};
    for (hf_bytes line; hf_lines_next(&line, &lines);) {
        uint64_t number;
        if (hf_bytes_starts_with(line, HF_LITERAL(FOUND_CELL)) &&
            hf_parse_u64(&number, hf_bytes_after(line, strlen(FOUND_CELL))) && number < count)
            found[number] = true;
    }
    return HF_OK;
}
