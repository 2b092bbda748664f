/* Reading the logs that a table would need after a crash, to see whether they are whole. */
#include "core/base/number.h"
#include "core/base/pipeline.h"
#include "core/dataset/logs/wal_files.h"
#include "core/ops/verify/store/stores.h"

#define MAX_LISTINGS 5

/* ---- Recovered edits ---- */

/* A file is named after its last edit, and a region skips it if every store is past that. */
static bool is_pending(const char *path, const hf_dataset *table, const hf_region *region)
{
    const char *name = strrchr(path, '/') + 1;
    int64_t last;
    if (!hf_parse_i64(&last, hf_bytes_of(name + (name[0] == '-'))))
        return true;
    bool pending =
        region->store_count == 0 || (table->layout != HF_LAYOUT_FAMILY && table->schema &&
                                     region->store_count < table->schema->family_count);
    for (size_t i = 0; i < region->store_count; i++)
        pending |= last > region->stores[i].max_seqid;
    return pending;
}

static const char *region_text(hf_verifier *verifier, const hf_dataset *table,
                               const hf_region *region)
{
    hf_buffer text = {0};
    hf_append_region(&text, region->name, region, table->table);
    const char *kept = hf_arena_printf(&verifier->report->arena, "%s", hf_buffer_text(&text));
    hf_buffer_release(&text);
    return kept ? kept : "";
}

static bool is_reported(const hf_finding_list *findings, size_t first, size_t count,
                        const char *path)
{
    for (size_t i = first; i < first + count; i++) {
        if (strcmp(findings->items[i].path, path) == 0)
            return true;
    }
    return false;
}

/* Leaves out the files that `count` findings from number `first` on are about. */
static void report_edits(hf_verifier *verifier, const hf_dataset *table, const hf_region *region,
                         size_t first, size_t count)
{
    for (size_t place = 0; place < HF_COUNT(region->recovered_edits); place++) {
        const hf_node *directory = region->recovered_edits[place];
        for (size_t i = 0; directory && i < directory->child_count; i++) {
            const hf_node *node = &directory->children[i];
            if (!hf_holds_recovered_edits(node) ||
                is_reported(&verifier->report->findings, first, count, node->path))
                continue;
            if (is_pending(node->path, table, region))
                HF_FOUND(verifier, "table.recovered_edits", node->path,
                         "%s has yet to replay %s of edits", region_text(verifier, table, region),
                         hf_show_size(node->entry.size).text);
            else
                HF_FOUND(verifier, "file.ignored", node->path,
                         "recovered edits that the files hold already");
        }
    }
}

void hf_report_recovered_edits(hf_verifier *verifier, const hf_dataset *table,
                               const hf_region *region)
{
    report_edits(verifier, table, region, 0, 0);
}

static void report_failure(hf_verifier *verifier, const hf_dataset *table, const hf_wal_file *file,
                           const hf_error *failure)
{
    hf_report *report = verifier->report;
    const char *path = hf_arena_printf(&report->arena, "%s", file->path);
    const hf_finding *finding = path ? hf_found_error(&report->findings, path, failure) : NULL;
    if (!finding || !file->region || finding->severity == HF_NOTE)
        return;
    hf_advice advice = {
        .effect = hf_arena_printf(&report->arena,
                                  "These are the recovered edits of %s. That region stays closed, "
                                  "or opens without the edits from there on.",
                                  region_text(verifier, table, file->region)),
        .fix = "If this is a copy, copy the file again. Otherwise move it out of recovered.edits, "
               "so that the region opens without "
               "its edits. hfsh dump prints those before the fault, and the dead server's log in "
               "oldWALs may still have them all."};
    hf_advise(&report->findings, finding, advice);
}

/* ---- Reading ---- */

typedef struct {
    hf_context *context;
    const hf_dataset *table;
    hf_wal_files files;
    hf_error *failures; /* for each of them */
    hf_arena arena;
} log_check;

static hf_status check_log(size_t index, void *owner, hf_error *err)
{
    const log_check *check = owner;
    const hf_wal_file *file = &check->files.items[index];
    if (file->archived || (file->region && !is_pending(file->path, check->table, file->region)))
        return HF_OK;
    hf_wal *wal;
    HF_TRY(hf_wal_create(&wal, check->context, err));
    hf_status status =
        hf_wal_read_on(wal, file->path, file->region || file->next_begun_ms, NULL, NULL, err);
    hf_wal_free(wal);
    if (hf_is_data_fault(status) || status == HF_EUNSUPPORTED)
        check->failures[index] = *err;
    else if (status != HF_ENOTFOUND) /* a log that has gone was no longer needed */
        return status;
    return HF_OK;
}

/* The tables of a root share its logs. */
static hf_status add_logs(log_check *check, hf_verifier *verifier, const char *log_root,
                          bool of_meta, hf_error *err)
{
    for (size_t i = 0; i < verifier->checked_logs[of_meta].count; i++) {
        if (strcmp(verifier->checked_logs[of_meta].items[i], log_root) == 0)
            return HF_OK;
    }
    HF_TRY(HF_ARRAY_PUSH(&verifier->checked_logs[of_meta], log_root, err));
    hf_status status = HF_ENOTFOUND;
    for (int listing = 0; status == HF_ENOTFOUND && listing < MAX_LISTINGS; listing++)
        status = hf_wal_files_list(&check->files, check->context, log_root, false, of_meta,
                                   &check->arena, err);
    HF_TRY(status);
    /* An archived log is not needed, but shows that those before it are finished. */
    return hf_wal_files_list(&check->files, check->context, log_root, true, of_meta, &check->arena,
                             err);
}

static hf_status run_check(log_check *check, hf_verifier *verifier, const hf_dataset *dataset,
                           hf_error *err)
{
    const hf_log_options *logs = &verifier->request->logs;
    const char *log_root;
    HF_TRY(hf_log_root_of(&log_root, check->context, dataset->root, logs->directory,
                          &verifier->report->arena, err));
    HF_TRY(hf_wal_files_add_recovered(&check->files, dataset, err));
    if (!log_root && check->files.count == 0 && logs->mode == HF_LOGS_REQUIRED)
        return hf_fail_no_logs(dataset->path, err);
    if (log_root)
        HF_TRY(add_logs(check, verifier, log_root, dataset->order == HF_ORDER_META, err));
    hf_wal_files_settle(&check->files);
    if (!(check->failures = hf_arena_array(&check->arena, check->files.count, sizeof(hf_error))))
        return hf_fail_memory(err);
    HF_TRY(hf_parallel_for(check->context, check->files.count, check_log, check, err));
    for (size_t i = 0; i < check->files.count; i++) {
        if (check->failures[i].status != HF_OK)
            report_failure(verifier, dataset, &check->files.items[i], &check->failures[i]);
    }
    return HF_OK;
}

/* Those under hbase.wal.dir, and those of a family's region, lie outside what has been listed. */
static hf_status find_recovered_edits(const hf_dataset **table, hf_verifier *verifier,
                                      hf_error *err)
{
    const hf_dataset *listed = *table;
    hf_dataset_options options = {.layout = listed->layout,
                                  .detail = HF_DETAIL_PATHS,
                                  .schema = verifier->request->schema,
                                  .logs = verifier->request->logs};
    if (options.logs.mode == HF_LOGS_NONE)
        return HF_OK;
    const char *log_root;
    HF_TRY(hf_log_root_of(&log_root, verifier->context, listed->root, options.logs.directory,
                          &verifier->report->arena, err));
    if (listed->layout != HF_LAYOUT_FAMILY && (!log_root || log_root == listed->root))
        return HF_OK;
    options.logs.followed = true;
    hf_dataset *with_logs;
    HF_TRY(hf_verifier_open(&with_logs, verifier, listed->path, options, err));
    *table = with_logs;
    return HF_OK;
}

hf_status hf_check_logs(hf_verifier *verifier, const hf_dataset *dataset, hf_error *err)
{
    if (!hf_layout_is_live(dataset->layout))
        return HF_OK;
    HF_TRY(find_recovered_edits(&dataset, verifier, err));
    size_t first_finding = verifier->report->findings.count;
    log_check check = {.context = verifier->context, .table = dataset};
    hf_status status = verifier->request->logs.mode == HF_LOGS_NONE
                           ? HF_OK
                           : run_check(&check, verifier, dataset, err);
    free(check.files.items);
    hf_arena_release(&check.arena);
    if (status == HF_EIO && !*err->fix)
        hf_error_advise(err, "--no-wal checks the files alone");
    /* Those that are damaged have been reported. */
    size_t damaged = verifier->report->findings.count - first_finding;
    for (size_t i = 0; status == HF_OK && i < dataset->regions.count; i++)
        report_edits(verifier, dataset, &dataset->regions.items[i], first_finding, damaged);
    return status;
}
