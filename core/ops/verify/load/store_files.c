/* What a store file brings along from its own table, and what that does in another. */
#include <strings.h>

#include "core/cell/tags.h"
#include "core/ops/verify/load/prediction.h"
#include "core/schema/messages.h"
#include "core/schema/table.pb-c.h"
#include "core/view/mob.h"

static void check_historical(hf_prediction *prediction, const hf_load_file *file)
{
    if (!file->summary->historical || prediction->load.loader.release == 1)
        return;
    const char *setting = hf_store_setting(prediction->schema, file->family, HF_HISTORICAL_SETTING);
    bool is_on = setting && strcasecmp(setting, "true") == 0;
    if (is_on)
        HF_ABOUT(file, "load.historical",
                 "it is marked HISTORICAL, and the table has " HF_HISTORICAL_SETTING);
    else if (!setting)
        hf_soften(
            HF_ABOUT(file, "load.historical",
                     "it is marked HISTORICAL, and the servers may have " HF_HISTORICAL_SETTING),
            HF_WARNING);
}

static hf_status check_mob_reference(hf_prediction *prediction, const hf_load_file *file,
                                     const hf_cell *reference, hf_error *err)
{
    const hf_dataset *table = prediction->table;
    const char *path;
    hf_status status =
        hf_mob_locate(&path, table, reference, &prediction->verifier->report->arena, err);
    if (hf_is_data_fault(status)) {
        HF_ABOUT(file, "load.mob_reference", "%s", err->message);
        return HF_OK;
    }
    HF_TRY(status);
    hf_bytes owner;
    if (table->table && hf_tags_find(&owner, reference->tags, HF_TAG_MOB_TABLE) &&
        !hf_bytes_equal(owner, hf_bytes_of(table->table)))
        HF_ABOUT(
            file, "load.mob_reference",
            "the value of %s is in a MOB file of table %s, which removes that file once it has "
            "no use for it itself",
            hf_show_key(&reference->key).text, hf_show(owner).text);
    return HF_OK;
}

static hf_status check_mob_references(hf_prediction *prediction, const hf_load_file *file,
                                      hf_error *err)
{
    const hf_mob_references *references = &file->summary->mob_references;
    if (references->count == 0)
        return HF_OK;
    const hf_family *family = hf_schema_family(prediction->schema, file->family);
    hf_shown key = hf_show_key(&references->items[0].key);
    if (prediction->table_is_missing || (family && !family->mob)) {
        HF_ABOUT(file, "load.mob_reference",
                 "%s points into a MOB file, but the family is not IS_MOB", key.text);
        return HF_OK;
    }
    if (!family || !prediction->table || !prediction->table->root) {
        hf_soften(
            HF_ABOUT(
                file, "load.mob_reference",
                "%s points into a MOB file, which is looked for only beside a table in its root",
                key.text),
            HF_WARNING);
        return HF_OK;
    }
    for (size_t i = 0; i < references->count; i++)
        HF_TRY(check_mob_reference(prediction, file, &references->items[i], err));
    return HF_OK;
}

static int compare_names(const void *a, const void *b)
{
    return hf_bytes_compare(*(const hf_bytes *)a, hf_bytes_of(((const hf_store_file *)b)->name));
}

static void report_replaced(hf_prediction *prediction, const hf_load_file *file,
                            const Hf__Table__CompactedFiles *compacted, const hf_store *store)
{
    if (store->file_count == 0 || !hf_bytes_equal(store->family, file->family))
        return;
    for (size_t i = 0; i < compacted->n_names; i++) {
        hf_bytes name = hf_message_bytes(compacted->names[i]);
        const hf_store_file *live =
            bsearch(&name, store->files, store->file_count, sizeof *live, compare_names);
        if (live)
            HF_ABOUT(file, "load.replaces_files", "it names %s as compacted into it", live->path);
    }
}

/* A store that opens drops every file that another names as compacted into it. */
static void check_replaced_files(hf_prediction *prediction, const hf_load_file *file)
{
    const hf_dataset *table = prediction->table;
    const hf_file_summary *summary = file->summary;
    if (!table || !summary->has_rows || prediction->load.loader.release == 1)
        return;
    const Hf__Table__CompactedFiles *compacted =
        hf_message_unpack_marked(&hf__table__compacted_files__descriptor, summary->compaction_event,
                                 &prediction->verifier->report->arena);
    for (size_t i = 0; compacted && compacted->n_names > 0 && i < table->regions.count; i++) {
        const hf_region *region = &table->regions.items[i];
        if (!hf_summary_meets_rows(summary, region->rows))
            continue;
        for (size_t j = 0; j < region->store_count; j++)
            report_replaced(prediction, file, compacted, &region->stores[j]);
    }
}

hf_status hf_predict_store_file(hf_prediction *prediction, const hf_load_file *file, hf_error *err)
{
    check_historical(prediction, file);
    check_replaced_files(prediction, file);
    return check_mob_references(prediction, file, err);
}
