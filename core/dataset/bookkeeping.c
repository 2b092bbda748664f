#include "core/dataset/bookkeeping.h"

#include <limits.h>
#include <stdio.h>

#include "core/base/text.h"
#include "core/hfile/format/trailer.h"
#include "core/io/output.h"
#include "core/schema/names.h"

static bool is_left_by_job(const char *name)
{
    return strcmp(name, HF_SUCCESS_MARKER) == 0 || strcmp(name, HF_RESTORE_RECORD) == 0;
}

bool hf_is_bookkeeping(const char *name)
{
    return is_left_by_job(name) || strcmp(name, ".regioninfo") == 0 ||
           hf_ends_with(name, ".seqid") || hf_is_sidecar_name(name);
}

bool hf_is_unfinished(const char *name)
{
    return strcmp(name, HF_HALVES_DIRECTORY) == 0 || strcmp(name, HF_UNCOMMITTED_DIRECTORY) == 0 ||
           strcmp(name, ".splits") == 0 || strcmp(name, ".merges") == 0 ||
           hf_starts_with(name, HF_TEMPORARY_PREFIX);
}

bool hf_node_is_bookkeeping(const hf_node *node)
{
    const char *name = node->entry.name;
    if (!hf_is_sidecar_name(name))
        return is_left_by_job(name);
    /* One that has no file to belong to, and is large enough, may be an HFile itself. */
    char owner[NAME_MAX + 1] = "";
    snprintf(owner, sizeof owner, "%.*s", (int)(strlen(name) - strlen(".crc")), name);
    return node->entry.size < HF_TRAILER_MAX_SIZE || !node->parent ||
           hf_node_child(node->parent, owner + 1);
}
