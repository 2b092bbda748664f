/* What the directories of a table's regions hold out of HBase's sight, or keep it from doing. */
#include <sys/stat.h>

#include "core/dataset/open/builder.h"
#include "core/ops/verify/store/stores.h"
#include "core/schema/names.h"

static hf_status check_hidden_directory(hf_verifier *verifier, const hf_dataset *dataset,
                                        hf_node *directory, hf_error *err)
{
    if (!hf_node_is_directory(directory) || directory->entry.name[0] != '.')
        return HF_OK;
    HF_TRY(hf_tree_list(dataset->tree, directory, err));
    for (size_t i = 0; i < directory->child_count; i++) {
        const hf_node *node = &directory->children[i];
        if (hf_node_is_file(node) && hf_store_name_parse(node->entry.name).is_hfile) {
            HF_FOUND(verifier, "table.stray", directory->path,
                     "a hidden directory, with a file that is named as a store file");
            break;
        }
    }
    return HF_OK;
}

static bool lacks_write(const hf_node *node)
{
    return node->entry.mode >= 0 && !(node->entry.mode & S_IWUSR);
}

static hf_status check_store(hf_verifier *verifier, const hf_dataset *dataset, const hf_node *store,
                             hf_error *err)
{
    /* A table that is read-only throughout is a kept copy. */
    if (lacks_write(store) && !lacks_write(store->parent))
        HF_FOUND(verifier, "table.read_only", store->path, "it has mode %o",
                 (unsigned)store->entry.mode);
    for (size_t i = 0; i < store->child_count; i++) {
        hf_node *node = &store->children[i];
        HF_TRY(check_hidden_directory(verifier, dataset, node, err));
        if (hf_is_sidecar_name(node->entry.name) && !hf_node_is_bookkeeping(node) &&
            hf_path_has_sidecars(node->path) && hf_looks_like_hfile(verifier->context, node))
            HF_FOUND(verifier, "table.stray", node->path, "an HFile that is named as a .crc file");
    }
    return HF_OK;
}

hf_status hf_check_directories(hf_verifier *verifier, const hf_dataset *dataset, hf_error *err)
{
    for (size_t i = 0; i < dataset->regions.count; i++) {
        const hf_node *region = dataset->regions.items[i].node;
        for (size_t j = 0; region && j < region->child_count; j++) {
            hf_node *node = &region->children[j];
            if (hf_is_family_directory(node))
                HF_TRY(check_store(verifier, dataset, node, err));
            else if (!hf_is_unfinished(node->entry.name))
                HF_TRY(check_hidden_directory(verifier, dataset, node, err));
        }
    }
    return HF_OK;
}
