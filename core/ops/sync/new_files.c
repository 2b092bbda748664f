#include "core/ops/sync/new_files.h"

#include "core/base/number.h"
#include "core/cell/rules.h"
#include "core/dataset/open/open.h"
#include "core/hfile/read/reader.h"
#include "core/schema/names.h"
#include "core/time/timestamp.h"

/* A file in the ancestry of a live store. */
typedef struct {
    const char *name;        /* as its store has or had it */
    hf_bytes directory;      /* the region of that store */
    const char *heir;        /* the file that it was compacted into, or NULL for a live file */
    hf_new_file heirs_cells; /* what stands in for it if it is gone; without a path, nothing can */
} ancestor;

typedef struct {
    hf_new_files *new_files;
    const hf_dataset *table;
    const hf_table_state *before;
    json_t *met;               /* "REGION/FAMILY/FILE" of the recorded files that have turned up */
    bool *continued;           /* for each recorded region: it is live, or leads to one that is */
    const char *lost_expiring; /* as `lost`, for a file whose cells all have a TTL */
    bool has_gaps;             /* some ancestor is gone */

    /* The store under way. */
    const hf_store *store;
    const char *family;
    size_t region, first_old, end_old; /* the recorded regions that share rows with its own */
    HF_ARRAY(ancestor) ancestors;
    json_t *traced;
} tracing;

static json_t *recorded_files(const hf_region_state *region, const char *family)
{
    return json_object_get(json_object_get(region->stores, family), "files");
}

static const char *file_key(tracing *trace, size_t old, const char *family, const char *file)
{
    return hf_arena_printf(&trace->new_files->arena, "%s/%s/%s",
                           trace->before->regions.items[old].name, family, file);
}

/* HF_END if the file was not recorded. Only a live one has its size compared. */
static hf_status meet(tracing *trace, const char *file, const hf_store_file *live, hf_error *err)
{
    hf_status found = HF_END;
    for (size_t old = trace->first_old; old < trace->end_old; old++) {
        const json_t *size = json_object_get(
            recorded_files(&trace->before->regions.items[old], trace->family), file);
        if (!size || (live && json_integer_value(size) != (json_int_t)live->size))
            continue;
        if (json_object_set(trace->met, file_key(trace, old, trace->family, file), json_true()) !=
            0)
            return hf_fail_memory(err);
        trace->continued[old] = true;
        found = HF_OK;
    }
    return found;
}

/* The recorded region in which the file was written, whose sequence ids its cells have, or NULL. */
static const hf_region_state *find_home(tracing *trace, hf_bytes name)
{
    for (size_t old = trace->first_old; old < trace->end_old; old++) {
        if (hf_bytes_equal(name, hf_bytes_of(trace->before->regions.items[old].name))) {
            trace->continued[old] = true;
            return &trace->before->regions.items[old];
        }
    }
    return NULL;
}

static hf_status open_replaced(hf_dataset **out, tracing *trace, hf_bytes region, hf_bytes family,
                               hf_bytes file, hf_error *err)
{
    const hf_dataset *table = trace->table;
    hf_arena *arena = &trace->new_files->arena;
    hf_table_name name = hf_table_name_parse(hf_bytes_of(table->table ? table->table : ""));
    const char *tail =
        hf_arena_printf(arena, "%.*s/%.*s/%.*s", HF_SPAN(region), HF_SPAN(family), HF_SPAN(file));
    HF_TRY(hf_arena_check(arena, err));
    /* It moves from the first place to the second. */
    const char *places[] = {hf_path_join(arena, table->path, tail),
                            table->root ? hf_arena_printf(arena, "%s/archive/data/%.*s/%.*s/%s",
                                                          table->root, HF_SPAN(name.namespace),
                                                          HF_SPAN(name.qualifier), tail)
                                        : NULL};
    HF_TRY(hf_arena_check(arena, err));
    hf_status status = HF_ENOTFOUND;
    for (size_t i = 0; i < HF_COUNT(places) && places[i] && status == HF_ENOTFOUND; i++)
        status = hf_dataset_build(out, table->context, places[i],
                                  &(hf_dataset_options){.layout = HF_LAYOUT_FILE}, err);
    return status;
}

static hf_status is_major_output(bool *major, const hf_dataset *owner, const hf_store_file *file,
                                 hf_error *err)
{
    const hf_reader *reader;
    HF_TRY(hf_dataset_borrow_reader(&reader, owner, file->target, err));
    *major = false;
    hf_file_info_get_bool(major, &reader->info, HF_INFO_MAJOR_COMPACTION);
    hf_dataset_return_reader(owner, reader);
    return HF_OK;
}

/*
 * A minor compaction keeps every marker, so its output can stand in for its inputs. That none of
 * those came from a major one follows if the store had a recorded file, as that must turn up too.
 */
static hf_status queue_inputs(tracing *trace, const hf_dataset *owner, const hf_store_file *file,
                              hf_bytes directory, hf_new_file cells, const hf_region_state *home,
                              hf_error *err)
{
    hf_arena *arena = &trace->new_files->arena;
    bool major;
    HF_TRY(is_major_output(&major, owner, file, err));
    const json_t *store = home ? json_object_get(home->stores, trace->family) : NULL;
    const char *flushed = json_string_value(json_object_get(store, "flushed"));
    if (major || !flushed || !hf_parse_i64(&cells.from, hf_bytes_of(flushed)) || cells.from < 0)
        cells.path = NULL;
    ancestor input = {.directory = directory,
                      .heir = hf_arena_printf(arena, "%s", file->name),
                      .heirs_cells = cells};
    for (size_t i = 0; i < file->replaced_count; i++) {
        input.name = (const char *)hf_arena_copy(arena, file->replaces[i]).ptr;
        HF_TRY(hf_arena_check(arena, err));
        HF_TRY(HF_ARRAY_PUSH(&trace->ancestors, input, err));
    }
    return HF_OK;
}

static hf_status take_unknown(tracing *trace, const hf_dataset *owner, const hf_store_file *file,
                              hf_bytes directory, hf_error *err)
{
    if (file->failure) {
        *err = *file->failure;
        return hf_error_status(err);
    }
    hf_new_files *new_files = trace->new_files;
    const hf_region_state *home = find_home(trace, directory);
    hf_new_file cells = {hf_arena_printf(&new_files->arena, "%s", file->target),
                         trace->store->region->rows,
                         .known = home && !file->is_bulk ? &home->edits : NULL};
    HF_TRY(hf_arena_check(&new_files->arena, err));
    if (file->replaced_count > 0 && !file->is_bulk)
        return queue_inputs(trace, owner, file, directory, cells, home, err);
    return HF_ARRAY_PUSH(&new_files->files, cells, err);
}

static hf_status do_without(tracing *trace, const ancestor *gone, hf_error *err)
{
    hf_new_files *new_files = trace->new_files;
    trace->has_gaps = true;
    if (!gone->heirs_cells.path) {
        new_files->lost = hf_arena_printf(
            &new_files->arena, "%s/%s/%s was compacted into %s, and has been cleaned away",
            trace->store->region->name, trace->family, gone->name, gone->heir);
        return HF_OK;
    }
    size_t count = new_files->files.count;
    if (count > 0 && new_files->files.items[count - 1].path == gone->heirs_cells.path)
        return HF_OK;
    return HF_ARRAY_PUSH(&new_files->files, gone->heirs_cells, err);
}

static hf_status trace_file(tracing *trace, ancestor next, const hf_store_file *live, hf_error *err)
{
    hf_store_name name = hf_store_name_parse(next.name);
    hf_bytes directory = name.is_link        ? name.link_region
                         : name.is_reference ? name.parent
                                             : next.directory;
    const char *file = hf_arena_escape(&trace->new_files->arena, hf_hfile_name(next.name));
    HF_TRY(hf_arena_check(&trace->new_files->arena, err));
    if (json_object_get(trace->traced, file))
        return HF_OK;
    if (json_object_set(trace->traced, file, json_true()) != 0)
        return hf_fail_memory(err);
    hf_status status = meet(trace, file, live, err);
    if (status != HF_END)
        return status;
    trace->new_files->rearranged[trace->region] = true;
    if (live)
        return take_unknown(trace, trace->table, live, directory, err);

    /* The name comes from a file, and must not lead out of the table. */
    bool is_safe = (name.is_hfile || name.is_link || name.is_reference) && !strchr(next.name, '/');
    hf_dataset *replaced = NULL;
    status = is_safe
                 ? open_replaced(&replaced, trace, directory, trace->store->family, name.file, err)
                 : HF_ENOTFOUND;
    if (status == HF_OK && replaced->files.count == 1)
        status = take_unknown(trace, replaced, replaced->files.items[0], directory, err);
    else if (status == HF_OK || status == HF_ENOTFOUND)
        status = do_without(trace, &next, err);
    hf_dataset_free(replaced);
    return status;
}

static hf_status trace_store(tracing *trace, const hf_store *store, hf_error *err)
{
    trace->store = store;
    trace->ancestors.count = 0;
    json_object_clear(trace->traced);
    ancestor live = {.directory = hf_bytes_of(store->region->name)};
    for (size_t i = 0; i < store->file_count; i++) {
        live.name = store->files[i].name;
        HF_TRY(trace_file(trace, live, &store->files[i], err));
    }
    while (trace->ancestors.count > 0 && !trace->new_files->lost)
        HF_TRY(trace_file(trace, trace->ancestors.items[--trace->ancestors.count], NULL, err));
    return HF_OK;
}

static bool ends_by(hf_row_range rows, hf_bytes row)
{
    return rows.stop.len && hf_bytes_compare(rows.stop, row) <= 0;
}

static hf_status trace_region(tracing *trace, const hf_region_state *now, hf_error *err)
{
    hf_new_files *new_files = trace->new_files;
    const hf_region *region = &trace->table->regions.items[trace->region];
    const hf_region_state *olds = trace->before->regions.items;
    size_t count = trace->before->regions.count;
    while (trace->first_old < count && ends_by(olds[trace->first_old].rows, region->rows.start))
        trace->first_old++;
    trace->end_old = trace->first_old;
    while (trace->end_old < count && !ends_by(region->rows, olds[trace->end_old].rows.start))
        trace->end_old++;
    const hf_region_state *same = find_home(trace, hf_bytes_of(region->name));
    new_files->recorded[trace->region] = same;
    if (same && now->newest < same->newest)
        new_files->lost = hf_arena_printf(&new_files->arena,
                                          "region %s has lost edits that were sent", region->name);
    for (size_t i = 0; i < region->store_count && !new_files->lost; i++) {
        trace->family = hf_arena_escape(&new_files->arena, region->stores[i].family);
        HF_TRY(hf_arena_check(&new_files->arena, err));
        if (recorded_files(now, trace->family))
            HF_TRY(trace_store(trace, &region->stores[i], err));
    }
    return HF_OK;
}

/* HBase archives a file whose cells have all expired, and no other file then names it. */
static hf_status has_expired(bool *expired, tracing *trace, const char *region, const char *family,
                             const char *file, hf_error *err)
{
    hf_policy policy = hf_policy_of(hf_schema_policies(trace->table->schema), hf_bytes_of(family));
    *expired = false;
    if (trace->has_gaps || policy.ttl == HF_TTL_FOREVER || policy.min_versions > 0 ||
        strchr(region, '/') || !hf_store_name_parse(file).is_hfile)
        return HF_OK;
    hf_dataset *dropped = NULL;
    const hf_reader *reader;
    hf_status status =
        open_replaced(&dropped, trace, hf_bytes_of(region), policy.family, hf_bytes_of(file), err);
    if (status == HF_OK && dropped->files.count == 1 &&
        (status = hf_dataset_borrow_reader(&reader, dropped, dropped->files.items[0]->target,
                                           err)) == HF_OK) {
        hf_time_range times;
        *expired = hf_file_info_get_time_range(&times, &reader->info, HF_INFO_TIME_RANGE) &&
                   times.max < hf_policy_cutoff(&policy, hf_time_now(HF_TIME_MS));
        hf_dataset_return_reader(dropped, reader);
    }
    hf_dataset_free(dropped);
    return status == HF_ENOTFOUND ? HF_OK : status;
}

static hf_status find_vanished(tracing *trace, size_t old, hf_error *err)
{
    const hf_region_state *region = &trace->before->regions.items[old];
    hf_new_files *new_files = trace->new_files;
    if (!trace->continued[old] && region->newest >= 0)
        new_files->lost = hf_arena_printf(
            &new_files->arena, "region %s is gone, and no other descends from it", region->name);
    const char *family;
    json_t *store;
    json_object_foreach(region->stores, family, store)
    {
        const char *file;
        json_t *size;
        json_object_foreach(json_object_get(store, "files"), file, size)
        {
            const char *key = file_key(trace, old, family, file);
            bool expired;
            if (new_files->lost || !key || json_is_null(size) || json_object_get(trace->met, key))
                continue;
            HF_TRY(has_expired(&expired, trace, region->name, family, file, err));
            hf_policy policy =
                hf_policy_of(hf_schema_policies(trace->table->schema), hf_bytes_of(family));
            bool expires = policy.ttl != HF_TTL_FOREVER && policy.min_versions == 0;
            if (!expired)
                *(expires ? &trace->lost_expiring : &new_files->lost) = hf_arena_printf(
                    &new_files->arena, "%s is gone, and no file says that it replaced it", key);
        }
    }
    return HF_OK;
}

hf_status hf_new_files_trace(hf_new_files *new_files, const hf_dataset *table,
                             const hf_table_state *before, const hf_table_state *now, hf_error *err)
{
    hf_arena *arena = &new_files->arena;
    new_files->recorded = hf_arena_array(arena, table->regions.count, sizeof(hf_region_state *));
    new_files->rearranged = hf_arena_array(arena, table->regions.count, sizeof(bool));
    tracing trace = {new_files,
                     table,
                     before,
                     .met = json_object(),
                     .traced = json_object(),
                     .continued = hf_arena_array(arena, before->regions.count, sizeof(bool))};
    hf_status status = hf_arena_check(arena, err);
    for (; status == HF_OK && !new_files->lost && trace.region < table->regions.count;
         trace.region++)
        status = trace_region(&trace, &now->regions.items[trace.region], err);
    for (size_t old = 0; status == HF_OK && !new_files->lost && old < before->regions.count; old++)
        status = find_vanished(&trace, old, err);
    new_files->lost_only_expiring = !new_files->lost && trace.lost_expiring;
    if (new_files->lost_only_expiring)
        new_files->lost = trace.lost_expiring;
    json_decref(trace.met);
    json_decref(trace.traced);
    free(trace.ancestors.items);
    return status < 0 ? status : hf_arena_check(arena, err);
}

void hf_new_files_release(hf_new_files *new_files)
{
    free(new_files->files.items);
    hf_arena_release(&new_files->arena);
    *new_files = (hf_new_files){0};
}
