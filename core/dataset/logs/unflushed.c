#include "core/dataset/logs/unflushed.h"

#include "core/base/pipeline.h"
#include "core/dataset/logs/wal_tail.h"
#include "core/time/timestamp.h"

/* A log that was archived this long before the files were listed has nothing that they lack. */
#define ARCHIVE_REACH_MS ((int64_t)5 * 60 * 1000)
#define MAX_LISTINGS 5

struct hf_unflushed {
    const char *log_root;
    hf_selection selection;
    bool keeps_in_memory;
    HF_ARRAY(hf_wal_tail) tails; /* by name */
    hf_buffer live_paths;        /* as last listed */
    bool listed;

    /* The table as it was at the last update. */
    hf_buffer outline;         /* its families, regions and stores */
    HF_ARRAY(int64_t) flushed; /* each region's opened_at, and each store's max_seqid */
};

hf_status hf_unflushed_create(hf_unflushed **out, const char *log_root,
                              const hf_selection *selection, hf_error *err)
{
    *out = malloc(sizeof **out);
    if (!*out)
        return hf_fail_memory(err);
    **out = (hf_unflushed){.log_root = log_root,

                           .keeps_in_memory = true};
    if (selection)
        (*out)->selection = *selection;
    return HF_OK;
}

static void forget_logs(hf_unflushed *unflushed)
{
    for (size_t i = 0; i < unflushed->tails.count; i++)
        hf_wal_tail_release(&unflushed->tails.items[i]);
    unflushed->tails.count = 0;
    unflushed->listed = false;
}

/* Replaces *kept by *latest, and says whether they differ. */
static bool replace_text(hf_buffer *kept, hf_buffer *latest)
{
    bool differs = !hf_bytes_equal(hf_buffer_bytes(kept), hf_buffer_bytes(latest));
    hf_buffer_release(kept);
    *kept = *latest;
    return differs;
}

static hf_buffer outline_of(const hf_dataset *table)
{
    hf_buffer outline = {0};
    for (size_t i = 0; table->schema && i < table->schema->family_count; i++) {
        hf_buffer_append(&outline, table->schema->families[i].name);
        hf_buffer_append_byte(&outline, ':');
    }
    for (size_t i = 0; i < table->regions.count; i++) {
        const hf_region *region = &table->regions.items[i];
        hf_buffer_printf(&outline, "\n%s", region->name);
        for (size_t at = 0; at < region->store_count; at++) {
            hf_buffer_append_byte(&outline, ':');
            hf_buffer_append(&outline, region->stores[at].family);
        }
    }
    return outline;
}

/* Edits were passed over for the regions and files of the time. If those are gone, start again. */
static hf_status follow_files(hf_unflushed *unflushed, const hf_dataset *table, hf_error *err)
{
    hf_buffer outline = outline_of(table);
    bool start_again = replace_text(&unflushed->outline, &outline);
    HF_TRY(hf_buffer_check(&unflushed->outline, err));
    bool advanced = false;
    size_t at = 0;
    for (size_t i = 0; i < table->regions.count; i++) {
        const hf_region *region = &table->regions.items[i];
        for (size_t store = 0; store <= region->store_count; store++, at++) {
            int64_t flushed = store < region->store_count
                                  ? HF_MAX(region->stores[store].max_seqid, region->opened_at)
                                  : region->opened_at;
            if (at == unflushed->flushed.count)
                HF_TRY(HF_ARRAY_PUSH(&unflushed->flushed, flushed, err));
            start_again |= flushed < unflushed->flushed.items[at];
            advanced |= flushed > unflushed->flushed.items[at];
            unflushed->flushed.items[at] = flushed;
        }
    }
    if (start_again)
        forget_logs(unflushed);
    for (size_t i = 0; advanced && i < unflushed->tails.count; i++)
        hf_wal_tail_drop_flushed(&unflushed->tails.items[i], table);
    return HF_OK;
}

static int compare_tails(const void *a, const void *b)
{
    return strcmp(((const hf_wal_tail *)a)->name, ((const hf_wal_tail *)b)->name);
}

static hf_status track(hf_unflushed *unflushed, const hf_dataset *table, const hf_wal_file *file,
                       size_t known, bool wanted, hf_error *err)
{
    hf_wal_tail key = {.name = strdup(file->name)};
    if (!key.name)
        return hf_fail_memory(err);
    hf_wal_tail *tail =
        known ? bsearch(&key, unflushed->tails.items, known, sizeof key, compare_tails) : NULL;
    hf_status status = tail || !wanted ? HF_END : HF_ARRAY_PUSH(&unflushed->tails, key, err);
    if (status == HF_OK)
        tail = &unflushed->tails.items[unflushed->tails.count - 1];
    else
        free(key.name);
    if (!tail)
        return status;
    free(tail->path);
    tail->path = strdup(file->path);
    tail->archived = file->archived;
    tail->modified_ms = file->modified_ms;
    tail->next_begun_ms = file->next_begun_ms;
    tail->is_recovered = file->region != NULL;
    tail->region = file->region ? (size_t)(file->region - table->regions.items) : 0;
    tail->listed = true;
    return tail->path ? HF_OK : hf_fail_memory(err);
}

static hf_status track_all(hf_unflushed *unflushed, const hf_dataset *table, hf_wal_files *files,
                           hf_error *err)
{
    /* The file system's clock is not ours, so the newest log stands for the present. */
    int64_t newest = 0;
    for (size_t i = 0; i < files->count; i++)
        newest = HF_MAX(newest, files->items[i].modified_ms);
    size_t known = unflushed->tails.count;
    for (size_t i = 0; i < known; i++)
        unflushed->tails.items[i].listed = false;
    hf_wal_files_settle(files);
    int64_t reach = ARCHIVE_REACH_MS + HF_MAX(hf_time_now(HF_TIME_MS) - table->listed_ms, 0);
    for (size_t i = 0; i < files->count; i++) {
        const hf_wal_file *file = &files->items[i];
        bool wanted = !file->archived || file->modified_ms >= newest - reach;
        HF_TRY(track(unflushed, table, file, known, wanted, err));
    }
    size_t kept = 0;
    for (size_t i = 0; i < unflushed->tails.count; i++) {
        hf_wal_tail *tail = &unflushed->tails.items[i];
        if (tail->listed || tail->cells)
            unflushed->tails.items[kept++] = *tail;
        else
            hf_wal_tail_release(tail);
    }
    unflushed->tails.count = kept;
    HF_ARRAY_SORT(&unflushed->tails, compare_tails);
    return HF_OK;
}

static hf_status list_logs(hf_wal_files *files, hf_unflushed *unflushed, const hf_dataset *table,
                           hf_arena *arena, hf_error *err)
{
    const char *root = unflushed->log_root;
    bool of_meta = table->order == HF_ORDER_META;
    if (root)
        HF_TRY(hf_wal_files_list(files, table->context, root, false, of_meta, arena, err));
    HF_TRY(hf_wal_files_add_recovered(files, table, err));
    /* The archive can be huge, and gains nothing while the live logs stay the same. */
    hf_buffer paths = {0};
    for (size_t i = 0; i < files->count; i++)
        hf_buffer_printf(&paths, "%s\n", files->items[i].path);
    unflushed->listed &= !replace_text(&unflushed->live_paths, &paths);
    HF_TRY(hf_buffer_check(&unflushed->live_paths, err));
    if (unflushed->listed)
        return HF_OK;
    if (root)
        HF_TRY(hf_wal_files_list(files, table->context, root, true, of_meta, arena, err));
    HF_TRY(track_all(unflushed, table, files, err));
    unflushed->listed = true;
    return HF_OK;
}

struct reading {
    hf_unflushed *unflushed;
    hf_tail_reading shared;
    bool takes_recovered;
};

static hf_status read_tail(size_t index, void *owner, hf_error *err)
{
    struct reading *reading = owner;
    hf_wal_tail *tail = &reading->unflushed->tails.items[index];
    if (!tail->listed || tail->finished || tail->is_recovered != reading->takes_recovered)
        return HF_OK;
    return hf_wal_tail_read(tail, &reading->shared, err);
}

/* For a while after a crash, an edit is both in a log and in recovered.edits. */
static hf_status read_recovered(struct reading *reading, hf_error *err)
{
    const hf_unflushed *unflushed = reading->unflushed;
    const hf_dataset *table = reading->shared.table;
    hf_id_set *ids = calloc(table->regions.count + 1, sizeof *ids);
    if (!ids)
        return hf_fail_memory(err);
    hf_status status = HF_OK;
    for (size_t i = 0; status == HF_OK && i < unflushed->tails.count; i++) {
        const hf_wal_tail *tail = &unflushed->tails.items[i];
        if (tail->is_recovered && !tail->finished && ids[tail->region].count == 0)
            status = hf_unflushed_ids(&ids[tail->region], unflushed, tail->region, 0, err);
    }
    reading->takes_recovered = true;
    reading->shared.logged_ids = ids;
    if (status == HF_OK)
        status = hf_parallel_for(table->context, unflushed->tails.count, read_tail, reading, err);
    for (size_t i = 0; i < table->regions.count; i++)
        free(ids[i].items);
    free(ids);
    return status;
}

static hf_status read_tails(hf_unflushed *unflushed, const hf_dataset *table, hf_error *err)
{
    struct reading reading = {.unflushed = unflushed,
                              .shared = {.table = table,
                                         .selection = &unflushed->selection,
                                         .keeps_in_memory = unflushed->keeps_in_memory}};
    size_t count = unflushed->tails.count;
    reading.shared.keeps_ids = unflushed->keeps_in_memory;
    for (size_t i = 0; i < count; i++)
        reading.shared.keeps_ids |= unflushed->tails.items[i].is_recovered;
    for (bool again = true; again;) {
        HF_TRY(hf_parallel_for(table->context, count, read_tail, &reading, err));
        HF_TRY(hf_find_discarded(&again, unflushed->tails.items, count, table, err));
    }
    return read_recovered(&reading, err);
}

static hf_status read_logs(bool *saw_event, hf_unflushed *unflushed, const hf_dataset *table,
                           hf_error *err)
{
    hf_wal_files files = {0};
    hf_arena arena = {0};
    hf_status status = list_logs(&files, unflushed, table, &arena, err);
    free(files.items);
    hf_arena_release(&arena);
    HF_TRY(status);
    status = read_tails(unflushed, table, err);
    for (size_t i = 0; i < unflushed->tails.count; i++) {
        hf_wal_tail *tail = &unflushed->tails.items[i];
        *saw_event |= tail->saw_event;
        tail->saw_event = false;
    }
    return status;
}

static hf_status catch_up(bool *saw_event, hf_unflushed *unflushed, const hf_dataset *table,
                          hf_error *err)
{
    hf_status status = follow_files(unflushed, table, err);
    for (int listings = 1; status == HF_OK; listings++) {
        status = read_logs(saw_event, unflushed, table, err);
        if (status != HF_ENOTFOUND || listings == MAX_LISTINGS)
            break;
        status = HF_OK;
    }
    if (status >= 0)
        return HF_OK;
    /* A log that failed within an entry cannot be taken up again. */
    forget_logs(unflushed);
    if (!*err->fix && !hf_is_fatal(status))
        hf_error_advise(err,
                        "--no-wal reads the files alone, which is all once the table is flushed");
    return status;
}

static hf_status add_cells_of(hf_dataset *dataset, const hf_wal_tail *tail, hf_error *err)
{
    const hf_log_cells *cells = tail->cells;
    dataset->max_seqid = HF_MAX(dataset->max_seqid, cells->max_seqid);
    for (size_t i = 0; i < cells->run_facts.count; i++) {
        const hf_log_run *facts = &cells->run_facts.items[i];
        hf_extra_cells run = {
            tail->path, .count = facts->count,         .own_seqids = true,         .spilled = cells,
            .run = i,   .first_row = facts->first_row, .last_row = facts->last_row};
        HF_TRY(hf_dataset_add_cells(dataset, &run, err));
    }
    const hf_cell *held = cells->held.items;
    size_t count = cells->held.count;
    if (count == 0)
        return HF_OK;
    hf_extra_cells extra = {tail->path,
                            held,
                            count,
                            .own_seqids = true,
                            .first_row = held->key.row,
                            .last_row = held[count - 1].key.row};
    return hf_dataset_add_cells(dataset, &extra, err);
}

hf_status hf_unflushed_update(bool *saw_event, hf_unflushed *unflushed, hf_dataset *dataset,
                              hf_error *err)
{
    dataset->extras.count = 0;
    HF_TRY(catch_up(saw_event, unflushed, dataset, err));
    for (size_t i = 0; i < unflushed->tails.count; i++) {
        if (unflushed->tails.items[i].cells)
            HF_TRY(add_cells_of(dataset, &unflushed->tails.items[i], err));
    }
    return HF_OK;
}

hf_status hf_unflushed_ids(hf_id_set *ids, const hf_unflushed *unflushed, size_t region,
                           int64_t from, hf_error *err)
{
    for (size_t i = 0; i < unflushed->tails.count; i++) {
        const hf_wal_tail *tail = &unflushed->tails.items[i];
        if (tail->regions && tail->regions[region])
            HF_TRY(hf_id_set_add_all(ids, &tail->regions[region]->ids, from, err));
    }
    hf_id_set_tidy(ids);
    return HF_OK;
}

void hf_unflushed_free(hf_unflushed *unflushed)
{
    if (!unflushed)
        return;
    forget_logs(unflushed);
    free(unflushed->tails.items);
    hf_buffer_release(&unflushed->live_paths);
    hf_buffer_release(&unflushed->outline);
    free(unflushed->flushed.items);
    free(unflushed);
}

hf_status hf_unflushed_read_once(hf_dataset *dataset, const hf_selection *selection,
                                 hf_row_range rows, hf_error *err)
{
    HF_TRY(hf_unflushed_create(&dataset->unflushed, dataset->log_root, selection, err));
    hf_selection *wanted = &dataset->unflushed->selection;
    if (dataset->order == HF_ORDER_CELL)
        wanted->rows = hf_row_range_intersect(wanted->rows, rows);
    dataset->unflushed->keeps_in_memory = false;
    bool saw_event = false;
    return hf_unflushed_update(&saw_event, dataset->unflushed, dataset, err);
}
