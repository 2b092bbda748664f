/* Following references, links and a snapshot's entries to the HFiles that hold their cells. */
#include "core/dataset/open/builder.h"

#define MAX_REFERENCE_FILE HF_MIB

/* A file is moved to the archive and never back, so looking in this order cannot miss it. */
static const char *const areas_under_root[] = {"data", "archive/data", ".tmp/data", "mobdir/data"};

typedef struct {
    const char *paths[1 + HF_COUNT(areas_under_root)];
    size_t count;
} places;

static hf_status fail_damaged_reference(hf_error *err)
{
    hf_error_set(err, HF_EDATA, "table.reference", -1,
                 "the file is named as a reference to a parent region, but is not one");
    hf_error_advise(err, "if it is an HFile, give it a name of hex digits alone");
    return HF_EDATA;
}

hf_status hf_file_set_reference(hf_store_file *file, const Hf__Table__Reference *reference,
                                hf_error *err)
{
    hf_key split;
    if (!reference || reference->range > 1 ||
        !hf_key_parse(&split, hf_message_bytes(reference->split_key)) ||
        (reference->range == 1 && split.row.len == 0))
        return fail_damaged_reference(err);
    file->is_reference = true;
    file->is_top_half = reference->range == 0;
    *(file->is_top_half ? &file->rows.start : &file->rows.stop) = split.row;
    return HF_OK;
}

static hf_status read_reference(hf_builder *builder, hf_store_file *file, hf_error *err)
{
    if (file->size > MAX_REFERENCE_FILE)
        return fail_damaged_reference(err);
    hf_buffer content = {0};
    hf_status status =
        hf_read_file(&content, builder->dataset->context, file->path, MAX_REFERENCE_FILE, err);
    if (status == HF_OK) {
        pthread_mutex_lock(&builder->arena_lock);
        const Hf__Table__Reference *reference = hf_message_unpack_marked(
            &hf__table__reference__descriptor, hf_buffer_bytes(&content), builder->arena);
        status = hf_arena_check(builder->arena, err);
        pthread_mutex_unlock(&builder->arena_lock);
        if (status == HF_OK)
            status = hf_file_set_reference(file, reference, err);
    }
    hf_buffer_release(&content);
    return status;
}

static places places_of(const hf_builder *builder, const hf_store_file *file, hf_store_name name,
                        hf_arena *arena)
{
    const hf_dataset *dataset = builder->dataset;
    hf_table_name own = hf_table_name_parse(hf_bytes_of(dataset->table ? dataset->table : ""));
    hf_table_name table = name.is_link ? name.link_table : own;
    hf_bytes region = name.is_link        ? name.link_region
                      : name.is_reference ? name.parent
                                          : hf_bytes_of(file->store->region->name);
    const char *in_table = hf_arena_printf(arena, "%.*s/%.*s/%.*s", HF_SPAN(region),
                                           HF_SPAN(file->store->family), HF_SPAN(name.file));
    places found = {0};
    bool is_own = !dataset->table || (hf_bytes_equal(table.namespace, own.namespace) &&
                                      hf_bytes_equal(table.qualifier, own.qualifier));
    bool is_beside = is_own && builder->table_directory;
    if (is_beside)
        found.paths[found.count++] = hf_path_join(arena, builder->table_directory, in_table);
    for (size_t i = 0; dataset->root && in_table && i < HF_COUNT(areas_under_root); i++) {
        const char *in_root =
            hf_arena_printf(arena, "%s/%.*s/%.*s/%s", areas_under_root[i], HF_SPAN(table.namespace),
                            HF_SPAN(table.qualifier), in_table);
        found.paths[found.count++] = hf_path_join(arena, dataset->root, in_root);
    }
    return found;
}

static hf_status fail_missing(const hf_builder *builder, hf_store_name name, const places *tried,
                              hf_error *err)
{
    const char *id = name.is_reference && !name.is_link ? "table.reference" : "table.link";
    const char *what = builder->dataset->layout == HF_LAYOUT_SNAPSHOT ? "the snapshot's file"
                       : name.is_link                                 ? "the link's target"
                                                                      : "the parent region's file";
    if (tried->count == 0)
        hf_error_set(err, HF_EDATA, id, -1, "%s %.*s lies in a root directory, and this is in none",
                     what, HF_SPAN(name.file));
    else
        hf_error_set(err, HF_EDATA, id, -1, "%s is missing: %s%s", what, tried->paths[0],
                     builder->dataset->root ? ", nor is it in the archive" : "");
    hf_error_advise(err, name.is_link || !builder->table_directory
                             ? "copy the root with its data and archive directories"
                             : "copy the table with its parent regions");
    return HF_EDATA;
}

static hf_status find_target(hf_builder *builder, hf_store_file *file, hf_store_name name,
                             hf_arena *scratch, hf_error *err)
{
    places candidates = places_of(builder, file, name, scratch);
    HF_TRY(hf_arena_check(scratch, err));
    for (size_t i = 0; i < candidates.count; i++) {
        hf_entry entry;
        hf_status status =
            hf_stat(&entry, builder->dataset->context, candidates.paths[i], scratch, err);
        if (status == HF_ENOTFOUND || (status == HF_OK && entry.kind != HF_ENTRY_FILE))
            continue;
        HF_TRY(status);
        /* As HBase does, for a manifest that states sizes. */
        if (builder->dataset->layout == HF_LAYOUT_SNAPSHOT && !name.is_reference &&
            file->size != entry.size)
            file->stated_size = file->size;
        pthread_mutex_lock(&builder->arena_lock);
        file->target = hf_arena_printf(builder->arena, "%s", candidates.paths[i]);
        pthread_mutex_unlock(&builder->arena_lock);
        file->size = entry.size;
        return file->target ? HF_OK : hf_fail_memory(err);
    }
    return fail_missing(builder, name, &candidates, err);
}

hf_status hf_resolve_target(hf_builder *builder, hf_store_file *file, hf_error *err)
{
    hf_store_name name = hf_store_name_parse(file->name);
    file->is_link = name.is_link;
    hf_status status = HF_OK;
    if (name.is_reference && !file->is_reference)
        status = read_reference(builder, file, err);
    hf_arena scratch = {0};
    if (status == HF_OK)
        status = find_target(builder, file, name, &scratch, err);
    hf_arena_release(&scratch);
    if (status == HF_OK && builder->dataset->layout == HF_LAYOUT_SNAPSHOT)
        file->path = file->target;
    return hf_in_file(status, file->path, err);
}

hf_status hf_expect_archiving(hf_builder *builder, hf_error *err)
{
    const hf_dataset *dataset = builder->dataset;
    hf_arena *arena = builder->arena;
    if (!dataset->root)
        return HF_OK;
    const char *archive = hf_path_join(arena, dataset->root, "archive/data");
    const char *stores = hf_path_join(arena, dataset->root, "data");
    const char *mob = hf_path_join(arena, dataset->root, "mobdir/data");
    HF_TRY(hf_arena_check(arena, err));
    HF_TRY(hf_expect_moves(dataset->context, stores, archive, err));
    HF_TRY(hf_expect_moves(dataset->context, mob, archive, err));
    if (!builder->table_directory || !dataset->table)
        return HF_OK;
    /* The path as given may be relative, or lead through a symbolic link. */
    hf_table_name table = hf_table_name_parse(hf_bytes_of(dataset->table));
    const char *own = hf_arena_printf(arena, "%s/%.*s/%.*s", archive, HF_SPAN(table.namespace),
                                      HF_SPAN(table.qualifier));
    return own ? hf_expect_moves(dataset->context, builder->table_directory, own, err)
               : hf_fail_memory(err);
}
