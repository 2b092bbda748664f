#include "core/text/vector_escape.h"

static inline uint8_t *spell_plainly(uint8_t *to, hf_bytes bytes, const hf_spelling *spelling)
{
    for (size_t i = 0; i < bytes.len; i++) {
        uint8_t byte = bytes.ptr[i];
        size_t length = spelling->bytes[byte].length;
        memcpy(to, &spelling->bytes[byte], sizeof spelling->bytes[byte]);
        to += length;
    }
    return to;
}

static HF_ALWAYS_INLINE uint8_t *spell_by_vectors(uint8_t *to, hf_bytes bytes,
                                                  const hf_spelling *spelling, size_t width,
                                                  hf_vector_copy *copy)
{
    while (bytes.len) {
        size_t step = HF_MIN(bytes.len, width);
        size_t plain = copy(to, bytes.ptr, spelling);
        /* Binary data comes in runs, so the table takes all the rest of this vector. */
        to = plain < step
                 ? spell_plainly(to + plain, hf_bytes_at(bytes.ptr + plain, step - plain), spelling)
                 : to + step;
        bytes = hf_bytes_at(bytes.ptr + step, bytes.len - step);
    }
    return to;
}

static uint8_t *spell_by_16(uint8_t *to, hf_bytes bytes, const hf_spelling *spelling)
{
    return spell_by_vectors(to, bytes, spelling, 16, hf_copy_16);
}

#ifdef HF_WIDE_VECTORS
HF_WIDE_VECTORS static uint8_t *spell_by_32(uint8_t *to, hf_bytes bytes,
                                            const hf_spelling *spelling)
{
    return spell_by_vectors(to, bytes, spelling, 32, hf_copy_32);
}
#endif

hf_speller *const *hf_spellers(void)
{
#ifdef HF_WIDE_VECTORS
    static hf_speller *const wide[] = {spell_plainly, spell_by_16, spell_by_32, NULL};
    if (hf_has_wide_vectors())
        return wide;
#endif
    static hf_speller *const baseline[] = {spell_plainly, spell_by_16, NULL};
    return baseline;
}

void hf_spelling_init(hf_spelling *spelling, uint8_t special)
{
    *spelling = (hf_spelling){0};
    for (size_t byte = 0; byte < HF_COUNT(spelling->bytes); byte++) {
        spelling->bytes[byte].text[0] = (uint8_t)byte;
        spelling->bytes[byte].length = 1;
    }
    memset(spelling->special, special, sizeof spelling->special);
    memset(spelling->backslash, '\\', sizeof spelling->backslash);
    memset(spelling->least_plain, ' ' + 1, sizeof spelling->least_plain);
    for (hf_speller *const *speller = hf_spellers(); *speller; speller++)
        spelling->speller = *speller;
}

void hf_spelling_set(hf_spelling *spelling, uint8_t byte, const char *text)
{
    hf_bytes bytes = hf_bytes_of(text);
    hf_bytes_put(spelling->bytes[byte].text, bytes);
    spelling->bytes[byte].length = (uint8_t)bytes.len;
}
