/* Text that goes into a URL, and text from a server that goes into a message. */
#include <ctype.h>
#include <openssl/evp.h>
#include <stdio.h>

#include "core/io/http/http.h"
#include "core/io/path.h"

static void escape(hf_buffer *out, hf_bytes text, const char *kept)
{
    for (size_t i = 0; i < text.len; i++) {
        uint8_t byte = text.ptr[i];
        if (byte && byte < 0x80 && (isalnum(byte) || strchr(kept, byte)))
            hf_buffer_append_byte(out, byte);
        else
            hf_buffer_printf(out, "%%%02X", byte);
    }
}

void hf_url_escape(hf_buffer *out, hf_bytes text)
{
    escape(out, text, "-._~");
}

void hf_url_escape_path(hf_buffer *out, hf_bytes path)
{
    escape(out, path, "-._~/");
}

char *hf_base64(hf_bytes bytes, hf_arena *arena)
{
    static char nothing[1];
    char *text = hf_arena_array(arena, bytes.len / 3 + 2, 4);
    if (text)
        EVP_EncodeBlock((uint8_t *)text, bytes.ptr, (int)bytes.len);
    return text ? text : nothing;
}

hf_bytes hf_url_origin(const char *url)
{
    hf_url parts = hf_url_split(url);
    if (!hf_url_has_scheme(&parts, "http") && !hf_url_has_scheme(&parts, "https"))
        return HF_NO_BYTES;
    if (!hf_authority_is_plain(parts.authority))
        return HF_NO_BYTES;
    return hf_bytes_at(url, (size_t)(parts.path - url));
}

/* How many bytes at the start of the text are to be hidden. */
static size_t secret_length(hf_bytes text, const char *const *secrets, size_t secret_count)
{
    for (size_t i = 0; i < secret_count; i++) {
        if (secrets[i] && *secrets[i] && hf_bytes_starts_with(text, hf_bytes_of(secrets[i])))
            return strlen(secrets[i]);
    }
    if (!hf_bytes_starts_with(text, HF_LITERAL(HF_DELEGATION_PARAMETER)))
        return 0;
    size_t length = 0;
    while (length < text.len && !strchr("& \r\n", text.ptr[length]))
        length++;
    return length;
}

hf_shown hf_show_reply(hf_bytes text, const char *const *secrets, size_t secret_count)
{
    hf_shown shown;
    hf_buffer line = {0}, escaped = {0};
    while (text.len && !strchr("\r\n", text.ptr[0]) && line.len < sizeof shown.text) {
        size_t hidden = secret_length(text, secrets, secret_count);
        hf_buffer_append(&line, hidden ? HF_LITERAL("[secret]") : hf_bytes_at(text.ptr, 1));
        text = hf_bytes_after(text, hidden ? hidden : 1);
    }
    hf_escape_controls(&escaped, hf_buffer_bytes(&line));
    snprintf(shown.text, sizeof shown.text, "%s", hf_buffer_text(&escaped));
    hf_buffer_release(&line);
    hf_buffer_release(&escaped);
    return shown;
}
