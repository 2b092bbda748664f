#include "core/dataset/loader_skips.h"

#include "core/base/escape.h"
#include "core/base/text.h"
#include "core/schema/names.h"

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
