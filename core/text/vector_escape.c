#include "core/text/vector_escape.h"

static inline uint8_t *escape_plainly(uint8_t *to, hf_bytes bytes, const hf_escapes *escapes)
{
    for (size_t i = 0; i < bytes.len; i++) {
        uint8_t byte = bytes.ptr[i];
        size_t length = escapes->bytes[byte].length;
        memcpy(to, &escapes->bytes[byte], sizeof escapes->bytes[byte]);
        to += length;
    }
    return to;
}

static HF_ALWAYS_INLINE uint8_t *escape_by_vectors(uint8_t *to, hf_bytes bytes,
                                                   const hf_escapes *escapes, size_t width,
                                                   hf_vector_copy *copy)
{
    while (bytes.len) {
        size_t step = HF_MIN(bytes.len, width);
        size_t plain = copy(to, bytes.ptr, escapes);
        /* Binary data comes in runs, so the table takes all the rest of this vector. */
        to = plain < step
                 ? escape_plainly(to + plain, hf_bytes_at(bytes.ptr + plain, step - plain), escapes)
                 : to + step;
        bytes = hf_bytes_at(bytes.ptr + step, bytes.len - step);
    }
    return to;
}

static uint8_t *escape_by_16(uint8_t *to, hf_bytes bytes, const hf_escapes *escapes)
{
    return escape_by_vectors(to, bytes, escapes, 16, hf_copy_16);
}

#ifdef HF_WIDE_VECTORS
HF_WIDE_VECTORS static uint8_t *escape_by_32(uint8_t *to, hf_bytes bytes, const hf_escapes *escapes)
{
    return escape_by_vectors(to, bytes, escapes, 32, hf_copy_32);
}
#endif

hf_escaper *const *hf_escapers(void)
{
#ifdef HF_WIDE_VECTORS
    static hf_escaper *const wide[] = {escape_plainly, escape_by_16, escape_by_32, NULL};
    if (hf_has_wide_vectors())
        return wide;
#endif
    static hf_escaper *const baseline[] = {escape_plainly, escape_by_16, NULL};
    return baseline;
}

void hf_escapes_init(hf_escapes *escapes, uint8_t special)
{
    *escapes = (hf_escapes){0};
    for (size_t byte = 0; byte < HF_COUNT(escapes->bytes); byte++) {
        escapes->bytes[byte].text[0] = (uint8_t)byte;
        escapes->bytes[byte].length = 1;
    }
    memset(escapes->special, special, sizeof escapes->special);
    memset(escapes->backslash, '\\', sizeof escapes->backslash);
    memset(escapes->least_plain, ' ' + 1, sizeof escapes->least_plain);
    for (hf_escaper *const *escaper = hf_escapers(); *escaper; escaper++)
        escapes->escaper = *escaper;
}

void hf_escapes_set(hf_escapes *escapes, uint8_t byte, const char *text)
{
    hf_bytes bytes = hf_bytes_of(text);
    hf_bytes_put(escapes->bytes[byte].text, bytes);
    escapes->bytes[byte].length = (uint8_t)bytes.len;
}
