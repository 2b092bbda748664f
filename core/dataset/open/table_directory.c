/* A table's directory, or one region or family of it: the descriptor, the regions, the stores. */
#include "core/base/pipeline.h"
#include "core/dataset/logs/wal_files.h"
#include "core/dataset/open/builder.h"

static hf_status ignore_stray(hf_builder *builder, const hf_node *node, hf_error *err)
{
    const char *name = node->entry.name;
    bool keeps_books = name[0] == '.' || hf_is_bookkeeping(name);
    return hf_builder_ignore(builder, node->path,
                             keeps_books ? HF_IGNORED_BOOKKEEPING : HF_IGNORED_MISPLACED, NULL,
                             err);
}

static hf_status find_regions(hf_builder *builder, hf_error *err)
{
    hf_dataset *dataset = builder->dataset;
    hf_node *top = dataset->top;
    if (dataset->layout != HF_LAYOUT_TABLE) {
        bool is_top = dataset->layout == HF_LAYOUT_REGION;
        hf_region region = {.path = is_top ? top->path : hf_path_parent(builder->arena, top->path),
                            .node = is_top ? top : NULL,
                            .opened_at = -1};
        region.name = hf_path_name(builder->arena, region.path);
        HF_TRY(hf_arena_check(builder->arena, err));
        return HF_ARRAY_PUSH(&dataset->regions, region, err);
    }
    for (size_t i = 0; i < top->child_count; i++) {
        hf_node *node = &top->children[i];
        hf_region region = {
            .name = node->entry.name, .path = node->path, .node = node, .opened_at = -1};
        HF_TRY(hf_node_is_directory(node) && hf_is_region_name(region.name)
                   ? HF_ARRAY_PUSH(&dataset->regions, region, err)
                   : ignore_stray(builder, node, err));
    }
    return HF_OK;
}

static hf_status note_recovered_edits(hf_builder *builder, const hf_region *region, hf_error *err)
{
    for (size_t place = 0; place < HF_COUNT(region->recovered_edits); place++) {
        const hf_node *directory = region->recovered_edits[place];
        for (size_t i = 0; directory && i < directory->child_count; i++) {
            const hf_node *node = &directory->children[i];
            HF_TRY(hf_builder_ignore(builder, node->path,
                                     hf_holds_recovered_edits(node) ? HF_IGNORED_EDITS
                                                                    : HF_IGNORED_BOOKKEEPING,
                                     NULL, err));
        }
    }
    return HF_OK;
}

static hf_status build_region(hf_builder *builder, hf_region *region, hf_error *err)
{
    const hf_schema *schema = builder->dataset->schema;
    /* A schema from outside says how to read the families, not which of them exist. */
    bool schema_is_own = schema && !builder->options.schema;
    HF_TRY(hf_builder_reserve_stores(builder, region, region->node->child_count, err));
    for (size_t i = 0; i < region->node->child_count; i++) {
        hf_node *node = &region->node->children[i];
        if (strcmp(node->entry.name, HF_RECOVERED_EDITS) == 0)
            HF_TRY(note_recovered_edits(builder, region, err));
        else if (!hf_is_family_directory(node))
            HF_TRY(ignore_stray(builder, node, err));
        else if (schema_is_own && !hf_schema_family(schema, hf_bytes_of(node->entry.name)))
            HF_TRY(hf_builder_ignore(builder, node->path, HF_IGNORED_NO_FAMILY, NULL, err));
        else
            HF_TRY(hf_build_store(builder, region, node, err));
    }
    return HF_OK;
}

static hf_status list_region(size_t index, void *owner, hf_error *err)
{
    const hf_builder *builder = owner;
    hf_region *region = &builder->dataset->regions.items[index];
    return hf_builder_wants(builder, region)
               ? hf_list_recovered_edits(builder->dataset, region, err)
               : HF_OK;
}

/*
 * Edits move from recovered.edits to a store, and a closing region flushes before it writes its
 * sequence id. So the stores are listed last.
 */
static hf_status list_regions(hf_node_list *nodes, hf_builder *builder, hf_error *err)
{
    hf_dataset *dataset = builder->dataset;
    HF_TRY(hf_parallel_for(dataset->context, dataset->regions.count, list_region, builder, err));
    for (size_t i = 0; i < dataset->regions.count; i++) {
        const hf_region *region = &dataset->regions.items[i];
        for (size_t j = 0; hf_builder_wants(builder, region) && j < region->node->child_count;
             j++) {
            if (hf_is_family_directory(&region->node->children[j]))
                HF_TRY(HF_ARRAY_PUSH(nodes, &region->node->children[j], err));
        }
    }
    return hf_tree_list_each(dataset->tree, nodes->items, nodes->count, err);
}

static hf_status build_regions(hf_builder *builder, hf_error *err)
{
    hf_node_list nodes = {0};
    hf_status status = list_regions(&nodes, builder, err);
    free(nodes.items);
    for (size_t i = 0; status == HF_OK && i < builder->dataset->regions.count; i++) {
        hf_region *region = &builder->dataset->regions.items[i];
        if (hf_builder_wants(builder, region))
            status = build_region(builder, region, err);
    }
    return status;
}

static hf_status build_family(hf_builder *builder, hf_error *err)
{
    hf_dataset *dataset = builder->dataset;
    hf_region *region = dataset->regions.items;
    if (!hf_builder_wants(builder, region))
        return HF_OK;
    if (builder->options.logs.mode != HF_LOGS_NONE) {
        HF_TRY(hf_tree_open(&dataset->region_tree, dataset->context, region->path, err));
        HF_TRY(hf_list_recovered_edits(dataset, region, err));
        /* The store was listed before the sequence id, and a close may have come between. */
        HF_TRY(hf_check_top_unchanged(dataset, err));
    }
    HF_TRY(hf_builder_reserve_stores(builder, region, 1, err));
    return hf_build_store(builder, region, dataset->top, err);
}

hf_status hf_build_table(hf_builder *builder, hf_error *err)
{
    hf_dataset *dataset = builder->dataset;
    HF_TRY(hf_tree_list(dataset->tree, dataset->top, err));
    HF_TRY(hf_place_in_table(builder, HF_LAYOUT_TABLE - dataset->layout, err));
    HF_TRY(hf_read_descriptor(builder, err));
    HF_TRY(find_regions(builder, err));
    HF_TRY(hf_find_log_root(builder, err));
    HF_TRY(hf_read_region_infos(builder, err));
    /* Its files would say so too, but it has none before its first flush. */
    if (dataset->table && strcmp(dataset->table, "hbase:meta") == 0)
        dataset->order = HF_ORDER_META;
    if (dataset->layout == HF_LAYOUT_TABLE)
        HF_TRY(hf_check_region_chain(builder, err));
    HF_TRY(dataset->layout == HF_LAYOUT_FAMILY ? build_family(builder, err)
                                               : build_regions(builder, err));
    return hf_check_logs_found(builder, err);
}
