/* Finding the faulty files that lie in stores, and which regions and snapshots depend on each. */
#include "core/base/text.h"
#include "core/hfile/salvage/salvage.h"
#include "core/ops/verify/store/faulty_file.h"
#include "core/ops/verify/store/stores.h"
#include "core/schema/names.h"

typedef struct {
    hf_verifier *verifier;
    const hf_dataset *dataset;
    hf_arena *arena;
    HF_ARRAY(hf_finding *) findings; /* by path */
    HF_ARRAY(hf_faulty_file) files;
} advising;

/* ---- The stores that open a file ---- */

hf_status hf_open_around(const hf_dataset **out, hf_verifier *verifier, const char *path,
                         hf_layout layout, hf_error *err)
{
    const hf_report *report = verifier->report;
    for (size_t i = report->datasets.count; i-- > 0;) {
        *out = report->datasets.items[i];
        if ((*out)->layout == layout && strcmp((*out)->path, path) == 0)
            return HF_OK;
    }
    hf_dataset *opened;
    hf_dataset_options options = {.layout = layout,
                                  .detail = layout == HF_LAYOUT_TABLE ? HF_DETAIL_REGIONS
                                                                      : HF_DETAIL_PATHS};
    hf_status status = hf_verifier_open(&opened, verifier, path, options, err);
    *out = status == HF_OK ? opened : NULL;
    return hf_only_fatal(status);
}

static bool is_replaced(const hf_dataset *table, const char *region)
{
    for (size_t i = 0; i < table->ignored.count; i++) {
        const hf_ignored *entry = &table->ignored.items[i];
        if (entry->reason == HF_IGNORED_OLD_REGION && hf_ends_with(entry->path, region))
            return true;
    }
    return false;
}

static hf_status add_store(advising *work, hf_faulty_file *file, const char *path, hf_error *err)
{
    hf_reading_store store = {.path = path, .location = file->location};
    if (path != file->path)
        HF_TRY(hf_locate_file(&store.location, work->verifier->context, path, work->arena, err));
    if (store.location.area != HF_AREA_TABLE)
        return HF_OK;
    const hf_dataset *table;
    HF_TRY(hf_open_around(&table, work->verifier, store.location.table_directory, HF_LAYOUT_TABLE,
                          err));
    store.table = table && table->table ? table->table : store.location.table;
    for (size_t i = 0; table && !store.region && i < table->regions.count; i++) {
        if (strcmp(table->regions.items[i].name, store.location.region) == 0)
            store.region = &table->regions.items[i];
    }
    if (table && !store.region && is_replaced(table, store.location.region))
        return HF_OK;
    hf_bytes family = hf_bytes_of(store.location.family);
    store.is_tracked = table && !file->is_misnamed && hf_dataset_tracks_files(table, family) &&
                       !strstr(path, "/" HF_RECOVERED_HFILES "/");
    store.policy = hf_policy_of(hf_schema_policies(table ? table->schema : NULL), family);
    file->stores[file->store_count++] = store;
    return HF_OK;
}

const hf_ignored *hf_find_ignored(const hf_dataset *dataset, const char *path)
{
    const char *slash = strrchr(path, '/');
    for (size_t i = 0; dataset && i < dataset->ignored.count; i++) {
        const hf_ignored *entry = &dataset->ignored.items[i];
        /* A file that was named by itself may be spelt otherwise than in its family's listing. */
        if (dataset->layout == HF_LAYOUT_FAMILY
                ? strcmp(strrchr(entry->path, '/') + 1, slash ? slash + 1 : path) == 0
                : strcmp(entry->path, path) == 0)
            return entry;
    }
    return NULL;
}

static hf_status find_stores(advising *work, hf_faulty_file *file, hf_error *err)
{
    hf_verifier *verifier = work->verifier;
    const hf_ignored *ignored = hf_find_ignored(work->dataset, file->path);
    file->is_misnamed = ignored && ignored->reason == HF_IGNORED_BAD_NAME;
    file->is_compacted = ignored && ignored->reason == HF_IGNORED_COMPACTED;
    file->stops_store |= file->is_misnamed || (file->is_compacted && ignored->failure);
    const char *scope = hf_holders_scope(&file->location);
    if (!file->is_misnamed) {
        if (!verifier->holders.scope || strcmp(verifier->holders.scope, scope) != 0)
            HF_TRY(hf_holders_list(&verifier->holders, verifier->context, &file->location,
                                   work->arena, err));
        file->holders = hf_holders_of(&verifier->holders, &file->location);
    }
    if (!(file->stores =
              hf_arena_array(work->arena, file->holders.count + 1, sizeof *file->stores)))
        return hf_fail_memory(err);
    if (!ignored || file->is_misnamed || (file->is_compacted && file->stops_store))
        HF_TRY(add_store(work, file, file->path, err));
    for (size_t i = 0; file->location.area != HF_AREA_MOB && i < file->holders.count; i++) {
        if (!file->holders.items[i].snapshot)
            HF_TRY(add_store(work, file, file->holders.items[i].path, err));
    }
    return HF_OK;
}

/* ---- What has to be done ---- */

/* In doubt it has, since a repair then says what it lacks. */
static bool has_cells(hf_context *context, const hf_faulty_file *file)
{
    const hf_file_summary *summary = file->summary;
    if (summary && summary->complete)
        return summary->totals.cells > 0;
    hf_salvage_account account = {0};
    hf_cursor *cells;
    hf_batch batch;
    hf_error failure;
    hf_status status = hf_salvage_open(&cells, &account, context, file->path, &failure);
    if (status == HF_OK) {
        status = hf_cursor_next_batch(&batch, cells, &failure);
        hf_cursor_free(cells);
    }
    hf_salvage_account_release(&account);
    return status != HF_END && !hf_is_data_fault(status);
}

static void choose_treatment(hf_context *context, hf_faulty_file *file)
{
    file->treatment = file->stops_store ? HF_TREAT_BY_REWRITING : HF_TREAT_AS_ANY_FILE;
    for (size_t i = 0; i < file->finding_count; i++)
        file->treatment = HF_MAX(file->treatment, file->findings[i]->kind->in_store);
    /* Its keys may be cells after all, but `repair` does not take them for that. */
    if (file->summary && file->summary->order == HF_ORDER_RAW && !file->is_misnamed)
        file->treatment = HF_MIN(file->treatment, HF_TREAT_BY_HAND);
    /* A link's own findings are about where its cells lie. */
    bool is_link = hf_store_name_parse(file->location.name).is_link;
    bool is_spare = file->is_misnamed || (file->is_compacted && file->store_count == 1);
    if (file->treatment == HF_TREAT_BY_REWRITING &&
        (is_spare || (!is_link && !has_cells(context, file))))
        file->treatment = HF_TREAT_BY_REMOVAL;
}

/* ---- The findings ---- */

static bool is_about_a_file(const hf_finding *finding)
{
    return finding->kind->in_store != HF_TREAT_NO_FILE && finding->severity > HF_NOTE;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp((*(hf_finding *const *)a)->path, (*(hf_finding *const *)b)->path);
}

static hf_status add_file(advising *work, hf_finding **findings, size_t count, hf_error *err)
{
    hf_verifier *verifier = work->verifier;
    hf_faulty_file file = {.path = findings[0]->path, .findings = findings, .finding_count = count};
    HF_TRY(hf_locate_file(&file.location, verifier->context, file.path, work->arena, err));
    if (file.location.area == HF_AREA_NONE)
        return HF_OK;
    file.summary = hf_verifier_find(verifier, file.path);
    file.stops_store =
        file.summary && hf_summary_stops_a_store(file.summary, verifier->request->loader.release);
    HF_TRY(find_stores(work, &file, err));
    choose_treatment(verifier->context, &file);
    return HF_ARRAY_PUSH(&work->files, file, err);
}

static hf_status advise(advising *work, size_t first, hf_error *err)
{
    hf_finding_list *list = &work->verifier->report->findings;
    for (size_t i = first; i < list->count; i++) {
        if (is_about_a_file(&list->items[i]))
            HF_TRY(HF_ARRAY_PUSH(&work->findings, &list->items[i], err));
    }
    HF_ARRAY_SORT(&work->findings, compare_paths);
    hf_finding **findings = work->findings.items;
    for (size_t start = 0, end = 0; start < work->findings.count; start = end) {
        while (end < work->findings.count && compare_paths(&findings[start], &findings[end]) == 0)
            end++;
        HF_TRY(add_file(work, &findings[start], end - start, err));
    }
    HF_TRY(hf_suggest_for_stores(work->verifier, work->files.items, work->files.count, err));
    for (size_t i = 0; i < work->files.count; i++) {
        const hf_faulty_file *file = &work->files.items[i];
        for (size_t j = 0; j < file->finding_count; j++) {
            hf_advice advice = hf_effect_in_store(file, file->findings[j], work->arena);
            advice.fix = file->fix;
            file->findings[j]->command = file->command;
            hf_advise(list, file->findings[j], advice);
        }
    }
    return HF_OK;
}

hf_status hf_advise_stores(hf_verifier *verifier, const hf_dataset *dataset, size_t first,
                           hf_error *err)
{
    advising work = {.verifier = verifier, .dataset = dataset, .arena = &verifier->report->arena};
    hf_status status = advise(&work, first, err);
    free(work.findings.items);
    free(work.files.items);
    return status;
}
