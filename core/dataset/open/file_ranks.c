/* Opening each file once, to learn what a store needs for choosing and ranking its files. */
#include <inttypes.h>
#include <strings.h>

#include "core/base/pipeline.h"
#include "core/dataset/open/builder.h"
#include "core/hfile/read/reader.h"

#define TYPICAL_CELL_SIZE 40
#define MAX_LIKELY_EXPANSION 1000

typedef struct {
    hf_store_file *file;
    int64_t max_cell_seqid;
} opened_file;

typedef struct {
    hf_builder *builder;
    HF_ARRAY(opened_file) files; /* store by store */
} opening;

static void read_seqid(hf_store_file *file, const hf_file_info *info, hf_layout layout)
{
    bool was_loaded = hf_file_info_get_i64(&file->bulkload_time, info, HF_INFO_BULKLOAD_TIME);
    bool keeps_own = false;
    hf_file_info_get_bool(&keeps_own, info, HF_INFO_SKIP_RESET_SEQ_ID);
    if (layout == HF_LAYOUT_STAGING) {
        /* One load gives all its files the same id. */
        file->seqid = 0;
        file->is_bulk = !keeps_own;
        return;
    }
    bool is_named = hf_store_name_seqid(&file->seqid, file->name);
    bool has_seqid = is_named || hf_file_info_get_i64(&file->seqid, info, HF_INFO_MAX_SEQ_ID);
    was_loaded = is_named || (was_loaded && hf_layout_has_stores(layout));
    file->seqid = HF_MIN(file->seqid, INT64_MAX - 2) + (has_seqid && file->is_top_half) +
                  (was_loaded && keeps_own);
    file->is_bulk = was_loaded && !keeps_own;
}

/* The servers' own setting is out of sight, but a compaction that wrote such a file had it on. */
static bool is_historical(const hf_store_file *file, const hf_file_info *info,
                          const hf_builder *builder)
{
    bool marked = false;
    hf_file_info_get_bool(&marked, info, HF_INFO_HISTORICAL);
    if (!marked || !hf_layout_has_stores(builder->dataset->layout))
        return false;
    const char *setting =
        hf_store_setting(builder->dataset->schema, file->store->family, HF_HISTORICAL_SETTING);
    if (!setting)
        setting = hf_store_setting(builder->dataset->own_schema, file->store->family,
                                   HF_HISTORICAL_SETTING);
    return setting ? strcasecmp(setting, "true") == 0 : !file->is_bulk;
}

static void read_replaced_names(hf_store_file *file, const hf_file_info *info, hf_arena *arena)
{
    hf_bytes event;
    if (!hf_file_info_get(&event, info, HF_INFO_COMPACTION_EVENT))
        return;
    const Hf__Table__CompactedFiles *compacted =
        hf_message_unpack_marked(&hf__table__compacted_files__descriptor, event, arena);
    hf_bytes *names = compacted ? hf_arena_array(arena, compacted->n_names, sizeof *names) : NULL;
    for (size_t i = 0; names && i < compacted->n_names; i++)
        names[file->replaced_count++] = hf_message_bytes(compacted->names[i]);
    file->replaces = names;
}

static hf_written_by writer_of(const hf_store_file *file, const hf_file_info *info)
{
    int64_t unused;
    bool is_major = false;
    hf_file_info_get_bool(&is_major, info, HF_INFO_MAJOR_COMPACTION);
    if (hf_file_info_get_i64(&unused, info, HF_INFO_BULKLOAD_TIME) ||
        !hf_file_info_get_i64(&unused, info, HF_INFO_MAX_SEQ_ID))
        return HF_WRITTEN_BY_CLIENT;
    return is_major               ? HF_WRITTEN_BY_MAJOR_COMPACTION
           : file->replaced_count ? HF_WRITTEN_BY_MINOR_COMPACTION
                                  : HF_WRITTEN_BY_FLUSH;
}

/* An encoding makes the trailer's total too small, and the number of cells makes up for that. */
static uint64_t plain_size_of(const hf_reader *reader)
{
    uint64_t by_cells = HF_MIN(reader->trailer.cell_count, UINT64_MAX / TYPICAL_CELL_SIZE);
    uint64_t claimed = HF_MAX(reader->trailer.total_uncompressed, by_cells * TYPICAL_CELL_SIZE);
    return HF_MAX(reader->size, HF_MIN(claimed, reader->size * MAX_LIKELY_EXPANSION));
}

static hf_status read_facts(opened_file *opened, hf_builder *builder, const hf_reader *reader,
                            hf_error *err)
{
    hf_store_file *file = opened->file;
    read_seqid(file, &reader->info, builder->dataset->layout);
    hf_file_info_get_i64(&opened->max_cell_seqid, &reader->info, HF_INFO_MAX_MEMSTORE_TS);
    file->is_historical = is_historical(file, &reader->info, builder);
    file->size = reader->size;
    file->cell_count = reader->trailer.cell_count;
    file->order = reader->order;
    file->plain_size = plain_size_of(reader);

    pthread_mutex_lock(&builder->arena_lock);
    if (reader->has_first_key)
        file->first_row = hf_arena_copy(builder->arena, reader->first_key.row);
    if (reader->has_last_key)
        file->last_row = hf_arena_copy(builder->arena, reader->last_key.row);
    read_replaced_names(file, &reader->info, builder->arena);
    hf_status status = hf_arena_check(builder->arena, err);
    pthread_mutex_unlock(&builder->arena_lock);
    file->written_by = writer_of(file, &reader->info);
    hf_file_info_get_i64(&file->create_time, &reader->info, HF_INFO_CREATE_TIME);
    return status;
}

static hf_status open_file(size_t index, void *owner, hf_error *err)
{
    const opening *work = owner;
    hf_builder *builder = work->builder;
    hf_dataset *dataset = builder->dataset;
    opened_file *opened = &work->files.items[index];
    hf_store_file *file = opened->file;

    hf_status status = file->target ? HF_OK : hf_resolve_target(builder, file, err);
    bool is_ranked = builder->options.detail == HF_DETAIL_FULL ||
                     hf_layout_has_stores(dataset->layout) ||
                     (builder->options.ranks_directories && work->files.count > 1);
    if (status == HF_OK && is_ranked) {
        const hf_reader *reader = NULL;
        status = hf_dataset_borrow_reader(&reader, dataset, file->target, err);
        if (status == HF_OK)
            status = read_facts(opened, builder, reader, err);
        hf_dataset_return_reader(dataset, reader);
    }
    if (status == HF_OK || hf_is_fatal(status))
        return status;
    file->failure = hf_builder_keep_error(builder, err);
    return file->failure ? HF_OK : hf_fail_memory(err);
}

typedef struct {
    hf_bytes name;
    const char *successor;
} replacement;

typedef HF_ARRAY(replacement) replacement_list;

static int compare_replacements(const void *a, const void *b)
{
    return hf_bytes_compare(((const replacement *)a)->name, ((const replacement *)b)->name);
}

static hf_status list_replacements(replacement_list *list, const opened_file *files, size_t count,
                                   hf_error *err)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < files[i].file->replaced_count; j++) {
            replacement one = {files[i].file->replaces[j], files[i].file->name};
            HF_TRY(HF_ARRAY_PUSH(list, one, err));
        }
    }
    HF_ARRAY_SORT(list, compare_replacements);
    return HF_OK;
}

static const char *successor_of(const replacement_list *list, const hf_store_file *file)
{
    replacement wanted = {.name = hf_bytes_of(file->name)};
    const replacement *found = list->count ? bsearch(&wanted, list->items, list->count,
                                                     sizeof wanted, compare_replacements)
                                           : NULL;
    return found ? found->successor : NULL;
}

static hf_status keep_file(hf_dataset *dataset, hf_store *store, const opened_file *opened,
                           hf_error *err)
{
    hf_store_file *file = &store->files[store->file_count++];
    *file = *opened->file;
    /* Logs are split in any order, so a recovered file says nothing of the edits before its own. */
    if (!file->is_recovered)
        store->max_seqid = HF_MAX(store->max_seqid, file->seqid);
    dataset->max_seqid = HF_MAX(dataset->max_seqid, HF_MAX(file->seqid, opened->max_cell_seqid));
    if (file->order != HF_ORDER_CELL && file->cell_count > 0)
        dataset->order = file->order;
    return HF_ARRAY_PUSH(&dataset->files, file, err);
}

static hf_status note_other_size(hf_builder *builder, const hf_store_file *file, hf_error *err)
{
    hf_error_set(err, HF_EDATA, NULL, -1,
                 "the manifest gives %s %" PRIu64 " bytes, but it has %" PRIu64, file->target,
                 file->stated_size, file->size);
    hf_error_locate(err, hf_path_join(builder->arena, builder->dataset->path, HF_SNAPSHOT_MANIFEST),
                    -1);
    return hf_builder_defer(builder, "table.snapshot", file->store->region->rows, err);
}

/* Leaves in the store the files that are there and have not been compacted away. */
static hf_status settle_store(hf_builder *builder, hf_store *store, const opened_file *files,
                              hf_error *err)
{
    size_t count = store->file_count;
    replacement_list replaced = {0};
    hf_status status = HF_OK;
    if (hf_layout_has_stores(builder->dataset->layout))
        status = list_replacements(&replaced, files, count, err);
    store->file_count = 0;
    for (size_t i = 0; status == HF_OK && i < count; i++) {
        const hf_store_file *file = files[i].file;
        const char *successor = successor_of(&replaced, file);
        if (successor) {
            hf_ignored old = {file->path, HF_IGNORED_COMPACTED, successor, file->failure};
            status = HF_ARRAY_PUSH(&builder->dataset->ignored, old, err);
        } else if (!file->target) {
            *err = *file->failure;
            status = hf_builder_defer(builder, err->id ? err->id : "table.reference",
                                      store->region->rows, err);
        } else {
            if (file->stated_size)
                status = note_other_size(builder, file, err);
            if (status == HF_OK)
                status = keep_file(builder->dataset, store, &files[i], err);
        }
    }
    free(replaced.items);
    return status;
}

static int compare_ranks(const void *a, const void *b)
{
    hf_file_rank left = hf_store_file_rank(((const opened_file *)a)->file);
    hf_file_rank right = hf_store_file_rank(((const opened_file *)b)->file);
    return hf_rank_compare(&left, &right);
}

/* The list of opened files has served, and is reused for sorting. */
static void rank_files(opening *work)
{
    const hf_dataset *dataset = work->builder->dataset;
    work->files.count = dataset->files.count;
    for (size_t i = 0; i < work->files.count; i++)
        work->files.items[i].file = (hf_store_file *)dataset->files.items[i];
    HF_ARRAY_SORT(&work->files, compare_ranks);
    for (size_t i = 0; i < work->files.count; i++)
        work->files.items[i].file->rank = i;
}

static hf_status open_files(opening *work, hf_error *err)
{
    hf_dataset *dataset = work->builder->dataset;
    for (size_t i = 0; i < dataset->regions.count; i++) {
        const hf_region *region = &dataset->regions.items[i];
        for (size_t j = 0; j < region->store_count; j++) {
            for (size_t k = 0; k < region->stores[j].file_count; k++) {
                opened_file file = {.file = &region->stores[j].files[k]};
                HF_TRY(HF_ARRAY_PUSH(&work->files, file, err));
            }
        }
    }
    HF_TRY(hf_parallel_for(dataset->context, work->files.count, open_file, work, err));
    for (size_t first = 0; first < work->files.count;) {
        hf_store *store = (hf_store *)work->files.items[first].file->store;
        size_t count = store->file_count;
        HF_TRY(settle_store(work->builder, store, &work->files.items[first], err));
        first += count;
    }
    rank_files(work);
    return HF_OK;
}

hf_status hf_rank_files(hf_builder *builder, hf_error *err)
{
    opening work = {.builder = builder};
    hf_status status = open_files(&work, err);
    free(work.files.items);
    return status;
}
