#include "core/ops/repair/inputs.h"

#include "core/base/text.h"
#include "core/dataset/bookkeeping.h"
#include "core/dataset/loader_skips.h"
#include "core/io/output.h"
#include "core/ops/verify/file/files.h"
#include "core/schema/names.h"

const hf_node *hf_directory_of_family(const hf_node *file, hf_bytes family)
{
    const hf_node *above = file ? file->parent : NULL;
    while (above && !hf_bytes_equal(hf_bytes_of(above->entry.name), family))
        above = above->parent;
    return above;
}

static hf_place place_of(const hf_node *file, const hf_node *top)
{
    if (file == top)
        return HF_PLACE_RIGHT;
    if (hf_node_lies_under(file, NULL, HF_UNCOMMITTED_DIRECTORY))
        return HF_PLACE_UNFINISHED;
    if (hf_node_lies_under(file, NULL, HF_HALVES_DIRECTORY))
        return HF_PLACE_HALF;
    return hf_loader_skips(file, top) ? HF_PLACE_SKIPPED : HF_PLACE_RIGHT;
}

static hf_status add_loose_file(hf_repair *repair, const hf_node *file, hf_error *err)
{
    const hf_node *directory = file->parent;
    while (directory && hf_is_unfinished(directory->entry.name))
        directory = directory->parent;
    hf_repair_input input = {
        .summary = {.path = file->path, .entry = file->entry},
        .node = file,
        .directory =
            directory && directory->parent ? hf_bytes_of(directory->entry.name) : HF_NO_BYTES,
        .place = place_of(file, repair->dataset->top),
    };
    return HF_ARRAY_PUSH(&repair->inputs, input, err);
}

/* What a killed run of hfsh left is at most a part of what it read, which is still there. */
static bool is_leftover(const hf_node *node)
{
    while (node->parent && !hf_starts_with(node->entry.name, HF_TEMPORARY_PREFIX))
        node = node->parent;
    return node->parent != NULL;
}

static bool is_bookkeeping(const hf_node *node)
{
    const char *name = node->entry.name;
    return hf_is_sidecar_name(name) ? hf_node_is_bookkeeping(node) : hf_is_bookkeeping(name);
}

static hf_status add_loose_files(hf_repair *repair, hf_error *err)
{
    hf_node *top = repair->dataset->top;
    if (strcmp(top->path, "-") == 0 || top->entry.kind == HF_ENTRY_OTHER)
        return hf_fail_fix(err, HF_EUSAGE, "save it to a file first",
                           "a pipe cannot be repaired, as it cannot be read twice");
    HF_TRY(hf_tree_list_all(repair->dataset->tree, top, err));
    for (const hf_node *node = top; node; node = hf_node_next(node, top)) {
        /* A dangling link may have led to cells, so it is taken, and fails to open. */
        bool is_file = hf_node_is_file(node) || node->entry.is_dangling;
        if (is_file && (node == top || !(is_bookkeeping(node) || is_leftover(node))))
            HF_TRY(add_loose_file(repair, node, err));
    }
    return HF_OK;
}

static hf_status add_store_files(hf_repair *repair, hf_error *err)
{
    const hf_dataset *dataset = repair->dataset;
    /* A snapshot has a problem for each file that has been cut short, and salvage deals with those.
     */
    size_t salvaged = 0;
    for (size_t i = 0; repair->choices.salvage && i < dataset->files.count; i++)
        salvaged += dataset->files.items[i]->stated_size > 0;
    if (dataset->problems.count > salvaged) {
        *err = *dataset->problems.items[0].error;
        return hf_error_status(err);
    }
    for (size_t i = 0; i < dataset->files.count; i++) {
        const hf_store_file *file = dataset->files.items[i];
        hf_repair_input input = {
            .summary = {.path = file->target,
                        .entry = {.name = file->name, .size = file->size, .mode = -1}},
            .directory = file->store->family,
            .file = file,
        };
        repair->copy.historical_files += file->is_historical;
        if (!file->is_historical)
            HF_TRY(HF_ARRAY_PUSH(&repair->inputs, input, err));
    }
    return HF_OK;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp((*(const hf_store_file *const *)a)->path,
                  (*(const hf_store_file *const *)b)->path);
}

/* A file that a read passes over ranks as it would in the same load. */
static hf_status rank_files(hf_repair *repair, hf_error *err)
{
    const hf_dataset *dataset = repair->dataset;
    const size_t count = dataset->files.count, size = sizeof(const hf_store_file *);
    const hf_store_file **files = calloc(count + 1, size);
    if (!files)
        return hf_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        files[i] = dataset->files.items[i];
    qsort(files, count, size, compare_paths);
    for (size_t i = 0; i < repair->inputs.count; i++) {
        hf_repair_input *input = &repair->inputs.items[i];
        const hf_file_summary *summary = &input->summary;
        const hf_store_file *wanted = &(hf_store_file){.path = summary->path};
        const hf_store_file **found = bsearch(&wanted, files, count, size, compare_paths);
        if (!input->file && found)
            input->file = *found;
        input->rank =
            input->file && !input->file->failure
                ? hf_store_file_rank(input->file)
                : (hf_file_rank){hf_dataset_is_one_load(dataset) ? 0 : -1, summary->entry.size,
                                 summary->bulkload_time, summary->entry.name, summary->path};
    }
    free(files);
    return HF_OK;
}

static hf_status add_extras(hf_repair *repair, hf_error *err)
{
    for (size_t i = 0; i < repair->dataset->extras.count; i++) {
        const hf_extra_cells *extra = &repair->dataset->extras.items[i];
        hf_repair_input input = {.summary.path = extra->name, .extra = extra};
        HF_TRY(HF_ARRAY_PUSH(&repair->inputs, input, err));
    }
    return HF_OK;
}

/* Multi-table output looks like a staging directory that was given one level too high. */
static hf_status check_one_table(const hf_repair *repair, hf_error *err)
{
    const hf_node *first = NULL;
    for (size_t i = 0; i < repair->inputs.count; i++) {
        const hf_repair_input *input = &repair->inputs.items[i];
        const hf_node *family = hf_directory_of_family(input->node, input->summary.family);
        if (!family || family->depth < HF_STAGED_DEPTH || input->place == HF_PLACE_UNFINISHED)
            continue;
        if (first && first != family->parent)
            return hf_fail_fix(err, HF_EUSAGE,
                               "repair each on its own, or join them with --layout directory",
                               "%s and %s are staging directories, perhaps of different tables",
                               first->path, family->parent->path);
        first = family->parent;
    }
    return HF_OK;
}

hf_status hf_repair_find_inputs(hf_repair *repair, int64_t now, hf_error *err)
{
    const hf_dataset *dataset = repair->dataset;
    if (dataset->layout == HF_LAYOUT_ROOT)
        return hf_in_file(hf_fail_fix(err, HF_EUSAGE, "name one with --table",
                                      "this is a root directory, not one table"),
                          dataset->path, err);
    HF_TRY(hf_layout_has_stores(dataset->layout) ? add_store_files(repair, err)
                                                 : add_loose_files(repair, err));
    size_t count = repair->inputs.count;
    hf_file_summary **summaries = calloc(count + 1, sizeof(hf_file_summary *));
    if (!summaries)
        return hf_fail_memory(err);
    for (size_t i = 0; i < count; i++)
        summaries[i] = &repair->inputs.items[i].summary;
    hf_status status = hf_check_files(dataset->context, summaries, count, now, err);
    free(summaries);
    HF_TRY(status);
    HF_TRY(rank_files(repair, err));
    HF_TRY(add_extras(repair, err));
    return repair->choices.joins_directories ? HF_OK : check_one_table(repair, err);
}
