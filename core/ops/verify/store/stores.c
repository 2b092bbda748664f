/* Judging a table, or a part of one: its files, their places, and what they refer to. */
#include "core/ops/verify/store/stores.h"
#include "core/hfile/format/comparator.h"
#include "core/schema/names.h"
#include "core/view/mob.h"

hf_status hf_add_store_file(hf_file_summary **summary, hf_verifier *verifier,
                            const hf_store_file *file, hf_error *err)
{
    hf_entry entry = {.name = file->name, .size = file->size, .mode = -1};
    return hf_verifier_add_file(summary, verifier, file->target, entry, err);
}

hf_status hf_add_store_files(hf_verifier *verifier, const hf_dataset *dataset, hf_error *err)
{
    hf_file_summary *summary;
    for (size_t i = 0; i < dataset->files.count; i++)
        HF_TRY(hf_add_store_file(&summary, verifier, dataset->files.items[i], err));
    return HF_OK;
}

/* ---- One file ---- */

/* What is no fault of a file by itself, since some release or other program reads it. */
static void check_release(hf_verifier *verifier, const hf_dataset *dataset,
                          const hf_file_summary *file)
{
    unsigned release = verifier->request->loader.release;
    bool holds_cells = dataset->table && strcmp(dataset->table, "hbase:meta") != 0;
    if (file->state <= HF_FILE_UNOPENED)
        return;
    if (hf_summary_is_too_old(file, release))
        HF_FOUND(verifier, "version.too_old", file->path,
                 "it is of version %u.%u, which HBase %u does not open", file->major, file->minor,
                 release);
    else if (!hf_comparator_loads_in(file->comparator, release))
        HF_FOUND(verifier, "comparator.unknown", file->path, "HBase %u has no class %s", release,
                 hf_show(file->comparator).text);
    else if (file->encoding == HF_ENCODING_PREFIX_TREE && release > 1)
        HF_FOUND(verifier, "encoding.removed", file->path,
                 "its blocks are in PREFIX_TREE, which HBase %u lacks", release);
    else if (holds_cells && file->order != HF_ORDER_CELL)
        HF_FOUND(verifier, "comparator.not_cells", file->path, "its comparator is %s",
                 hf_show(file->comparator).text);
}

/* These are milder in a file by itself, which need not be for HBase. */
static bool breaks_reads(const hf_finding *finding, const hf_file_summary *file)
{
    const char *id = finding->kind->id;
    if (strcmp(id, "time.negative") == 0 || strcmp(id, "tags.too_long") == 0)
        return hf_summary_stops_a_scan(file);
    return strcmp(id, "order.foreign") == 0 || strcmp(id, "family.mixed") == 0;
}

static void adopt(hf_verifier *verifier, const hf_dataset *dataset, hf_file_summary *file)
{
    hf_finding_list *findings = &verifier->report->findings;
    size_t first = findings->count;
    if (file->reported)
        return;
    hf_verifier_report_file(verifier, file, HF_IN_TABLE);
    for (size_t i = first; i < findings->count; i++) {
        if (breaks_reads(&findings->items[i], file))
            findings->items[i].severity = HF_ERROR;
    }
    check_release(verifier, dataset, file);
    hf_check_row_size(verifier, dataset->schema, file);
}

static void check_place(hf_verifier *verifier, const hf_dataset *dataset, const hf_store_file *file,
                        const hf_file_summary *summary)
{
    if (summary->totals.cells > 0 && !hf_bytes_equal(summary->family, file->store->family))
        HF_FOUND(verifier, "family.mismatch", file->target,
                 "its cells are of family '%s', not '%s'", hf_show(summary->family).text,
                 hf_show(file->store->family).text);
    const hf_family *family = hf_schema_family(dataset->schema, file->store->family);
    if (family && !family->mob && summary->mob_references.count > 0)
        HF_FOUND(verifier, "table.not_mob", file->target, "%s points into a MOB file",
                 hf_show_key(&summary->mob_references.items[0].key).text);
    /* A reference shows a part of its file, which is the region's whatever the rest is. */
    hf_row_range rows = file->store->region->rows;
    if (!summary->has_rows || file->is_reference)
        return;
    bool starts_inside = hf_row_range_holds(rows, summary->order, summary->first_row);
    if (!starts_inside || !hf_row_range_holds(rows, summary->order, summary->last_row))
        HF_FOUND(verifier, "table.outside_region", file->path,
                 "it holds row %s, but its region runs from '%s' up to '%s'",
                 hf_show(starts_inside ? summary->last_row : summary->first_row).text,
                 hf_show(rows.start).text, hf_show(rows.stop).text);
}

static hf_status add_mob_files(hf_verifier *verifier, const hf_dataset *dataset,
                               const hf_file_summary *summary, hf_error *err)
{
    hf_arena *arena = &verifier->report->arena;
    for (size_t i = 0; i < summary->mob_references.count; i++) {
        const char *path;
        hf_status status =
            hf_mob_locate(&path, dataset, &summary->mob_references.items[i], arena, err);
        if (hf_is_data_fault(status)) {
            HF_FOUND(verifier, "table.mob", summary->path, "%s", err->message);
            continue;
        }
        HF_TRY(status);
        hf_entry entry;
        hf_file_summary *mob;
        HF_TRY(hf_stat(&entry, verifier->context, path, arena, err));
        HF_TRY(hf_verifier_add_file(&mob, verifier, path, entry, err));
    }
    return HF_OK;
}

/* ---- The entries that no read uses ---- */

bool hf_report_obstacle(hf_verifier *verifier, const hf_ignored *entry)
{
    if (entry->reason == HF_IGNORED_BAD_NAME)
        HF_FOUND(verifier, "table.file_name", entry->path,
                 "its name is not that of a store file, a link or a reference");
    else if (entry->failure && hf_is_data_fault(entry->failure->status))
        hf_found_error(&verifier->report->findings, entry->path, entry->failure);
    else
        return false;
    return true;
}

static void report_empty(hf_verifier *verifier, const char *path, const char *phrase)
{
    static const hf_advice was_an_hfile = {
        "It is named as a store file, so its cells have probably been lost. The region opens "
        "without them: older values and deleted rows can show again.",
        "If a backup has an intact copy, put that in its place, and reopen the region. Otherwise "
        "move it out of the store.",
        "because it is empty. HBASE-646 DATA LOSS?"};
    const hf_finding *finding = HF_FOUND(verifier, "table.stray", path, "%s", phrase);
    if (finding && hf_store_name_parse(strrchr(path, '/') + 1).is_hfile)
        hf_advise(&verifier->report->findings, finding, was_an_hfile);
}

static void report_ignored(hf_verifier *verifier, const hf_ignored *entry)
{
    const char *phrase = hf_ignored_phrase(entry->reason);
    if (hf_report_obstacle(verifier, entry))
        return;
    switch (entry->reason) {
    case HF_IGNORED_EMPTY:
        report_empty(verifier, entry->path, phrase);
        break;
    case HF_IGNORED_NOT_HFILE:
    case HF_IGNORED_MISPLACED:
    case HF_IGNORED_NAME:
    case HF_IGNORED_NO_FAMILY:
        HF_FOUND(verifier, "table.stray", entry->path, "%s", phrase);
        break;
    case HF_IGNORED_COMPACTED:
        if (strcmp(entry->successor, strrchr(entry->path, '/') + 1) == 0)
            HF_FOUND(verifier, "table.stray", entry->path,
                     "it names itself as compacted away, so its store drops it");
        else
            HF_FOUND(verifier, "file.ignored", entry->path, "%s", phrase);
        break;
    case HF_IGNORED_BOOKKEEPING:
    case HF_IGNORED_EDITS:
        break;
    default:
        HF_FOUND(verifier, "file.ignored", entry->path, "%s", phrase);
    }
}

/* ---- The whole ---- */

static void report_problem(hf_finding_list *findings, const hf_dataset *dataset,
                           const hf_error *problem)
{
    const hf_finding *finding =
        hf_found_error(findings, problem->path[0] ? problem->path : dataset->path, problem);
    const hf_finding_kind *snapshot = hf_finding_kind_of("table.snapshot");
    /* No region stays closed for what a snapshot lacks. */
    if (finding && dataset->layout == HF_LAYOUT_SNAPSHOT && finding->kind != snapshot &&
        hf_problem_loses_files(problem))
        hf_advise(findings, finding,
                  (hf_advice){.effect = "The snapshot cannot be restored or cloned.",
                              .fix = snapshot->fix});
}

hf_status hf_judge_stores(hf_verifier *verifier, const hf_dataset *dataset, hf_error *err)
{
    hf_report *report = verifier->report;
    size_t first_finding = report->findings.count;
    for (size_t i = 0; i < dataset->problems.count; i++)
        report_problem(&report->findings, dataset, dataset->problems.items[i].error);
    for (size_t i = 0; i < dataset->ignored.count; i++)
        report_ignored(verifier, &dataset->ignored.items[i]);
    HF_TRY(hf_check_directories(verifier, dataset, err));
    for (size_t i = 0; dataset->schema && i < dataset->schema->family_count; i++)
        hf_check_family_settings(verifier, &dataset->schema->families[i], dataset->path);

    size_t first_mob = report->files.count;
    for (size_t i = 0; i < dataset->files.count; i++) {
        hf_file_summary *summary;
        HF_TRY(hf_add_store_file(&summary, verifier, dataset->files.items[i], err));
        if (!summary->reported)
            HF_TRY(add_mob_files(verifier, dataset, summary, err));
        adopt(verifier, dataset, summary);
        check_place(verifier, dataset, dataset->files.items[i], summary);
    }
    HF_TRY(hf_verifier_check_files(verifier, err));
    for (size_t i = first_mob; i < report->files.count; i++)
        adopt(verifier, dataset, report->files.items[i]);
    return hf_advise_stores(verifier, dataset, first_finding, err);
}

hf_status hf_judge_lone_file(hf_verifier *verifier, hf_file_summary *file, hf_error *err)
{
    hf_report *report = verifier->report;
    hf_location location;
    const hf_dataset *store = NULL;
    HF_TRY(hf_locate_file(&location, verifier->context, file->path, &report->arena, err));
    if (location.area == HF_AREA_TABLE)
        HF_TRY(hf_open_around(&store, verifier, location.store_directory, HF_LAYOUT_FAMILY, err));
    /* A region from before HBase 0.96 names no table, and its release is not the request's. */
    if (!store || !store->table || file->reported)
        return HF_OK;
    size_t first_finding = report->findings.count;
    for (size_t i = 0; i < store->files.count; i++) {
        hf_store_file held = *store->files.items[i];
        held.path = held.target = file->path;
        if (strcmp(held.name, location.name) != 0)
            continue;
        adopt(verifier, store, file);
        check_place(verifier, store, &held, file);
    }
    const hf_ignored *ignored = hf_find_ignored(store, file->path);
    if (ignored && ignored->reason == HF_IGNORED_BAD_NAME) {
        report_ignored(verifier, &(hf_ignored){.path = file->path, .reason = ignored->reason});
        file->reported = !hf_summary_is_hfile(file);
    }
    hf_verifier_report_file(verifier, file, HF_IN_TABLE);
    return hf_advise_stores(verifier, store, first_finding, err);
}
