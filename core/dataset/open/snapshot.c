/* A snapshot: a manifest of regions and file names, whose files are found as a link's are. */
#include "core/dataset/open/builder.h"
#include "core/schema/region_name.h"
#include "core/schema/schema_draft.h"

static hf_status fail_damaged(hf_error *err)
{
    return hf_fail_at(err, HF_EDATA, "table.snapshot", -1, "the snapshot's manifest is damaged");
}

hf_status hf_read_manifest(const Hf__Table__SnapshotManifest **manifest, hf_context *context,
                           const char *path, hf_arena *arena, hf_error *err)
{
    hf_buffer content = {0};
    hf_status status = hf_read_file(&content, context, path, HF_MAX_METADATA_FILE, err);
    if (status == HF_OK) {
        *manifest = hf_message_unpack(&hf__table__snapshot_manifest__descriptor,
                                      hf_buffer_bytes(&content), arena);
        status = hf_arena_check(arena, err);
    }
    hf_buffer_release(&content);
    if (status == HF_ENOTFOUND)
        return hf_fail_at(err, HF_EDATA, "table.snapshot", -1,
                          "the snapshot has no " HF_SNAPSHOT_MANIFEST
                          ": it is unfinished, or older than HBase 0.98.6");
    return status >= 0 && !*manifest ? fail_damaged(err) : status;
}

static int compare_families(const void *a, const void *b)
{
    return hf_bytes_compare(hf_message_bytes((*(Hf__Table__SnapshotFamily *const *)a)->name),
                            hf_message_bytes((*(Hf__Table__SnapshotFamily *const *)b)->name));
}

static int compare_files(const void *a, const void *b)
{
    return strcmp((*(Hf__Table__SnapshotFile *const *)a)->name,
                  (*(Hf__Table__SnapshotFile *const *)b)->name);
}

static hf_status add_family(hf_builder *builder, hf_region *region,
                            const Hf__Table__SnapshotFamily *family, const char *manifest_path,
                            hf_error *err)
{
    if (!hf_is_family_name(hf_message_bytes(family->name)))
        return fail_damaged(err);
    if (family->n_files &&
        !hf_schema_family(builder->dataset->own_schema, hf_message_bytes(family->name)) &&
        !hf_schema_family(builder->options.schema, hf_message_bytes(family->name)))
        return hf_fail_at(err, HF_EDATA, "table.snapshot", -1,
                          "the manifest has files of family '%s', which its own schema lacks",
                          hf_show(hf_message_bytes(family->name)).text);
    hf_store *store;
    HF_TRY(hf_builder_add_store(&store, builder, region, hf_message_bytes(family->name),
                                family->n_files, err));
    if (family->n_files)
        qsort(family->files, family->n_files, sizeof *family->files, compare_files);
    for (size_t i = 0; i < family->n_files; i++) {
        const Hf__Table__SnapshotFile *entry = family->files[i];
        if (strchr(entry->name, '/') ||
            (i > 0 && compare_files(&family->files[i - 1], &family->files[i]) == 0))
            return fail_damaged(err);
        hf_store_file *file =
            hf_store_add_file(store, manifest_path, entry->name, NULL, entry->size);
        if (hf_store_name_parse(entry->name).is_reference &&
            hf_file_set_reference(file, entry->reference, err) < 0)
            return fail_damaged(err);
    }
    return HF_OK;
}

static hf_status add_stores(hf_builder *builder, hf_region *region, const char *manifest_path,
                            hf_error *err)
{
    const Hf__Table__SnapshotRegion *from = region->manifest;
    HF_TRY(hf_builder_reserve_stores(builder, region, from->n_families, err));
    if (from->n_families)
        qsort(from->families, from->n_families, sizeof *from->families, compare_families);
    for (size_t i = 0; i < from->n_families; i++) {
        if (i > 0 && compare_families(&from->families[i - 1], &from->families[i]) == 0)
            return fail_damaged(err);
        HF_TRY(add_family(builder, region, from->families[i], manifest_path, err));
    }
    return HF_OK;
}

static hf_status add_region(hf_builder *builder, const Hf__Table__SnapshotRegion *from,
                            hf_error *err)
{
    hf_table_name table = hf_message_table_name(from->info->table_name);
    const char *table_text = hf_table_name_text(builder->arena, table);
    if (!table_text)
        return hf_fail_memory(err);
    if (strcmp(table_text, builder->dataset->table) != 0)
        return hf_fail_at(err, HF_EDATA, "table.snapshot", -1,
                          "the manifest has a region of table '%s', but the schema of '%s'",
                          hf_show(hf_bytes_of(table_text)).text, builder->dataset->table);
    hf_region region = {.manifest = from, .opened_at = -1};
    hf_region_set_info(&region, from->info);
    bool holds_mob = region.id == 0 && hf_bytes_equal(region.rows.start, HF_MOB_REGION_START);
    if (holds_mob || from->info->split)
        return HF_OK;
    HF_TRY(hf_region_encoded_name(&region.name, table, region.rows.start, region.id, builder->arena,
                                  err));
    return HF_ARRAY_PUSH(&builder->dataset->regions, region, err);
}

static hf_status build_from(hf_builder *builder, const char *manifest_path, hf_error *err)
{
    hf_dataset *dataset = builder->dataset;
    const Hf__Table__SnapshotManifest *manifest = NULL;
    HF_TRY(hf_read_manifest(&manifest, dataset->context, manifest_path, builder->arena, err));
    const hf_schema *schema;
    HF_TRY(hf_schema_from_message(&schema, manifest->schema, builder->arena, err));
    if (!schema->table)
        return fail_damaged(err);
    dataset->own_schema = schema;
    dataset->table = schema->table;
    if (!dataset->schema)
        dataset->schema = schema;

    for (size_t i = 0; i < manifest->n_regions; i++)
        HF_TRY(add_region(builder, manifest->regions[i], err));
    HF_TRY(hf_check_region_chain(builder, err));
    for (size_t i = 0; i < dataset->regions.count; i++) {
        if (hf_builder_wants(builder, &dataset->regions.items[i]))
            HF_TRY(add_stores(builder, &dataset->regions.items[i], manifest_path, err));
    }
    return HF_OK;
}

hf_status hf_build_snapshot(hf_builder *builder, hf_error *err)
{
    hf_dataset *dataset = builder->dataset;
    hf_arena *arena = builder->arena;
    const char *above = hf_path_parent(arena, dataset->path);
    const char *name_above = hf_path_name(arena, above);
    const char *manifest_path = hf_path_join(arena, dataset->path, HF_SNAPSHOT_MANIFEST);
    HF_TRY(hf_arena_check(arena, err));
    if (strcmp(name_above, ".hbase-snapshot") == 0)
        dataset->root = hf_path_parent(arena, above);
    if (hf_in_file(build_from(builder, manifest_path, err), manifest_path, err) == HF_OK)
        return HF_OK;
    dataset->regions.count = 0;
    return hf_builder_defer(builder, "table.snapshot", (hf_row_range){0}, err);
}
