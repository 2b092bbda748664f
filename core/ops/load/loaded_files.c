#include "core/ops/load/loaded_files.h"

#include "core/base/pipeline.h"
#include "core/base/text.h"
#include "core/hfile/read/scan.h"
#include "core/io/lines.h"

/* In a table's directory: REGION/FAMILY/FILE. */
#define STORE_FILE_DEPTH 3
#define MAX_LOG_SIZE (1024 * HF_MIB)
/* Every release logs this, at INFO, for a file that has passed all its tests for skipping. */
#define LOG_BEFORE_PATH HF_LITERAL("Trying to load hfile=")
#define LOG_AFTER_PATH HF_LITERAL(" first=")

const char *hf_file_result_name(hf_file_result result)
{
    static const char *const names[] = {"loaded", "left", "gone", "unconfirmed", "ignored"};
    return names[result];
}

const char *hf_evidence_name(hf_evidence evidence)
{
    static const char *const names[] = {NULL, "table", "moved", "log", "cells"};
    return names[evidence];
}

static hf_status list_tree(hf_tree **out, hf_context *context, const char *path, hf_error *err)
{
    HF_TRY(hf_tree_open(out, context, path, err));
    hf_status status = hf_tree_list_all(*out, hf_tree_top(*out), err);
    if (status < 0) {
        hf_tree_free(*out);
        *out = NULL;
    }
    return status;
}

static hf_status digest_file(size_t index, void *owner, hf_error *err)
{
    const hf_loaded_files *loaded = owner;
    const hf_file_summary *summary = loaded->load->files.items[index].summary;
    hf_digest *digest = &loaded->files[index].digest;
    if (!summary->complete)
        return HF_OK;
    hf_status status = hf_digest_file(digest, loaded->context, summary->path, err);
    if (!hf_is_data_fault(status))
        return status;
    *digest = (hf_digest){0};
    return HF_OK;
}

hf_status hf_loaded_files_begin(hf_loaded_files *loaded, hf_context *context, const hf_load *load,
                                const char *table_path, hf_error *err)
{
    *loaded = (hf_loaded_files){context, load,
                                .files = calloc(load->files.count + 1, sizeof *loaded->files)};
    if (!loaded->files)
        return hf_fail_memory(err);
    uint64_t size = 0;
    for (size_t i = 0; i < load->files.count; i++)
        size += load->files.items[i].node->entry.size;
    hf_progress_begin(context, "digesting", size);
    HF_TRY(hf_parallel_for(context, load->files.count, digest_file, loaded, err));
    if (!table_path)
        return HF_OK;
    /* What cannot be read is no evidence, but no failure either. */
    return hf_only_fatal(list_tree(&loaded->table_before, context, table_path, err));
}

/* The node at the same place in another listing of the same path, or NULL. */
static const hf_node *counterpart(hf_tree *tree, const hf_node *node)
{
    const hf_node *found = hf_tree_top(tree);
    for (unsigned depth = 1; found && depth <= node->depth; depth++) {
        const hf_node *step = node;
        while (step->depth > depth)
            step = step->parent;
        found = hf_node_child(found, step->entry.name);
    }
    return found;
}

/* ---- Evidence ---- */

typedef struct {
    HF_ARRAY(hf_file_outline) new_files; /* of the table, until each is claimed */
    hf_buffer log;
    HF_ARRAY(hf_bytes) logged; /* FAMILY/FILE, in byte order */
} evidence;

static hf_status add_new_file(evidence *found, hf_loaded_files *loaded, const hf_node *node,
                              hf_error *err)
{
    hf_reader *reader;
    hf_status status = hf_reader_open(&reader, loaded->context, node->path, err);
    if (status < 0)
        return hf_only_fatal(status);
    hf_file_outline outline = {hf_bytes_of(node->parent->entry.name), node->entry.size,
                               reader->trailer.cell_count,
                               hf_arena_copy(&loaded->arena, reader->first_key.row),
                               hf_arena_copy(&loaded->arena, reader->last_key.row)};
    hf_reader_free(reader);
    HF_TRY(hf_arena_check(&loaded->arena, err));
    return HF_ARRAY_PUSH(&found->new_files, outline, err);
}

static hf_status find_new_files(evidence *found, hf_loaded_files *loaded, hf_error *err)
{
    if (!loaded->table_before)
        return HF_OK;
    const char *path = hf_tree_top(loaded->table_before)->path;
    HF_TRY(hf_only_fatal(list_tree(&loaded->table_after, loaded->context, path, err)));
    const hf_node *top = loaded->table_after ? hf_tree_top(loaded->table_after) : NULL;
    for (const hf_node *node = top; node; node = hf_node_next(node, top)) {
        if (node->depth == STORE_FILE_DEPTH && hf_node_is_file(node) &&
            !counterpart(loaded->table_before, node))
            HF_TRY(add_new_file(found, loaded, node, err));
    }
    return HF_OK;
}

static bool claim_new_file(evidence *found, const hf_load_file *file)
{
    const hf_file_summary *summary = file->summary;
    hf_file_outline wanted = {file->family, file->node->entry.size, summary->declared_cells,
                              summary->first_row, summary->last_row};
    for (size_t i = 0; i < found->new_files.count; i++) {
        hf_file_outline *outline = &found->new_files.items[i];
        if (outline->size == wanted.size && hf_file_outline_compare(outline, &wanted) == 0) {
            *outline = found->new_files.items[--found->new_files.count];
            return true;
        }
    }
    return false;
}

static hf_bytes family_and_name(hf_bytes path)
{
    const uint8_t *slash = memrchr(path.ptr, '/', path.len);
    slash = slash ? memrchr(path.ptr, '/', (size_t)(slash - path.ptr)) : NULL;
    return slash ? hf_bytes_after(path, (size_t)(slash + 1 - path.ptr)) : path;
}

static int compare_bytes(const void *a, const void *b)
{
    return hf_bytes_compare(*(const hf_bytes *)a, *(const hf_bytes *)b);
}

static hf_status read_log(evidence *found, hf_context *context, const char *path, hf_error *err)
{
    HF_TRY(hf_only_fatal(hf_read_file(&found->log, context, path, MAX_LOG_SIZE, err)));
    hf_bytes before = LOG_BEFORE_PATH, after = LOG_AFTER_PATH;
    hf_lines lines = {.rest = hf_buffer_bytes(&found->log)};
    for (hf_bytes line; hf_lines_next(&line, &lines);) {
        const uint8_t *start = hf_find_text(line, before);
        if (!start)
            continue;
        line = hf_bytes_after(line, (size_t)(start - line.ptr) + before.len);
        const uint8_t *end = hf_find_text(line, after);
        if (end)
            HF_TRY(HF_ARRAY_PUSH(&found->logged,
                                 family_and_name(hf_bytes_at(line.ptr, (size_t)(end - line.ptr))),
                                 err));
    }
    HF_ARRAY_SORT(&found->logged, compare_bytes);
    return HF_OK;
}

static hf_evidence evidence_for(evidence *found, const hf_load_file *file, bool stays,
                                bool succeeded)
{
    if (claim_new_file(found, file))
        return HF_EVIDENCE_TABLE;
    if (!succeeded)
        return HF_EVIDENCE_NONE;
    if (!stays)
        return HF_EVIDENCE_MOVED;
    hf_bytes name = family_and_name(hf_bytes_of(file->node->path));
    return found->logged.count > 0 && bsearch(&name, found->logged.items, found->logged.count,
                                              sizeof name, compare_bytes)
               ? HF_EVIDENCE_LOG
               : HF_EVIDENCE_NONE;
}

/* ---- Results ---- */

/* A file that is split is deleted even by a loader that copies, so it says nothing of the others.
 */
static bool loader_moves_files(const hf_loaded_files *loaded)
{
    const hf_load *load = loaded->load;
    for (size_t i = 0; i < load->files.count; i++) {
        if (load->files.items[i].fate == HF_FATE_LOADED && !loaded->files[i].stays)
            return true;
    }
    return false;
}

static hf_status judge_files(hf_loaded_files *loaded, evidence *found, bool succeeded,
                             hf_error *err)
{
    const hf_load *load = loaded->load;
    for (size_t i = 0; i < load->files.count; i++)
        loaded->files[i].stays = counterpart(loaded->staging_after, load->files.items[i].node);
    bool may_have_copied = succeeded && !loader_moves_files(loaded);
    for (size_t i = 0; i < load->files.count; i++) {
        const hf_load_file *file = &load->files.items[i];
        hf_loaded_file *delivered = &loaded->files[i];
        bool is_skipped = file->fate == HF_FATE_SKIPPED;
        if (is_skipped && !file->holds_data) {
            delivered->result = HF_RESULT_IGNORED;
            continue;
        }
        delivered->evidence = evidence_for(found, file, delivered->stays, succeeded && !is_skipped);
        bool may_be_loaded = may_have_copied || (succeeded && file->fate == HF_FATE_SPLIT);
        delivered->result = delivered->evidence != HF_EVIDENCE_NONE ? HF_RESULT_LOADED
                            : !delivered->stays                     ? HF_RESULT_GONE
                            : may_be_loaded && !is_skipped          ? HF_RESULT_UNCONFIRMED
                                                                    : HF_RESULT_LEFT;
    }
    const hf_node *top = hf_tree_top(loaded->staging_after);
    for (const hf_node *node = top; node && !succeeded; node = hf_node_next(node, top)) {
        const char *name = node->entry.name;
        if (hf_ends_with(name, ".top") || hf_ends_with(name, ".bottom"))
            HF_TRY(HF_ARRAY_PUSH(&loaded->halves, node, err));
    }
    return HF_OK;
}

hf_status hf_loaded_files_finish(hf_loaded_files *loaded, bool loader_succeeded,
                                 const char *log_path, hf_error *err)
{
    evidence found = {0};
    hf_status status = list_tree(&loaded->staging_after, loaded->context, loaded->load->path, err);
    if (status == HF_OK)
        status = find_new_files(&found, loaded, err);
    if (status == HF_OK)
        status = read_log(&found, loaded->context, log_path, err);
    if (status == HF_OK)
        status = judge_files(loaded, &found, loader_succeeded, err);
    free(found.new_files.items);
    free(found.logged.items);
    hf_buffer_release(&found.log);
    return status;
}

size_t hf_loaded_files_count(const hf_loaded_files *loaded, hf_file_result result)
{
    size_t count = 0;
    for (size_t i = 0; i < loaded->load->files.count; i++)
        count += loaded->files[i].result == result;
    return count;
}

static hf_status first_cell_from(hf_cell *first, hf_loaded_files *loaded, const hf_reader *reader,
                                 const hf_key *from, hf_error *err)
{
    hf_cursor *cursor;
    HF_TRY(hf_reader_cursor(&cursor, reader, &(hf_cursor_options){.from = from}, err));
    const hf_cell *cell;
    hf_status status;
    while ((status = hf_cursor_next(&cell, cursor, err)) == HF_OK && from &&
           hf_key_compare(&cell->key, from) < 0)
        continue;
    if (status == HF_OK)
        *first = hf_cell_copy(&loaded->arena, cell);
    hf_cursor_free(cursor);
    if (status == HF_END)
        return hf_fail(err, HF_EDATA, "it lacks the cells that it states");
    return status < 0 ? status : hf_arena_check(&loaded->arena, err);
}

hf_status hf_loaded_files_end_cells(hf_cell ends[2], hf_loaded_files *loaded, size_t index,
                                    hf_error *err)
{
    hf_reader *reader;
    HF_TRY(
        hf_reader_open(&reader, loaded->context, loaded->load->files.items[index].node->path, err));
    hf_status status = first_cell_from(&ends[0], loaded, reader, NULL, err);
    if (status == HF_OK)
        status = first_cell_from(&ends[1], loaded, reader, &reader->last_key, err);
    hf_reader_free(reader);
    return status;
}

void hf_loaded_files_release(hf_loaded_files *loaded)
{
    hf_tree_free(loaded->table_before);
    hf_tree_free(loaded->table_after);
    hf_tree_free(loaded->staging_after);
    free(loaded->files);
    free(loaded->halves.items);
    hf_arena_release(&loaded->arena);
}
