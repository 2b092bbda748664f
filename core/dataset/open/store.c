/* Which entries of a family directory a store opens. */
#include <strings.h>

#include "core/base/number.h"
#include "core/base/wire.h"
#include "core/codec/checksum.h"
#include "core/dataset/open/builder.h"

#define TRACKER_SETTING "hbase.store.file-tracker.impl"
#define MIGRATION_SOURCE_SETTING "hbase.store.file-tracker.migration.src.impl"
#define FILE_LIST_DIRECTORY ".filelist"
#define MAX_LIST_SIZE (16 * HF_MIB)

/* What the FILE tracker says is live. */
typedef struct {
    const Hf__Table__TrackedFiles *files; /* NULL if the store has no list */
    const char *path;
    uint64_t generation;
    bool is_damaged;
} file_list;

/* The table's own descriptor decides, since another schema changes no file. NULL if none says. */
static const char *tracker_of(const hf_dataset *dataset, hf_bytes family)
{
    const hf_schema *schema = dataset->own_schema ? dataset->own_schema : dataset->schema;
    const char *tracker = hf_store_setting(schema, family, TRACKER_SETTING);
    if (tracker && (strcasecmp(tracker, "MIGRATION") == 0 || strstr(tracker, "MigrationStore")))
        tracker = hf_store_setting(schema, family, MIGRATION_SOURCE_SETTING);
    return tracker || !dataset->own_schema ? tracker : "DEFAULT";
}

bool hf_dataset_tracks_files(const hf_dataset *dataset, hf_bytes family)
{
    const char *tracker = tracker_of(dataset, family);
    return tracker && (strcasecmp(tracker, "FILE") == 0 || strstr(tracker, "FileBased"));
}

/* The lists are named f1 and f2, or f1.N and f2.N. */
static bool parse_list_name(uint64_t *generation, const char *name)
{
    *generation = 0;
    if (name[0] != 'f' || (name[1] != '1' && name[1] != '2'))
        return false;
    return name[2] == '\0' || (name[2] == '.' && hf_parse_u64(generation, hf_bytes_of(name + 3)));
}

/* A list that was only cut short is what a crash leaves, and HBase then takes the one before. */
static void parse_list(file_list *list, hf_bytes content, hf_arena *arena)
{
    hf_wire wire = hf_wire_over(content);
    uint32_t length = hf_wire_u32(&wire);
    list->is_damaged = !wire.failed && (length == 0 || length > MAX_LIST_SIZE);
    hf_bytes message = hf_wire_bytes(&wire, length);
    uint32_t checksum = hf_wire_u32(&wire);
    if (wire.failed)
        return;
    if (checksum == hf_checksum(HF_CHECKSUM_CRC32, message))
        list->files = hf_message_unpack(&hf__table__tracked_files__descriptor, message, arena);
    list->is_damaged = !list->files;
}

static hf_status read_newest_list(file_list *newest, file_list *damaged, hf_builder *builder,
                                  hf_node *directory, hf_error *err)
{
    hf_node *lists = hf_node_child(directory, FILE_LIST_DIRECTORY);
    HF_TRY(hf_tree_list(builder->dataset->tree, lists, err));
    for (size_t i = 0; lists && i < lists->child_count; i++) {
        file_list list = {.path = lists->children[i].path};
        if (!parse_list_name(&list.generation, lists->children[i].entry.name))
            continue;
        hf_buffer content = {0};
        hf_status status =
            hf_read_file(&content, builder->dataset->context, list.path, HF_MAX_METADATA_FILE, err);
        if (status == HF_OK)
            parse_list(&list, hf_buffer_bytes(&content), builder->arena);
        hf_buffer_release(&content);
        HF_TRY(status);
        if (list.is_damaged && list.generation >= damaged->generation)
            *damaged = list;
        if (list.files && (!newest->files || list.generation > newest->generation ||
                           (list.generation == newest->generation &&
                            list.files->timestamp > newest->files->timestamp)))
            *newest = list;
    }
    return hf_arena_check(builder->arena, err);
}

/* Marks the listed entries. One that is listed and absent is a problem. */
static hf_status mark_listed(bool *listed, hf_builder *builder, const hf_store *store,
                             const hf_node *directory, const file_list *list, hf_error *err)
{
    for (size_t i = 0; i < list->files->n_files; i++) {
        const char *name = list->files->files[i]->name;
        const hf_node *node = hf_node_child(directory, name);
        if (node) {
            listed[node - directory->children] = true;
            continue;
        }
        hf_error_set(err, HF_EDATA, NULL, -1, "the store's list names %s, which is missing",
                     hf_show(hf_bytes_of(name)).text);
        hf_error_advise(err, "copy the store again while no compaction runs, or use a snapshot");
        hf_error_locate(err, list->path, -1);
        HF_TRY(hf_builder_defer(builder, "table.file_list", store->region->rows, err));
    }
    return HF_OK;
}

/* A table that has left the FILE tracker keeps its last list, and its newer files are not in it. */
static hf_status doubt_list(hf_builder *builder, const hf_store *store, const hf_node *directory,
                            const bool *listed, hf_error *err)
{
    for (size_t i = 0; i < directory->child_count; i++) {
        const hf_node *node = &directory->children[i];
        if (listed[i] || !hf_node_is_file(node) || !hf_store_name_parse(node->entry.name).is_hfile)
            continue;
        hf_error_set(err, HF_EDATA, NULL, -1,
                     "the file is not in the store's " FILE_LIST_DIRECTORY
                     ", and no descriptor says whether that list is still in use");
        hf_error_advise(err, "give a --schema that sets " TRACKER_SETTING " to FILE or DEFAULT, or "
                             "read the HFiles as they are with --layout directory");
        hf_error_locate(err, node->path, -1);
        return hf_builder_defer(builder, "table.file_list", store->region->rows, err);
    }
    return HF_OK;
}

/* Leaves *listed NULL if every entry counts. */
static hf_status apply_tracker(bool **listed, hf_builder *builder, const hf_store *store,
                               hf_node *directory, hf_error *err)
{
    const char *tracker = tracker_of(builder->dataset, store->family);
    if (tracker ? !hf_dataset_tracks_files(builder->dataset, store->family)
                : !hf_node_child(directory, FILE_LIST_DIRECTORY))
        return HF_OK;
    file_list list = {0}, damaged = {0};
    HF_TRY(read_newest_list(&list, &damaged, builder, directory, err));
    if (list.files && damaged.is_damaged && damaged.generation >= list.generation) {
        hf_error_set(err, HF_EDATA, NULL, -1,
                     "the list is damaged, so the store does not open, and the one beside it may "
                     "be out of date");
        hf_error_advise(
            err, "move it out of the store to go by the other, or read the HFiles as they are "
                 "with --layout directory");
        hf_error_locate(err, damaged.path, -1);
        HF_TRY(hf_builder_defer(builder, "table.file_list", store->region->rows, err));
    }
    if (list.files) {
        *listed = hf_arena_array(builder->arena, directory->child_count, sizeof **listed);
        if (!*listed)
            return hf_fail_memory(err);
        HF_TRY(mark_listed(*listed, builder, store, directory, &list, err));
        return tracker ? HF_OK : doubt_list(builder, store, directory, *listed, err);
    }
    bool has_files = false;
    for (size_t i = 0; i < directory->child_count; i++)
        has_files |= hf_node_is_file(&directory->children[i]);
    if (!has_files)
        return HF_OK;
    hf_error_set(err, HF_EDATA, NULL, -1,
                 "the store uses the FILE tracker, but has no valid list in " FILE_LIST_DIRECTORY);
    hf_error_advise(err, "copy the table with its hidden files, or read the HFiles as they are "
                         "with --layout directory");
    hf_error_locate(err, directory->path, -1);
    return hf_builder_defer(builder, "table.file_list", store->region->rows, err);
}

/* Hadoop keeps these out of the listing of a local directory. Elsewhere they are just files. */
static bool is_hidden_checksum(const hf_node *node)
{
    return hf_is_sidecar_name(node->entry.name) && hf_path_has_sidecars(node->path);
}

/* A copy such as NAME.bak or 1.hfile is taken for a reference, and leads nowhere. */
static bool is_false_reference(const hf_builder *builder, const hf_node *node, hf_store_name name)
{
    const char *parent = (const char *)name.parent.ptr;
    if (!name.is_reference || hf_is_hashed_region_name(parent))
        return false;
    return !hf_is_region_name(parent) || node->entry.size == 0 ||
           hf_looks_like_hfile(builder->dataset->context, node);
}

/* Returns false, with the reason, for an entry that is no file of the store. */
static bool is_store_file(hf_ignored_reason *reason, const hf_builder *builder, const hf_node *node,
                          const bool *listed)
{
    const char *name = node->entry.name;
    hf_store_name parsed = hf_store_name_parse(name);
    bool is_indirect = parsed.is_link || parsed.is_reference;
    bool is_well_named =
        is_indirect ? !is_false_reference(builder, node, parsed) : hf_is_store_file_name(name);
    bool is_empty = hf_node_is_file(node) && node->entry.size == 0;
    /* What a list names is opened whatever it is, and so is all that has bytes in recovered.hfiles.
     */
    bool is_opened =
        listed ? *listed
        : strcmp(node->parent->entry.name, HF_RECOVERED_HFILES) == 0
            ? !is_empty
            : !hf_node_is_directory(node) &&
                  (is_empty ? is_indirect && is_well_named : is_indirect || !strchr(name, '-'));
    if (is_opened && !is_hidden_checksum(node)) {
        bool is_file = hf_node_is_file(node) || node->entry.is_dangling;
        *reason = is_well_named && !hf_node_is_directory(node) ? HF_IGNORED_NOT_HFILE
                                                               : HF_IGNORED_BAD_NAME;
        return is_well_named && is_file;
    }
    *reason = name[0] == '.' || hf_is_bookkeeping(name) ? HF_IGNORED_BOOKKEEPING
              : hf_node_is_directory(node)              ? HF_IGNORED_MISPLACED
              : listed                                  ? HF_IGNORED_UNLISTED
              : is_empty                                ? HF_IGNORED_EMPTY
                                                        : HF_IGNORED_NAME;
    return false;
}

static hf_status add_entry(hf_builder *builder, hf_store *store, const hf_node *node,
                           const bool *listed, hf_error *err)
{
    hf_ignored_reason reason;
    if (!is_store_file(&reason, builder, node, listed))
        return hf_builder_ignore(builder, node->path, reason, NULL, err);
    hf_store_name name = hf_store_name_parse(node->entry.name);
    hf_store_file *file =
        hf_store_add_file(store, node->path, node->entry.name,
                          name.is_link || name.is_reference ? NULL : node->path, node->entry.size);
    file->is_recovered = strcmp(node->parent->entry.name, HF_RECOVERED_HFILES) == 0;
    return HF_OK;
}

hf_status hf_build_store(hf_builder *builder, hf_region *region, hf_node *directory, hf_error *err)
{
    /* A region adopts these files when it opens, which may have been since the listing. */
    hf_node *recovered = hf_node_child(directory, HF_RECOVERED_HFILES);
    HF_TRY(hf_tree_list(builder->dataset->tree, recovered, err));
    bool changed = false;
    if (recovered)
        HF_TRY(hf_tree_has_changed(&changed, builder->dataset->tree, directory, err));
    if (changed)
        return hf_fail_changing(directory->path, err);
    size_t recovered_count = recovered ? recovered->child_count : 0;
    const char *family = hf_path_name(builder->arena, directory->path);
    if (!family)
        return hf_fail_memory(err);

    hf_store *store;
    HF_TRY(hf_builder_add_store(&store, builder, region, hf_bytes_of(family),
                                directory->child_count + recovered_count, err));
    bool *listed = NULL;
    HF_TRY(apply_tracker(&listed, builder, store, directory, err));
    for (size_t i = 0; i < directory->child_count; i++) {
        if (&directory->children[i] != recovered)
            HF_TRY(add_entry(builder, store, &directory->children[i], listed ? &listed[i] : NULL,
                             err));
    }
    for (size_t i = 0; i < recovered_count; i++)
        HF_TRY(add_entry(builder, store, &recovered->children[i], NULL, err));
    return HF_OK;
}
