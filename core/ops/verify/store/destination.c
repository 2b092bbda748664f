/* The faults of the table that a load is meant for. They are its own, and have their own fixes. */
#include "core/io/path.h"
#include "core/ops/verify/store/stores.h"

typedef struct {
    const char *path;
    const hf_store_file *file;
} known_path;

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const known_path *)a)->path, ((const known_path *)b)->path);
}

static bool receives_cells(const hf_region *region, const hf_load *load)
{
    for (size_t i = 0; i < load->files.count; i++) {
        if (hf_summary_meets_rows(load->files.items[i].summary, region->rows))
            return true;
    }
    return false;
}

static bool does_not_open(const hf_store_file *file)
{
    return file->failure && hf_is_data_fault(file->failure->status);
}

/*
 * Puts the findings about the table's files last, and moves *first to them. Those about files that
 * do not open go, since the prediction met only some of these.
 */
static hf_status set_apart(size_t *first, hf_verifier *verifier, hf_error *err)
{
    const hf_dataset *table = verifier->table;
    size_t count = 2 * table->files.count;
    known_path *paths = hf_arena_array(&verifier->report->arena, count, sizeof *paths);
    if (!paths)
        return hf_fail_memory(err);
    for (size_t i = 0; i < count; i++) {
        const hf_store_file *file = table->files.items[i / 2];
        paths[i] = (known_path){i % 2 ? file->path : file->target, file};
    }
    qsort(paths, count, sizeof *paths, compare_paths);

    hf_finding_list *list = &verifier->report->findings;
    for (size_t at = *first; at < list->count;) {
        hf_finding finding = list->items[at];
        const known_path *known = hf_verifier_find(verifier, finding.path)
                                      ? NULL
                                      : bsearch(&(known_path){.path = finding.path}, paths, count,
                                                sizeof *paths, compare_paths);
        if (known && does_not_open(known->file)) {
            list->items[at] = list->items[--list->count];
        } else if (known) {
            at++;
        } else {
            list->items[at++] = list->items[*first];
            list->items[(*first)++] = finding;
        }
    }
    for (size_t at = *first; at < list->count; at++) {
        const known_path *known = bsearch(&(known_path){.path = list->items[at].path}, paths, count,
                                          sizeof *paths, compare_paths);
        hf_file_summary *summary;
        HF_TRY(hf_add_store_file(&summary, verifier, known->file, err));
    }
    return HF_OK;
}

static hf_status report_store(hf_verifier *verifier, const hf_store *store, hf_severity most,
                              hf_error *err)
{
    for (size_t i = 0; i < store->file_count; i++) {
        const hf_store_file *file = &store->files[i];
        hf_file_summary *summary;
        if (!does_not_open(file))
            continue;
        HF_TRY(hf_add_store_file(&summary, verifier, file, err));
        if (!summary->reported)
            hf_soften(hf_found_error(&verifier->report->findings, file->target, file->failure),
                      most);
    }
    return HF_OK;
}

static hf_status report_region(hf_verifier *verifier, const hf_region *region, const hf_load *load,
                               hf_error *err)
{
    bool is_concerned = receives_cells(region, load);
    for (size_t i = 0; i < region->store_count; i++)
        HF_TRY(
            report_store(verifier, &region->stores[i], is_concerned ? HF_ERROR : HF_WARNING, err));
    if (is_concerned)
        hf_report_recovered_edits(verifier, verifier->table, region);
    return HF_OK;
}

static void report_obstacles(hf_verifier *verifier, const hf_load *load)
{
    const hf_dataset *table = verifier->table;
    hf_finding_list *list = &verifier->report->findings;
    for (size_t i = 0; i < table->ignored.count; i++) {
        const hf_ignored *entry = &table->ignored.items[i];
        if (!hf_report_obstacle(verifier, entry) || list->count == 0)
            continue;
        for (size_t j = 0; j < table->regions.count; j++) {
            const hf_region *region = &table->regions.items[j];
            if (region->path && hf_path_below(entry->path, region->path) &&
                !receives_cells(region, load))
                hf_soften(&list->items[list->count - 1], HF_WARNING);
        }
    }
}

hf_status hf_judge_destination(hf_verifier *verifier, const hf_load *load, size_t first,
                               hf_error *err)
{
    const hf_dataset *table = verifier->table;
    HF_TRY(set_apart(&first, verifier, err));
    for (size_t i = 0; i < table->regions.count; i++)
        HF_TRY(report_region(verifier, &table->regions.items[i], load, err));
    report_obstacles(verifier, load);
    HF_TRY(hf_verifier_check_files(verifier, err));
    return hf_advise_stores(verifier, table, first, err);
}
