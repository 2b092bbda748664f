#include "core/dataset/dataset.h"

#include <poll.h>

#include "core/dataset/logs/unflushed.h"
#include "core/dataset/open/builder.h"
#include "core/dataset/reader_cache.h"
#include "core/staging/staging.h"
#include "core/time/timestamp.h"

#define MAX_OPENINGS 8
#define PAUSE_MS 10
#define LATELY_MS 2000

const char *const hf_layout_names[] = {
    "auto", "file", "directory", "staging", "family", "region", "table", "snapshot", "root", NULL,
};

static const struct {
    const char *id, *phrase;
} ignored_reasons[] = {
    [HF_IGNORED_BOOKKEEPING] = {"bookkeeping", "holds no cells"},
    [HF_IGNORED_UNFINISHED] = {"unfinished", "unfinished work"},
    [HF_IGNORED_EMPTY] = {"empty", "an empty file"},
    [HF_IGNORED_NOT_HFILE] = {"not-hfile", "not an HFile"},
    [HF_IGNORED_MISPLACED] = {"misplaced", "HBase does not look there"},
    [HF_IGNORED_NAME] = {"name", "HBase does not open a store file of this name"},
    [HF_IGNORED_BAD_NAME] = {"bad-name",
                             "HBase cannot open a store that holds a file of this name"},
    [HF_IGNORED_NO_FAMILY] = {"no-family", "the schema has no such family"},
    [HF_IGNORED_UNLISTED] = {"unlisted", "not in the store's file list"},
    [HF_IGNORED_COMPACTED] = {"compacted", "replaced by a compaction"},
    [HF_IGNORED_OLD_REGION] = {"old-region", "replaced by a split or a merge"},
    [HF_IGNORED_REPEAT] = {"repeat", "a link to a directory that is read already"},
    [HF_IGNORED_EDITS] = {"edits", "recovered edits that are still to be replayed"},
};

const char *hf_ignored_id(hf_ignored_reason reason)
{
    return ignored_reasons[reason].id;
}

const char *hf_ignored_phrase(hf_ignored_reason reason)
{
    return ignored_reasons[reason].phrase;
}

hf_status hf_builder_ignore(hf_builder *builder, const char *path, hf_ignored_reason reason,
                            const char *successor, hf_error *err)
{
    return HF_ARRAY_PUSH(&builder->dataset->ignored, ((hf_ignored){path, reason, successor, NULL}),
                         err);
}

const hf_error *hf_builder_keep_error(hf_builder *builder, const hf_error *err)
{
    pthread_mutex_lock(&builder->arena_lock);
    hf_error *copy = hf_arena_array(builder->arena, 1, sizeof *copy);
    pthread_mutex_unlock(&builder->arena_lock);
    if (copy)
        *copy = *err;
    return copy;
}

hf_status hf_builder_defer(hf_builder *builder, const char *id, hf_row_range rows, hf_error *err)
{
    if (!hf_is_data_fault(err->status))
        return hf_error_status(err);
    err->id = id;
    hf_problem problem = {hf_builder_keep_error(builder, err), rows};
    if (!problem.error)
        return hf_fail_memory(err);
    return HF_ARRAY_PUSH(&builder->dataset->problems, problem, err);
}

hf_status hf_builder_reserve_stores(hf_builder *builder, hf_region *region, size_t count,
                                    hf_error *err)
{
    region->stores = hf_arena_array(builder->arena, count, sizeof *region->stores);
    return region->stores ? HF_OK : hf_fail_memory(err);
}

hf_status hf_builder_add_store(hf_store **out, hf_builder *builder, hf_region *region,
                               hf_bytes family, size_t file_capacity, hf_error *err)
{
    hf_store_file *files = hf_arena_array(builder->arena, file_capacity, sizeof *files);
    if (!files)
        return hf_fail_memory(err);
    *out = &region->stores[region->store_count++];
    **out = (hf_store){.family = family, .region = region, .files = files, .max_seqid = -1};
    return HF_OK;
}

hf_store_file *hf_store_add_file(hf_store *store, const char *path, const char *name,
                                 const char *target, uint64_t size)
{
    hf_store_file *file = &store->files[store->file_count++];
    *file = (hf_store_file){.path = path,
                            .target = target,
                            .name = name,
                            .size = size,
                            .store = store,
                            .seqid = -1,
                            .bulkload_time = INT64_MAX};
    return file;
}

static hf_status build_layout(hf_builder *builder, hf_error *err)
{
    switch (builder->dataset->layout) {
    case HF_LAYOUT_FAMILY:
    case HF_LAYOUT_REGION:
    case HF_LAYOUT_TABLE:
        return hf_build_table(builder, err);
    case HF_LAYOUT_SNAPSHOT:
        return hf_build_snapshot(builder, err);
    case HF_LAYOUT_DIRECTORY:
    case HF_LAYOUT_STAGING:
        return hf_build_directory(builder, err);
    case HF_LAYOUT_FILE:
        return hf_build_file(builder, err);
    default:
        return HF_OK;
    }
}

hf_status hf_fail_changing(const char *path, hf_error *err)
{
    hf_error_set(err, HF_EIO, HF_TABLE_CHANGING, -1, "the table changed while it was being listed");
    hf_error_advise(err, "run the command again once HBase has finished, or read a snapshot");
    return hf_in_file(HF_EIO, path, err);
}

hf_status hf_check_top_unchanged(const hf_dataset *dataset, hf_error *err)
{
    bool changed;
    HF_TRY(hf_tree_has_changed(&changed, dataset->tree, dataset->top, err));
    return changed ? hf_fail_changing(dataset->path, err) : HF_OK;
}

static hf_status build(hf_builder *builder, const char *path, hf_error *err)
{
    hf_dataset *dataset = builder->dataset;
    HF_TRY(hf_tree_open(&dataset->tree, dataset->context, path, err));
    dataset->top = hf_tree_top(dataset->tree);
    dataset->layout = builder->options.layout;
    if (dataset->layout == HF_LAYOUT_AUTO)
        HF_TRY(hf_detect_layout(&dataset->layout, builder, err));
    bool is_directory = hf_node_is_directory(dataset->top);
    if (is_directory == (dataset->layout == HF_LAYOUT_FILE))
        return hf_fail(err, HF_EUSAGE, "this is a %s, so its layout cannot be '%s'",
                       is_directory ? "directory" : "file", hf_layout_names[dataset->layout]);
    if (dataset->layout == HF_LAYOUT_ROOT)
        HF_TRY(hf_build_root(builder, err));
    dataset->path = dataset->top->path;
    HF_TRY(build_layout(builder, err));
    /* A region that was replaced after the table was listed may have been found half empty. */
    if (dataset->layout == HF_LAYOUT_TABLE)
        HF_TRY(hf_check_top_unchanged(dataset, err));
    HF_TRY(hf_expect_archiving(builder, err));
    HF_TRY(hf_rank_files(builder, err));
    HF_TRY(hf_check_references(builder, err));
    HF_TRY(hf_add_unflushed(builder, err));
    return hf_arena_check(builder->arena, err);
}

static hf_status fail_on_lost_files(const hf_dataset *dataset, hf_error *err)
{
    for (size_t i = 0; i < dataset->problems.count; i++) {
        const hf_error *problem = dataset->problems.items[i].error;
        if (hf_problem_loses_files(problem)) {
            *err = *problem;
            return hf_error_status(err);
        }
    }
    return HF_OK;
}

/* *out is set even after a failure, unless memory ran out. */
static hf_status open_once(hf_dataset **out, hf_context *context, const char *path,
                           const hf_dataset_options *options, hf_error *err)
{
    hf_dataset *dataset = *out = malloc(sizeof *dataset);
    if (!dataset)
        return hf_fail_memory(err);
    hf_builder builder = {.dataset = dataset,
                          .options = *options,
                          .arena = options->arena ? options->arena : &dataset->arena,
                          .arena_lock = PTHREAD_MUTEX_INITIALIZER};
    *dataset = (hf_dataset){.context = context,
                            .path = "",
                            .layout = HF_LAYOUT_DIRECTORY,
                            .schema = options->schema,
                            .listed_ms = hf_time_now(HF_TIME_MS)};
    hf_status status = hf_reader_cache_create(&dataset->readers, err);
    if (status == HF_OK && *path)
        status = hf_in_file(build(&builder, path, err), path, err);
    pthread_mutex_destroy(&builder.arena_lock);
    free(builder.parents.items);
    return status;
}

static bool lacks_something(const hf_dataset *dataset)
{
    for (size_t i = 0; i < dataset->files.count; i++) {
        const hf_error *failure = dataset->files.items[i]->failure;
        if (failure && failure->status == HF_ENOTFOUND)
            return true;
    }
    return dataset->problems.count > 0;
}

/* A first flush under the FILE tracker, and a merge, leave a store incomplete for a moment. */
static bool may_settle_soon(const hf_dataset *dataset)
{
    bool is_incomplete = false;
    for (size_t i = 0; i < dataset->problems.count; i++) {
        const char *id = dataset->problems.items[i].error->id;
        is_incomplete |= strcmp(id, "table.file_list") == 0 || strcmp(id, "table.reference") == 0;
    }
    const hf_node *top = is_incomplete && hf_layout_is_live(dataset->layout) ? dataset->top : NULL;
    for (const hf_node *node = top; node; node = hf_node_next(node, top)) {
        if (node->entry.modified_ms > dataset->listed_ms - LATELY_MS)
            return true;
    }
    return false;
}

/* What looks like damage may be HBase at work: then the directories are no longer as they were. */
static hf_status blame_change(const hf_dataset *dataset, hf_status status, hf_error *err)
{
    bool is_doubtful = status == HF_ENOTFOUND || hf_is_data_fault(status) ||
                       (status == HF_OK && lacks_something(dataset));
    if (!is_doubtful || !dataset->top || !hf_layout_is_live(dataset->layout))
        return status;
    const hf_node *tops[] = {dataset->top,
                             dataset->log_tree ? hf_tree_top(dataset->log_tree) : NULL};
    for (size_t i = 0; i < HF_COUNT(tops); i++) {
        bool changed;
        HF_TRY(hf_tree_has_changed_under(&changed, dataset->tree, tops[i], err));
        if (changed)
            return hf_fail_changing(dataset->top->path, err);
    }
    return status;
}

hf_status hf_dataset_open(hf_dataset **out, hf_context *context, const char *path,
                          const hf_dataset_options *options, hf_error *err)
{
    static const hf_dataset_options defaults = {0};
    options = options ? options : &defaults;
    for (int opening = 1;; opening++) {
        hf_status status = open_once(out, context, path, options, err);
        if (!*out)
            return hf_error_status(err);
        status = status == HF_OK && opening < MAX_OPENINGS && may_settle_soon(*out)
                     ? hf_fail_changing(path, err)
                     : blame_change(*out, status, err);
        if (status == HF_OK && !options->lenient)
            status = fail_on_lost_files(*out, err);
        if (status == HF_OK && options->detail != HF_DETAIL_REGIONS)
            status = hf_dataset_note_encryption(*out, err);
        if (status == HF_OK)
            return HF_OK;
        hf_dataset_free(*out);
        *out = NULL;
        if (opening == MAX_OPENINGS || !err->id || strcmp(err->id, HF_TABLE_CHANGING) != 0)
            return hf_error_status(err);
        poll(NULL, 0, PAUSE_MS * opening);
    }
}

void hf_dataset_free(hf_dataset *dataset)
{
    if (!dataset)
        return;
    hf_reader_cache_free(dataset->readers);
    hf_unflushed_free(dataset->unflushed);
    hf_tree_free(dataset->tree);
    hf_tree_free(dataset->region_tree);
    hf_tree_free(dataset->log_tree);
    free(dataset->regions.items);
    free(dataset->files.items);
    free(dataset->ignored.items);
    free(dataset->problems.items);
    free(dataset->members.items);
    free(dataset->extras.items);
    hf_arena_release(&dataset->arena);
    free(dataset);
}

hf_status hf_dataset_add_cells(hf_dataset *dataset, const hf_extra_cells *cells, hf_error *err)
{
    hf_extra_cells added = *cells;
    added.seqid_base = cells->own_seqids ? 0 : (uint64_t)dataset->max_seqid + 1;
    HF_TRY(HF_ARRAY_PUSH(&dataset->extras, added, err));
    for (size_t i = 0; added.cells && i < added.count; i++) {
        int64_t seqid = (int64_t)(added.seqid_base + added.cells[i].seqid);
        dataset->max_seqid = HF_MAX(dataset->max_seqid, seqid);
    }
    return HF_OK;
}

size_t hf_dataset_region_from(const hf_dataset *dataset, hf_bytes row)
{
    size_t low = 0;
    size_t high = dataset->regions.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        hf_bytes stop = dataset->regions.items[middle].rows.stop;
        if (stop.len && hf_bytes_compare(stop, row) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const hf_region *hf_dataset_region_of(const hf_dataset *dataset, hf_bytes row)
{
    size_t index = hf_dataset_region_from(dataset, row);
    if (index == dataset->regions.count)
        return NULL;
    const hf_region *region = &dataset->regions.items[index];
    return hf_bytes_compare(region->rows.start, row) <= 0 ? region : NULL;
}

const hf_store *hf_region_store(const hf_region *region, hf_bytes family)
{
    for (size_t i = 0; i < region->store_count; i++) {
        if (hf_bytes_equal(region->stores[i].family, family))
            return &region->stores[i];
    }
    return NULL;
}

hf_status hf_dataset_borrow_reader(const hf_reader **out, const hf_dataset *dataset,
                                   const char *target, hf_error *err)
{
    return hf_reader_cache_borrow(out, dataset->readers, dataset->context, target, err);
}

void hf_dataset_return_reader(const hf_dataset *dataset, const hf_reader *reader)
{
    hf_reader_cache_return(dataset->readers, reader);
}
