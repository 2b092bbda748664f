/*
 * Which of two overlapping regions is live. Only hbase:meta knows for sure. But a split or merge
 * closes the parents, makes successors with greater ids, fills them with references, and then gives
 * them a sequence id. Until then the parents hold everything, and the successors perhaps not.
 */
#include "core/base/text.h"
#include "core/dataset/open/builder.h"
#include "core/hfile/read/reader.h"

typedef struct {
    HF_ARRAY(hf_region *) older, younger; /* the regions that overlap it */
    bool unfinished, replaced;
    const char *successor;
} generation;

typedef struct {
    hf_builder *builder;
    hf_region *regions;
    generation *of; /* for each of them */
    size_t count;
} succession;

static hf_status list_stores(hf_builder *builder, hf_region *region, hf_error *err)
{
    HF_TRY(hf_list_recovered_edits(builder->dataset, region, err));
    for (size_t i = 0; i < region->node->child_count; i++) {
        if (hf_is_family_directory(&region->node->children[i]))
            HF_TRY(hf_tree_list(builder->dataset->tree, &region->node->children[i], err));
    }
    return HF_OK;
}

/* The store file, reference or link after `node`, which starts as the region's; or NULL. */
static const hf_node *next_file(hf_store_name *name, const hf_node *node, const hf_region *region)
{
    while ((node = hf_node_next(node, region->node)) != NULL) {
        if (node->depth != region->node->depth + 2 || !hf_is_family_directory(node->parent) ||
            !hf_node_is_file(node) || node->entry.name[0] == '.')
            continue;
        *name = hf_store_name_parse(node->entry.name);
        return node;
    }
    return NULL;
}

hf_status hf_region_is_unopened(bool *unopened, hf_builder *builder, hf_region *region,
                                hf_error *err)
{
    HF_TRY(list_stores(builder, region, err));
    *unopened = region->opened_at < 0;
    hf_store_name name;
    for (const hf_node *node = region->node; (node = next_file(&name, node, region));)
        *unopened &= name.is_reference || name.is_link;
    return HF_OK;
}

/* Whether one of the regions has an entry that leads to the same HFile. */
static bool any_holds(hf_region *const *regions, size_t count, const hf_node *entry, hf_bytes file)
{
    for (size_t i = 0; i < count; i++) {
        const hf_node *store = hf_node_child(regions[i]->node, entry->parent->entry.name);
        for (size_t j = 0; store && j < store->child_count; j++) {
            if (hf_bytes_equal(hf_store_name_parse(store->children[j].entry.name).file, file))
                return true;
        }
    }
    return false;
}

typedef struct {
    size_t shared, own, references;
} file_count;

static file_count count_files(const hf_region *region, hf_region *const *others, size_t count)
{
    file_count files = {0};
    hf_store_name name;
    for (const hf_node *node = region->node; (node = next_file(&name, node, region));) {
        bool is_shared = any_holds(others, count, node, name.file);
        files.shared += is_shared;
        files.own += !is_shared;
        files.references += name.is_reference;
    }
    return files;
}

/* Which ends of `rows` the regions reach, together. */
typedef struct {
    bool start, stop;
} reach;

static reach reach_of(hf_region *const *regions, size_t count, hf_row_range rows)
{
    reach ends = {false, false};
    for (size_t i = 0; i < count; i++) {
        hf_row_range own = regions[i]->rows;
        ends.start |= hf_bytes_compare(own.start, rows.start) <= 0;
        ends.stop |= !own.stop.len || (rows.stop.len && hf_bytes_compare(own.stop, rows.stop) >= 0);
    }
    return ends;
}

/* The parents of a merge are removed together, so one in the middle is not left on its own. */
static bool has_outer_parents(const succession *work, const hf_region *region,
                              const generation *own)
{
    for (size_t i = 0; i < own->younger.count; i++) {
        const hf_region *next = own->younger.items[i];
        const generation *its = &work->of[next - work->regions];
        for (size_t j = 0; j < its->older.count; j++) {
            hf_row_range rows = its->older.items[j]->rows;
            bool has_start = hf_bytes_equal(rows.start, next->rows.start);
            bool has_stop = hf_bytes_equal(rows.stop, next->rows.stop);
            /* The merge that fixes an overlap has the rows of its wider parent. */
            if (hf_row_range_is_empty(hf_row_range_intersect(rows, region->rows))
                    ? has_start || has_stop
                    : has_start && has_stop)
                return true;
        }
    }
    return false;
}

/* A region notes its sequence id as it closes, so a file with a greater one shows it to be open. */
static bool has_flushed_since_opening(const hf_dataset *dataset, const hf_region *region)
{
    hf_store_name name;
    for (const hf_node *node = region->node;
         region->opened_at >= 0 && (node = next_file(&name, node, region));) {
        int64_t seqid = -1;
        const hf_reader *reader = NULL;
        hf_error ignored; /* hf_rank_files says what is wrong with a file that counts */
        if (name.is_hfile && !hf_store_name_seqid(&seqid, node->entry.name) &&
            hf_dataset_borrow_reader(&reader, dataset, node->path, &ignored) == HF_OK)
            hf_file_info_get_i64(&seqid, &reader->info, HF_INFO_MAX_SEQ_ID);
        hf_dataset_return_reader(dataset, reader);
        if (seqid > region->opened_at)
            return true;
    }
    return false;
}

/* The names of the files that were compacted into one; those of references end with their parent.
 */
static bool replaces_reference_to(const hf_dataset *dataset, const hf_node *file,
                                  hf_region *const *parents, size_t count)
{
    const hf_reader *reader = NULL;
    hf_error ignored;
    hf_bytes names = HF_NO_BYTES;
    bool is_named = false;
    if (hf_dataset_borrow_reader(&reader, dataset, file->path, &ignored) == HF_OK &&
        hf_file_info_get(&names, &reader->info, HF_INFO_COMPACTION_EVENT))
        for (size_t i = 0; i < count; i++)
            is_named |= hf_text_holds(names, parents[i]->name);
    hf_dataset_return_reader(dataset, reader);
    return is_named;
}

/* Whether a store of the merged region was compacted from other parents, where this has files too.
 */
static bool was_compacted_without(const succession *work, hf_region *region,
                                  const hf_region *merged)
{
    const hf_dataset *dataset = work->builder->dataset;
    const generation *its = &work->of[merged - work->regions];
    bool names_others = false;
    hf_store_name name, own_name;
    for (const hf_node *node = merged->node; (node = next_file(&name, node, merged));) {
        if (!name.is_hfile)
            continue;
        if (replaces_reference_to(dataset, node, &region, 1))
            return false;
        for (const hf_node *own = region->node;
             !names_others && (own = next_file(&own_name, own, region));)
            names_others = strcmp(own->parent->entry.name, node->parent->entry.name) == 0 &&
                           replaces_reference_to(dataset, node, its->older.items, its->older.count);
    }
    return names_others;
}

/* A forced merge of the regions on either side spans this one, but takes none of its files. */
static bool was_spanned(const succession *work, hf_region *region, const generation *own)
{
    file_count files = count_files(region, own->younger.items, own->younger.count);
    if (files.shared > 0)
        return false;
    bool before = false, after = false;
    for (size_t i = 0; i < own->younger.count; i++) {
        reach ends = reach_of(&region, 1, own->younger.items[i]->rows);
        before |= !ends.start;
        after |= !ends.stop;
    }
    /* Either sign will do for one in the middle. At an end, it may be a parent that was left. */
    int signs = (before || after) ? !has_outer_parents(work, region, own) +
                                        has_flushed_since_opening(work->builder->dataset, region)
                                  : 0;
    if (signs >= (before && after ? 1 : 2))
        return true;
    if (own->younger.count != 1 || files.own == 0)
        return false;
    file_count merged = count_files(own->younger.items[0], NULL, 0);
    return (merged.references > 0 && merged.references == merged.own) ||
           (before && after && was_compacted_without(work, region, own->younger.items[0]));
}

/* The daughters of a region that a forced merge spans lie inside the merged one, but are not its.
 */
static bool has_successors(const hf_region *region, const generation *own)
{
    reach ends = reach_of(own->younger.items, own->younger.count, region->rows);
    return ends.start || ends.stop;
}

/* A copy that was interrupted looks the same, and there the parent is out of date. */
static hf_status note_files_left(hf_builder *builder, const hf_region *region, hf_error *err)
{
    hf_error_set(err, HF_EDATA, NULL, -1,
                 "a split or merge of this region is under way, or was copied in part: its "
                 "successors do not have all its files");
    hf_error_advise(err, "run the command again once HBase has finished, or read this region's "
                         "directory, which is the table as it was before");
    hf_error_locate(err, region->path, -1);
    return hf_builder_defer(builder, "table.reference", region->rows, err);
}

static hf_status judge_parent(succession *work, size_t index, hf_error *err)
{
    hf_region *region = &work->regions[index];
    generation *own = &work->of[index];
    bool is_finished = !region->node || region->is_split;
    for (size_t i = 0; !is_finished && i < own->younger.count; i++) {
        const hf_region *next = own->younger.items[i];
        const generation *its = &work->of[next - work->regions];
        is_finished =
            next->opened_at >= 0 || count_files(next, its->older.items, its->older.count).own > 0;
    }
    bool leaves_files =
        !is_finished && count_files(region, own->younger.items, own->younger.count).own > 0;
    /* Regions that were cloned, and never opened, have no sequence id either. */
    is_finished |= !leaves_files && region->opened_at < 0;
    own->replaced =
        is_finished && !(region->node && !region->is_split && was_spanned(work, region, own));
    for (size_t i = 0; !is_finished && i < own->younger.count; i++)
        work->of[own->younger.items[i] - work->regions].unfinished = true;
    return leaves_files ? note_files_left(work->builder, region, err) : HF_OK;
}

static hf_status find_overlaps(succession *work, hf_error *err)
{
    for (size_t i = 0; i < work->count; i++) {
        HF_TRY(hf_context_check(work->builder->dataset->context, err));
        hf_region *region = &work->regions[i];
        for (size_t j = i + 1;
             j < work->count && hf_region_ends_after(region, work->regions[j].rows.start); j++) {
            size_t older = region->id < work->regions[j].id ? i : j, younger = i + j - older;
            if (region->id == work->regions[j].id)
                continue;
            HF_TRY(HF_ARRAY_PUSH(&work->of[older].younger, &work->regions[younger], err));
            HF_TRY(HF_ARRAY_PUSH(&work->of[younger].older, &work->regions[older], err));
        }
        if (region->node && work->of[i].older.count + work->of[i].younger.count > 0)
            HF_TRY(list_stores(work->builder, region, err));
    }
    return HF_OK;
}

static hf_status settle(succession *work, hf_error *err)
{
    hf_builder *builder = work->builder;
    HF_TRY(find_overlaps(work, err));
    for (size_t i = 0; i < work->count; i++) {
        if (has_successors(&work->regions[i], &work->of[i]))
            HF_TRY(judge_parent(work, i, err));
    }
    for (size_t i = 0; i < work->count; i++) {
        generation *own = &work->of[i];
        for (size_t j = 0; own->replaced && !own->successor && j < own->younger.count; j++) {
            if (!work->of[own->younger.items[j] - work->regions].unfinished)
                own->successor = own->younger.items[j]->name;
        }
    }
    builder->dataset->regions.count = 0;
    for (size_t i = 0; i < work->count; i++) {
        const generation *own = &work->of[i];
        hf_region region = work->regions[i];
        if (own->successor)
            HF_TRY(HF_ARRAY_PUSH(&builder->parents, region, err));
        if (!own->successor && !own->unfinished)
            work->regions[builder->dataset->regions.count++] = region;
        else if (region.path)
            HF_TRY(hf_builder_ignore(builder, region.path,
                                     own->successor ? HF_IGNORED_OLD_REGION : HF_IGNORED_UNFINISHED,
                                     own->successor, err));
    }
    return HF_OK;
}

hf_status hf_keep_live_regions(hf_builder *builder, hf_error *err)
{
    succession work = {.builder = builder,
                       .regions = builder->dataset->regions.items,
                       .count = builder->dataset->regions.count};
    work.of = hf_arena_array(builder->arena, work.count, sizeof *work.of);
    if (!work.of)
        return hf_fail_memory(err);
    hf_status status = settle(&work, err);
    for (size_t i = 0; i < work.count; i++) {
        free(work.of[i].older.items);
        free(work.of[i].younger.items);
    }
    return status;
}
