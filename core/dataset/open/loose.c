/* HFiles that are in no store: one file, a staging directory, or any other directory. */
#include "core/base/pipeline.h"
#include "core/dataset/loader_skips.h"
#include "core/dataset/open/builder.h"

#define DATA_BLOCK_MAGIC "DATABLK"

typedef struct {
    hf_builder *builder;
    hf_node_list files;
    bool *is_hfile; /* for each of them */
} candidates;

bool hf_looks_like_hfile(hf_context *context, const hf_node *node)
{
    uint8_t head[sizeof DATA_BLOCK_MAGIC - 1];
    uint8_t tail[4];
    if (node->entry.kind != HF_ENTRY_FILE)
        return node->entry.is_dangling;
    if (node->entry.size < sizeof head)
        return false;
    hf_error ignored;
    hf_source *source = NULL;
    bool looks = true;
    if (hf_source_open(&source, context, node->path, &ignored) == HF_OK &&
        hf_source_read(source, node->entry.size - sizeof tail, tail, sizeof tail, &ignored) ==
            HF_OK) {
        uint32_t major = hf_load_be32(tail) & 0xFFFFFF;
        looks = (major >= 1 && major <= 3) ||
                hf_source_read(source, 0, head, sizeof head, &ignored) < 0 ||
                memcmp(head, DATA_BLOCK_MAGIC, sizeof head) == 0;
    }
    hf_source_free(source);
    return looks;
}

static hf_status add_only_region(hf_region **region, hf_builder *builder, size_t store_count,
                                 hf_error *err)
{
    hf_dataset *dataset = builder->dataset;
    hf_region only = {.name = "", .path = dataset->path, .node = dataset->top};
    HF_TRY(HF_ARRAY_PUSH(&dataset->regions, only, err));
    *region = dataset->regions.items;
    return hf_builder_reserve_stores(builder, *region, store_count, err);
}

hf_status hf_build_file(hf_builder *builder, hf_error *err)
{
    const hf_node *node = builder->dataset->top;
    hf_region *region;
    HF_TRY(add_only_region(&region, builder, 1, err));
    if (!hf_builder_wants(builder, region))
        return HF_OK;

    const char *name = hf_path_name(builder->arena, node->path);
    const char *directory = hf_path_parent(builder->arena, node->path);
    const char *family = hf_path_name(builder->arena, directory);
    HF_TRY(hf_place_in_table(builder, 3, err));
    hf_store_name parsed = hf_store_name_parse(name);
    bool is_indirect = parsed.is_reference || parsed.is_link, in_store = false;
    const char *region_name =
        hf_path_name(builder->arena, hf_path_parent(builder->arena, directory));
    HF_TRY(hf_arena_check(builder->arena, err));
    bool needs_schema = builder->options.detail == HF_DETAIL_FULL &&
                        (hf_is_hashed_region_name(region_name) ||
                         (hf_is_region_name(region_name) && !hf_path_is_remote(node->path)));
    if (is_indirect || needs_schema)
        HF_TRY(hf_lies_in_region(&in_store, builder, 2, err));
    is_indirect &= in_store;
    if (in_store && builder->options.detail == HF_DETAIL_FULL)
        HF_TRY(hf_read_descriptor(builder, err));

    hf_store *store;
    HF_TRY(hf_builder_add_store(&store, builder, region,
                                is_indirect ? hf_bytes_of(family) : HF_NO_BYTES, 1, err));
    hf_store_add_file(store, node->path, name, is_indirect ? NULL : node->path, node->entry.size);
    return HF_OK;
}

static hf_status collect(candidates *found, hf_error *err)
{
    hf_builder *builder = found->builder;
    hf_node *top = builder->dataset->top;
    HF_TRY(hf_tree_list_all(builder->dataset->tree, top, err));
    for (hf_node *node = hf_node_next(top, top); node;) {
        bool is_directory = hf_node_is_directory(node);
        if (is_directory && (node->repeats || hf_is_unfinished(node->entry.name))) {
            if (node->repeats || node->child_count)
                HF_TRY(hf_builder_ignore(builder, node->path,
                                         node->repeats ? HF_IGNORED_REPEAT : HF_IGNORED_UNFINISHED,
                                         NULL, err));
            node = hf_node_after(node, top);
            continue;
        }
        if (!is_directory)
            HF_TRY(HF_ARRAY_PUSH(&found->files, node, err));
        node = hf_node_next(node, top);
    }
    return HF_OK;
}

/* A file that is named as HBase names them counts whatever it holds, so that damage is reported. */
static hf_status examine(size_t index, void *owner, hf_error *err)
{
    const candidates *found = owner;
    const hf_node *node = found->files.items[index];
    (void)err;
    if (hf_is_bookkeeping(node->entry.name) || hf_is_unfinished(node->entry.name))
        return HF_OK;
    bool is_named_so = hf_store_name_parse(node->entry.name).is_hfile && hf_node_is_file(node);
    found->is_hfile[index] = is_named_so
                                 ? node->entry.size > 0
                                 : hf_looks_like_hfile(found->builder->dataset->context, node);
    return HF_OK;
}

static hf_ignored_reason why_no_hfile(const hf_node *node)
{
    const char *name = node->entry.name;
    if (hf_is_unfinished(name))
        return HF_IGNORED_UNFINISHED;
    if (hf_is_bookkeeping(name) || name[0] == '.')
        return HF_IGNORED_BOOKKEEPING;
    return hf_node_is_file(node) && node->entry.size == 0 ? HF_IGNORED_EMPTY : HF_IGNORED_NOT_HFILE;
}

/* Leaves only the HFiles among the candidates, and settles the layout by where they lie. */
static hf_status keep_hfiles(candidates *found, hf_error *err)
{
    hf_builder *builder = found->builder;
    hf_dataset *dataset = builder->dataset;
    size_t kept = 0;
    size_t staged = 0;
    for (size_t i = 0; i < found->files.count; i++) {
        hf_node *node = found->files.items[i];
        bool is_staged = node->depth == HF_STAGED_DEPTH;
        if (!found->is_hfile[i]) {
            HF_TRY(hf_builder_ignore(builder, node->path, why_no_hfile(node), NULL, err));
        } else if (!is_staged && dataset->layout == HF_LAYOUT_STAGING) {
            HF_TRY(hf_builder_ignore(builder, node->path, HF_IGNORED_MISPLACED, NULL, err));
        } else {
            found->files.items[kept++] = node;
            staged += is_staged;
        }
    }
    found->files.count = kept;
    if (builder->options.layout == HF_LAYOUT_AUTO && staged == kept &&
        (kept > 0 || hf_node_child(dataset->top, "_SUCCESS")))
        dataset->layout = HF_LAYOUT_STAGING;
    return HF_OK;
}

static hf_status add_stores(const candidates *found, hf_error *err)
{
    hf_builder *builder = found->builder;
    bool by_family = builder->dataset->layout == HF_LAYOUT_STAGING;
    hf_region *region;
    HF_TRY(
        add_only_region(&region, builder, by_family ? builder->dataset->top->child_count : 1, err));
    if (!hf_builder_wants(builder, region))
        return HF_OK;
    hf_store *store = NULL;
    for (size_t i = 0; i < found->files.count; i++) {
        const hf_node *node = found->files.items[i];
        if (!store || (by_family && node->parent != found->files.items[i - 1]->parent))
            HF_TRY(hf_builder_add_store(
                &store, builder, region,
                by_family ? hf_bytes_of(node->parent->entry.name) : HF_NO_BYTES,
                by_family ? node->parent->child_count : found->files.count, err));
        hf_store_add_file(store, node->path, node->entry.name, node->path, node->entry.size);
    }
    return HF_OK;
}

static hf_status build_directory(candidates *found, hf_error *err)
{
    hf_builder *builder = found->builder;
    HF_TRY(collect(found, err));
    found->is_hfile = hf_arena_array(builder->arena, found->files.count, sizeof *found->is_hfile);
    if (!found->is_hfile)
        return hf_fail_memory(err);
    HF_TRY(hf_parallel_for(builder->dataset->context, found->files.count, examine, found, err));
    HF_TRY(keep_hfiles(found, err));
    return add_stores(found, err);
}

hf_status hf_build_directory(hf_builder *builder, hf_error *err)
{
    candidates found = {.builder = builder};
    hf_status status = build_directory(&found, err);
    free(found.files.items);
    return status;
}
