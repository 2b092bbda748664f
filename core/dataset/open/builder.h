/* The steps of opening a dataset, a file each, and what they share. */
#ifndef HF_DATASET_OPEN_BUILDER_H
#define HF_DATASET_OPEN_BUILDER_H

#include <pthread.h>

#include "core/base/text.h"
#include "core/dataset/bookkeeping.h"
#include "core/dataset/dataset.h"
#include "core/schema/messages.h"

/* No metadata file comes near this; a snapshot's manifest takes about 100 bytes a file. */
#define HF_MAX_METADATA_FILE (256 * HF_MIB)

typedef struct {
    hf_dataset *dataset;
    hf_dataset_options options;
    hf_arena *arena;             /* the dataset's */
    pthread_mutex_t arena_lock;  /* held by steps that run in parallel */
    const char *table_directory; /* where references lead; NULL outside a table */
    HF_ARRAY(hf_region) parents; /* the regions that a split or merge has replaced */
} hf_builder;

typedef HF_ARRAY(hf_node *) hf_node_list;

/* ---- builder.c ---- */

hf_status hf_builder_ignore(hf_builder *builder, const char *path, hf_ignored_reason reason,
                            const char *successor, hf_error *err);
/* Records the failure in *err as a problem. One that is not the data's fault is returned. */
hf_status hf_builder_defer(hf_builder *builder, const char *id, hf_row_range rows, hf_error *err);
/* A copy in the arena, made under its lock. NULL if the arena fails. */
const hf_error *hf_builder_keep_error(hf_builder *builder, const hf_error *err);
/* Gives a region room for this many stores, which hf_builder_add_store then fills in order. */
hf_status hf_builder_reserve_stores(hf_builder *builder, hf_region *region, size_t count,
                                    hf_error *err);
hf_status hf_builder_add_store(hf_store **out, hf_builder *builder, hf_region *region,
                               hf_bytes family, size_t file_capacity, hf_error *err);
/* A NULL target is found later, by hf_resolve_target. */
hf_store_file *hf_store_add_file(hf_store *store, const char *path, const char *name,
                                 const char *target, uint64_t size);

static inline bool hf_builder_wants(const hf_builder *builder, const hf_region *region)
{
    return builder->options.detail != HF_DETAIL_REGIONS &&
           !hf_row_range_is_empty(hf_row_range_intersect(region->rows, builder->options.rows));
}

/* ---- layout.c ---- */

/* HF_LAYOUT_DIRECTORY stands for a staging directory too, until its files are known. */
hf_status hf_detect_layout(hf_layout *layout, hf_builder *builder, hf_error *err);
/* Sets table_directory and the dataset's root, for a path that lies this deep in a table. */
hf_status hf_place_in_table(hf_builder *builder, unsigned depth, hf_error *err);
/* Whether the path lies this deep in a region. */
hf_status hf_lies_in_region(bool *inside, hf_builder *builder, unsigned depth, hf_error *err);

static inline bool hf_is_family_directory(const hf_node *node)
{
    return hf_node_is_directory(node) && hf_is_family_name(hf_bytes_of(node->entry.name));
}

/* ---- One for each kind of layout ---- */

hf_status hf_build_file(hf_builder *builder, hf_error *err);
hf_status hf_build_directory(hf_builder *builder, hf_error *err);
hf_status hf_build_table(hf_builder *builder, hf_error *err); /* or a region or family of one */
hf_status hf_build_snapshot(hf_builder *builder, hf_error *err);
/* Lists the members or, with options.table, makes that member the dataset's top. */
hf_status hf_build_root(hf_builder *builder, hf_error *err);

/* ---- snapshot.c ---- */

#define HF_SNAPSHOT_MANIFEST "data.manifest"

hf_status hf_read_manifest(const Hf__Table__SnapshotManifest **manifest, hf_context *context,
                           const char *path, hf_arena *arena, hf_error *err);

/* ---- descriptor.c ---- */

/* Sets own_schema, if there is one, and from it the dataset's schema and table. */
hf_status hf_read_descriptor(hf_builder *builder, hf_error *err);

/* ---- region_info.c ---- */

/* Gives each region its keys, and drops those that have none. */
hf_status hf_read_region_infos(hf_builder *builder, hf_error *err);

/* ---- loose.c ---- */

/* By its first or last bytes, so that a truncated HFile is one too. So is an unreadable file. */
bool hf_looks_like_hfile(hf_context *context, const hf_node *node);

/* ---- region_chain.c ---- */

static inline bool hf_region_ends_after(const hf_region *region, hf_bytes row)
{
    return region->rows.stop.len == 0 || hf_bytes_compare(region->rows.stop, row) > 0;
}

/* The region borrows the message's keys. */
void hf_region_set_info(hf_region *region, const Hf__Table__RegionInfo *info);
/* Keeps the live regions in order, notes holes and overlaps, and sets the split keys. */
hf_status hf_check_region_chain(hf_builder *builder, hf_error *err);

/* ---- successors.c ---- */

/* Of regions that overlap, keeps one generation. They are in the order of their start keys. */
hf_status hf_keep_live_regions(hf_builder *builder, hf_error *err);
/* Lists the region, and says whether it holds nothing but what a split or merge gives it. */
hf_status hf_region_is_unopened(bool *unopened, hf_builder *builder, hf_region *region,
                                hf_error *err);

/* ---- store.c ---- */

/* Adds the store of a family directory that has been listed. */
hf_status hf_build_store(hf_builder *builder, hf_region *region, hf_node *directory, hf_error *err);

/* ---- target.c ---- */

/* Narrows the file to the half that the reference names; its rows borrow from the message. */
hf_status hf_file_set_reference(hf_store_file *file, const Hf__Table__Reference *reference,
                                hf_error *err);
/* Lets sources follow the root's files to its archive, as HBase's links do. */
hf_status hf_expect_archiving(hf_builder *builder, hf_error *err);
/* Follows the file's reference and link to its target. Safe on any thread. */
hf_status hf_resolve_target(hf_builder *builder, hf_store_file *file, hf_error *err);

/* ---- file_ranks.c ---- */

/* Resolves and opens the files, drops those that are replaced, and ranks and lists the rest. */
hf_status hf_rank_files(hf_builder *builder, hf_error *err);

/* ---- references.c ---- */

/* Holds the references of each region to each other, and to the region's keys. */
hf_status hf_check_references(hf_builder *builder, hf_error *err);

/* ---- log_root.c ---- */

/* Sets the dataset's log_root, and lists the table's directory under it if that is a separate one.
 */
hf_status hf_find_log_root(hf_builder *builder, hf_error *err);
/* Sets the region's recovered_edits and opened_at. Safe on any thread, for different regions. */
hf_status hf_list_recovered_edits(hf_dataset *dataset, hf_region *region, hf_error *err);
/* After that for every wanted region: fails if there are no logs, where there must be some. */
hf_status hf_check_logs_found(const hf_builder *builder, hf_error *err);

#endif
