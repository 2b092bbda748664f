#include "core/schema/region_name.h"

#include <inttypes.h>
#include <openssl/evp.h>

#include "core/base/escape.h"

hf_status hf_region_encoded_name(const char **name, hf_table_name table, hf_bytes start,
                                 uint64_t id, hf_arena *arena, hf_error *err)
{
    const char *table_text = hf_table_name_text(arena, table);
    if (!table_text)
        return hf_fail_memory(err);
    hf_buffer text = {0};
    hf_buffer_printf(&text, "%s,", table_text);
    hf_buffer_append(&text, start);
    hf_buffer_printf(&text, ",%" PRIu64, id);

    uint8_t digest[EVP_MAX_MD_SIZE];
    unsigned length = 0;
    bool hashed = EVP_Digest(text.ptr, text.len, digest, &length, EVP_md5(), NULL) == 1;
    text.len = 0;
    hf_hex(&text, hf_bytes_at(digest, length));
    *name = hf_arena_printf(arena, "%s", hf_buffer_text(&text));
    bool has_memory = !text.failed && *name;
    hf_buffer_release(&text);
    if (!has_memory)
        return hf_fail_memory(err);
    return hashed ? HF_OK : hf_fail(err, HF_EUNSUPPORTED, "libcrypto offers no MD5");
}
