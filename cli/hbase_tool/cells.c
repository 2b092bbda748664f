/* The tool's scan of a file, on all threads: its lines, its warnings and its statistics. */
#include <inttypes.h>

#include "cli/hbase_tool/tool.h"
#include "core/cell/tags.h"
#include "core/dataset/open/open.h"
#include "core/findings/findings.h"
#include "core/hfile/read/scan.h"
#include "core/text/format.h"
#include "core/view/mob.h"

/* A MOB reference's value is the length of the real one, and then a file's name. */
#define MOB_VALUE_LENGTH_SIZE 4

struct file_scan {
    struct tool *tool;
    const struct tool_file *file;
    hf_cell_style style;
    bool prints, counts_sizes, checks_rows, checks_families;

    /* The rest is for the calling thread alone. */
    hf_stats *stats;
    hf_held_cell last;
    hf_dataset *mob_home;
    json_t *mob_files; /* by name, whether each is there */
};

struct scanned_part {
    uint64_t count;
    hf_buffer lines;
    hf_buffer warnings; /* but for those that compare its first cell with the part before */
    hf_held_cell first, last;
    HF_ARRAY(hf_cell) references;
    hf_arena reference_bytes;
    hf_stats stats;
};

static void append_cell(hf_buffer *out, const char *lead, const hf_cell *cell)
{
    hf_buffer_append_text(out, lead);
    hf_key_print(out, &cell->key);
    hf_buffer_printf(out, "/vlen=%zu/seqid=%" PRId64 "\n", cell->value.len, (int64_t)cell->seqid);
}

static void warn_of_pair(hf_buffer *out, const struct file_scan *scan, const char *what,
                         const hf_cell *previous, const hf_cell *cell)
{
    hf_buffer_printf(out, "WARNING, previous %s\n\tfilename -> %s\n", what, scan->file->name);
    append_cell(out, "\tprevious -> ", previous);
    append_cell(out, "\tcurrent  -> ", cell);
}

static bool is_in_name(const struct file_scan *scan, hf_bytes family)
{
    const char *name = scan->file->name;
    return family.len == 0 || memmem(name, strlen(name), family.ptr, family.len);
}

/* `previous` is NULL for a file's first cell. *named says whether its family is in the path. */
static inline void check_cell(hf_buffer *out, bool *named, const struct file_scan *scan,
                              const hf_cell *previous, const hf_cell *cell)
{
    if (scan->checks_rows && previous && hf_bytes_compare(previous->key.row, cell->key.row) > 0)
        warn_of_pair(out, scan, "row is greater then current row", previous, cell);
    if (!scan->checks_families)
        return;
    bool changes = previous && hf_bytes_compare(previous->key.family, cell->key.family) != 0;
    if (changes)
        *named = is_in_name(scan, cell->key.family);
    if (!*named) {
        hf_buffer_printf(out, "WARNING, filename does not match kv family,\n\tfilename -> %s\n",
                         scan->file->name);
        append_cell(out, "\tkeyvalue -> ", cell);
    }
    if (changes)
        warn_of_pair(out, scan, "kv has different family compared to current key", previous, cell);
}

static hf_status check_batch(struct scanned_part *part, const struct file_scan *scan,
                             const hf_batch *batch, hf_error *err)
{
    const hf_cell *previous = &part->last.cell;
    size_t at = 0;
    if (part->count == 0) {
        previous = &batch->cells[at++];
        HF_TRY(hf_hold_cell(&part->first, previous, err));
    }
    bool named = is_in_name(scan, previous->key.family);
    for (; at < batch->count; previous = &batch->cells[at++])
        check_cell(&part->warnings, &named, scan, previous, &batch->cells[at]);
    HF_TRY(hf_hold_cell(&part->last, previous, err));
    return hf_buffer_check(&part->warnings, err);
}

static hf_status keep_references(struct scanned_part *part, const hf_batch *batch, hf_error *err)
{
    for (size_t i = 0; i < batch->count; i++) {
        hf_bytes name;
        if (hf_mob_file_name(&name, &batch->cells[i]))
            HF_TRY(HF_ARRAY_PUSH(&part->references,
                                 hf_cell_copy(&part->reference_bytes, &batch->cells[i]), err));
    }
    return hf_arena_check(&part->reference_bytes, err);
}

static void begin_part(const hf_scan_part *scanned, void *owner)
{
    (void)owner;
    struct scanned_part *part = scanned->output;
    part->count = part->lines.len = part->warnings.len = part->references.count = 0;
    hf_arena_reset(&part->reference_bytes);
}

static hf_status consume(const hf_scan_part *scanned, hf_batch *batch, void *owner, hf_error *err)
{
    const struct file_scan *scan = owner;
    struct scanned_part *part = scanned->output;
    if (scan->prints)
        HF_TRY(hf_format_batch(&part->lines, &scan->style, batch, err));
    if (scan->counts_sizes)
        HF_TRY(hf_stats_add(&part->stats, batch, scanned->reader->order, err));
    if (scan->checks_rows || scan->checks_families)
        HF_TRY(check_batch(part, scan, batch, err));
    if (scan->tool->given['i'])
        HF_TRY(keep_references(part, batch, err));
    part->count += batch->count;
    return HF_OK;
}

static void release_part(void *output)
{
    struct scanned_part *part = output;
    hf_buffer_release(&part->lines);
    hf_buffer_release(&part->warnings);
    hf_held_release(&part->first);
    hf_held_release(&part->last);
    free(part->references.items);
    hf_arena_release(&part->reference_bytes);
    hf_stats_release(&part->stats);
}

/* MOB files lie under hbase.rootdir or, if that is not set, under the root that holds the file. */
static hf_status find_mob_home(struct file_scan *scan, hf_error *err)
{
    const char *root = NULL;
    hf_status unset = tool_root(&root, scan->tool, err);
    hf_error why = *err;
    hf_dataset_options how = {.detail = HF_DETAIL_REGIONS, .lenient = true};
    hf_context *context = scan->tool->call->context;
    const char *path = unset ? hf_path_parent(&scan->tool->call->arena, scan->file->path) : root;
    how.layout = unset ? HF_LAYOUT_AUTO : HF_LAYOUT_ROOT;
    HF_TRY(hf_arena_check(&scan->tool->call->arena, err));
    HF_TRY(hf_dataset_build(&scan->mob_home, context, path, &how, err));
    if (unset && !scan->mob_home->root) {
        *err = why;
        return unset;
    }
    return (scan->mob_files = json_object()) ? HF_OK : hf_fail_memory(err);
}

static hf_status mob_file_exists(bool *exists, struct file_scan *scan, const hf_cell *reference,
                                 hf_bytes name, hf_error *err)
{
    if (!scan->mob_home)
        HF_TRY(find_mob_home(scan, err));
    json_t *known = json_object_getn(scan->mob_files, (const char *)name.ptr, name.len);
    if (!known) {
        hf_arena arena = {0};
        const char *path;
        hf_status status = hf_mob_locate(&path, scan->mob_home, reference, &arena, err);
        hf_arena_release(&arena);
        if (status < 0 && status != HF_EDATA)
            return status;
        known = json_boolean(status == HF_OK);
        if (json_object_setn_nocheck(scan->mob_files, (const char *)name.ptr, name.len, known) != 0)
            return hf_fail_memory(err);
    }
    *exists = json_is_true(known);
    return HF_OK;
}

static hf_status check_reference(hf_buffer *out, struct file_scan *scan, const hf_cell *cell,
                                 hf_error *err)
{
    hf_bytes table, name;
    bool exists;
    hf_mob_file_name(&name, cell);
    if (!hf_tags_find(&table, cell->tags, HF_TAG_MOB_TABLE)) {
        append_cell(out, "ERROR, wrong tag format in mob reference cell ", cell);
    } else if (cell->value.len <= MOB_VALUE_LENGTH_SIZE) {
        append_cell(out, "ERROR, wrong value format in mob reference cell ", cell);
    } else {
        HF_TRY(mob_file_exists(&exists, scan, cell, name, err));
        if (!exists) {
            hf_buffer_append_text(out, "ERROR, the mob file [");
            hf_escape(out, name);
            append_cell(out, "] is missing referenced by cell ", cell);
        }
    }
    return HF_OK;
}

static hf_status print_warnings(struct invocation *call, hf_buffer *warnings, hf_error *err)
{
    HF_TRY(hf_buffer_check(warnings, err));
    if (warnings->len == 0)
        return HF_OK;
    HF_TRY(flush_output(call, err));
    fwrite(warnings->ptr, 1, warnings->len, stderr);
    return HF_OK;
}

static hf_status check_seam(struct file_scan *scan, const struct scanned_part *part, hf_error *err)
{
    const hf_cell *first = &part->first.cell;
    const hf_cell *previous = scan->last.present ? &scan->last.cell : NULL;
    bool named = is_in_name(scan, first->key.family);
    hf_buffer warnings = {0};
    check_cell(&warnings, &named, scan, previous, first);
    hf_status status = print_warnings(scan->tool->call, &warnings, err);
    hf_buffer_release(&warnings);
    return status < 0 ? status : hf_hold_cell(&scan->last, &part->last.cell, err);
}

static hf_status print_part(struct file_scan *scan, struct scanned_part *part, hf_error *err)
{
    struct invocation *call = scan->tool->call;
    scan->tool->cell_count += part->count;
    HF_TRY(print_bytes(call, hf_buffer_bytes(&part->lines), err));
    if (part->count > 0 && (scan->checks_rows || scan->checks_families))
        HF_TRY(check_seam(scan, part, err));
    for (size_t i = 0; i < part->references.count; i++)
        HF_TRY(check_reference(&part->warnings, scan, &part->references.items[i], err));
    HF_TRY(print_warnings(call, &part->warnings, err));
    return hf_stats_absorb(scan->stats, &part->stats, err);
}

static hf_status print_parts(struct file_scan *scan, hf_scan *parts, hf_error *err)
{
    hf_scan_part part;
    hf_status status;
    while ((status = hf_scan_next(&part, parts, err)) == HF_OK)
        HF_TRY(print_part(scan, part.output, err));
    /* HBase never compares the trailer with the cells, so a wrong one leaves the exit code alone.
     */
    if (status == HF_EDATA && hf_id_has(err->id, HF_IS_BAD_TRAILER) && !scan->tool->given['w']) {
        warn(scan->tool->call, "%s: %s [%s]", err->path, err->message, err->id);
        return HF_OK;
    }
    return status == HF_END ? HF_OK : status;
}

hf_status tool_scan(struct tool *tool, const struct tool_file *file, const hf_reader *reader,
                    hf_stats *stats, hf_error *err)
{
    const char *const *given = tool->given;
    struct file_scan scan = {.tool = tool,
                             .file = file,
                             .style = {.format = HF_FORMAT_HBASE,
                                       .keys_only = !given['p'],
                                       .raw_keys = reader->order == HF_ORDER_RAW},
                             .prints = given['p'] || given['e'],
                             .counts_sizes = given['s'] || given['d'],
                             .checks_rows = given['k'],
                             .checks_families = given['a'],
                             .stats = stats};
    hf_scan_plan plan = {.file_count = 1,
                         .reader = reader,
                         .selection = &tool->selection,
                         .output_size = sizeof(struct scanned_part),
                         .begin = begin_part,
                         .consume = consume,
                         .release_output = release_part};
    hf_scan *parts;
    HF_TRY(hf_scan_create(&parts, tool->call->context, &plan, &scan, err));
    hf_status status = print_parts(&scan, parts, err);
    hf_scan_free(parts);
    hf_held_release(&scan.last);
    hf_dataset_free(scan.mob_home);
    json_decref(scan.mob_files);
    return status;
}
