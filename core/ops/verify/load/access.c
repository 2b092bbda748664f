/* Whether the acting user may do with each file what the loader has to. */
#include "core/io/path.h"
#include "core/ops/verify/load/prediction.h"

static hf_status is_owned(bool *owned, hf_verifier *verifier, const hf_node *node, hf_error *err)
{
    if (!verifier->user)
        HF_TRY(hf_acting_user(&verifier->user, verifier->context, node->path,
                              &verifier->report->arena, err));
    *owned = verifier->user && node->entry.owner && strcmp(verifier->user, node->entry.owner) == 0;
    return HF_OK;
}

hf_status hf_node_allows(bool *allowed, hf_verifier *verifier, const hf_node *node, int access,
                         hf_error *err)
{
    const hf_entry *entry = &node->entry;
    int everyone = access << 6 | access << 3 | access;
    *allowed = entry->mode < 0 || ((entry->mode & everyone) == everyone && !entry->has_acl);
    if (*allowed)
        return HF_OK;
    bool owned;
    HF_TRY(is_owned(&owned, verifier, node, err));
    if (!owned)
        return hf_path_allows(allowed, verifier->context, node->path, access, err);
    *allowed = (entry->mode >> 6 & access) == access;
    return HF_OK;
}

/* Within HDFS it is, as far as that is known; to another file system it is copied. */
static bool is_moved(const hf_prediction *prediction, const hf_load_file *file)
{
    const hf_loader_options *loader = &prediction->load.loader;
    const char *table = prediction->table ? prediction->table->path : NULL;
    bool is_elsewhere = table && (hf_path_is_remote(table) ? !hf_path_loader_moves_files(table)
                                                           : loader->reads_in_place);
    return hf_path_loader_moves_files(file->node->path) && !loader->copies_files && !is_elsewhere;
}

/* HDFS tells only by letting one do what hardly anyone may: run an HFile, and write to the top. */
static hf_status is_superuser(bool *is, hf_verifier *verifier, const hf_node *node, hf_error *err)
{
    const char *below = hf_url_split(node->path).path;
    const char *top =
        hf_arena_printf(&verifier->report->arena, "%.*s/", (int)(below - node->path), node->path);
    HF_TRY(hf_path_allows(is, verifier->context, node->path, HF_ACCESS_SEARCH, err));
    if (!*is)
        return HF_OK;
    return top ? hf_path_allows(is, verifier->context, top, HF_ACCESS_WRITE, err)
               : hf_fail_memory(err);
}

/* From HBase 2 on, the server changes the mode of what it has moved, as the user who loads. */
static hf_status check_owner(hf_prediction *prediction, hf_load_file *file, hf_error *err)
{
    hf_verifier *verifier = prediction->verifier;
    const hf_node *node = file->node;
    /* The halves of a file are that user's own. */
    if (prediction->load.loader.release < 2 || !is_moved(prediction, file) || !node->entry.owner ||
        file->piece_count > 1)
        return HF_OK;
    bool may_change;
    HF_TRY(is_owned(&may_change, verifier, node, err));
    if (!may_change && !prediction->by_superuser)
        HF_TRY(is_superuser(&prediction->by_superuser, verifier, node, err));
    if (may_change || prediction->by_superuser)
        return HF_OK;
    hf_finding *finding =
        HF_FOUND(verifier, "load.permission", node->parent ? node->parent->path : node->path,
                 "%s belongs to %s, so %s cannot change its mode", node->entry.name,
                 node->entry.owner, verifier->user);
    hf_prediction_obstruct(prediction, file, HF_STOPS_SERVER, finding);
    return HF_OK;
}

static hf_status check_access(hf_prediction *prediction, hf_load_file *file, hf_error *err)
{
    const hf_node *node = file->node, *directory = node->parent;
    bool may_write, may_move = true;
    HF_TRY(hf_node_allows(&may_write, prediction->verifier, node, HF_ACCESS_WRITE, err));
    if (directory && (!prediction->load.loader.copies_files || file->piece_count > 1))
        HF_TRY(hf_node_allows(&may_move, prediction->verifier, directory, HF_ACCESS_WRITE, err));
    if (hf_finding_list_find(&file->summary->findings, "load.permission"))
        return HF_OK;
    if (may_write && may_move)
        return check_owner(prediction, file, err);
    /* A local file is copied, not moved, but its halves are written beside it. */
    bool matters = !may_write || file->piece_count > 1;
    bool is_refused = hf_path_loader_moves_files(node->path) ||
                      (matters && prediction->load.loader.reads_in_place);
    const hf_entry *culprit = may_write ? &directory->entry : &node->entry;
    hf_finding *finding =
        HF_FOUND(prediction->verifier, is_refused ? "load.permission" : "load.read_only",
                 directory ? directory->path : node->path, "%s has mode %o, and cannot be written",
                 culprit->name, (unsigned)culprit->mode);
    if (is_refused)
        hf_prediction_obstruct(prediction, file, HF_STOPS_SERVER, finding);
    /* A tree that is read-only throughout is a kept copy, whose modes say little. */
    else if (!matters || !directory || may_write == may_move)
        hf_soften(finding, HF_NOTE);
    else
        hf_prediction_provided(prediction, "if the modes are others where it is loaded from");
    return HF_OK;
}

/* HF_END once there is a finding, since one mask is like the next. */
static hf_status check_mask(hf_prediction *prediction, const hf_node *node, int access,
                            hf_error *err)
{
    hf_verifier *verifier = prediction->verifier;
    const char *grant;
    HF_TRY(hf_path_masked_grant(&grant, verifier->context, node->path, &node->entry, access,
                                &verifier->report->arena, err));
    if (!grant)
        return HF_OK;
    HF_FOUND(verifier, "load.acl_mask", node->path,
             "its ACL grants %s, which its mode %o takes back", hf_show(hf_bytes_of(grant)).text,
             (unsigned)node->entry.mode);
    return HF_END;
}

static hf_status check_masks(hf_prediction *prediction, hf_error *err)
{
    const hf_node *directory = NULL;
    hf_status status = HF_OK;
    for (size_t i = 0; i < prediction->load.files.count && status == HF_OK; i++) {
        const hf_load_file *file = &prediction->load.files.items[i];
        if (file->fate != HF_FATE_REFUSED)
            continue;
        if (file->node->parent && file->node->parent != directory) {
            directory = file->node->parent;
            status = check_mask(prediction, directory, HF_ACCESS_WRITE | HF_ACCESS_SEARCH, err);
        }
        if (status == HF_OK)
            status = check_mask(prediction, file->node, HF_ACCESS_READ | HF_ACCESS_WRITE, err);
    }
    return status == HF_END ? HF_OK : status;
}

hf_status hf_predict_access(hf_prediction *prediction, hf_error *err)
{
    HF_TRY(check_masks(prediction, err));
    for (size_t i = 0; i < prediction->load.files.count; i++) {
        if (prediction->load.files.items[i].fate == HF_FATE_REFUSED)
            HF_TRY(check_access(prediction, &prediction->load.files.items[i], err));
    }
    return HF_OK;
}
