#include "core/dataset/loader_skips.h"

#include "core/base/escape.h"
#include "core/base/text.h"
#include "core/dataset/bookkeeping.h"
#include "core/schema/names.h"

const char *hf_loader_skips(const hf_node *file, const hf_node *top)
{
    if (file->depth - top->depth != HF_STAGED_DEPTH)
        return hf_node_lies_under(file, top, HF_UNCOMMITTED_DIRECTORY) ? "load.uncommitted"
               : hf_node_lies_under(file, top, HF_HALVES_DIRECTORY)    ? "load.leftover_halves"
                                                                       : "load.misplaced";
    hf_bytes family = hf_bytes_of(file->parent->entry.name);
    if (!hf_is_family_name(family) || !hf_utf8_valid(family))
        return "load.family_name";
    return hf_loader_refuses_name(file->entry.name);
}

const char *hf_loader_refuses_name(const char *name)
{
    if (!hf_utf8_valid(hf_bytes_of(name)))
        return "load.name_encoding";
    if (name[0] == '_' || hf_is_sidecar_name(name))
        return "load.hidden_name";
    hf_store_name parsed = hf_store_name_parse(name);
    if (parsed.is_reference)
        return "load.reference_name";
    if (parsed.is_link)
        return "load.link_name";
    return strchr(name, ':') ? "load.colon_name" : NULL;
}

void hf_loadable_name(hf_buffer *out, const char *name)
{
    if (!hf_starts_with(name, "part-"))
        hf_buffer_append_text(out, "part-");
    for (const uint8_t *at = (const uint8_t *)name; *at; at++) {
        if (*at >= 0x80)
            hf_buffer_printf(out, "%02x", *at);
        else
            hf_buffer_printf(out, "%c", *at == '=' || *at == ':' ? '-' : *at);
    }
}
